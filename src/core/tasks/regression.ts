import { MarginError } from '../errors'
import { smallUnit } from '../features/value-transforms'
import { type Dependence, type Interval, logInterval } from '../numeric/intervals'
import { meanAndDeviation, meanOf } from '../numeric/statistics'
import type { Formulation } from '../svm/engine'
import { hasLevels } from '../table/table'
import { type FittedNumber, logged, valueOf } from './fitted-target'
import { absoluteErrors, definedOf, type MetricValues, squaredDeviations, squaredErrors } from './metrics'
import type { NumberTarget } from './target'
import type { Baseline, Task, TaskSettings } from './task'
import type { TestedNumbers } from './tested'

export const regression: Task<'regress'> = {
  readTarget(column, rows) {
    if (!hasLevels(column)) return { task: 'regress', name: column.name, rows, values: column.values }
    throw new MarginError('bad-target', `Regression needs numbers, and “${column.name}” holds text.`, {
      remedies: [{ label: 'Predict its classes', change: { task: null } }]
    })
  },
  canTrainOn: () => true,
  formulate,
  predict: (fitted, _rule, scores) => ({
    task: 'regress',
    values: scores.map((score) => valueOf(fitted, score))
  }),
  outputs: ({ values }) => [
    { name: 'prediction', role: 'prediction', numeric: true, value: (row) => values[row] }
  ],
  test: (target, rows, predictions) => ({
    ...predictions,
    rows,
    actual: Float64Array.from(rows, (row) => target.values[row])
  }),
  losses: squaredErrors,
  headline: { metric: 'rmse', at: Math.sqrt },
  baseline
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
  return {
    fittedTarget: { task: 'regress', name: target.name, shift, scale, ...(log && { log }) },
    formulation: {
      kind: 'epsilon-regression',
      targets: values.map((value) => (value - shift) / scale),
      epsilon: settings.epsilon
    }
  }
}

function baseline(tested: TestedNumbers, _values: MetricValues, dependence: Dependence): Baseline {
  const [squares, sizes, deviations] = [
    squaredErrors(tested),
    absoluteErrors(tested),
    squaredDeviations(tested.actual)
  ]
  const [meanSquare, meanSize, variance] = [squares, sizes, deviations].map(meanOf)
  const rmse = logInterval(
    Math.sqrt(meanSquare),
    squares.map((square) => square / meanSquare / 2),
    dependence
  )
  const mae = logInterval(
    meanSize,
    sizes.map((size) => size / meanSize),
    dependence
  )
  const unexplained =
    variance > 0
      ? logInterval(
          meanSquare / variance,
          squares.map((square, at) => square / meanSquare - deviations[at] / variance),
          dependence
        )
      : null
  const r2: Interval | null = unexplained && [1 - unexplained[1], 1 - unexplained[0]]
  const median = tested.actual.toSorted()[tested.actual.length >> 1]
  return {
    intervals: definedOf({ rmse, mae, r2 }),
    baseline: definedOf({
      rmse: Math.sqrt(variance),
      mae: meanOf(tested.actual.map((value) => Math.abs(value - median))),
      r2: variance > 0 ? 0 : null
    }),
    baselinePrediction: meanOf(tested.actual),
    beatsBaseline: r2 !== null && r2[0] > 0,
    classes: [],
    confusion: []
  }
}
