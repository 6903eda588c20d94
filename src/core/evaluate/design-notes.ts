// What the way of testing, rather than the figures, says about how far to trust a score.
import { formatMetric, metricInWords } from '#presentation/metrics'
import { formatPercent } from '#presentation/numbers'
import { describeTuning } from '#presentation/search'
import type { Dependence } from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'
import { counted, formatCount, quotedList } from '../phrases'
import type { FitSettings, FitWarning } from '../settings/settings'
import { tuningEffect } from '../settings/tuned'
import { headlineMetric } from '../tasks/metrics'
import { lossesOf, type Tested } from '../tasks/tested'
import type { OutOfFold } from './cross-validation'
import type { Evaluation } from './evaluation'

const FEW_ROWS = 30
const FEW_GROUPS = 10
/** Copies are worth a note from this share of the tested rows, if the others' loss is this many times the whole's. */
const NOTABLE_COPIES = 0.02
const NOTABLE_FLATTERY = 1.05

export function copiesNote(tested: Tested, copies: boolean[]): FitWarning | null {
  const losses = lossesOf(tested)
  const fresh = losses.filter((_, at) => !copies[at])
  const count = losses.length - fresh.length
  if (
    count < Math.max(2, NOTABLE_COPIES * losses.length) ||
    (fresh.length > 0 && meanOf(fresh) <= NOTABLE_FLATTERY * meanOf(losses))
  )
    return null
  const name = headlineMetric(tested.task)
  const without = tested.task === 'classify' ? 1 - meanOf(fresh) : Math.sqrt(meanOf(fresh))
  const others =
    fresh.length > 0
      ? ` On the other ${counted(fresh.length, 'row')}, ${metricInWords(name)} is ${formatMetric(name, without)}.`
      : ''
  return {
    code: 'copied-rows',
    message: `${formatCount(count)} of these rows (${formatPercent(count / losses.length, 0)}) are exact copies of training rows, which flatters the score unless new rows repeat old ones too.${others}`
  }
}

export function holdoutNotes(
  settings: FitSettings,
  { rows, estimate }: Evaluation,
  { groups }: Dependence
): FitWarning[] {
  const notes: FitWarning[] = []
  const groupCount = groups && new Set(groups).size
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
  if (tested?.task === 'classify' && settings.probability && !tested.probabilities) {
    add(
      'uncalibrated-folds',
      'Some folds had too few rows to calibrate probabilities, so there is no log loss, and each fold used its usual threshold.'
    )
  } else if (settings.threshold !== null && tested?.task === 'classify' && tested.classes.length === 2) {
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
