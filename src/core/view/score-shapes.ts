// Turns one machine's scores on a grid into regions and lines.
import { type NodeGrid, levelOutline } from './contour'
import { type Fill, rectangle, type Shapes } from './picture'

/** One machine's score at each node. */
export interface ScoreGrid extends NodeGrid {
  scores: ArrayLike<number>
}

function wholeGrid({ x, y }: NodeGrid, group: number, tint: Fill['tint']): Fill {
  return { group, tint, rings: [rectangle({ x: [x[0], x[x.length - 1]], y: [y[0], y[y.length - 1]] })] }
}

/**
 * Returns the regions of two classes, which meet where the score is `cut`. The tint is deeper beyond the margins at
 * ±1.
 */
export function twoClassShapes(grid: ScoreGrid, cut = 0): Shapes {
  const [low, boundary, high] = [-1, cut, 1].map((level) => levelOutline(grid, grid.scores, level))
  return {
    fills: [
      wholeGrid(grid, 0, 'deep'),
      { group: 0, tint: 'pale', rings: low.rings },
      { group: 1, tint: 'pale', rings: boundary.rings },
      { group: 1, tint: 'deep', rings: (cut < 1 ? high : boundary).rings }
    ],
    lines: [
      { kind: 'margin', paths: [...low.paths, ...high.paths] },
      { kind: 'boundary', paths: boundary.paths }
    ],
    names: []
  }
}

/** Returns the regions of usual and unusual rows, and the frontier, which is the boundary between them. */
export function frontierShapes(grid: ScoreGrid, cut: number): Shapes {
  const { rings, paths } = levelOutline(grid, grid.scores, cut)
  return {
    fills: [wholeGrid(grid, 0, 'deep'), { group: 1, tint: 'pale', rings }],
    lines: [{ kind: 'boundary', paths }],
    names: []
  }
}

/** Returns a contour map, in which band i + 1 starts at `edges[i]`. */
export function bandShapes(grid: ScoreGrid, edges: number[]): Shapes {
  const outlines = edges.map((edge) => levelOutline(grid, grid.scores, edge))
  return {
    fills: [
      wholeGrid(grid, 0, 'deep'),
      ...outlines.map(({ rings }, edge): Fill => ({ group: edge + 1, tint: 'deep', rings }))
    ],
    lines: [{ kind: 'border', paths: outlines.flatMap(({ paths }) => paths) }],
    names: []
  }
}
