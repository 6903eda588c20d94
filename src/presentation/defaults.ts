// Describes each default that Margin chose for a table, as a one-line message and an alternative that the user can
// choose.
import type { DecidedSettings } from '#core/defaults/decide'
import type { Dependency } from '#core/defaults/dependency'
import type { Reason, SpecialReading } from '#core/defaults/reason'
import type { Remedy } from '#core/errors'
import { MAX_LEVELS } from '#core/features/category-feature'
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
  /** The alternative to the default, if there is a sensible one. */
  remedies: Alternative[]
}

type Alternative = Remedy<Partial<FitSettings>>

interface Description {
  message: string
  alternative?: Alternative
}

type ReasonWithCode<Code extends Reason['code']> = Extract<Reason, { code: Code }>

/** The defaults that change the meaning of the metrics, or the data that the model learns from. */
const importantCodes: Reason['code'][] = ['split', 'leak', 'extremes', 'rating', 'rare-class']
const byImportance: Reason['code'][] = [
  ...importantCodes,
  'stakes',
  'trend',
  'prepared',
  'ranks',
  'left-out',
  'total',
  'floor',
  'squared-loss',
  'positive'
]

export function isImportant({ code }: DescribedDefault): boolean {
  return importantCodes.includes(code)
}

export function describeDefaults({ settings, reasons }: DecidedSettings): DescribedDefault[] {
  return reasons
    .toSorted((a, b) => byImportance.indexOf(a.code) - byImportance.indexOf(b.code))
    .map((reason) => {
      const { message, alternative } = describeReason(reason, settings)
      return { code: reason.code, message, remedies: alternative ? [alternative] : [] }
    })
}

/** Returns the reasons that still apply to `other`, which may be the settings that a search found. */
export function reasonsThatHold({ settings, reasons }: DecidedSettings, other: FitSettings): Reason[] {
  const holding = reasons.flatMap((reason) => applicablePart(reason, settings, other) ?? [])
  // A search that log-transforms the target also sets `total` to 'match', which needs its own reason.
  if (other.total === 'match' && settings.total !== 'match') holding.push({ code: 'total' })
  return holding
}

function applicablePart(reason: Reason, decided: FitSettings, other: FitSettings): Reason | null {
  switch (reason.code) {
    case 'left-out': {
      const columns = without(reason.columns, other.features)
      return columns.length > 0 ? { ...reason, columns } : null
    }
    case 'prepared': {
      const columns = among(reason.columns, other.features).filter((name) =>
        stillHasReading(name, reason.reading, other)
      )
      return columns.length > 0 ? { ...reason, columns } : null
    }
    case 'trend':
    case 'ranks':
      return other.kernel === decided.kernel ? reason : null
    case 'squared-loss':
      return other.loss === decided.loss ? reason : null
    case 'split':
      return other.holdout > 0 || other.folds > 0 ? reason : null
    default:
      return reason
  }
}

function stillHasReading(name: string, reading: SpecialReading, { transforms }: FitSettings): boolean {
  const isOneTransform = reading === 'clip' || reading === 'log' || reading === 'gaps'
  return !isOneTransform || transforms.some(({ column, kind }) => column === name && kind === reading)
}

/** For example, "“age” is" or "“age” and “town” are". */
function subjectAndVerb(names: string[]): string {
  return `${quotedList(names, 3)} ${names.length > 1 ? 'are' : 'is'}`
}

function itOrThem(names: string[]): string {
  return names.length > 1 ? 'them' : 'it'
}

function useAnyway(names: string[], { features }: FitSettings): Alternative {
  return { label: `Use ${itOrThem(names)} anyway`, change: { features: [...features, ...names] } }
}

const aimAtAccuracy: Alternative = {
  label: 'Aim for the most rows right instead',
  change: { goal: 'accuracy' }
}

const squaredLossCauses: Record<ReasonWithCode<'squared-loss'>['why'], string> = {
  mean: 'so that it predicts the mean and not the median',
  uneven: 'because the classes overlap and differ in size',
  learnt: 'because the kernel’s weights are learnt for that loss'
}

function describeReason(reason: Reason, settings: FitSettings): Description {
  const target = quoted(settings.target)
  switch (reason.code) {
    case 'split':
      return {
        message: describeSplit(reason.dependency, settings),
        alternative: { label: 'Test on random rows instead', change: { split: { by: 'random' } } }
      }
    case 'leak':
      return describeLeaks(reason.leaks, settings)
    case 'extremes':
      return describeExtremes(reason, settings)
    case 'rating':
      return {
        message: `${target} is predicted as a number, because its few values are a count or a rating.`,
        alternative: { label: 'Predict classes instead', change: { task: 'classify' } }
      }
    case 'rare-class': {
      const share = `${formatCount(reason.rows)} of the ${counted(reason.allRows, 'row')}`
      return {
        message: `Every class counts alike, because only ${share} are ${quoted(reason.name)}.`,
        alternative: aimAtAccuracy
      }
    }
    case 'stakes':
      return {
        message: 'The goal is to rank the likeliest rows first, because you will act on the top of a list.',
        alternative: aimAtAccuracy
      }
    case 'prepared':
      return describeReading(reason, settings)
    case 'left-out': {
      const { why, columns } = reason
      const message = `${subjectAndVerb(columns)} left out as ${exclusionWords[why]}${leftOutBecause[why] ?? ''}.`
      const isUsable = why !== 'tied' && why !== 'constant' && why !== 'empty'
      return isUsable ? { message, alternative: useAnyway(columns, settings) } : { message }
    }
    case 'trend':
      return {
        message: `The kernel is linear, because ${target} follows a steady trend that no other kernel carries into the future.`,
        alternative: { label: 'Use the RBF kernel instead', change: { kernel: 'rbf' } }
      }
    case 'ranks':
      return {
        message:
          'The learnt kernel gets each number both clipped and as a rank, and learns which form to use.'
      }
    case 'total':
      return {
        message: `The predictions are scaled by one factor, so that they add up to the true total of ${target}.`,
        alternative: { label: 'Leave them unscaled', change: { total: 'free' } }
      }
    case 'floor':
      return {
        message: `No prediction is below 0, because ${target} never is.`,
        alternative: { label: 'Allow negative predictions', change: { floor: 'none' } }
      }
    case 'squared-loss':
      return {
        message: `The fit uses the squared loss, ${squaredLossCauses[reason.why]}.`,
        alternative: { label: 'Use the hinge loss instead', change: { loss: 'hinge' } }
      }
    case 'positive': {
      const { positive, negative, share } = reason
      const decimals = share < 0.1 ? 1 : 0
      return {
        message: `Looking for ${quoted(positive)} (${formatPercent(share, decimals)} of rows).`,
        alternative: { label: `Look for ${quoted(negative)} instead`, change: { positive: negative } }
      }
    }
  }
}

const leftOutBecause: Partial<Record<keyof typeof exclusionWords, string>> = {
  personal: ', which the model and its exports would otherwise hold',
  'unknown-ahead': ': the rows for the future have no such values',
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

function describeExtremes({ extremes }: ReasonWithCode<'extremes'>, { target }: FitSettings): Description {
  const rows = listed(extremes.map(({ row }) => formatCount(row + 1)))
  const values = listed(extremes.map(({ value }) => formatNumber(value, 7)))
  const areSeveral = extremes.length > 1
  const subject = areSeveral ? `Rows ${rows} are` : `Row ${rows} is`
  return {
    message: `${subject} left out of the fit and its scores, because a ${quoted(target)} of ${values} lies far beyond all others. Check for a typing mistake.`,
    alternative: { label: areSeveral ? 'Keep them' : 'Keep it', change: { extremes: 'keep' } }
  }
}

function describeLeaks(leaks: Leak[], settings: FitSettings): Description {
  const names = leaks.map(({ column }) => column)
  const { mark } = leaks[0]
  const how = mark ? describeMark(mark) : ''
  const target = quoted(settings.target)
  const cause =
    names.length > 1
      ? `they give ${target} away, and were probably recorded afterwards`
      : `it gives ${target} away${how}. It was probably recorded afterwards`
  return {
    message: `${subjectAndVerb(names)} left out, because ${cause}.`,
    alternative: useAnyway(names, settings)
  }
}

function describeReading(
  { reading, columns }: ReasonWithCode<'prepared'>,
  settings: FitSettings
): Description {
  const { features, transforms } = settings
  const subject = subjectAndVerb(columns)
  const pronoun = itOrThem(columns)

  function readAs(kind: 'value' | 'levels', label: string): Alternative {
    const others = transforms.filter(({ column }) => !columns.includes(column))
    return { label, change: { transforms: [...others, ...columns.map((column) => ({ column, kind }))] } }
  }
  const useUnchanged = readAs('value', `Use ${pronoun} unchanged`)
  const otherFeatures = without(features, columns)
  const leaveOut =
    otherFeatures.length > 0
      ? { label: `Leave ${pronoun} out`, change: { features: otherFeatures } }
      : undefined

  switch (reading) {
    case 'clip':
      return {
        message: `${subject} clipped, because a few values lie far beyond all others. Check for a typing mistake.`,
        alternative: useUnchanged
      }
    case 'log':
      return {
        message: `${subject} read on a logarithmic scale, because of a very long tail.`,
        alternative: useUnchanged
      }
    case 'gaps':
      return {
        message: `${subject} marked where missing, because a missing value itself helps to predict the target.`,
        alternative: useUnchanged
      }
    case 'codes':
      return {
        message: `${subject} read as a category, because the numbers are codes and not amounts.`,
        alternative: readAs('value', columns.length > 1 ? 'Read them as numbers' : 'Read it as a number')
      }
    case 'means':
      return {
        message: `${subject} read by each level’s mean target, because there are over ${MAX_LEVELS} levels.`,
        alternative: readAs('levels', 'Use a column for each level')
      }
    case 'words':
      return { message: `${subject} read as words and word pairs.`, alternative: leaveOut }
    case 'dates': {
      const parts = transforms.filter(({ column }) => columns.includes(column)).map(({ kind }) => kind)
      return { message: `${subject} used by ${listed([...new Set(parts)])}.`, alternative: leaveOut }
    }
  }
}
