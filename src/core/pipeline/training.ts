import { encodeRows } from '../features/encode'
import type { Response } from '../features/feature-kind'
import { type TrainingRows, writeOutOfFold } from '../features/out-of-fold'
import { fitPreparation, type Preparation, scaledBy } from '../features/preparation'
import { type Matrix, sparseVariance } from '../numeric/matrix'
import { meanAndDeviation } from '../numeric/statistics'
import type { FitSettings } from '../settings/settings'
import type { Engine, Formulation, Problem } from '../svm/engine'
import { gammaLikeRbf, type Kernel } from '../svm/kernel'
import type { Table } from '../table/table'
import { byTask, findsOutliers, isRegression } from '../tasks/by-task'
import { type FittedTarget, logged, loggedName } from '../tasks/fitted-target'
import type { Target } from '../tasks/target'
import { learnerOf } from '../tasks/tasks'
import type { Model } from './model'

/** One set of training rows made ready for the solver. Nothing in it has seen any other row. */
export interface Training {
  preparation: Preparation
  fittedTarget: FittedTarget
  matrix: Matrix
  formulation: Formulation
  /** 1 / (columns × variance of all cells). The Laplace kernel takes its root. */
  defaultGamma: number
}

function responsesOf(target: Target, rows: Int32Array, fittedTarget: FittedTarget): Response[] {
  return byTask(target, {
    classify({ classes, labels }) {
      const seen = [...new Set(rows.map((row) => labels[row]))].sort((a, b) => a - b)
      // With two classes, one's share says all.
      return seen.slice(Number(seen.length === 2)).map((label) => ({
        name: `share of ${classes[label]}`,
        values: Float64Array.from(rows, (row) => Number(labels[row] === label))
      }))
    },
    outliers: () => [],
    regress({ name, values }) {
      const log = isRegression(fittedTarget) ? fittedTarget.log : undefined
      return [
        {
          name: `mean ${loggedName({ name, log })}`,
          values: Float64Array.from(rows, (row) => logged({ log }, values[row]))
        }
      ]
    }
  })
}

function trainingRows(
  table: Table,
  target: Target,
  rows: Int32Array,
  fittedTarget: FittedTarget,
  { seed, split }: FitSettings
): TrainingRows {
  let known: Response[] | undefined
  const responses = (): Response[] => (known ??= responsesOf(target, rows, fittedTarget))
  return { table, rows, responses, seed, split }
}

/** Prepares rows of a model's own table. Those that it learnt from are as the solver saw them. */
export function encodeOwnRows(model: Model, table: Table, target: Target, rows: Int32Array): Matrix {
  const { preparation, data, fittedTarget, settings } = model
  const training = trainingRows(table, target, data.trainingRows, fittedTarget, settings)
  return writeOutOfFold(preparation, training, encodeRows(preparation, table, rows), rows)
}

export function prepareTraining(
  table: Table,
  target: Target,
  rows: Int32Array,
  settings: FitSettings,
  scales: number[] | null = null
): Training {
  const formulated = learnerOf(target).formulate(target, rows, settings)
  const training = trainingRows(table, target, rows, formulated.fittedTarget, settings)
  const fitted = fitPreparation(
    table,
    rows,
    { ...settings, marksDepartures: findsOutliers(target) },
    training.responses
  )
  const preparation = scales ? scaledBy(fitted, scales) : fitted
  const matrix = writeOutOfFold(preparation, training, encodeRows(preparation, table, rows), rows)
  const dense = matrix.columns > 0 ? matrix.columns * meanAndDeviation(matrix.values).deviation ** 2 : 0
  const spread = dense + sparseVariance(matrix)
  return {
    ...formulated,
    preparation,
    matrix,
    defaultGamma: spread > 0 ? 1 / spread : 1
  }
}

export function kernelFor(
  settings: Pick<FitSettings, 'kernel' | 'gamma' | 'degree' | 'coef0'>,
  defaultGamma: number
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
  }
}

export function problemFor({ matrix, formulation, defaultGamma }: Training, settings: FitSettings): Problem {
  const { solver, loss, basis, tolerance, timeLimitSeconds, cost } = settings
  return {
    solver,
    loss,
    basis,
    tolerance,
    timeLimitSeconds,
    cost,
    matrix,
    formulation,
    kernel: kernelFor(settings, defaultGamma)
  }
}

/** The rows to learn from, and what does the fitting. */
export interface FitContext {
  table: Table
  target: Target
  engine: Engine
}
