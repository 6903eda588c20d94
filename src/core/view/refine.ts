// Scores a grid adaptively. A contour needs exact scores only near it, so a coarse grid is scored first. The fine
// nodes are then scored only in the coarse cells that a contour may enter.
import { valuesAt } from '../numeric/arrays'
import type { Work } from '../work'
import { type NodeGrid, nodesOf } from './contour'
import { type Plane, scoresAt, squaredDistance } from './plane'

/** A coarse cell has this many fine cells along each side. */
const STRIDE = 4
/**
 * The limit on γ times a coarse cell's squared diagonal. Above it, the peak around one support vector could be missed
 * between the cell's corners.
 */
const MAX_SHARPNESS = 0.5

/** True if the grid divides into coarse cells, and the model is smooth enough across one. */
function canCoarsen({ svm, encodePoint }: Plane, { x, y }: NodeGrid): boolean {
  const divides = ({ length }: Float64Array): boolean => length >= 2 * STRIDE && (length - 1) % STRIDE === 0
  if (!divides(x) || !divides(y)) return false
  // A learnt curve can have a step between any two values.
  if (svm.kernel.kind === 'learnt') return false
  const [corner, oppositeCorner] = [0, STRIDE].map((index) => {
    const point = new Float64Array(svm.vectors.columns)
    encodePoint(x[index], y[index], point, 0)
    return point
  })
  return (
    svm.kernel.kind === 'linear' || svm.kernel.gamma * squaredDistance(corner, oppositeCorner) < MAX_SHARPNESS
  )
}

/**
 * Estimates the curvature at each node, as the sum of the absolute second differences along both axes. A border node
 * uses the difference of its inner neighbour. The interpolation error is about an eighth of this value.
 */
function curvaturesOf(scores: Float64Array, width: number): Float64Array {
  const height = scores.length / width
  const secondDifference = (node: number, step: number): number =>
    Math.abs(scores[node - step] - 2 * scores[node] + scores[node + step])
  return scores.map((_, node) => {
    const column = node % width
    const row = Math.floor(node / width)
    const innerColumn = Math.max(1, Math.min(width - 2, column))
    const innerRow = Math.max(1, Math.min(height - 2, row))
    return secondDifference(row * width + innerColumn, 1) + secondDifference(innerRow * width + column, width)
  })
}

/**
 * Scores one machine on an even grid, for tracing the contours at `levels`. The scores are exact in every cell that
 * such a contour passes near. Elsewhere they are only on the correct side of each level.
 */
export async function scoresForLevels(
  plane: Plane,
  grid: NodeGrid,
  levels: number[],
  work: Work
): Promise<Float64Array> {
  const nodes = nodesOf(grid)
  if (!canCoarsen(plane, grid)) return scoresAt(plane, nodes, work)
  const thinOut = (axis: Float64Array): Float64Array => axis.filter((_, index) => index % STRIDE === 0)
  const coarseGrid = { x: thinOut(grid.x), y: thinOut(grid.y) }
  const coarseWidth = coarseGrid.x.length
  const coarseScores = await scoresAt(plane, nodesOf(coarseGrid), work)
  const curvatures = curvaturesOf(coarseScores, coarseWidth)

  /** True if a contour may enter the coarse cell whose lower left corner is this node. */
  function mayHoldContour(cell: number): boolean {
    const corners = [cell, cell + 1, cell + coarseWidth, cell + coarseWidth + 1]
    return levels.some(
      (level) =>
        corners.some((corner) => coarseScores[corner] - curvatures[corner] <= level) &&
        corners.some((corner) => coarseScores[corner] + curvatures[corner] >= level)
    )
  }

  const scores = new Float64Array(nodes.x.length)
  const needsExactScore = new Uint8Array(nodes.x.length)
  for (let row = 0; row < coarseGrid.y.length - 1; row++) {
    for (let column = 0; column < coarseWidth - 1; column++) {
      const cell = row * coarseWidth + column
      const isNearContour = mayHoldContour(cell)
      for (let fineRow = 0; fineRow <= STRIDE; fineRow++) {
        const first = (row * STRIDE + fineRow) * grid.x.length + column * STRIDE
        scores.fill(coarseScores[cell], first, first + STRIDE + 1)
        if (isNearContour) needsExactScore.fill(1, first, first + STRIDE + 1)
      }
    }
  }

  const exactNodes = new Int32Array(scores.length)
    .map((_, node) => node)
    .filter((node) => needsExactScore[node])
  const positions = { x: valuesAt(nodes.x, exactNodes), y: valuesAt(nodes.y, exactNodes) }
  const exactScores = await scoresAt(plane, positions, work)
  for (let at = 0; at < exactNodes.length; at++) scores[exactNodes[at]] = exactScores[at]
  return scores
}
