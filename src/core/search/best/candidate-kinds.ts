// Which configurations the search for the best model tries on a table. To try one more kind, add it to
// `candidateKinds`.
import { LEARNT_EPSILON, MAX_RANKED_COLUMNS } from '../../defaults/learnt-kernel'
import { valuesAt } from '../../numeric/arrays'
import { quantilesOf } from '../../numeric/statistics'
import { conflictIn, type SettingName } from '../../settings/settings'
import { isProse, textFeatures } from '../../settings/text-defaults'
import { type Column, hasLevels } from '../../table/table'
import { hasClasses, isRegression } from '../../tasks/by-task'
import {
  type Configuration,
  type ConfigurationChange,
  countKnots,
  mayUseMeans,
  needsMeans,
  openColumns,
  ROWS_FOR_FINE_RAMPS,
  settingsOf
} from './configuration'
import type { BestSearchContext } from './search-space'
import { effectiveClassCount } from './tune-configuration'

/**
 * When a change is tried, and what it is applied to:
 *
 *     alternative   on the first rung, to the baseline, with its kernel's full initial grid
 *     addition      on the first rung, to the leading trial so far
 *     moreRows      on the last rung, to the best finalist, because it needs more rows than the first rung has
 *     adjustment    on the last rung, to the winner, which it replaces only if it is clearly better
 */
export type Stage = 'alternative' | 'addition' | 'moreRows' | 'adjustment'

/** The facts about the table and the user's choices that determine which candidates are tried. */
interface Situation extends BestSearchContext {
  /** The configuration that the change would be applied to. */
  parent: Configuration
  /** The features whose transforms the search may choose. */
  columns: Column[]
  /** The number of numeric and date columns in `columns`. */
  numberCount: number
  hasText: boolean
}

interface CandidateKind {
  stage: Stage
  /** Returns whether to try this kind in the given situation. If omitted, it is always tried. */
  suits?(situation: Situation): boolean
  change(situation: Situation): ConfigurationChange
}

/** The initial ε, as a share of the target's spread. */
export const BASELINE_EPSILON = 0.1
/** The minimum knot count for trying ramps, which encode a number as a piecewise-linear function. */
const MIN_KNOTS = 3
/** On fewer rows, target means are too noisy for the learnt kernel to get them untested. */
const MIN_ROWS_FOR_MEANS = 1500
/** The limit on the columns of target means that the learnt kernel gets. A category has one for each class. */
const MAX_MEAN_COLUMNS = 200
/** The learnt kernel is tried on at most this many features. Its time grows with them, and its gain fades. */
const MAX_LEARNT_FEATURES = 400
/** A target is skewed if the ratio of its upper tail's length to its lower tail's length exceeds this value. */
const SKEWED_TAIL_RATIO = 1.3

/** Within a stage, the kinds are tried in this order. */
const candidateKinds: CandidateKind[] = [
  { stage: 'alternative', change: (situation) => ({ kernel: 'linear', numbers: clippedNumbers(situation) }) },
  { stage: 'alternative', change: (situation) => ({ kernel: 'laplace', numbers: rankedNumbers(situation) }) },
  {
    stage: 'alternative',
    suits: mayGainFromCoarseRamps,
    change: () => ({ kernel: 'linear', numbers: 'ramps' })
  },
  { stage: 'alternative', suits: canLearnKernel, change: learntKernelChange },

  { stage: 'addition', suits: mayGainFromClipping, change: () => ({ numbers: 'clipped' }) },
  { stage: 'addition', suits: canLogTarget, change: () => ({ logTarget: true }) },
  { stage: 'addition', suits: mayGainFromMeans, change: () => ({ means: true }) },
  { stage: 'addition', suits: canUseOdds, change: () => ({ odds: true }) },
  { stage: 'addition', suits: ({ columns }) => columns.some(isProse), change: () => ({ letters: true }) },
  { stage: 'addition', suits: ({ parent }) => parent.dates, change: () => ({ dates: false }) },
  { stage: 'addition', suits: canChangeLoss, change: (situation) => ({ loss: otherLoss(situation) }) },

  { stage: 'moreRows', suits: canUseFineRamps, change: fineRampsChange },

  { stage: 'adjustment', suits: canUseEqualWeights, change: () => ({ balanced: false }) },
  { stage: 'adjustment', suits: canChangeEpsilon, change: () => ({ epsilon: 0.03 }) },
  { stage: 'adjustment', suits: canChangeEpsilon, change: () => ({ epsilon: 0.3 }) }
]

/** What the search will try on one table. */
export interface Proposals {
  /** The simplest configuration. All others are derived from it by changes. */
  baseline: Configuration
  /** Lists the stage's proposals, in order. */
  at(stage: Stage): Proposal[]
}

/** Returns a changed configuration to try, or null if the change does not suit `parent`. */
export type Proposal = (parent: Configuration) => Configuration | null

export function proposeCandidates(context: BestSearchContext): Proposals {
  const { settings, fixed } = context.space
  const columns = openColumns(context.space)
  const numberCount = columns.filter((column) => !hasLevels(column)).length
  const hasText = columns.some(isProse) || textFeatures(settings).length > 0
  const facts = { ...context, columns, numberCount, hasText }
  const plain = baselineFor(context, hasText)
  const baseline =
    plain.kernel === 'learnt' ? { ...plain, ...learntKernelChange({ ...facts, parent: plain }) } : plain
  const keepsKernel = fixed.includes('kernel') || hasText

  function propose(kind: CandidateKind, parent: Configuration): Configuration | null {
    const situation = { ...facts, parent }
    if (kind.suits?.(situation) === false) return null
    const changed = { ...parent, ...kind.change(situation) }
    if (keepsKernel && changed.kernel !== baseline.kernel) {
      // Another kernel's way to encode numbers is still worth trying, unless the kernel has a way of its own.
      if (baseline.kernel === 'learnt') return null
      changed.kernel = baseline.kernel
    }
    return conflictIn(settingsOf(context.space, changed)) ? null : changed
  }
  const at = (stage: Stage): Proposal[] =>
    candidateKinds.filter((kind) => kind.stage === stage).map((kind) => (parent) => propose(kind, parent))
  return { baseline, at }
}

function baselineFor({ target, space, goal }: BestSearchContext, hasText: boolean): Configuration {
  const { settings, fixed, optionalDates } = space
  const usualKernel = hasText ? 'linear' : 'rbf'
  return {
    kernel: fixed.includes('kernel') ? settings.kernel : usualKernel,
    loss: settings.loss,
    numbers: 'values',
    basis: settings.basis,
    epsilon: BASELINE_EPSILON,
    dates: optionalDates.length > 0,
    means: false,
    letters: false,
    odds: false,
    logTarget: false,
    // Equal weights already optimise accuracy. Balanced weights could win only by noise, and would worsen the top of
    // the ranking.
    balanced: hasClasses(target) && goal !== 'accuracy'
  }
}

function isOpen({ space }: Situation, name: SettingName): boolean {
  return !space.fixed.includes(name)
}

function clippedNumbers({ numberCount }: Situation): Configuration['numbers'] {
  return numberCount > 0 ? 'clipped' : 'values'
}

function rankedNumbers(situation: Situation): Configuration['numbers'] {
  const { numberCount } = situation
  return numberCount > 0 && numberCount <= MAX_RANKED_COLUMNS ? 'ranks' : clippedNumbers(situation)
}

function mayGainFromClipping({ parent, numberCount }: Situation): boolean {
  return parent.numbers === 'values' && numberCount > 0
}

/** The learnt kernel takes the place of learnt scales, so it is not tried if the user asked for them. */
function canLearnKernel(situation: Situation): boolean {
  const { features, scaleRounds } = situation.space.settings
  return (
    isOpen(situation, 'kernel') &&
    !situation.hasText &&
    features.length <= MAX_LEARNT_FEATURES &&
    scaleRounds === 0
  )
}

function learntKernelChange(situation: Situation): ConfigurationChange {
  const { columns, target, trainingRows, space, parent } = situation
  const categoryCount = columns.filter((column) => mayUseMeans(column, 'learnt')).length
  const meanColumns = categoryCount * (effectiveClassCount(target) - 1)
  const means =
    trainingRows.length >= MIN_ROWS_FOR_MEANS && meanColumns > 0 && meanColumns <= MAX_MEAN_COLUMNS
  // ν needs the hinge loss. So does MAE, which asks for the median and not the mean.
  const keepsLoss = !isOpen(situation, 'loss') || space.settings.nu !== null || situation.goal === 'mae'
  return {
    kernel: 'learnt',
    numbers: rankedNumbers(situation),
    loss: keepsLoss ? parent.loss : 'squared',
    epsilon: isRegression(target) ? LEARNT_EPSILON : parent.epsilon,
    means
  }
}

/** The learnt kernel's curves do the work of a few ramps, so ramps are tried only if that kernel is not. */
function mayGainFromCoarseRamps(situation: Situation): boolean {
  const { space, trainingRows } = situation
  return (
    !canLearnKernel(situation) && trainingRows.length < ROWS_FOR_FINE_RAMPS && countKnots(space) >= MIN_KNOTS
  )
}

function canUseFineRamps({ space, trainingRows }: Situation): boolean {
  return trainingRows.length >= ROWS_FOR_FINE_RAMPS && countKnots(space) >= MIN_KNOTS
}

function fineRampsChange({ space }: Situation): ConfigurationChange {
  return { kernel: 'linear', numbers: 'ramps', means: false, basis: space.settings.basis }
}

/** True if the target is numeric, has no transform, is never negative, and is skewed to the right. */
function canLogTarget({ target, trainingRows, space }: Situation): boolean {
  if (!isRegression(target)) return false
  if (space.settings.transforms.some(({ column }) => column === target.name)) return false
  const [minimum, low, median, high] = quantilesOf(
    valuesAt(target.values, trainingRows),
    [0, 0.02, 0.5, 0.98]
  )
  return minimum >= 0 && high - median > SKEWED_TAIL_RATIO * (median - low)
}

/**
 * True if some category has so many levels that even a plain kernel may gain from target means. A category that
 * requires them has them in every configuration.
 */
function mayGainFromMeans({ columns, parent }: Situation): boolean {
  return !parent.means && columns.some((column) => mayUseMeans(column, 'rbf') && !needsMeans(column))
}

function canUseOdds({ columns, target }: Situation): boolean {
  return columns.some(isProse) && hasClasses(target) && target.classes.length === 2
}

function otherLoss({ parent }: Situation): Configuration['loss'] {
  return parent.loss === 'hinge' ? 'squared' : 'hinge'
}

/**
 * The learnt kernel's weights suit one loss, ε and weighting of the classes, so the search leaves those as they are.
 */
function canAdjust(situation: Situation, name: SettingName): boolean {
  return situation.parent.kernel !== 'learnt' && isOpen(situation, name)
}

function canChangeLoss(situation: Situation): boolean {
  // On text the two losses do equally well, and a trial is slow.
  return canAdjust(situation, 'loss') && !situation.hasText
}

function canUseEqualWeights(situation: Situation): boolean {
  return situation.parent.balanced && canAdjust(situation, 'classWeights') && !situation.hasText
}

function canChangeEpsilon(situation: Situation): boolean {
  return (
    isRegression(situation.target) && canAdjust(situation, 'epsilon') && situation.space.settings.nu === null
  )
}
