// Traces the outlines of regions on a grid.
import { contours } from 'd3-contour'
import type { Path } from './picture'

/**
 * A rectangular grid of nodes on a chart, with ascending coordinates. The node in column i and row j has the index j ×
 * x.length + i.
 */
export interface NodeGrid {
  x: Float64Array
  y: Float64Array
}

export interface Outline {
  /** Closed rings around the region. They follow the grid's outer border where the region reaches it. */
  rings: Path[]
  /** The same lines, without the sections along the grid's border. */
  paths: Path[]
}

/** Says exactly where a region's outline passes between the grid's nodes. */
export interface Crossings {
  /**
   * Returns where the outline crosses from a node to a neighbour with a higher index, as a fraction of the distance.
   */
  between(from: number, to: number): number
  /** A point that the edge must pass through in the cell above and to the right of a node. */
  junction?(node: number): [number, number] | undefined
}

/** Lists the coordinates of every node, in the order of their indexes. */
export function nodesOf({ x, y }: NodeGrid): NodeGrid {
  const nodes = { x: new Float64Array(x.length * y.length), y: new Float64Array(x.length * y.length) }
  y.forEach((height, row) => {
    nodes.x.set(x, row * x.length)
    nodes.y.fill(height, row * x.length, (row + 1) * x.length)
  })
  return nodes
}

/** Returns the point that lies `share` of the way from one node to another. */
export function pointBetween({ x, y }: NodeGrid, from: number, to: number, share: number): [number, number] {
  const width = x.length
  const left = x[from % width]
  const bottom = y[Math.floor(from / width)]
  return [left + share * (x[to % width] - left), bottom + share * (y[Math.floor(to / width)] - bottom)]
}

/** Returns the index of a node. A column or row outside the grid is clamped to the border. */
function nodeAt({ x, y }: NodeGrid, column: number, row: number): number {
  return Math.max(0, Math.min(y.length - 1, row)) * x.length + Math.max(0, Math.min(x.length - 1, column))
}

/**
 * Converts one of d3's rings to axis units, and adds it to the outline. d3 puts node i at i + ½, and each corner of a
 * ring at the middle of a grid edge. `crossings` gives the exact position on that edge.
 */
function addRing(outline: Outline, grid: NodeGrid, cuts: number[][], crossings: Crossings): void {
  const ring: number[] = []
  // The index in `ring` at which the ring last left the grid's border.
  let pathStart = 0
  function endPath(): void {
    const hasTwoPoints = ring.length - pathStart > 2
    if (hasTwoPoints) outline.paths.push(Float64Array.from(ring.slice(pathStart)))
  }

  cuts.forEach(([cutX, cutY], index) => {
    const from = nodeAt(grid, Math.floor(cutX - 0.5), Math.floor(cutY - 0.5))
    const to = nodeAt(grid, Math.ceil(cutX - 0.5), Math.ceil(cutY - 0.5))
    const isOnBorder = from === to
    if (isOnBorder) {
      endPath()
      ring.push(...pointBetween(grid, from, to, 0))
      pathStart = ring.length
      return
    }
    if (crossings.junction && ring.length > pathStart) {
      const [previousX, previousY] = cuts[index - 1]
      const cell = nodeAt(
        grid,
        Math.floor((cutX + previousX - 1) / 2),
        Math.floor((cutY + previousY - 1) / 2)
      )
      const junction = crossings.junction(cell)
      if (junction) ring.push(...junction)
    }
    ring.push(...pointBetween(grid, from, to, crossings.between(from, to)))
  })
  endPath()
  outline.rings.push(Float64Array.from(ring))
}

/** Outlines the nodes whose value is at least `level`, by marching squares. */
export function outlineOf(
  grid: NodeGrid,
  values: ArrayLike<number>,
  level: number,
  crossings: Crossings
): Outline {
  const polygons = contours()
    .size([grid.x.length, grid.y.length])
    .smooth(false)
    .contour(values as number[], level).coordinates
  const outline: Outline = { rings: [], paths: [] }
  for (const cuts of polygons.flat()) addRing(outline, grid, cuts, crossings)
  return outline
}

/** Outlines where a smooth function is at least `level`, by interpolating between its values at the nodes. */
export function levelOutline(grid: NodeGrid, values: ArrayLike<number>, level: number): Outline {
  return outlineOf(grid, values, level, {
    between: (from, to) => (level - values[from]) / (values[to] - values[from]) || 0
  })
}
