// A contour needs exact scores only beside it. So a coarse grid comes first, and the fine nodes are
// scored only in the coarse cells that a contour can enter.
import type { Work } from '../work'
import { type Grid, nodesOf } from './contour'
import { type Plane, scoresAt, squaredDistance } from './plane'

/** Fine cells along each side of a coarse one. */
const STRIDE = 4
/** γ times a coarse cell's squared diagonal. Beyond this, one vector's bump could hide between its corners. */
const SHARPEST = 0.5

function canSkip({ svm, place }: Plane, { x, y }: Grid): boolean {
  if ([x, y].some(({ length }) => length < 2 * STRIDE || (length - 1) % STRIDE > 0)) return false
  const [from, to] = [0, STRIDE].map((node) => {
    const point = new Float64Array(svm.vectors.columns)
    place(x[node], y[node], point, 0)
    return point
  })
  return svm.kernel.kind === 'linear' || svm.kernel.gamma * squaredDistance(from, to) < SHARPEST
}

/** The second differences at each node. Interpolating between nodes errs by about an eighth of them. */
function bendsOf(scores: Float64Array, width: number): Float64Array {
  const height = scores.length / width
  const bend = (node: number, step: number): number =>
    Math.abs(scores[node - step] - 2 * scores[node] + scores[node + step])
  return scores.map((_, node) => {
    const column = node % width
    const row = Math.floor(node / width)
    return (
      bend(row * width + Math.max(1, Math.min(width - 2, column)), 1) +
      bend(Math.max(1, Math.min(height - 2, row)) * width + column, width)
    )
  })
}

/**
 * Scores of one machine for tracing `levels` on an even grid. They are exact in every cell that such a
 * contour passes near, and elsewhere only on the right side of each level.
 */
export async function scoresForLevels(
  plane: Plane,
  grid: Grid,
  levels: number[],
  work: Work
): Promise<Float64Array> {
  const nodes = nodesOf(grid)
  if (!canSkip(plane, grid)) return scoresAt(plane, nodes, work)
  const [x, y] = [grid.x, grid.y].map((axis) => axis.filter((_, node) => node % STRIDE === 0))
  const coarse = await scoresAt(plane, nodesOf({ x, y }), work)
  const bends = bendsOf(coarse, x.length)
  const scores = new Float64Array(nodes.x.length)
  const wanted = new Uint8Array(nodes.x.length)
  for (let row = 0; row < y.length - 1; row++) {
    for (let column = 0; column < x.length - 1; column++) {
      const cell = row * x.length + column
      const corners = [cell, cell + 1, cell + x.length, cell + x.length + 1]
      const near = (level: number): boolean =>
        corners.some((corner) => coarse[corner] - bends[corner] <= level) &&
        corners.some((corner) => coarse[corner] + bends[corner] >= level)
      const entered = levels.some(near)
      for (let up = 0; up <= STRIDE; up++) {
        const first = (row * STRIDE + up) * grid.x.length + column * STRIDE
        scores.fill(coarse[cell], first, first + STRIDE + 1)
        if (entered) wanted.fill(1, first, first + STRIDE + 1)
      }
    }
  }
  const chosen = new Int32Array(wanted.length).map((_, node) => node).filter((node) => wanted[node])
  const pick = (axis: Float64Array): Float64Array =>
    new Float64Array(chosen.length).map((_, at) => axis[chosen[at]])
  const exact = await scoresAt(plane, { x: pick(nodes.x), y: pick(nodes.y) }, work)
  chosen.forEach((node, at) => (scores[node] = exact[at]))
  return scores
}
