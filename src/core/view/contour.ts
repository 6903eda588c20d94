import { contours } from 'd3-contour'
import type { Path } from './picture'

/** Ascending coordinates. The node in column i and row j has the number j × x.length + i. */
export interface Grid {
  x: Float64Array
  y: Float64Array
}

export interface Outline {
  /** Around the region, along the grid's rim where it reaches that. */
  rings: Path[]
  /** The same, without the stretches along the rim. */
  paths: Path[]
}

export interface Crossings {
  /** The share of the way from a node to a later neighbour at which the region's edge passes. */
  between(from: number, to: number): number
  /** A point that the edge must pass through in the cell above and to the right of a node. */
  junction?(node: number): [number, number] | undefined
}

export function nodesOf({ x, y }: Grid): Grid {
  const nodes = { x: new Float64Array(x.length * y.length), y: new Float64Array(x.length * y.length) }
  y.forEach((height, row) => {
    nodes.x.set(x, row * x.length)
    nodes.y.fill(height, row * x.length, (row + 1) * x.length)
  })
  return nodes
}

export function pointBetween({ x, y }: Grid, from: number, to: number, share: number): [number, number] {
  const width = x.length
  const left = x[from % width]
  const low = y[Math.floor(from / width)]
  return [left + share * (x[to % width] - left), low + share * (y[Math.floor(to / width)] - low)]
}

/**
 * The outline of the nodes whose value is at least `level`. Marching squares gives the order of the
 * grid's edges that it cuts, with node i at i + ½; `crossings` says where on each.
 */
export function outlineOf(
  grid: Grid,
  values: ArrayLike<number>,
  level: number,
  crossings: Crossings
): Outline {
  const width = grid.x.length
  const height = grid.y.length
  const nodeAt = (column: number, row: number): number =>
    Math.max(0, Math.min(height - 1, row)) * width + Math.max(0, Math.min(width - 1, column))
  const polygons = contours()
    .size([width, height])
    .smooth(false)
    .contour(values as number[], level).coordinates
  const outline: Outline = { rings: [], paths: [] }
  for (const cuts of polygons.flat()) {
    const ring: number[] = []
    let pathStart = 0
    const endPath = (): unknown =>
      ring.length - pathStart > 2 && outline.paths.push(Float64Array.from(ring.slice(pathStart)))
    cuts.forEach(([across, up], index) => {
      const from = nodeAt(Math.floor(across - 0.5), Math.floor(up - 0.5))
      const to = nodeAt(Math.ceil(across - 0.5), Math.ceil(up - 0.5))
      if (from === to) {
        endPath()
        pathStart = ring.length + 2
      } else if (ring.length > pathStart) {
        const [lastAcross, lastUp] = cuts[index - 1]
        ring.push(
          ...(crossings.junction?.(
            nodeAt(Math.floor((across + lastAcross - 1) / 2), Math.floor((up + lastUp - 1) / 2))
          ) ?? [])
        )
      }
      ring.push(...pointBetween(grid, from, to, from === to ? 0 : crossings.between(from, to)))
    })
    endPath()
    outline.rings.push(Float64Array.from(ring))
  }
  return outline
}

/** Where a smooth function, known at the nodes, is at least `level`. */
export function levelOutline(grid: Grid, values: ArrayLike<number>, level: number): Outline {
  return outlineOf(grid, values, level, {
    between: (from, to) => (level - values[from]) / (values[to] - values[from]) || 0
  })
}
