import type { Copies } from '#core/evaluate/copies'
import type { OutOfFold } from '#core/evaluate/cross-validation'
import type { Evaluation, Measures } from '#core/evaluate/evaluation'
import { counted, formatCount, quotedList } from '#core/phrases'
import type { FitSettings, FitWarning } from '#core/settings/settings'
import { tuningEffect } from '#core/settings/tuned'
import { hasClasses, isRegression } from '#core/tasks/by-task'
import { metricInWords, metrics } from '#core/tasks/metrics'
import { headlineMetric } from '#core/tasks/tasks'
import { formatInterval } from './evaluation'
import { formatMetric } from './metrics'
import { formatNumber, formatPercent } from './numbers'
import { describeTuning } from './search'

const FEW_ROWS = 30
const FEW_GROUPS = 10

/** Adds what the figures show of their own limits, and then what the way of testing does. */
export function withNotes(
  measures: Measures,
  copies: Copies | null = null,
  others: FitWarning[] = []
): Evaluation {
  const notes = [noBetterThanBaseline, neverPredicted, absentClasses, constantTarget].map((note) =>
    note(measures)
  )
  return {
    ...measures,
    notes: [...notes, copies && copiesNote(measures, copies), ...others].filter((note) => note !== null)
  }
}

function copiesNote({ task, rows }: Measures, { count, without }: Copies): FitWarning {
  const name = headlineMetric(task)
  const others =
    without === null
      ? ''
      : ` On the other ${counted(rows - count, 'row')}, ${metricInWords(name)} is ${formatMetric(name, without)}.`
  return {
    code: 'copied-rows',
    message: `${formatCount(count)} of these rows (${formatPercent(count / rows, 0)}) are exact copies of training rows, which flatters the score unless new rows repeat old ones too.${others}`
  }
}

function noBetterThanBaseline(measures: Measures): FitWarning | null {
  if (measures.beatsBaseline) return null
  const { task, baseline, baselinePrediction, intervals } = measures
  const name = headlineMetric(task)
  const ahead = (metrics[name].higherIsBetter ? 1 : -1) * ((measures[name] ?? 0) - (baseline[name] ?? 0)) > 0
  const answer =
    typeof baselinePrediction === 'string'
      ? `“${baselinePrediction}”`
      : `the mean, ${formatNumber(baselinePrediction)}`
  const figures = `${metricInWords(name)} ${formatMetric(name, measures[name])} against ${formatMetric(name, baseline[name])}`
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

export function holdoutNotes(
  settings: FitSettings,
  { rows, estimate }: Measures,
  groupCount: number | null
): FitWarning[] {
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
  } else if (groupCount !== null && groupCount < FEW_GROUPS) {
    notes.push({
      code: 'few-groups',
      message: `The held-out rows come from only ${counted(groupCount, 'group')}, so the interval is wide. ${advice}`,
      remedies
    })
  }
  if (estimate === 'optimistic') notes.push({ code: 'tuned', message: describeTuning(settings) ?? '' })
  return notes
}

export function foldNotes(settings: FitSettings, { folds, failures, tested }: OutOfFold): FitWarning[] {
  const notes: FitWarning[] = []
  const add = (code: string, message: string): unknown => notes.push({ code, message })
  const [unfinished, lacking] = [
    folds.filter(({ converged }) => !converged),
    folds.filter(({ lacks }) => lacks.length > 0)
  ]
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
