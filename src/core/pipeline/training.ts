import { encodeRows } from '../features/encode'
import { fitPreparation, type Preparation } from '../features/preparation'
import type { Matrix } from '../numeric/matrix'
import { meanAndDeviation } from '../numeric/statistics'
import type { FitSettings } from '../settings/settings'
import type { Engine, Formulation, Problem } from '../svm/engine'
import { gammaLikeRbf, type Kernel } from '../svm/kernel'
import type { Table } from '../table/table'
import type { FittedTarget } from '../tasks/fitted-target'
import type { Target } from '../tasks/target'
import { taskOf } from '../tasks/tasks'

/** One set of training rows made ready for the solver. Nothing in it has seen any other row. */
export interface Training {
  preparation: Preparation
  fittedTarget: FittedTarget
  matrix: Matrix
  formulation: Formulation
  /** 1 / (columns × variance of all cells). The Laplace kernel takes its root. */
  defaultGamma: number
}

export function prepareTraining(
  table: Table,
  target: Target,
  rows: Int32Array,
  settings: FitSettings
): Training {
  const formulated = taskOf(target).formulate(target, rows, settings)
  const preparation = fitPreparation(table, rows, settings.features, settings.scale)
  const matrix = encodeRows(preparation, table, rows)
  const variance = meanAndDeviation(matrix.values).deviation ** 2
  return {
    ...formulated,
    preparation,
    matrix,
    defaultGamma: variance > 0 ? 1 / (matrix.columns * variance) : 1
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
  const { solver, tolerance, timeLimitSeconds, cost } = settings
  return {
    solver,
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
