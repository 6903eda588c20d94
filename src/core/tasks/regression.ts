import { MarginError } from '../errors'
import { smallUnit } from '../features/value-transforms'
import type { Dependence } from '../numeric/intervals'
import { meanAndDeviation, meanOf, medianOf } from '../numeric/statistics'
import type { Formulation } from '../svm/engine'
import { hasLevels } from '../table/table'
import { isRegression } from './by-task'
import { type FittedNumber, type FittedTarget, logged, valueOf } from './fitted-target'
import { definedOf, type Goal, type MetricIntervals, metrics } from './metrics'
import { absoluteErrors, atMean, lossRatioInterval, squaredErrors } from './number-metrics'
import { joinPredictions, type Predictions } from './predictions'
import { predictionIntervalsOf } from './prediction-interval'
import { trainingWeights } from './row-weights'
import type { NumberTarget } from './target'
import type { Baseline, OutputColumn, Task, TaskSettings } from './task'
import type { TestPredictions, NumberTestPredictions } from './test-predictions'

export const regression: Task<'regress'> = {
  readTarget(column, rows) {
    if (!hasLevels(column)) return { task: 'regress', name: column.name, rows, values: column.values }
    throw new MarginError('bad-target', `Regression needs numbers, and “${column.name}” holds text.`, {
      remedies: [{ label: 'Predict its classes', change: { task: null } }]
    })
  },
  canTrainOn: ({ weights }, rows) => !weights || rows.some((row) => weights[row] > 0),
  formulate,
  predict: (fitted, { range }, scores, matrix) => ({
    task: 'regress',
    values: scores.map((score) => valueOf(fitted, score)),
    ...(range && matrix && predictionIntervalsOf(fitted, range, matrix, scores))
  }),
  outputs: ({ values, low, high }) => [
    { name: 'prediction', role: 'prediction', numeric: true, value: (row) => values[row] },
    ...Object.entries(low && high ? { low, high } : {}).map(([name, ends]): OutputColumn => ({
      name,
      role: 'range',
      numeric: true,
      value: (row) => ends[row]
    }))
  ],
  test: (target, rows, predictions) => ({
    ...predictions,
    rows,
    actual: Float64Array.from(rows, (row) => target.values[row])
  }),
  losses: squaredErrors,
  usualGoal: 'rmse',
  baseline
}

/** The places of the predictions that are below 0, where no training value was. */
export function negativeRows(fitted: FittedTarget, predictions: Predictions): number[] {
  if (!isRegression(fitted) || !fitted.neverNegative || !isRegression(predictions)) return []
  return [...predictions.values.keys()].filter((row) => predictions.values[row] < 0)
}

/** What these predictions must be multiplied by, to add up to the true total. It is 1 if either total is not positive. */
export function totalFactorOf({ values, actual, weights }: NumberTestPredictions): number {
  // One wild prediction, as a logarithm's can be, must not decide the factor.
  const largest = actual.reduce((most, value) => Math.max(most, value), -Infinity)
  const predicted = meanOf(
    values.map((value) => Math.min(value, largest)),
    weights
  )
  const truth = meanOf(actual, weights)
  return predicted > 0 && truth > 0 ? truth / predicted : 1
}

/** Some folds' rows as a fit that matches the total would predict them. This spares each candidate of a search three more fits. */
export function matchedToTotal(folds: TestPredictions[]): TestPredictions[] {
  const numbers = folds.filter(isRegression)
  if (numbers.length === 0) return folds
  const factor = totalFactorOf(joinPredictions(numbers))
  return numbers.map((tested) => ({ ...tested, values: tested.values.map((value) => factor * value) }))
}

function formulate(
  target: NumberTarget,
  rows: Int32Array,
  settings: TaskSettings
): { fittedTarget: FittedNumber; formulation: Formulation } {
  const own = Float64Array.from(rows, (row) => target.values[row])
  const log = settings.transforms.some(({ column }) => column === target.name)
    ? { offset: own.includes(0) ? smallUnit(own) : 0 }
    : undefined
  const values = own.map((value) => logged({ log }, value))
  const { mean, deviation } = meanAndDeviation(values)
  if (!Number.isFinite(deviation)) {
    throw new MarginError(
      'values-too-large',
      `The values of “${target.name}” are too large to compute with. Divide the column by a constant.`
    )
  }
  const [shift, scale] = settings.scale === 'none' ? [0, 1] : [mean, deviation || 1]
  const { nu, epsilon } = settings
  const shared = {
    targets: values.map((value) => (value - shift) / scale),
    rowWeights: trainingWeights(target, rows)
  }
  return {
    fittedTarget: {
      task: 'regress',
      name: target.name,
      shift,
      scale,
      ...(log && { log }),
      ...(own.every((value) => value >= 0) && { neverNegative: true }),
      ...(settings.floor === 'zero' && !log && { floored: true })
    },
    formulation:
      nu === null
        ? { kind: 'epsilon-regression', ...shared, epsilon }
        : { kind: 'nu-regression', ...shared, nu }
  }
}

function baseline(
  tested: NumberTestPredictions,
  goal: Goal,
  _intervals: MetricIntervals,
  dependence: Dependence
): Baseline {
  const median = medianOf(tested.actual, tested.weights)
  const mean = atMean(tested)
  const middle = { ...tested, values: tested.actual.map(() => median) }
  const [best, losses] = goal === 'mae' ? [middle, absoluteErrors] : [mean, squaredErrors]
  // Rows that are hard for one answer are mostly hard for the model too, so the two are judged row by row.
  const ratio = lossRatioInterval(losses(tested), losses(best), tested.weights, dependence)
  return {
    baseline: definedOf({
      rmse: metrics.rmse.of(mean),
      mae: metrics.mae.of(middle),
      r2: metrics.r2.of(mean)
    }),
    baselinePrediction: best.values[0],
    beatsBaseline: ratio !== null && ratio[1] < 1,
    classes: [],
    confusion: []
  }
}
