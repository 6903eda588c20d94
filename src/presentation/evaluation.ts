// Phrases that describe an evaluation. The user interface calls an evaluation the model's "scores".
import type { Warning } from '#core/errors'
import {
  type Evaluation,
  type Evaluations,
  type TestMetrics,
  type TestSet,
  testSets
} from '#core/evaluate/evaluation'
import type { LearningCurve } from '#core/evaluate/learning-curve'
import { standardErrorOfMean, independent, type Interval } from '#core/numeric/intervals'
import { counted, formatCount } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { improvementIn, metricInWords, type MetricName, metrics } from '#core/tasks/metrics'
import { formatMetric } from './metrics'
import { formatNumber, formatPercent } from './numbers'

export const testSetNames: Record<TestSet, string> = {
  holdout: 'Held-out',
  crossValidation: 'Cross-validated'
}

/** A change in a metric that is smaller than this is only rounding. */
export const NEGLIGIBLE_DIFFERENCE = 1e-12

/**
 * True if the warning means that the metrics are optimistic, because the test rows were not really new to the model.
 */
export function flattersScore({ code }: Warning): boolean {
  return code === 'copied-rows' || code === 'shared-identifier' || code === 'tuned'
}

/** True if the evaluation is an unbiased estimate of the performance on new rows. */
export function isFair({ estimate, notes }: Evaluation): boolean {
  return estimate !== 'optimistic' && !notes.some(flattersScore)
}

/** True if the model is ahead of the baseline by any amount. `beatsBaseline` requires a significant lead. */
export function isAheadOfBaseline(testMetrics: TestMetrics): boolean {
  const { goal, baseline } = testMetrics
  return improvementIn(goal, testMetrics[goal] ?? 0, baseline[goal] ?? 0) > 0
}

/** Returns a phrase such as "optimistic, before the refit". It is empty if there is no caveat. */
export function scoreCaveats(evaluation: Evaluation): string {
  const caveats: string[] = []
  if (!isFair(evaluation)) caveats.push('optimistic')
  else if (evaluation.estimate === 'nested') caveats.push('nested')
  if (evaluation.beforeRefit) caveats.push('before the refit')
  return caveats.join(', ')
}

/** Returns a title such as "Cross-validated (optimistic)". A `noun` goes before the brackets. */
export function scoreTitle(testSet: TestSet, evaluation: Evaluation, noun = ''): string {
  const words = [testSetNames[testSet]]
  if (noun) words.push(noun)
  const caveats = scoreCaveats(evaluation)
  if (caveats) words.push(`(${caveats})`)
  return words.join(' ')
}

/** Writes an interval as "90.1–98.1%" or "5.2 to 6.4". */
export function formatInterval(name: MetricName, [low, high]: Interval): string {
  const from = formatMetric(name, low)
  const to = formatMetric(name, high)
  return metrics[name].unit === 'share' ? `${from.slice(0, -1)}–${to}` : `${from} to ${to}`
}

/** Writes the size of a difference in a metric, as "2.6 points" or "0.41". */
export function formatDifference(name: MetricName, difference: number): string {
  const size = Math.abs(difference)
  if (metrics[name].unit !== 'share') return formatNumber(size, 3)
  const points = formatNumber(100 * size, 2)
  return `${points} ${points === '1' ? 'point' : 'points'}`
}

/** Names the tested rows, as "114 held-out rows" or "455 training rows in 5 folds". */
export function describeRows({ rows, folds }: Pick<Evaluation, 'rows' | 'folds'>): string {
  return folds
    ? `${counted(rows, 'training row')} in ${counted(folds.length, 'fold')}`
    : counted(rows, 'held-out row')
}

/** Returns a metric's interval and baselines, as "95%: 90.1–98.1% · baseline 63.2%". */
export function describeContext(evaluation: Evaluation, name: MetricName = evaluation.goal): string {
  const interval = evaluation.intervals[name]
  const baseline = evaluation.baseline[name]
  const lastValue = evaluation.lastValue?.[name]
  const parts: string[] = []
  if (interval) parts.push(`95%: ${formatInterval(name, interval)}`)
  if (baseline !== undefined) parts.push(`baseline ${formatMetric(name, baseline)}`)
  if (lastValue !== undefined) parts.push(`last value ${formatMetric(name, lastValue)}`)
  return parts.join(' · ')
}

/** Says what the baseline does, as "always predicting “no”" or "guessing". */
export function describeBaseline({ goal, baselinePrediction, folds }: TestMetrics): string {
  const isClassName = typeof baselinePrediction === 'string'
  if (isClassName)
    return goal === 'accuracy' || goal === 'f1' ? `always predicting “${baselinePrediction}”` : 'guessing'
  const phrase = `always predicting the ${goal === 'mae' ? 'median' : 'mean'}`
  // Each fold has a different mean, so no single value is shown.
  return folds ? phrase : `${phrase} of ${formatNumber(baselinePrediction)}`
}

/** Returns the standard deviation of the goal's metric over the folds, as "± 0.8 points". It needs two folds. */
export function describeSpread({ folds = [], goal }: Evaluation): string | null {
  const values = Float64Array.from(folds.flatMap((fold) => fold[goal] ?? []))
  const spread = standardErrorOfMean(values, independent)
  if (!spread) return null
  const deviation = spread.error * Math.sqrt(values.length)
  return `± ${formatDifference(goal, deviation)}`
}

type Validation = Pick<FitSettings, 'holdout' | 'folds' | 'split'>

function describeHoldout({ holdout, split }: Validation): string {
  if (holdout === 0) return 'no holdout'
  const isWholePercent = Number.isInteger(Number((100 * holdout).toFixed(6)))
  const share = formatPercent(holdout, isWholePercent ? 0 : 1)
  return split.by === 'time' ? `latest ${share} held out` : `${share} held out`
}

/** Says how a model is tested, as "20% held out · 5 folds · by customer". */
export function describeValidation(validation: Validation): string {
  const { folds, split } = validation
  const parts = [describeHoldout(validation), folds > 0 ? `${folds} folds` : 'no folds']
  if (split.by === 'copies') parts.push('copies together')
  else if (split.by !== 'random') parts.push(`by ${split.column}`)
  return parts.join(' · ')
}

/** Returns the notes of both evaluations, each saying which one it is about. */
export function scoreWarnings(evaluations: Evaluations): Warning[] {
  return testSets.flatMap((testSet) => {
    const notes = evaluations[testSet]?.notes ?? []
    return notes.map((note) => ({ ...note, message: `${testSetNames[testSet]} score: ${note.message}` }))
  })
}

/** Answers "would more rows help?", with the evidence. */
export function describeLearningCurve({ metric, points, answer, gain, fewerRows }: LearningCurve): string {
  const allRows = points[points.length - 1].rows
  const doubling = `going from ${formatCount(fewerRows)} to ${counted(allRows, 'row')}`
  const change =
    gain > NEGLIGIBLE_DIFFERENCE
      ? `improved ${metricInWords(metric)} by ${formatDifference(metric, gain)}`
      : `did not improve ${metricInWords(metric)}`
  switch (answer) {
    case 'level':
      return `Probably not by much: ${doubling} ${change}. Other features or settings are more likely to help.`
    case 'unclear':
      return `Perhaps: ${doubling} ${change}, but the folds vary too much to be sure.`
    case 'rising':
      return `Probably yes: ${doubling} ${change}.`
  }
}
