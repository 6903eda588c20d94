// Which configurations the search for the best model tries on a table. To try one more kind, add it to `candidateKinds`.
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
  hasManyLevels,
  needsMeans,
  openColumns
} from './configuration'
import type { BestSearchContext } from './search-space'

/**
 * When a change is tried, and what it is applied to:
 *
 *     alternative   on the first rung, to the baseline, with its kernel's full initial grid
 *     addition      on the first rung, to the trial with the least loss so far
 *     moreRows      on the last rung, to the best finalist, because it needs more rows than the first rung has
 *     adjustment    on the last rung, to the winner, which it replaces only if it is clearly better
 */
export type Stage = 'alternative' | 'addition' | 'moreRows' | 'adjustment'

/** The facts about the table and the user's choices that determine which candidates are tried. */
interface Situation extends BestSearchContext {
  baseline: Configuration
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
const MIN_ROWS_FOR_FINE_RAMPS = 4000
/** The maximum number of numeric columns for trying ranks, which double the column count. */
const MAX_RANKED_COLUMNS = 300
/** A target is skewed if the ratio of its upper tail's length to its lower tail's length exceeds this value. */
const SKEWED_TAIL_RATIO = 1.3

/** Within a stage, the kinds are tried in this order. */
const candidateKinds: CandidateKind[] = [
  { stage: 'alternative', suits: hasNumbers, change: () => ({ numbers: 'clipped' }) },
  { stage: 'alternative', suits: canUseRamps, change: () => ({ numbers: 'ramps' }) },
  {
    stage: 'alternative',
    change: (situation) => ({ kernel: 'laplace', numbers: canUseRanks(situation) ? 'ranks' : 'values' })
  },
  {
    stage: 'alternative',
    change: (situation) => ({ kernel: 'linear', numbers: hasNumbers(situation) ? 'clipped' : 'values' })
  },
  { stage: 'alternative', suits: canUseRamps, change: () => ({ kernel: 'linear', numbers: 'ramps' }) },

  { stage: 'addition', suits: canLogTarget, change: () => ({ logTarget: true }) },
  { stage: 'addition', suits: mayGainFromMeans, change: () => ({ means: true }) },
  { stage: 'addition', suits: ({ columns }) => columns.some(isProse), change: () => ({ letters: true }) },
  { stage: 'addition', suits: ({ baseline }) => baseline.dates, change: () => ({ dates: false }) },
  { stage: 'addition', suits: canChangeLoss, change: (situation) => ({ loss: otherLoss(situation) }) },

  {
    stage: 'moreRows',
    suits: canUseFineRamps,
    change: () => ({ kernel: 'linear', numbers: 'fineRamps', scaleRounds: 0 })
  },

  { stage: 'adjustment', suits: canUseEqualWeights, change: () => ({ balanced: false }) },
  { stage: 'adjustment', suits: canChangeEpsilon, change: () => ({ epsilon: 0.03 }) },
  { stage: 'adjustment', suits: canChangeEpsilon, change: () => ({ epsilon: 0.3 }) }
]

/** What the search will try on one table. */
export interface Proposals {
  /** The simplest configuration. All others are derived from it by changes. */
  baseline: Configuration
  changesAt(stage: Stage): ConfigurationChange[]
  learnsScales: boolean
}

export function proposeCandidates(context: BestSearchContext): Proposals {
  const { settings, fixed } = context.space
  const columns = openColumns(context.space)
  const numberCount = columns.filter((column) => !hasLevels(column)).length
  const hasText = columns.some(isProse) || textFeatures(settings).length > 0
  const baseline = baselineFor(context, hasText)
  const situation = { ...context, baseline, columns, numberCount, hasText }
  const keepsKernel = fixed.includes('kernel') || hasText

  const changesAt = (stage: Stage): ConfigurationChange[] =>
    candidateKinds
      .filter((kind) => kind.stage === stage && (kind.suits?.(situation) ?? true))
      .map((kind) => kind.change(situation))
      .map((change) => (keepsKernel ? { ...change, kernel: baseline.kernel } : change))
  const learnsScales = !hasText && !fixed.includes('scaleRounds') && settings.features.length > 1
  return { baseline, changesAt, learnsScales }
}

function baselineFor({ target, space, goal }: BestSearchContext, hasText: boolean): Configuration {
  const { settings, fixed, optionalDates } = space
  const usualKernel = hasText ? 'linear' : 'rbf'
  return {
    kernel: fixed.includes('kernel') ? settings.kernel : usualKernel,
    loss: settings.loss,
    numbers: 'values',
    scaleRounds: 0,
    epsilon: BASELINE_EPSILON,
    dates: optionalDates.length > 0,
    means: false,
    letters: false,
    logTarget: false,
    // Equal weights already optimise accuracy. Balanced weights could win only by noise, and would worsen the top of
    // the ranking.
    balanced: hasClasses(target) && goal !== 'accuracy'
  }
}

function isOpen({ space }: Situation, name: SettingName): boolean {
  return !space.fixed.includes(name)
}

function hasNumbers({ numberCount }: Situation): boolean {
  return numberCount > 0
}

function canUseRanks({ numberCount }: Situation): boolean {
  return numberCount > 0 && numberCount <= MAX_RANKED_COLUMNS
}

function canUseRamps({ space }: Situation): boolean {
  return countKnots(space, 'ramps') >= MIN_KNOTS
}

function canUseFineRamps({ space, trainingRows }: Situation): boolean {
  const areMuchFiner = countKnots(space, 'fineRamps') > 2 * countKnots(space, 'ramps')
  return trainingRows.length >= MIN_ROWS_FOR_FINE_RAMPS && areMuchFiner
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
 * True if some category could optionally use target means. A category that requires them has them in every
 * configuration.
 */
function mayGainFromMeans({ columns }: Situation): boolean {
  return columns.some((column) => hasManyLevels(column) && !needsMeans(column))
}

function otherLoss({ baseline }: Situation): Configuration['loss'] {
  return baseline.loss === 'hinge' ? 'squared' : 'hinge'
}

function canChangeLoss(situation: Situation): boolean {
  const changed = {
    ...situation.space.settings,
    kernel: situation.baseline.kernel,
    loss: otherLoss(situation)
  }
  return isOpen(situation, 'loss') && !conflictIn(changed)
}

function canUseEqualWeights(situation: Situation): boolean {
  return situation.baseline.balanced && isOpen(situation, 'classWeights') && !situation.hasText
}

function canChangeEpsilon(situation: Situation): boolean {
  return (
    isRegression(situation.target) && isOpen(situation, 'epsilon') && situation.space.settings.nu === null
  )
}
