import { MarginError } from '#core/errors'
import type { Axis } from '#core/numeric/axis'
import { matrixRow, takeMatrixRows } from '#core/numeric/matrix'
import { counted } from '#core/phrases'
import { encodeOwnRows } from '#core/pipeline/training'
import type { Problem } from '#core/svm/engine'
import { type Replay, replay } from '#core/svm/solvers/replay'
import { hasClasses } from '#core/tasks/by-task'
import { type Grid, nodesOf } from '#core/view/contour'
import { chooseOpening } from '#core/view/opening'
import { pictureRequestSchema } from '#core/view/picture'
import { scorePlane } from '#core/view/plane'
import { gridFor } from '#core/view/plane-shapes'
import { actualOf, type ScoredSample, withRows } from '#core/view/scored-sample'
import { slicePlane, sliceRecord } from '#core/view/slice'
import type { Work } from '#core/work'
import { axisFeatures, featuresView } from './features-view'

const MOST_STEPS = 3000
const GRID_FINENESS = 0.5

/**
 * One machine's SMO steps, and all that it takes to draw the model after any of them. A score is
 * Σ λᵢ yᵢ k(xᵢ, x) + θ₀, so with each row's kernel over the grid, a frame is only a weighted sum.
 */
export interface ReplayView extends Replay {
  x: Axis
  y: Axis
  caption: string
  /** The negative class, then the positive one. */
  classes: string[]
  /** The machine's training rows. A step's `rows` are places in these. */
  points: { rows: Int32Array; x: Float64Array; y: Float64Array; groups: Int32Array }
  grid: Grid
  /** For each point that a step moves: k(xᵢ, node) at every node. */
  kernelRows: Map<number, Float32Array>
}

export async function replayView(sample: ScoredSample, machine: number, work: Work): Promise<ReplayView> {
  const { model, table, target } = sample
  const { fittedTarget, settings, svm } = model
  const pair = svm.machines[machine]?.pair
  if (!hasClasses(fittedTarget) || !pair)
    throw new MarginError('no-replay', 'Replay needs a pair of classes.')

  const classOf = actualOf(model, target, model.data.trainingRows)
  const rows = model.data.trainingRows.filter((_, at) => pair.includes(classOf[at]))
  const labels = Int32Array.from(actualOf(model, target, rows), (label) => pair.indexOf(label))
  const problem: Problem = {
    matrix: encodeOwnRows(model, table, target, rows),
    formulation: {
      kind: 'c-classification',
      labels,
      classWeights: pair.map((label) => fittedTarget.weights[label])
    },
    kernel: svm.kernel,
    cost: settings.cost,
    loss: settings.loss,
    solver: 'dual',
    tolerance: settings.tolerance,
    timeLimitSeconds: null
  }
  const { steps, finished } = replay(problem, MOST_STEPS)

  const opening = await chooseOpening(sample, work)
  const request = pictureRequestSchema.parse({
    view: 'features',
    x: opening.x,
    y: opening.y,
    slice: { through: opening.through }
  })
  const { picture, frame } = featuresView(await withRows(sample, [...rows], work), request)
  const places = new Map(Array.from(picture.points.rows, (row, at) => [row, at]))
  const placed = (along: Float64Array): Float64Array =>
    Float64Array.from(rows, (row) => along[places.get(row) ?? -1])
  const grid = gridFor(frame, GRID_FINENESS)

  // One machine for each moved row, whose score is that row's kernel value.
  const moved = [...new Set(steps.flatMap((step) => step.rows))]
  const vectors = takeMatrixRows(problem.matrix, moved)
  const machines = moved.map((_, at) => ({
    ...svm.machines[machine],
    vectors: Int32Array.of(at),
    coefficients: Float64Array.of(1),
    bias: 0,
    weights: svm.kernel.kind === 'linear' ? matrixRow(vectors, at) : null
  }))
  const axes = axisFeatures(sample, request)
  const plane = slicePlane(
    { table, model: { ...model, svm: { ...svm, vectors, machines } } },
    sliceRecord(sample, request.slice),
    axes
  )
  const nodes = nodesOf(grid)
  const kernelRows = moved.map(() => new Float32Array(nodes.x.length))
  await scorePlane(plane, nodes, work, (scores, first) =>
    scores.forEach(
      (score, at) => (kernelRows[at % moved.length][first + Math.floor(at / moved.length)] = score)
    )
  )

  const others = model.preparation.features.length - axes.length
  return {
    steps,
    finished,
    grid,
    x: picture.x,
    y: picture.y,
    caption:
      others > 0
        ? `A slice: the other ${counted(others, 'feature is', 'features are')} held still, so a row may appear on the other side of the boundary from its own score.`
        : '',
    classes: pair.map((label) => fittedTarget.classes[label]),
    points: { rows, x: placed(picture.points.x), y: placed(picture.points.y), groups: labels },
    kernelRows: new Map(moved.map((point, at) => [point, kernelRows[at]]))
  }
}
