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

/** Its `of` is null for the rows of another task. */
export interface Metric extends Estimator<TestPredictions> {
  label: string
  /** What it measures, in plain words. */
  meaning: string
  task: TaskName
  higherIsBetter: boolean
  /** A share is shown as a percentage, and a figure in the target's units with four digits. */
  unit: 'share' | 'target' | 'none'
  range: Interval
  /** It is a mean of the rows' own losses. Any other compares rows with each other, and so depends on which are pooled. */
  byRow: boolean
}

type About = Pick<Metric, 'label' | 'meaning'> & Partial<Metric>

function forClasses(name: keyof typeof classEstimators, about: About): Metric {
  const { of, interval } = classEstimators[name]
  return {
    task: 'classify',
    unit: 'none',
    higherIsBetter: true,
    range: [0, 1],
    byRow: false,
    ...about,
    of: (tested) => (hasClasses(tested) ? of(tested) : null),
    interval: (tested, ...rest) => (hasClasses(tested) ? interval(tested, ...rest) : null)
  }
}

function forNumbers(name: keyof typeof numberEstimators, about: About): Metric {
  const { of, interval } = numberEstimators[name]
  return {
    task: 'regress',
    unit: 'target',
    higherIsBetter: false,
    range: [0, Infinity],
    byRow: true,
    ...about,
    of: (tested) => (isRegression(tested) ? of(tested) : null),
    interval: (tested, ...rest) => (isRegression(tested) ? interval(tested, ...rest) : null)
  }
}

export const metrics: Record<MetricName, Metric> = {
  accuracy: forClasses('accuracy', {
    label: 'Accuracy',
    meaning: 'share of rows predicted correctly',
    unit: 'share',
    byRow: true
  }),
  balancedAccuracy: forClasses('balancedAccuracy', {
    label: 'Balanced accuracy',
    meaning: 'accuracy with every class counting alike',
    unit: 'share'
  }),
  f1: forClasses('f1', { label: 'F1', meaning: 'precision and recall in one', unit: 'share' }),
  mcc: forClasses('mcc', {
    label: 'MCC',
    meaning: 'correlation of prediction and truth, from −1 to 1',
    range: [-1, 1]
  }),
  rocAuc: forClasses('rocAuc', { label: 'ROC area', meaning: 'how often a class’s rows outrank the others' }),
  averagePrecision: forClasses('averagePrecision', {
    label: 'Precision–recall area',
    meaning: 'precision, averaged over every level of recall'
  }),
  logLoss: forClasses('logLoss', {
    label: 'Log loss',
    meaning: 'penalty for confident mistakes; lower is better',
    higherIsBetter: false,
    range: [0, Infinity],
    byRow: true
  }),
  rmse: forNumbers('rmse', { label: 'RMSE', meaning: 'typical error, with large ones counting more' }),
  mae: forNumbers('mae', { label: 'MAE', meaning: 'average size of an error' }),
  r2: forNumbers('r2', {
    label: 'R²',
    meaning: 'share of the variance that is explained',
    unit: 'none',
    higherIsBetter: true,
    range: [-Infinity, 1],
    byRow: false
  })
}

/** How much better the first value is than the second, in the metric's own units. */
export function leadIn(name: MetricName, first: number, second: number): number {
  return metrics[name].higherIsBetter ? first - second : second - first
}

export function metricsFor(task: TaskName): MetricName[] {
  return metricNames.filter((name) => metrics[name].task === task)
}

/** The label inside a sentence: "balanced accuracy", "RMSE". */
export function metricInWords(name: MetricName): string {
  return metrics[name].label.replace(/^[A-Z](?=[a-z])/, (initial) => initial.toLowerCase())
}

export type MetricValues = Partial<Record<MetricName, number>>

export function metricValuesOf(tested: TestPredictions): MetricValues {
  return definedOf(Object.fromEntries(metricNames.map((name) => [name, metrics[name].of(tested)])))
}

export type MetricIntervals = Partial<Record<MetricName, Interval>>

export function metricIntervalsOf(
  tested: TestPredictions,
  values: MetricValues,
  dependence: Dependence
): MetricIntervals {
  const each = Object.entries(values).map(([name, value]) => [
    name,
    metrics[name as MetricName].interval(tested, value, dependence)
  ])
  return definedOf(Object.fromEntries(each))
}

/** Leaves out what is undefined, or has overflowed. */
export function definedOf<Value extends number | Interval>(
  values: Partial<Record<MetricName, Value | null>>
): Partial<Record<MetricName, Value>> {
  return Object.fromEntries(
    Object.entries(values).filter(([, value]) => [value].flat().every(Number.isFinite))
  )
}

/** The metrics that a model can be judged by throughout. Log loss needs every candidate calibrated, at six times the cost. */
export const goals = z.enum(metricNames).exclude(['logLoss']).options

export type Goal = (typeof goals)[number]

/** How far a score is from perfect. R² counts as the RMSE that it stands for. */
export function errorOf(goal: Goal, score: number): number {
  return goal === 'r2' ? Math.sqrt(1 - score) : metrics[goal].higherIsBetter ? 1 - score : score
}
