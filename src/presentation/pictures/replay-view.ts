// The data from which the window animates the solver's steps.
import { MarginError } from '#core/errors'
import type { Axis } from '#core/numeric/axis'
import { type Matrix, matrixRow, takeMatrixRows } from '#core/numeric/matrix'
import { counted } from '#core/phrases'
import { encodeFittedTableRows } from '#core/pipeline/training'
import type { Problem } from '#core/svm/engine'
import { type Replay, replay } from '#core/svm/solvers/replay'
import type { Machine, Svm } from '#core/svm/svm'
import { hasClasses } from '#core/tasks/by-task'
import { type NodeGrid, nodesOf } from '#core/view/contour'
import { chooseOpening } from '#core/view/opening'
import { pictureRequestSchema } from '#core/view/picture'
import { type Plane, scorePlane } from '#core/view/plane'
import { gridFor } from '#core/view/plane-shapes'
import { actualValues, type ScoredSample, addRowsToSample } from '#core/view/scored-sample'
import { slicePlane, sliceRecord } from '#core/view/slice'
import type { Work } from '#core/work'
import { axisFeatures, featuresView } from './features-view'

const MAX_STEPS = 3000
/**
 * The grid's resolution relative to a normal picture. It is lower because every animation frame is computed on the
 * grid.
 */
const GRID_FINENESS = 0.5

/**
 * One machine's SMO steps, with the data needed to draw the model after any step. Each frame is a weighted sum of the
 * precomputed `kernelRows`, since a score is Σ λᵢ yᵢ k(xᵢ, x) + θ₀.
 */
export interface ReplayView extends Replay {
  x: Axis
  y: Axis
  caption: string
  /** The negative class, then the positive one. */
  classes: string[]
  /** The machine's training rows. A step's `rows` are indexes into these arrays. */
  points: { rows: Int32Array; x: Float64Array; y: Float64Array; groups: Int32Array }
  grid: NodeGrid
  /** k(xᵢ, node) at every grid node, for each point whose multiplier changes in some step. */
  kernelRows: Map<number, Float32Array>
}

/** Returns an SVM with one machine for each of the vectors, whose score is just the kernel's value with that vector. */
function kernelSvm(svm: Svm, template: Machine, vectors: Matrix): Svm {
  const machines = Array.from({ length: vectors.rows }, (_, vector) => ({
    ...template,
    vectors: Int32Array.of(vector),
    coefficients: Float64Array.of(1),
    bias: 0,
    weights: svm.kernel.kind === 'linear' ? matrixRow(vectors, vector) : null
  }))
  return { ...svm, vectors, machines }
}

/** Returns, for each of a plane's machines, its score at every node of the grid. */
async function scoresByMachine(plane: Plane, grid: NodeGrid, work: Work): Promise<Float32Array[]> {
  const nodes = nodesOf(grid)
  const machineCount = plane.svm.machines.length
  const byMachine = plane.svm.machines.map(() => new Float32Array(nodes.x.length))
  await scorePlane(plane, nodes, work, (scores, first) => {
    for (let at = 0; at < scores.length; at++)
      byMachine[at % machineCount][first + Math.floor(at / machineCount)] = scores[at]
  })
  return byMachine
}

function replayCaption(heldFeatureCount: number): string {
  if (heldFeatureCount === 0) return ''
  return `A slice: the other ${counted(heldFeatureCount, 'feature is', 'features are')} held still, so a row may appear on the wrong side of the boundary for its score.`
}

/** Solves one machine again, and records its steps. */
export async function replayView(sample: ScoredSample, machine: number, work: Work): Promise<ReplayView> {
  const { model, table, target } = sample
  const { fittedTarget, settings, svm } = model
  const pair = svm.machines[machine]?.pair
  if (!hasClasses(fittedTarget) || !pair)
    throw new MarginError('no-replay', 'Replay needs a pair of classes.')

  const trainingLabels = actualValues(model, target, model.data.trainingRows)
  const rows = model.data.trainingRows.filter((_, at) => pair.includes(trainingLabels[at]))
  const labels = Int32Array.from(actualValues(model, target, rows), (label) => pair.indexOf(label))
  const problem: Problem = {
    matrix: encodeFittedTableRows(model, table, target, rows),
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
  const { steps, finished } = replay(problem, MAX_STEPS)

  const opening = await chooseOpening(sample, work)
  const request = pictureRequestSchema.parse({
    view: 'features',
    x: opening.x,
    y: opening.y,
    slice: { through: opening.through }
  })
  const sampleWithPair = await addRowsToSample(sample, [...rows], work)
  const { picture, frame } = featuresView(sampleWithPair, request)
  const pointOfRow = new Map(Array.from(picture.points.rows, (row, point) => [row, point]))
  const coordinatesOfRows = (coordinates: Float64Array): Float64Array =>
    Float64Array.from(rows, (row) => coordinates[pointOfRow.get(row) ?? -1])
  const grid = gridFor(frame, GRID_FINENESS)

  const movedPoints = [...new Set(steps.flatMap((step) => step.rows))]
  const kernelModel = {
    ...model,
    svm: kernelSvm(svm, svm.machines[machine], takeMatrixRows(problem.matrix, movedPoints))
  }
  const axes = axisFeatures(sample, request)
  const plane = slicePlane({ table, model: kernelModel }, sliceRecord(sample, request.slice), axes)
  const kernelRows = await scoresByMachine(plane, grid, work)

  return {
    steps,
    finished,
    grid,
    x: picture.x,
    y: picture.y,
    caption: replayCaption(model.preparation.features.length - axes.length),
    classes: pair.map((label) => fittedTarget.classes[label]),
    points: {
      rows,
      x: coordinatesOfRows(picture.points.x),
      y: coordinatesOfRows(picture.points.y),
      groups: labels
    },
    kernelRows: new Map(movedPoints.map((point, at) => [point, kernelRows[at]]))
  }
}
