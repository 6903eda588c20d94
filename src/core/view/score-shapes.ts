import { type Grid, levelOutline } from './contour'
import { type Fill, type Line, rectangle, type Shapes } from './picture'

/** One machine's score at each node. */
export interface ScoreGrid extends Grid {
  scores: ArrayLike<number>
}

const negated = (scores: ArrayLike<number>): Float64Array => Float64Array.from(scores).map((score) => -score)

function wholeGrid({ x, y }: Grid, group: number, tint: Fill['tint']): Fill {
  return { group, tint, rings: [rectangle({ x: [x[0], x[x.length - 1]], y: [y[0], y[y.length - 1]] })] }
}

/** The solid line where the score is `cut`, and dashed ones at ±1. */
export function marginLines(grid: ScoreGrid, cut = 0): Line[] {
  return [
    { kind: 'margin', paths: [-1, 1].flatMap((level) => levelOutline(grid, grid.scores, level).paths) },
    { kind: 'boundary', paths: levelOutline(grid, grid.scores, cut).paths }
  ]
}

/** Two classes that part where the score is `cut`: their regions, deeper beyond the margins, and the lines. */
export function twoClassShapes(grid: ScoreGrid, cut = 0): Shapes {
  const fills: Fill[] = [
    wholeGrid(grid, 0, 'pale'),
    { group: 1, tint: 'pale', rings: levelOutline(grid, grid.scores, cut).rings },
    { group: 0, tint: 'deep', rings: levelOutline(grid, negated(grid.scores), Math.max(1, -cut)).rings },
    { group: 1, tint: 'deep', rings: levelOutline(grid, grid.scores, Math.max(1, cut)).rings }
  ]
  return { fills, lines: marginLines(grid, cut), names: [] }
}

/** A contour map: band i + 1 starts at `edges[i]`. */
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
