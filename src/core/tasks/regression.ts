// The regression task. task.ts describes each step.
import { MarginError } from '../errors'
import type { Response } from '../features/feature-kind'
import { smallUnit } from '../features/value-transforms'
import type { Dependence } from '../numeric/intervals'
import { meanAndDeviation, meanOf, medianOf } from '../numeric/statistics'
import type { Formulation } from '../svm/engine'
import { hasLevels } from '../table/table'
import { isRegression } from './by-task'
import type { NumberDecision } from './decision'
import {
  applyTargetLog,
  type DecisionRule,
  type FittedNumber,
  type FittedTarget,
  loggedName,
  valueExpression
} from './fitted-target'
import { type Goal, keepFinite, type MetricIntervals, metrics } from './metrics'
import { absoluteErrors, lossRatioInterval, predictingTheMean, squaredErrors } from './number-metrics'
import { intervalExpressions } from './prediction-interval'
import { joinPredictions, type NumberPredictions, type Predictions } from './predictions'
import { trainingWeights } from './row-weights'
import { SCORE } from './rule-expression'
import type { NumberTarget } from './target'
import type { Baseline, OutputColumn, Task, TaskSettings } from './task'
import type { NumberTestPredictions, TestPredictions } from './test-predictions'

export const regression: Task<'regress'> = {
  readTarget(column, rows) {
    if (!hasLevels(column)) return { task: 'regress', name: column.name, rows, values: column.values }
    throw new MarginError('bad-target', `Regression needs numbers, and “${column.name}” holds text.`, {
      remedies: [{ label: 'Predict its classes', change: { task: null } }]
    })
  },
  canTrainOn: ({ weights }, rows) => !weights || rows.some((row) => weights[row] > 0),
  formulate,
  responses,
  marksDepartures: false,
  decision,
  usualGoal: 'rmse',
  outputs,
  test: (target, rows, predictions) => ({
    ...predictions,
    rows,
    actual: Float64Array.from(rows, (row) => target.values[row])
  }),
  losses: squaredErrors,
  baseline
}

function formulate(
  target: NumberTarget,
  rows: Int32Array,
  settings: TaskSettings
): { fittedTarget: FittedNumber; formulation: Formulation } {
  const rawValues = Float64Array.from(rows, (row) => target.values[row])
  // The logarithm is the only transform that a target can have.
  const fitsLogarithm = settings.transforms.some(({ column }) => column === target.name)
  const log = fitsLogarithm ? { offset: logOffsetFor(rawValues) } : undefined
  const values = rawValues.map((value) => applyTargetLog({ log }, value))
  const { mean, deviation } = meanAndDeviation(values)
  if (!Number.isFinite(deviation)) {
    throw new MarginError(
      'values-too-large',
      `The values of “${target.name}” are too large to compute with. Divide the column by a constant.`
    )
  }
  const isScaled = settings.scale !== 'none'
  const shift = isScaled ? mean : 0
  const scale = isScaled ? deviation || 1 : 1

  const fittedTarget: FittedNumber = { task: 'regress', name: target.name, shift, scale }
  if (log) fittedTarget.log = log
  if (rawValues.every((value) => value >= 0)) fittedTarget.neverNegative = true
  if (settings.floor === 'zero' && !log) fittedTarget.floored = true

  const { nu, epsilon } = settings
  const shared = {
    targets: values.map((value) => (value - shift) / scale),
    rowWeights: trainingWeights(target, rows)
  }
  return {
    fittedTarget,
    formulation:
      nu === null
        ? { kind: 'epsilon-regression', ...shared, epsilon }
        : { kind: 'nu-regression', ...shared, nu }
  }
}

/** Zero has no logarithm, so a small amount is added to every value of a target that has zeros. */
function logOffsetFor(values: Float64Array): number {
  return values.includes(0) ? smallUnit(values) : 0
}

function responses({ values }: NumberTarget, rows: Int32Array, fitted: FittedNumber): Response[] {
  const fittedValues = Float64Array.from(rows, (row) => applyTargetLog(fitted, values[row]))
  return [{ name: `mean ${loggedName(fitted)}`, values: fittedValues }]
}

function decision(fitted: FittedNumber, { range }: DecisionRule): NumberDecision {
  const value = valueExpression(fitted, SCORE)
  return { form: 'number', value, interval: range ? intervalExpressions(fitted, range, value) : null }
}

function outputs({ values, low, high }: NumberPredictions): OutputColumn[] {
  const columns: OutputColumn[] = [
    { name: 'prediction', role: 'prediction', numeric: true, value: (row) => values[row] }
  ]
  if (low && high) {
    columns.push({ name: 'low', role: 'range', numeric: true, value: (row) => low[row] })
    columns.push({ name: 'high', role: 'range', numeric: true, value: (row) => high[row] })
  }
  return columns
}

function baseline(
  tested: NumberTestPredictions,
  goal: Goal,
  _intervals: MetricIntervals,
  dependence: Dependence
): Baseline {
  const median = medianOf(tested.actual, tested.weights)
  const alwaysMean = predictingTheMean(tested)
  const alwaysMedian = { ...tested, values: tested.actual.map(() => median) }
  // The median is the constant with the least absolute error, and the mean the one with the least squared error.
  const bestConstant = goal === 'mae' ? alwaysMedian : alwaysMean
  const lossesOf = goal === 'mae' ? absoluteErrors : squaredErrors
  // A row that is hard for the constant is usually hard for the model too, so the losses are compared in pairs.
  const ratio = lossRatioInterval(lossesOf(tested), lossesOf(bestConstant), tested.weights, dependence)
  return {
    baseline: keepFinite({
      rmse: metrics.rmse.compute(alwaysMean),
      mae: metrics.mae.compute(alwaysMedian),
      r2: metrics.r2.compute(alwaysMean)
    }),
    baselinePrediction: bestConstant.values[0],
    beatsBaseline: ratio !== null && ratio[1] < 1,
    classes: [],
    confusion: []
  }
}

/** Returns the positions of negative predictions. Returns none if the training values included negative ones. */
export function negativeRows(fitted: FittedTarget, predictions: Predictions): number[] {
  if (!isRegression(fitted) || !fitted.neverNegative || !isRegression(predictions)) return []
  return [...predictions.values.keys()].filter((row) => predictions.values[row] < 0)
}

/**
 * Returns the factor that makes these predictions add up to the true total. It is 1 if either total is not positive.
 */
export function totalFactorOf({ values, actual, weights }: NumberTestPredictions): number {
  // A fit of the logarithm can give one huge prediction. Capping keeps it from dominating the factor.
  const maxActual = actual.reduce((max, value) => Math.max(max, value), -Infinity)
  const cappedValues = values.map((value) => Math.min(value, maxActual))
  const meanPredicted = meanOf(cappedValues, weights)
  const meanActual = meanOf(actual, weights)
  return meanPredicted > 0 && meanActual > 0 ? meanActual / meanPredicted : 1
}

/**
 * Scales the folds' predictions so that they add up to the true total. A search uses this as a cheap substitute for
 * `measureTotalFactor`, which would cost three more fits for each candidate.
 */
export function scaleFoldsToTotal(folds: TestPredictions[]): TestPredictions[] {
  const numberFolds = folds.filter(isRegression)
  if (numberFolds.length === 0) return folds
  const factor = totalFactorOf(joinPredictions(numberFolds))
  return numberFolds.map((tested) => ({ ...tested, values: tested.values.map((value) => factor * value) }))
}
