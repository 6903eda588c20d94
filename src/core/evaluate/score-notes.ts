import { formatInterval } from '#presentation/evaluation'
import { formatMetric, metricInWords } from '#presentation/metrics'
import { formatNumber } from '#presentation/numbers'
import { quotedList } from '../phrases'
import type { FitWarning } from '../settings/settings'
import { headlineMetric } from '../tasks/metrics'
import type { Evaluation } from './evaluation'

/** What the figures alone show of their own limits. */
export function notesOn(scores: Evaluation): FitWarning[] {
  return [
    noBetterThanBaseline(scores),
    neverPredicted(scores),
    absentClasses(scores),
    constantTarget(scores)
  ].filter((note) => note !== null)
}

function noBetterThanBaseline(scores: Evaluation): FitWarning | null {
  if (scores.beatsBaseline) return null
  const { task, baseline, baselinePrediction, intervals } = scores
  const name = headlineMetric(task)
  const ahead = task === 'classify' ? (scores.accuracy ?? 0) > (baseline.accuracy ?? 0) : (scores.r2 ?? 0) > 0
  const answer =
    typeof baselinePrediction === 'string'
      ? `“${baselinePrediction}”`
      : `the mean, ${formatNumber(baselinePrediction)}`
  const figures = `${metricInWords(name)} ${formatMetric(name, scores[name])} against ${formatMetric(name, baseline[name])}`
  const verdict = ahead
    ? `The model is not clearly better than always predicting ${answer}: ${figures}, which could be chance.`
    : `The model is no better than always predicting ${answer}: ${figures}.`
  const balanced = intervals.balancedAccuracy
  const redeemed =
    balanced && balanced[0] > (baseline.balancedAccuracy ?? 1)
      ? ` It does tell the classes apart: balanced accuracy is ${formatInterval('balancedAccuracy', balanced)} against ${formatMetric('balancedAccuracy', baseline.balancedAccuracy)}.`
      : ''
  return { code: 'no-better-than-baseline', message: verdict + redeemed }
}

function neverPredicted({ classes }: Evaluation): FitWarning | null {
  const names = classes.filter(({ rows, predicted }) => rows > 0 && predicted === 0).map(({ name }) => name)
  if (names.length === 0) return null
  return {
    code: 'never-predicted',
    message: `${quotedList(names)} ${names.length > 1 ? 'are never predicted, so their' : 'is never predicted, so its'} precision counts as 0.`
  }
}

function absentClasses({ classes }: Evaluation): FitWarning | null {
  const names = classes.filter(({ rows }) => rows === 0).map(({ name }) => name)
  if (names.length === 0) return null
  return {
    code: 'absent-class',
    message: `None of these rows is ${quotedList(names).replace(/ and (?!.* and )/, ' or ')}, so the scores say nothing of how well such rows are found.`
  }
}

function constantTarget({ task, r2 }: Evaluation): FitWarning | null {
  if (task !== 'regress' || r2 !== undefined) return null
  return {
    code: 'constant-target',
    message: 'These rows all have the same value, so there is no variance for R² to measure.'
  }
}
