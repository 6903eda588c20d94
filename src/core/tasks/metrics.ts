// The table of all metrics, with their labels and properties.
import { z } from 'zod'
import type { Dependence, Interval } from '../numeric/intervals'
import { hasClasses, isRegression, type TaskName } from './by-task'
import { classEstimators } from './class-metrics'
import type { Estimator } from './estimator'
import { numberEstimators } from './number-metrics'
import type { TestPredictions } from './test-predictions'

export const metricNames = [
  'accuracy',
  'balancedAccuracy',
  'f1',
  'mcc',
  'rocAuc',
  'averagePrecision',
  'logLoss',
  'rmse',
  'mae',
  'r2'
] as const
export type MetricName = (typeof metricNames)[number]

/** A metric's value is null for the rows of another task. */
export interface Metric extends Estimator<TestPredictions> {
  label: string
  /** What the metric measures, in plain words. */
  meaning: string
  task: TaskName
  higherIsBetter: boolean
  /** Decides the format: a share is shown as a percentage, and a value in the target's units with four digits. */
  unit: 'share' | 'target' | 'none'
  range: Interval
  /**
   * If true, the metric is a mean of each row's loss. Any other metric compares rows with each other, and so depends
   * on which rows are pooled.
   */
  byRow: boolean
}

/** A metric's label and meaning, and any properties that differ from the defaults for its task. */
type MetricDescription = Pick<Metric, 'label' | 'meaning'> & Partial<Metric>

function classMetric(name: keyof typeof classEstimators, description: MetricDescription): Metric {
  const estimator = classEstimators[name]
  return {
    task: 'classify',
    unit: 'none',
    higherIsBetter: true,
    range: [0, 1],
    byRow: false,
    ...description,
    compute: (tested) => (hasClasses(tested) ? estimator.compute(tested) : null),
    interval: (tested, value, dependence) =>
      hasClasses(tested) ? estimator.interval(tested, value, dependence) : null
  }
}

function numberMetric(name: keyof typeof numberEstimators, description: MetricDescription): Metric {
  const estimator = numberEstimators[name]
  return {
    task: 'regress',
    unit: 'target',
    higherIsBetter: false,
    range: [0, Infinity],
    byRow: true,
    ...description,
    compute: (tested) => (isRegression(tested) ? estimator.compute(tested) : null),
    interval: (tested, value, dependence) =>
      isRegression(tested) ? estimator.interval(tested, value, dependence) : null
  }
}

export const metrics: Record<MetricName, Metric> = {
  accuracy: classMetric('accuracy', {
    label: 'Accuracy',
    meaning: 'share of rows predicted correctly',
    unit: 'share',
    byRow: true
  }),
  balancedAccuracy: classMetric('balancedAccuracy', {
    label: 'Balanced accuracy',
    meaning: 'accuracy with every class counting alike',
    unit: 'share'
  }),
  f1: classMetric('f1', { label: 'F1', meaning: 'precision and recall in one', unit: 'share' }),
  mcc: classMetric('mcc', {
    label: 'MCC',
    meaning: 'correlation of prediction and truth, from −1 to 1',
    range: [-1, 1]
  }),
  rocAuc: classMetric('rocAuc', {
    label: 'ROC area',
    meaning: 'how often a class’s rows outrank the others'
  }),
  averagePrecision: classMetric('averagePrecision', {
    label: 'Precision–recall area',
    meaning: 'precision, averaged over every level of recall'
  }),
  logLoss: classMetric('logLoss', {
    label: 'Log loss',
    meaning: 'penalty for confident mistakes; lower is better',
    higherIsBetter: false,
    range: [0, Infinity],
    byRow: true
  }),
  rmse: numberMetric('rmse', { label: 'RMSE', meaning: 'typical error, with large ones counting more' }),
  mae: numberMetric('mae', { label: 'MAE', meaning: 'average size of an error' }),
  r2: numberMetric('r2', {
    label: 'R²',
    meaning: 'share of the variance that is explained',
    unit: 'none',
    higherIsBetter: true,
    range: [-Infinity, 1],
    byRow: false
  })
}

/** Returns how much better the first value is than the second, in the metric's units. */
export function improvementIn(name: MetricName, first: number, second: number): number {
  return metrics[name].higherIsBetter ? first - second : second - first
}

export function metricsFor(task: TaskName): MetricName[] {
  return metricNames.filter((name) => metrics[name].task === task)
}

/** Returns the label as it is written inside a sentence, as in "balanced accuracy" or "RMSE". */
export function metricInWords(name: MetricName): string {
  return metrics[name].label.replace(/^[A-Z](?=[a-z])/, (initial) => initial.toLowerCase())
}

export type MetricValues = Partial<Record<MetricName, number>>

export function metricValuesOf(tested: TestPredictions): MetricValues {
  return keepFinite(Object.fromEntries(metricNames.map((name) => [name, metrics[name].compute(tested)])))
}

export type MetricIntervals = Partial<Record<MetricName, Interval>>

export function metricIntervalsOf(
  tested: TestPredictions,
  values: MetricValues,
  dependence: Dependence
): MetricIntervals {
  const entries = Object.entries(values).map(([name, value]) => [
    name,
    metrics[name as MetricName].interval(tested, value, dependence)
  ])
  return keepFinite(Object.fromEntries(entries))
}

/** Leaves out the values and intervals that are null or have overflowed. */
export function keepFinite<Value extends number | Interval>(
  values: Partial<Record<MetricName, Value | null>>
): Partial<Record<MetricName, Value>> {
  const isFinite = (value: number | Interval | null): boolean =>
    Array.isArray(value) ? value.every(Number.isFinite) : Number.isFinite(value)
  return Object.fromEntries(Object.entries(values).filter(([, value]) => isFinite(value)))
}

/**
 * A goal is the metric that a search optimises and by which a model is judged. Log loss cannot be a goal, because
 * calibrating every candidate would make a search six times as slow.
 */
export const goals = z.enum(metricNames).exclude(['logLoss']).options

export type Goal = (typeof goals)[number]

/** Returns the distance of a metric's value from a perfect result. R² is converted to the relative RMSE, √(1 − R²). */
export function errorOf(goal: Goal, value: number): number {
  if (goal === 'r2') return Math.sqrt(1 - value)
  return metrics[goal].higherIsBetter ? 1 - value : value
}
