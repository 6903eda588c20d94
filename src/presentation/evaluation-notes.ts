import type { OutOfFold } from '#core/evaluate/cross-validation'
import type { ScoreWarning } from '#core/evaluate/score-warnings'
import type { Evaluation, Measures } from '#core/evaluate/evaluation'
import { counted, formatCount, quotedList } from '#core/phrases'
import type { FitSettings, FitWarning } from '#core/settings/settings'
import { tuningEffect } from '#core/settings/tuned'
import { hasClasses, isRegression } from '#core/tasks/by-task'
import { leadIn, metricInWords } from '#core/tasks/metrics'
import { describeBaseline, flatters, formatInterval } from './evaluation'
import { formatMetric } from './metrics'
import { formatPercent } from './numbers'
import { describeCoverage, fallsShort } from './prediction-intervals'
import { describeTuning } from './search'

const FEW_ROWS = 30

/** Adds what flatters the figures, then what they show of their own limits, then what the way of testing does. */
export function withNotes(
  measures: Measures,
  doubts: ScoreWarning[] = [],
  others: FitWarning[] = []
): Evaluation {
  const own = [
    noBetterThanBaseline,
    noBetterThanLastValue,
    neverPredicted,
    absentClasses,
    constantTarget,
    narrowIntervals
  ].map((note) => note(measures))
  const doubted = doubts.map((doubt) => ({ code: doubt.code, ...wordsFor(doubt, measures) }))
  const notes = [...own, ...doubted, ...others].filter((note) => note !== null)
  return { ...measures, notes: notes.sort((a, b) => Number(flatters(b)) - Number(flatters(a))) }
}

function wordsFor(doubt: ScoreWarning, { goal, rows, intervals, folds }: Measures): Omit<FitWarning, 'code'> {
  const some = (count: number): string =>
    `${formatCount(count)} of these rows (${formatPercent(count / rows, 0)})`
  const untrusted = intervals[goal]
    ? 'so the intervals cannot be trusted'
    : 'so there is no interval, and the score cannot be trusted'
  const seeFolds = folds ? '' : ' Cross-validation tests on more.'
  switch (doubt.code) {
    case 'copied-rows': {
      const { count, without } = doubt
      const others =
        without === null
          ? ''
          : ` On the other ${counted(rows - count, 'row')}, ${metricInWords(goal)} is ${formatMetric(goal, without)}.`
      return {
        message: `${some(count)} are exact copies of training rows, which flatters the score unless new rows repeat old ones too.${others}`
      }
    }
    case 'shared-identifier': {
      const { column, count } = doubt
      return {
        message: `${some(count)} share their “${column}” with a training row, and rows of one “${column}” are alike. That flatters the score, unless new rows will be about the same ones. Split by group to test on new ones.`,
        remedies: [{ label: `Group by “${column}”`, change: { split: { by: 'group', column } } }]
      }
    }
    case 'few-groups':
      return {
        message: `These rows come from only ${counted(doubt.count, 'group')}, ${untrusted}.${seeFolds}`
      }
    case 'class-in-few-groups':
      return {
        message: `The rows of “${doubt.name}” come from only ${counted(doubt.count, 'group')}, ${untrusted}.${seeFolds}`
      }
    case 'few-times':
      return {
        message: `These rows are from only ${counted(doubt.count, 'date or time', 'dates or times')}, so the intervals do not cover how one period differs from the next.`
      }
    case 'autocorrelated':
      return {
        message: `Errors close in time are alike. These ${formatCount(rows)} rows are worth about ${counted(doubt.worth, 'independent one')}, ${intervals[goal] ? 'so the intervals are rough' : untrusted}.`
      }
    case 'heavy-tails':
      return {
        message: `Half of the squared error comes from ${counted(doubt.count, 'row')}. New rows may hold still larger errors, so the intervals of RMSE and R² cannot be trusted.${goal === 'mae' ? '' : ' MAE is steadier.'}`,
        remedies: goal === 'mae' ? [] : [{ label: 'Judge by MAE', change: { goal: 'mae' } }]
      }
    case 'holdout-share':
      return {
        message: `${formatPercent(doubt.share, 0)} of the rows are held out, because a group or a date is never split.`
      }
  }
}

function noBetterThanBaseline(measures: Measures): FitWarning | null {
  if (measures.beatsBaseline) return null
  const { goal, baseline, intervals } = measures
  const ahead = leadIn(goal, measures[goal] ?? 0, baseline[goal] ?? 0) > 0
  const figures = `${metricInWords(goal)} ${formatMetric(goal, measures[goal])} against ${formatMetric(goal, baseline[goal])}`
  const verdict = ahead
    ? `The model is not clearly better than ${describeBaseline(measures)}: ${figures}, which could be chance.`
    : `The model is no better than ${describeBaseline(measures)}: ${figures}.`
  const other = (['balancedAccuracy', 'rocAuc'] as const).find(
    (name) => (intervals[name]?.[0] ?? 0) > (baseline[name] ?? 1)
  )
  const interval = other && intervals[other]
  const redeemed = interval
    ? ` It does tell the classes apart: ${metricInWords(other)} is ${formatInterval(other, interval)} against ${formatMetric(other, baseline[other])}.`
    : ''
  return { code: 'no-better-than-baseline', message: verdict + redeemed }
}

function noBetterThanLastValue({ goal, lastValue, ...measures }: Measures): FitWarning | null {
  const own = measures[goal]
  const naive = lastValue?.[goal]
  if (own === undefined || naive === undefined || leadIn(goal, own, naive) > 0) return null
  return {
    code: 'no-better-than-last-value',
    message: `Repeating the last value, where that is known in time, does as well or better: ${metricInWords(goal)} ${formatMetric(goal, naive)} against the model’s ${formatMetric(goal, own)}.`
  }
}

function neverPredicted({ classes }: Measures): FitWarning | null {
  const names = classes.filter(({ rows, predicted }) => rows > 0 && predicted === 0).map(({ name }) => name)
  if (names.length === 0) return null
  return {
    code: 'never-predicted',
    message: `${quotedList(names)} ${names.length > 1 ? 'are never predicted, so their' : 'is never predicted, so its'} precision counts as 0.`
  }
}

function absentClasses({ classes }: Measures): FitWarning | null {
  const names = classes.filter(({ rows }) => rows === 0).map(({ name }) => name)
  if (names.length === 0) return null
  return {
    code: 'absent-class',
    message: `None of these rows is ${quotedList(names).replace(/ and (?!.* and )/, ' or ')}, so the scores say nothing of how well such rows are found.`
  }
}

function constantTarget(measures: Measures): FitWarning | null {
  if (!isRegression(measures) || measures.r2 !== undefined) return null
  return {
    code: 'constant-target',
    message: 'These rows all have the same value, so there is no variance for R² to measure.'
  }
}

function narrowIntervals({ coverage }: Measures): FitWarning | null {
  if (!coverage || !fallsShort(coverage)) return null
  return {
    code: 'narrow-ranges',
    message: `The ${describeCoverage(coverage)} here. These rows’ errors are larger than those in training, as when things change over time, so read the ranges as too narrow.`
  }
}

export function holdoutNotes(settings: FitSettings, { rows, estimate }: Measures): FitWarning[] {
  const notes: FitWarning[] = []

  const advice =
    settings.folds > 0 ? 'Look at the cross-validated score too.' : 'Cross-validation would test on more.'
  const remedies = settings.folds > 0 ? [] : [{ label: 'Use 5 folds', change: { folds: 5 } }]
  if (rows < FEW_ROWS) {
    notes.push({
      code: 'small-holdout',
      message: `Only ${counted(rows, 'row')} ${rows > 1 ? 'are' : 'is'} held out, so this score is largely luck. ${advice}`,
      remedies
    })
  }
  if (estimate === 'optimistic') notes.push({ code: 'tuned', message: describeTuning(settings) ?? '' })
  return notes
}

export function foldNotes(settings: FitSettings, { folds, failures, tested }: OutOfFold): FitWarning[] {
  const notes: FitWarning[] = []
  const add = (code: string, message: string): unknown => notes.push({ code, message })
  const unfinished = folds.filter(({ converged }) => !converged)
  const lacking = folds.filter(({ lacks }) => lacks.length > 0)
  const made = folds.length + failures.length
  if (made < settings.folds)
    add('fewer-folds', `The rows make only ${counted(made, 'fold')}, not ${settings.folds}.`)
  if (failures.length > 0)
    add('failed-folds', `The score leaves out ${failures.length} of the ${made} folds. ${failures[0]}`)
  if (unfinished.length > 0)
    add(
      'unfinished-folds',
      `The fit did not finish in ${unfinished.length} of the ${made} folds, so a finished model may score differently.`
    )
  if (lacking.length > 0) {
    const names = quotedList([...new Set(lacking.flatMap(({ lacks }) => lacks))])
    add(
      'class-absent-from-fold',
      `In ${counted(lacking.length, 'fold')} the training rows lack a class (${names}), so its rows there count as errors.`
    )
  }
  if (hasClasses(tested) && settings.probability && !tested.probabilities) {
    add(
      'uncalibrated-folds',
      'Some folds had too few rows to calibrate probabilities, so there is no log loss, and each fold used its usual threshold.'
    )
  } else if (settings.threshold !== null && hasClasses(tested) && tested.classes.length === 2) {
    add(
      'chosen-threshold',
      'If the threshold was chosen on these same rows, their score is slightly optimistic.'
    )
  }
  if (tuningEffect(settings)?.crossValidation === 'optimistic') add('tuned', describeTuning(settings) ?? '')
  return notes
}

export function noFoldsNote({ failures }: OutOfFold): FitWarning {
  return {
    code: 'no-folds',
    message: `There is no cross-validated score, since no fold could be fitted. ${failures[0] ?? 'There are too few rows.'}`,
    remedies: [{ label: 'Turn cross-validation off', change: { folds: 0 } }]
  }
}
