import { MarginError } from '../errors'
import { encodeRows } from '../features/encode'
import { fitPreparation, type Preparation } from '../features/preparation'
import type { Matrix } from '../numeric/matrix'
import { meanAndDeviation } from '../numeric/statistics'
import type { FitSettings } from '../settings/settings'
import type { Formulation, Problem, SolverOptions } from '../svm/engine'
import type { Kernel } from '../svm/kernel'
import type { Table } from '../table/table'
import type { FittedClasses, FittedNumber, FittedTarget } from '../tasks/fitted-target'
import { type ClassTarget, countByClass, indexOfClass, type NumberTarget, type Target } from '../tasks/target'

/** One set of training rows made ready for the solver. Nothing in it has seen any other row. */
export interface Training {
  preparation: Preparation
  fittedTarget: FittedTarget
  matrix: Matrix
  formulation: Formulation
  /** 1 / (columns × variance of all cells). */
  defaultGamma: number
}

export function prepareTraining(
  table: Table,
  target: Target,
  rows: Int32Array,
  settings: FitSettings
): Training {
  const aim =
    target.task === 'classify' ? classGoal(target, rows, settings) : numberGoal(target, rows, settings)
  const preparation = fitPreparation(table, rows, settings.features, settings.scale)
  const matrix = encodeRows(preparation, table, rows)
  const variance = meanAndDeviation(matrix.values).deviation ** 2
  return { ...aim, preparation, matrix, defaultGamma: variance > 0 ? 1 / (matrix.columns * variance) : 1 }
}

export function kernelFor(
  settings: Pick<FitSettings, 'kernel' | 'gamma' | 'degree' | 'coef0'>,
  defaultGamma: number
): Kernel {
  const gamma = settings.gamma ?? defaultGamma
  switch (settings.kernel) {
    case 'linear':
      return { kind: 'linear' }
    case 'rbf':
      return { kind: 'rbf', gamma }
    case 'polynomial':
      return { kind: 'polynomial', gamma, degree: settings.degree, coef0: settings.coef0 ?? 1 }
    case 'sigmoid':
      return { kind: 'sigmoid', gamma, coef0: settings.coef0 ?? 0 }
  }
}

export function solverOptions({ solver, tolerance, timeLimitSeconds }: FitSettings): SolverOptions {
  return { solver, tolerance, timeLimitSeconds }
}

export function problemFor({ matrix, formulation, defaultGamma }: Training, settings: FitSettings): Problem {
  return {
    ...solverOptions(settings),
    matrix,
    formulation,
    kernel: kernelFor(settings, defaultGamma),
    cost: settings.cost
  }
}

function classGoal(
  target: ClassTarget,
  rows: Int32Array,
  settings: FitSettings
): { fittedTarget: FittedClasses; formulation: Formulation } {
  const allCounts = countByClass(target, rows)
  const present = [...allCounts.keys()].filter((label) => allCounts[label] > 0)
  const classes = present.map((label) => target.classes[label])
  if (present.length < 2) {
    throw new MarginError(
      'one-class',
      `The training rows hold only one class of “${target.name}”, “${classes[0]}”. Hold out fewer rows, or split them another way.`
    )
  }
  const counts = present.map((label) => allCounts[label])
  const given = givenWeights(target, settings)
  const weights = present.map((label) =>
    settings.classWeights === 'balanced' ? rows.length / (present.length * allCounts[label]) : given[label]
  )
  const renumbered = target.classes.map((_, label) => present.indexOf(label))
  const labels = rows.map((row) => renumbered[target.labels[row]])
  return {
    fittedTarget: { task: 'classify', name: target.name, classes, counts, weights },
    formulation: { task: 'classify', labels, classWeights: weights }
  }
}

function givenWeights(target: ClassTarget, { classWeights }: FitSettings): number[] {
  const weights = target.classes.map(() => 1)
  if (Array.isArray(classWeights)) {
    for (const { name, weight } of classWeights)
      weights[indexOfClass(target.name, target.classes, name)] = weight
  }
  return weights
}

function numberGoal(
  target: NumberTarget,
  rows: Int32Array,
  settings: FitSettings
): { fittedTarget: FittedNumber; formulation: Formulation } {
  const values = Float64Array.from(rows, (row) => target.values[row])
  const { mean, deviation } = meanAndDeviation(values)
  if (!Number.isFinite(deviation)) {
    throw new MarginError(
      'values-too-large',
      `The values of “${target.name}” are too large to compute with. Divide the column by a constant.`
    )
  }
  const [shift, scale] = settings.scale === 'none' ? [0, 1] : [mean, deviation || 1]
  return {
    fittedTarget: { task: 'regress', name: target.name, shift, scale },
    formulation: {
      task: 'regress',
      targets: values.map((value) => (value - shift) / scale),
      epsilon: settings.epsilon
    }
  }
}
