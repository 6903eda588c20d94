// Each default that Margin chose for a table, as one plain line with the other way beside it.
import type { DecidedSettings } from '#core/defaults/decide'
import type { Dependency } from '#core/defaults/profile'
import type { Reason } from '#core/defaults/reason'
import type { Remedy } from '#core/errors'
import { MOST_LEVELS } from '#core/features/category-feature'
import { among, without } from '#core/named'
import { counted, formatCount, listed, quoted, quotedList } from '#core/phrases'
import type { Leak } from '#core/relevance/leakage'
import type { FitSettings } from '#core/settings/settings'
import { describeMark } from './leakage'
import { formatNumber, formatPercent } from './numbers'
import { exclusionWords } from './settings'

export interface DescribedDefault {
  code: Reason['code']
  message: string
  /** The other way, where there is a sensible one. */
  remedies: Remedy<Partial<FitSettings>>[]
}

type Words = [message: string, otherWay?: Remedy<Partial<FitSettings>>]

/** These change what the score means, or what is learnt from. */
const weighty: Reason['code'][] = ['split', 'leak', 'extremes', 'rating', 'rare-class']
const byImportance: Reason['code'][] = [
  ...weighty,
  'stakes',
  'trend',
  'prepared',
  'left-out',
  'total',
  'floor',
  'squared-loss',
  'positive'
]

export function isWeighty({ code }: DescribedDefault): boolean {
  return weighty.includes(code)
}

export function describeDefaults({ settings, reasons }: DecidedSettings): DescribedDefault[] {
  return reasons
    .toSorted((a, b) => byImportance.indexOf(a.code) - byImportance.indexOf(b.code))
    .map((reason) => {
      const [message, otherWay] = wordsFor(reason, settings)
      return { code: reason.code, message, remedies: otherWay ? [otherWay] : [] }
    })
}

/** Those of the reasons that are still true of other settings, such as those that a search found. */
export function reasonsThatHold({ settings, reasons }: DecidedSettings, other: FitSettings): Reason[] {
  // A search that takes the target's logarithm also matches its total.
  const added: Reason[] = other.total === 'match' && settings.total !== 'match' ? [{ code: 'total' }] : []
  return [...reasons, ...added].flatMap((reason): Reason[] => {
    if (reason.code === 'left-out') {
      const columns = without(reason.columns, other.features)
      return columns.length > 0 ? [{ ...reason, columns }] : []
    }
    if (reason.code === 'prepared') {
      const columns = among(reason.columns, other.features).filter((name) =>
        isStillPrepared(name, reason, other)
      )
      return columns.length > 0 ? [{ ...reason, columns }] : []
    }
    if (reason.code === 'trend') return other.kernel === settings.kernel ? [reason] : []
    if (reason.code === 'squared-loss') return other.loss === settings.loss ? [reason] : []
    return reason.code === 'split' && other.holdout + other.folds === 0 ? [] : [reason]
  })
}

function isStillPrepared(
  name: string,
  { as }: Extract<Reason, { code: 'prepared' }>,
  { transforms }: FitSettings
): boolean {
  const isOneTransform = as === 'clip' || as === 'log' || as === 'gaps'
  return !isOneTransform || transforms.some(({ column, kind }) => column === name && kind === as)
}

const isOrAre = (names: string[]): string => `${quotedList(names, 3)} ${names.length > 1 ? 'are' : 'is'}`
const itOrThem = (names: string[]): string => (names.length > 1 ? 'them' : 'it')

function useAnyway(names: string[], { features }: FitSettings): Remedy<Partial<FitSettings>> {
  return { label: `Use ${itOrThem(names)} anyway`, change: { features: [...features, ...names] } }
}

function wordsFor(reason: Reason, settings: FitSettings): Words {
  const target = quoted(settings.target)
  switch (reason.code) {
    case 'split':
      return [
        describeSplit(reason.dependency, settings),
        { label: 'Test on random rows instead', change: { split: { by: 'random' } } }
      ]
    case 'leak':
      return leakWords(reason.leaks, settings)
    case 'extremes': {
      const { extremes } = reason
      const rows = listed(extremes.map(({ row }) => formatCount(row + 1)))
      const values = listed(extremes.map(({ value }) => formatNumber(value, 7)))
      const subject = extremes.length > 1 ? `Rows ${rows} are` : `Row ${rows} is`
      return [
        `${subject} left out of the fit and its scores, because a ${target} of ${values} lies far beyond all others. Check for a typing mistake.`,
        { label: extremes.length > 1 ? 'Keep them' : 'Keep it', change: { extremes: 'keep' } }
      ]
    }
    case 'rating':
      return [
        `${target} is predicted as a number, because its few values are a count or a rating.`,
        { label: 'Predict classes instead', change: { task: 'classify' } }
      ]
    case 'rare-class':
      return [
        `Every class counts alike, because only ${formatCount(reason.rows)} of the ${counted(reason.allRows, 'row')} are ${quoted(reason.name)}.`,
        { label: 'Aim for the most rows right instead', change: { goal: 'accuracy' } }
      ]
    case 'stakes':
      return [
        'The goal is to rank the likeliest rows first, because you will act on the top of a list.',
        { label: 'Aim for the most rows right instead', change: { goal: 'accuracy' } }
      ]
    case 'prepared':
      return preparationWords(reason, settings)
    case 'left-out': {
      const { why, columns } = reason
      const message = `${isOrAre(columns)} left out as ${exclusionWords[why]}${leftOutBecause[why] ?? ''}.`
      const isUsable = why !== 'tied' && why !== 'constant' && why !== 'empty'
      return isUsable ? [message, useAnyway(columns, settings)] : [message]
    }
    case 'trend':
      return [
        `The kernel is linear, because ${target} follows a steady trend that no other kernel carries into the future.`,
        { label: 'Use the RBF kernel instead', change: { kernel: 'rbf' } }
      ]
    case 'total':
      return [
        `The predictions are scaled by one factor, so that they add up to the true total of ${target}.`,
        { label: 'Leave them unscaled', change: { total: 'free' } }
      ]
    case 'floor':
      return [
        `No prediction is below 0, because ${target} never is.`,
        { label: 'Allow negative predictions', change: { floor: 'none' } }
      ]
    case 'squared-loss':
      return [
        reason.why === 'mean'
          ? 'The fit uses the squared loss, so that it predicts the mean and not the median.'
          : 'The fit uses the squared loss, because the classes overlap and differ in size.',
        { label: 'Use the hinge loss instead', change: { loss: 'hinge' } }
      ]
    case 'positive':
      return [
        `Looking for ${quoted(reason.positive)} (${formatPercent(reason.share, reason.share < 0.1 ? 1 : 0)} of rows).`,
        { label: `Look for ${quoted(reason.negative)} instead`, change: { positive: reason.negative } }
      ]
  }
}

const leftOutBecause: Partial<Record<keyof typeof exclusionWords, string>> = {
  personal: ', which the model and its exports would otherwise hold',
  text: ' with no clear link to the target',
  date: ' with no clear link to the target'
}

function describeSplit(dependency: Dependency, { holdout }: FitSettings): string {
  switch (dependency.by) {
    case 'time': {
      const { column, sign, heldOutDays } = dependency
      const latest = holdout > 0 && heldOutDays >= 2 ? counted(heldOutDays, 'day') : 'rows'
      const cause = sign === 'order' ? 'the rows are in time order' : 'the rows form a series in time'
      return `Tested on the latest ${latest} by ${quoted(column)}, because ${cause}.`
    }
    case 'group':
      return `Tested on new values of ${quoted(dependency.column)}, because the rows of each one are alike. It is not a feature.`
    case 'copies':
      return `Copies of a row are never on both sides of a test, because ${counted(dependency.count, 'row')} repeat an earlier one.`
  }
}

function leakWords(leaks: Leak[], settings: FitSettings): Words {
  const names = leaks.map(({ column }) => column)
  const [{ mark }] = leaks
  const target = quoted(settings.target)
  const cause =
    names.length > 1
      ? `they give ${target} away, and were probably recorded afterwards`
      : `it gives ${target} away${mark ? describeMark(mark) : ''}. It was probably recorded afterwards`
  return [`${isOrAre(names)} left out, because ${cause}.`, useAnyway(names, settings)]
}

function preparationWords(
  { as, columns }: Extract<Reason, { code: 'prepared' }>,
  settings: FitSettings
): Words {
  const { features, transforms } = settings
  const others = transforms.filter(({ column }) => !columns.includes(column))
  const plain = (label: string, kind: 'value' | 'levels'): Remedy<Partial<FitSettings>> => ({
    label,
    change: { transforms: [...others, ...columns.map((column) => ({ column, kind }))] }
  })
  const rest = without(features, columns)
  const leaveOut =
    rest.length > 0 ? { label: `Leave ${itOrThem(columns)} out`, change: { features: rest } } : undefined
  const asTheyStand = plain(`Use ${itOrThem(columns)} unchanged`, 'value')
  switch (as) {
    case 'clip':
      return [
        `${isOrAre(columns)} clipped, because a few values lie far beyond all others. Check for a typing mistake.`,
        asTheyStand
      ]
    case 'log':
      return [`${isOrAre(columns)} read on a logarithmic scale, because of a very long tail.`, asTheyStand]
    case 'gaps':
      return [
        `${isOrAre(columns)} marked where missing, because that alone says something of the target.`,
        asTheyStand
      ]
    case 'codes':
      return [
        `${isOrAre(columns)} read as a category, because the numbers are codes and not amounts.`,
        plain(`Read ${itOrThem(columns)} as ${columns.length > 1 ? 'numbers' : 'a number'}`, 'value')
      ]
    case 'means':
      return [
        `${isOrAre(columns)} read by each level’s mean target, because there are over ${MOST_LEVELS} levels.`,
        plain('Use a column for each level', 'levels')
      ]
    case 'words':
      return [`${isOrAre(columns)} read as words and word pairs.`, leaveOut]
    case 'dates': {
      const own = transforms.filter(({ column }) => columns.includes(column))
      const parts = [...new Set(own.map(({ kind }) => kind))]
      return [`${isOrAre(columns)} used by ${listed(parts)}.`, leaveOut]
    }
  }
}
