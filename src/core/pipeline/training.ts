// Prepares a set of training rows, and builds the problem for the solver.
import { encodeRows } from '../features/encode'
import type { Response } from '../features/feature-kind'
import { type TrainingRows, writeOutOfFoldMeans } from '../features/out-of-fold'
import { fitPreparation, type Preparation, withLearntScales } from '../features/preparation'
import { type Matrix, sparseVariance } from '../numeric/matrix'
import { meanAndDeviation } from '../numeric/statistics'
import type { FitSettings } from '../settings/settings'
import type { Engine, Formulation, Problem, ProblemOutline } from '../svm/engine'
import { gammaLikeRbf, type Kernel } from '../svm/kernel'
import type { LearntKernel } from '../svm/learnt-kernel'
import type { Table } from '../table/table'
import type { ForTask, TaskName } from '../tasks/by-task'
import type { FittedTarget } from '../tasks/fitted-target'
import type { Target } from '../tasks/target'
import { learnerOf } from '../tasks/tasks'
import type { Model } from './model'

/** The data to learn from, and the engine that does the solving. */
export interface FitContext {
  table: Table
  target: Target
  engine: Engine
}

/** One set of training rows, prepared for the solver. Nothing in it depends on any other row. */
export interface Training {
  preparation: Preparation
  fittedTarget: FittedTarget
  matrix: Matrix
  formulation: Formulation
  /** 1 / (columns × variance of all cells). The Laplace kernel uses its square root. */
  defaultGamma: number
  /** The learnt kernel, if the rows were prepared with one. */
  learntKernel?: LearntKernel
}

/** What `learnWeights` found: a kernel, a scale for each prepared column, or neither. */
export interface LearntWeights {
  kernel?: LearntKernel
  scales?: number[]
}

/** What the steps after the solver know about a fit. Its target and its fitted target have the same task. */
export interface SolvedFit<Name extends TaskName = TaskName> extends FitContext {
  target: ForTask<Target, Name>
  fittedTarget: ForTask<FittedTarget, Name>
  settings: FitSettings
  /** The training rows. */
  rows: Int32Array
  preparation: Preparation
}

type TableAndTarget = Pick<FitContext, 'table' | 'target'>

function describeTrainingRows(
  { table, target }: TableAndTarget,
  rows: Int32Array,
  fittedTarget: FittedTarget,
  { seed, split }: FitSettings
): TrainingRows {
  // Only the "means" transform needs the responses, so they are computed on demand.
  let cached: Response[] | undefined
  const responses = (): Response[] => {
    cached ??= learnerOf(target).responses(target, rows, fittedTarget)
    return cached
  }
  return { table, rows, responses, seed, split }
}

/** Prepares rows of the table that a model was fitted on. Training rows get the values that the solver saw. */
export function encodeFittedTableRows(model: Model, table: Table, target: Target, rows: Int32Array): Matrix {
  const { preparation, data, fittedTarget, settings } = model
  const trainingRows = describeTrainingRows({ table, target }, data.trainingRows, fittedTarget, settings)
  const matrix = encodeRows(preparation, table, rows)
  writeOutOfFoldMeans(preparation, trainingRows, matrix, rows)
  return matrix
}

export function prepareTraining(
  table: Table,
  target: Target,
  rows: Int32Array,
  settings: FitSettings
): Training {
  return prepareWeightedTraining({ table, target }, rows, settings, {})
}

export function prepareWeightedTraining(
  data: TableAndTarget,
  rows: Int32Array,
  settings: FitSettings,
  { kernel, scales }: LearntWeights
): Training {
  const { table, target } = data
  const learner = learnerOf(target)
  const { fittedTarget, formulation } = learner.formulate(target, rows, settings)
  const trainingRows = describeTrainingRows(data, rows, fittedTarget, settings)
  const preparationSettings = { ...settings, marksDepartures: learner.marksDepartures }
  const unscaled = fitPreparation(table, rows, preparationSettings, trainingRows.responses)
  const preparation = scales ? withLearntScales(unscaled, scales) : unscaled
  const matrix = encodeRows(preparation, table, rows)
  writeOutOfFoldMeans(preparation, trainingRows, matrix, rows)
  return {
    fittedTarget,
    formulation,
    preparation,
    matrix,
    defaultGamma: defaultGammaFor(matrix),
    learntKernel: kernel
  }
}

function defaultGammaFor(matrix: Matrix): number {
  const denseVariance =
    matrix.columns > 0 ? matrix.columns * meanAndDeviation(matrix.values).deviation ** 2 : 0
  const totalVariance = denseVariance + sparseVariance(matrix)
  return totalVariance > 0 ? 1 / totalVariance : 1
}

export function kernelFor(
  settings: Pick<FitSettings, 'kernel' | 'gamma' | 'degree' | 'coef0'>,
  { defaultGamma, learntKernel }: Training
): Kernel {
  const gamma = settings.gamma ?? gammaLikeRbf(settings.kernel, defaultGamma)
  switch (settings.kernel) {
    case 'linear':
      return { kind: 'linear' }
    case 'rbf':
    case 'laplace':
      return { kind: settings.kernel, gamma }
    case 'polynomial':
      return { kind: 'polynomial', gamma, degree: settings.degree, coef0: settings.coef0 ?? 1 }
    case 'sigmoid':
      return { kind: 'sigmoid', gamma, coef0: settings.coef0 ?? 0 }
    case 'learnt':
      if (!learntKernel) throw new Error('The kernel’s weights must be learnt before it is used.')
      return learntKernel
  }
}

export function problemFor(training: Training, settings: FitSettings): Problem {
  return { ...outlineProblem(training, settings), kernel: kernelFor(settings, training) }
}

/** States a problem with only the kind of its kernel, which is known before any weights are learnt. */
export function outlineProblem({ matrix, formulation }: Training, settings: FitSettings): ProblemOutline {
  const { solver, loss, basis, tolerance, timeLimitSeconds, cost, kernel } = settings
  return {
    solver,
    loss,
    basis,
    tolerance,
    timeLimitSeconds,
    cost,
    matrix,
    formulation,
    kernel: { kind: kernel }
  }
}
