import {
  type Dependence,
  independent,
  type Interval,
  intervalOfMeanShare,
  logInterval,
  wilson,
  worthOfRow
} from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'
import type { FitWarning } from '../settings/settings'
import { type ClassCounts, confusionOf, countsOf } from '../tasks/confusion'
import {
  absoluteErrors,
  judgedClasses,
  type MetricName,
  metricNames,
  metrics,
  squaredDeviations
} from '../tasks/metrics'
import type { Target } from '../tasks/target'
import { lossesOf, type Tested, type TestedClasses, type TestedNumbers } from '../tasks/tested'
import { notesOn } from './score-notes'

export type MetricValues = Partial<Record<MetricName, number>>

/** Plain JSON. A metric that is not defined on the rows is left out. docs/scores.md describes each field. */
export interface Evaluation extends MetricValues {
  task: Target['task']
  rows: number
  /** After tuning: "optimistic" if the search saw these rows, "nested" if each fold had a search of its own. */
  estimate: 'unseen' | 'nested' | 'optimistic'
  /** It is of the fit that came before a refit on all rows. */
  beforeRefit: boolean
  intervals: Partial<Record<MetricName, Interval>>
  /** The best that one answer for every row can do on these rows. */
  baseline: MetricValues
  /** The commonest class, or the mean. */
  baselinePrediction: string | number
  /** By more than chance can explain. */
  beatsBaseline: boolean
  /** In the target's order. Empty for regression, as is `confusion`, which is `[actual][predicted]`. */
  classes: (ClassCounts & { name: string; recallInterval: Interval })[]
  confusion: number[][]
  /** Cross-validation only. */
  folds?: (MetricValues & { fold: number; rows: number; trainingRows: number; converged: boolean })[]
  notes: FitWarning[]
}

export type Evaluations = Record<TestSet, Evaluation | null>

/** Which unseen rows a figure is from. */
export const testSets = ['holdout', 'crossValidation'] as const
export type TestSet = (typeof testSets)[number]

type Details = Omit<Evaluation, 'task' | 'rows' | 'estimate' | 'beforeRefit' | 'notes'>

export function metricValuesOf(tested: Tested): MetricValues {
  return definedOf(Object.fromEntries(metricNames.map((name) => [name, metrics[name].of(tested)])))
}

/** All that is said of at least one tested row. */
export function evaluationOf(tested: Tested, dependence: Dependence = independent): Evaluation {
  const values = metricValuesOf(tested)
  const details =
    tested.task === 'classify' ? classDetails(tested, values, dependence) : numberDetails(tested, dependence)
  const scores: Evaluation = {
    task: tested.task,
    rows: tested.rows.length,
    ...values,
    estimate: 'unseen',
    beforeRefit: false,
    ...details,
    notes: []
  }
  return { ...scores, notes: notesOn(scores) }
}

/** Leaves out what is undefined, or has overflowed. */
function definedOf<Value extends number | Interval>(
  values: Partial<Record<MetricName, Value | null>>
): Partial<Record<MetricName, Value>> {
  return Object.fromEntries(
    Object.entries(values).filter(([, value]) => [value].flat().every(Number.isFinite))
  )
}

function classDetails(tested: TestedClasses, values: MetricValues, dependence: Dependence): Details {
  const total = tested.rows.length
  const confusion = confusionOf(tested)
  const worth = worthOfRow(lossesOf(tested), dependence)
  const classes = countsOf(confusion).map((counts, label) => ({
    name: tested.classes[label],
    ...counts,
    recallInterval: wilson(counts.recall, worth * counts.rows)
  }))
  const present = classes.filter(({ rows }) => rows > 0)
  const commonest = present.reduce((best, entry) => (entry.rows > best.rows ? entry : best))
  const accuracy = wilson(values.accuracy ?? 0, worth * total)
  const balancedAccuracy = intervalOfMeanShare(
    present.map(({ recall }) => recall),
    present.map(({ recallInterval }) => recallInterval)
  )
  const constantF1 = ({ rows }: { rows: number }): number => (2 * rows) / (rows + total)
  const ranked = values.rocAuc !== undefined
  const baseline = definedOf({
    accuracy: commonest.rows / total,
    balancedAccuracy: 1 / present.length,
    f1: classes.length === 2 ? constantF1(classes[1]) : constantF1(commonest) / present.length,
    mcc: 0,
    rocAuc: ranked ? 0.5 : null,
    averagePrecision: ranked
      ? meanOf(judgedClasses(classes).flatMap(({ rows }) => (rows > 0 ? [rows / total] : [])))
      : null,
    logLoss:
      tested.probabilities &&
      present.reduce((sum, { rows }) => sum + (rows / total) * Math.log(total / rows), 0)
  })
  return {
    intervals: { accuracy, balancedAccuracy },
    baseline,
    baselinePrediction: commonest.name,
    beatsBaseline: accuracy[0] > commonest.rows / total,
    classes,
    confusion
  }
}

function numberDetails(tested: TestedNumbers, dependence: Dependence): Details {
  const [squares, sizes, deviations] = [
    lossesOf(tested),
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
