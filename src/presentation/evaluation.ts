import type { Warning } from '#core/errors'
import {
  type Evaluation,
  type Evaluations,
  type Measures,
  type TestSet,
  testSets
} from '#core/evaluate/evaluation'
import type { LearningCurve } from '#core/evaluate/learning-curve'
import { errorOfMean, independent, type Interval } from '#core/numeric/intervals'
import { counted, formatCount } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { metricInWords, type MetricName, metrics } from '#core/tasks/metrics'
import { formatMetric } from './metrics'
import { formatNumber, formatPercent } from './numbers'

export const testSetNames: Record<TestSet, string> = {
  holdout: 'Held-out',
  crossValidation: 'Cross-validated'
}

/** The note says that the tested rows were not truly new to the model. */
export function flatters({ code }: Warning): boolean {
  return code === 'copied-rows' || code === 'shared-identifier' || code === 'tuned'
}

/** It may be reported as the score on new rows. */
export function isFair({ estimate, notes }: Evaluation): boolean {
  return estimate !== 'optimistic' && !notes.some(flatters)
}

/** "optimistic, before the refit", or nothing. */
export function scoreCaveats(scores: Evaluation): string {
  const fairness = isFair(scores) ? scores.estimate === 'nested' && 'nested' : 'optimistic'
  return [fairness, scores.beforeRefit && 'before the refit'].filter(Boolean).join(', ')
}

/** "Held-out", "Cross-validated (optimistic)". `what` follows the source's name. */
export function scoreTitle(source: TestSet, scores: Evaluation, what = ''): string {
  const caveats = scoreCaveats(scores)
  return [testSetNames[source], what, caveats && `(${caveats})`].filter(Boolean).join(' ')
}

/** "90.1–98.1%", "5.2 to 6.4". */
export function formatInterval(name: MetricName, [low, high]: Interval): string {
  const from = formatMetric(name, low)
  const to = formatMetric(name, high)
  return metrics[name].unit === 'share' ? `${from.slice(0, -1)}–${to}` : `${from} to ${to}`
}

/** The size of a difference in a metric: "2.6 points", "0.41". */
export function formatDifference(name: MetricName, difference: number): string {
  const size = Math.abs(difference)
  if (metrics[name].unit !== 'share') return formatNumber(size, 3)
  const points = formatNumber(100 * size, 2)
  return `${points} ${points === '1' ? 'point' : 'points'}`
}

/** "114 held-out rows", "455 training rows in 5 folds". */
export function describeRows({ rows, folds }: Pick<Evaluation, 'rows' | 'folds'>): string {
  return folds
    ? `${counted(rows, 'training row')} in ${counted(folds.length, 'fold')}`
    : counted(rows, 'held-out row')
}

/** "95%: 90.1–98.1% · baseline 63.2%". */
export function describeContext(scores: Evaluation, name: MetricName = scores.goal): string {
  const interval = scores.intervals[name]
  const baseline = scores.baseline[name]
  return [
    interval && `95%: ${formatInterval(name, interval)}`,
    baseline !== undefined && `baseline ${formatMetric(name, baseline)}`,
    scores.lastValue?.[name] !== undefined && `last value ${formatMetric(name, scores.lastValue[name])}`
  ]
    .filter(Boolean)
    .join(' · ')
}

/** "always predicting “no”", "guessing". */
export function describeBaseline({ goal, baselinePrediction, folds }: Measures): string {
  if (typeof baselinePrediction === 'string')
    return goal === 'accuracy' || goal === 'f1' ? `always predicting “${baselinePrediction}”` : 'guessing'
  const middle = goal === 'mae' ? 'median' : 'mean'
  return `always predicting the ${middle}${folds ? '' : ` of ${formatNumber(baselinePrediction)}`}`
}

/** The standard deviation of the folds' scores, as "± 0.8 points". Null with under two folds. */
export function describeSpread({ folds = [], goal }: Evaluation): string | null {
  const values = Float64Array.from(folds.flatMap((fold) => fold[goal] ?? []))
  const spread = errorOfMean(values, independent)
  return spread && `± ${formatDifference(goal, spread.error * Math.sqrt(values.length))}`
}

/** "20% held out · 5 folds · by customer". */
export function describeValidation({
  holdout,
  folds,
  split
}: Pick<FitSettings, 'holdout' | 'folds' | 'split'>): string {
  return [
    holdout > 0
      ? `${split.by === 'time' ? 'latest ' : ''}${formatPercent(holdout, Number.isInteger(Number((100 * holdout).toFixed(6))) ? 0 : 1)} held out`
      : 'no holdout',
    folds > 0 ? `${folds} folds` : 'no folds',
    ...(split.by === 'random' ? [] : [split.by === 'copies' ? 'copies together' : `by ${split.column}`])
  ].join(' · ')
}

/** The scores' notes, each saying which score it is about. */
export function scoreWarnings(scores: Evaluations): Warning[] {
  return testSets.flatMap((source) =>
    (scores[source]?.notes ?? []).map((note) => ({
      ...note,
      message: `${testSetNames[source]} score: ${note.message}`
    }))
  )
}

/** The answer to "would more rows help?", with its evidence. */
export function describeLearningCurve({ metric, points, answer, gain, fewerRows }: LearningCurve): string {
  const doubling = `going from ${formatCount(fewerRows)} to ${counted(points[points.length - 1].rows, 'row')}`
  const change =
    gain > 1e-12
      ? `improved ${metricInWords(metric)} by ${formatDifference(metric, gain)}`
      : `did not improve ${metricInWords(metric)}`
  return {
    level: `Probably not by much: ${doubling} ${change}. Other features or settings promise more.`,
    unclear: `Perhaps: ${doubling} ${change}, but the folds vary too much to be sure.`,
    rising: `Probably yes: ${doubling} ${change}.`
  }[answer]
}
