import { z } from 'zod'
import type { Interval } from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'
import { hasClasses, isRegression, type TaskName } from './by-task'
import { type ClassCounts, confusionOf, countsOf, matthews } from './confusion'
import type { Tested, TestedClasses, TestedNumbers } from './tested'
import { averagePrecision, rocArea, type ThresholdCounts, thresholdCountsOf } from './threshold-counts'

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

export interface Metric {
  label: string
  /** What it measures, in plain words. */
  meaning: string
  task: TaskName
  higherIsBetter: boolean
  /** A share is shown as a percentage, and a figure in the target's units with four digits. */
  unit: 'share' | 'target' | 'none'
  /** Null where it is not defined: for the other task, without probabilities, or on rows of one class or value. */
  of(tested: Tested): number | null
}

/** Keeps the loss of a class that the model thinks impossible finite. */
const LEAST_PROBABILITY = 1e-15

type About = Pick<Metric, 'label' | 'meaning'> & Partial<Pick<Metric, 'unit' | 'higherIsBetter'>>

function forClasses(about: About, of: (tested: TestedClasses) => number | null): Metric {
  return {
    task: 'classify',
    unit: 'none',
    higherIsBetter: true,
    ...about,
    of: (tested) => (hasClasses(tested) ? of(tested) : null)
  }
}

function forNumbers(about: About, of: (tested: TestedNumbers) => number | null): Metric {
  return {
    task: 'regress',
    unit: 'target',
    higherIsBetter: false,
    ...about,
    of: (tested) => (isRegression(tested) ? of(tested) : null)
  }
}

const counts = (tested: TestedClasses): ClassCounts[] => countsOf(confusionOf(tested))

/** The classes that a one-class figure is averaged over: the positive one of two, else all. */
export function judgedClasses<Entry>(byClass: Entry[]): Entry[] {
  return byClass.length === 2 ? [byClass[1]] : byClass
}

function meanArea(tested: TestedClasses, area: (counted: ThresholdCounts) => number): number | null {
  const areas = judgedClasses([...tested.classes.keys()]).flatMap((label) => {
    const counted = thresholdCountsOf(tested, label)
    return counted ? [area(counted)] : []
  })
  return areas.length > 0 ? meanOf(areas) : null
}

function f1(tested: TestedClasses): number {
  const met = judgedClasses(counts(tested)).filter(({ rows, predicted }) => rows + predicted > 0)
  return met.length > 0 ? meanOf(met.map((entry) => entry.f1)) : 0
}

function logLoss({ probabilities, actual, classes }: TestedClasses): number | null {
  if (!probabilities) return null
  return meanOf(
    Float64Array.from(
      actual,
      (label, at) => -Math.log(Math.max(LEAST_PROBABILITY, probabilities[at * classes.length + label]))
    )
  )
}

export function squaredErrors({ values, actual }: TestedNumbers): Float64Array {
  return values.map((value, at) => (value - actual[at]) ** 2)
}

export function absoluteErrors({ values, actual }: TestedNumbers): Float64Array {
  return values.map((value, at) => Math.abs(value - actual[at]))
}

/** Each value's squared distance from the mean: exactly 0 where all are equal, however the mean rounds. */
export function squaredDeviations(values: Float64Array): Float64Array {
  const mean = values.every((value) => value === values[0]) ? values[0] : meanOf(values)
  return values.map((value) => (value - mean) ** 2)
}

function explained(tested: TestedNumbers): number | null {
  const variance = meanOf(squaredDeviations(tested.actual))
  return variance > 0 ? 1 - meanOf(squaredErrors(tested)) / variance : null
}

export const metrics: Record<MetricName, Metric> = {
  accuracy: forClasses(
    { label: 'Accuracy', meaning: 'share of rows predicted correctly', unit: 'share' },
    (tested) =>
      tested.labels.reduce((sum, label, at) => sum + Number(label === tested.actual[at]), 0) /
      tested.rows.length
  ),
  balancedAccuracy: forClasses(
    { label: 'Balanced accuracy', meaning: 'accuracy with every class counting alike', unit: 'share' },
    (tested) => meanOf(counts(tested).flatMap(({ rows, recall }) => (rows > 0 ? [recall] : [])))
  ),
  f1: forClasses({ label: 'F1', meaning: 'precision and recall in one', unit: 'share' }, f1),
  mcc: forClasses({ label: 'MCC', meaning: 'correlation of prediction and truth, from −1 to 1' }, (tested) =>
    matthews(counts(tested))
  ),
  rocAuc: forClasses(
    { label: 'ROC area', meaning: 'how often a class’s rows outrank the others' },
    (tested) => meanArea(tested, rocArea)
  ),
  averagePrecision: forClasses(
    { label: 'Precision–recall area', meaning: 'precision, averaged over every level of recall' },
    (tested) => meanArea(tested, averagePrecision)
  ),
  logLoss: forClasses(
    { label: 'Log loss', meaning: 'penalty for confident mistakes; lower is better', higherIsBetter: false },
    logLoss
  ),
  rmse: forNumbers({ label: 'RMSE', meaning: 'typical error, with large ones counting more' }, (tested) =>
    Math.sqrt(meanOf(squaredErrors(tested)))
  ),
  mae: forNumbers({ label: 'MAE', meaning: 'average size of an error' }, (tested) =>
    meanOf(absoluteErrors(tested))
  ),
  r2: forNumbers(
    { label: 'R²', meaning: 'share of the variance that is explained', unit: 'none', higherIsBetter: true },
    explained
  )
}

export function metricsFor(task: TaskName): MetricName[] {
  return metricNames.filter((name) => metrics[name].task === task)
}

/** The label inside a sentence: "balanced accuracy", "RMSE". */
export function metricInWords(name: MetricName): string {
  return metrics[name].label.replace(/^[A-Z](?=[a-z])/, (initial) => initial.toLowerCase())
}

export type MetricValues = Partial<Record<MetricName, number>>

export function metricValuesOf(tested: Tested): MetricValues {
  return definedOf(Object.fromEntries(metricNames.map((name) => [name, metrics[name].of(tested)])))
}

/** Leaves out what is undefined, or has overflowed. */
export function definedOf<Value extends number | Interval>(
  values: Partial<Record<MetricName, Value | null>>
): Partial<Record<MetricName, Value>> {
  return Object.fromEntries(
    Object.entries(values).filter(([, value]) => [value].flat().every(Number.isFinite))
  )
}

/** Log loss needs every candidate calibrated, at six times the cost. */
export const searchMetrics = z.enum(metricNames).exclude(['logLoss']).options

export type SearchMetric = (typeof searchMetrics)[number]
