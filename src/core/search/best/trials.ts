// Collects the trials (tuned configurations) of one rung, picks the winner, and records how much each change gained.
import { hasClasses } from '../../tasks/by-task'
import { confusionOf, countsOf } from '../../tasks/confusion'
import { errorOf, type Goal } from '../../tasks/metrics'
import { joinPredictions } from '../../tasks/predictions'
import { timesTested } from '../../tasks/signal'
import type { TestPredictions } from '../../tasks/test-predictions'
import { pickWinner, sortByLoss, type TieRule, tiesWith } from '../ties'
import { complexityOf, type Configuration, type ConfigurationChange } from './configuration'
import { errorOfDifference } from './search-loss'
import type { TunedConfiguration } from './tune-configuration'

/**
 * One of the changes that lead from the baseline configuration to a trial. `margin auto --json` prints these fields.
 */
export interface Gain {
  change: ConfigurationChange
  /** The share of the error that the change removed. */
  share: number
  /** True if the gain is statistically significant. */
  clear: boolean
}

/** A tuned configuration, with the changes that led to it. */
export interface Trial extends TunedConfiguration {
  gains: Gain[]
}

/** Losses within this many standard errors of each other are tied. */
const TIE_STANDARD_ERRORS = 0.5
/** The margin for chance, when a plain kernel is compared with the learnt kernel. */
const EQUIVALENCE_STANDARD_ERRORS = 1.5
/** With fewer test rows than this there is little to learn weights from, so the learnt kernel is not favoured. */
const MIN_ROWS_TO_FAVOUR_LEARNT = 150
/**
 * A comparison is precise if its standard error is at most this. Beyond it, a tie says only that the rows are too few.
 */
const PRECISE_ERROR = 0.03
/** A smaller difference in loss is ignored. A loss is the logarithm of an error, so this is 0.5% of the error. */
const NEGLIGIBLE_LOSS = 0.005
/**
 * The standard errors needed for a clear gain. The best of a dozen trials often leads by one or two through chance
 * alone.
 */
const CLEAR_STANDARD_ERRORS = 2.5
/** The minimum number of test rows outside the largest class for a gain to count as clear. */
const MIN_ROWS_FOR_CLEAR_GAIN = 20

/** The results of one rung. Trials on different rungs cannot be compared. */
export class RungResults {
  private readonly trials: Trial[] = []
  private readonly tieRule: TieRule<Trial>

  constructor(private readonly goal: Goal) {
    this.tieRule = {
      lossOf: ({ loss }) => loss,
      tolerance: (best, other) => TIE_STANDARD_ERRORS * errorOfDifference(best.folds, other.folds, goal),
      compareSimplicity: (a, b) => complexityOf(a.configuration) - complexityOf(b.configuration)
    }
  }

  has(configuration: Configuration): boolean {
    return this.trials.some((trial) => isEmpty(changeBetween(trial.configuration, configuration)))
  }

  /** `parent` is the trial that this one was derived from. */
  add(tuned: TunedConfiguration, parent?: Trial): Trial {
    const trial = { ...tuned, gains: parent ? gainsAfter(parent, tuned, this.goal) : [] }
    this.trials.push(trial)
    return trial
  }

  /** Returns the trials in ascending order of loss. */
  ranked(): Trial[] {
    return sortByLoss(this.trials, this.tieRule)
  }

  /** True if `first` has a lower loss than `second`, by more than the tie tolerance. */
  beats(first: Trial, second: Trial): boolean {
    return !tiesWith(first, second, this.tieRule)
  }

  /** True if `first` has a lower loss than `second`, by more than this many standard errors and a negligible share. */
  beatsBy(standardErrors: number, first: Trial, second: Trial): boolean {
    const error = errorOfDifference(first.folds, second.folds, this.goal)
    return second.loss - first.loss > Math.max(standardErrors * error, NEGLIGIBLE_LOSS)
  }

  /** Returns the simplest of the contenders that tie for the lowest loss. There must be at least one trial. */
  winner(): Trial {
    const contenders = this.contenders()
    return pickWinner(contenders, this.tieRule) ?? contenders[0]
  }

  /** Returns the contender with the lowest loss. */
  leader(): Trial {
    return sortByLoss(this.contenders(), this.tieRule)[0]
  }

  /**
   * Returns the trials that may win: the plain kernels' trials that are as good as the learnt kernel's best or, if
   * there are none, the learnt kernel's trials.
   *
   * The linear kernel is much simpler than the learnt one, so a tie is enough for it, if the folds compare the two
   * precisely. Otherwise a plain kernel gets no benefit of the doubt, because the search learns the learnt kernel only
   * briefly. With a margin for chance added, its loss must still be at most negligibly higher.
   */
  private contenders(): Trial[] {
    const learnt = this.trials.filter(({ configuration }) => configuration.kernel === 'learnt')
    const plain = this.trials.filter((trial) => !learnt.includes(trial))
    if (learnt.length === 0 || plain.length === 0) return this.trials
    const [bestLearnt] = sortByLoss(learnt, this.tieRule)
    const testedRows = new Set(joinPredictions(bestLearnt.folds).rows)
    if (testedRows.size < MIN_ROWS_TO_FAVOUR_LEARNT) return this.trials
    const asGood = plain.filter((trial) => {
      const error = errorOfDifference(trial.folds, bestLearnt.folds, this.goal)
      if (trial.configuration.kernel === 'linear' && error <= PRECISE_ERROR)
        return !this.beats(bestLearnt, trial)
      return trial.loss + EQUIVALENCE_STANDARD_ERRORS * error <= bestLearnt.loss + NEGLIGIBLE_LOSS
    })
    return asGood.length > 0 ? asGood : learnt
  }
}

function changeBetween(from: Configuration, to: Configuration): ConfigurationChange {
  return Object.fromEntries(
    Object.entries(to).filter(([name, value]) => from[name as keyof Configuration] !== value)
  )
}

function isEmpty(change: ConfigurationChange): boolean {
  return Object.keys(change).length === 0
}

/** Returns the parent's gains, followed by the gain from the parent to the child. */
function gainsAfter(parent: Trial, child: TunedConfiguration, goal: Goal): Gain[] {
  const change = changeBetween(parent.configuration, child.configuration)
  if (isEmpty(change)) return parent.gains

  // If an earlier gain changed one of the same fields, merge it and all later gains with the new one.
  const overlap = parent.gains.findIndex((gain) => Object.keys(change).some((name) => name in gain.change))
  const kept = overlap < 0 ? parent.gains : parent.gains.slice(0, overlap)
  const merged = parent.gains.slice(kept.length)

  const errorRatio = errorOf(goal, child.metricValue) / errorOf(goal, parent.metricValue)
  let remainingError = Number.isFinite(errorRatio) ? errorRatio : 1
  const mergedChange: ConfigurationChange = {}
  for (const gain of merged) {
    remainingError *= 1 - gain.share
    Object.assign(mergedChange, gain.change)
  }
  const clear = isClearGain(parent, child, goal) || merged.some((gain) => gain.clear)
  return [...kept, { change: { ...mergedChange, ...change }, clear, share: 1 - remainingError }]
}

function countRowsOutsideLargestClass(predictions: TestPredictions): number {
  if (!hasClasses(predictions)) return predictions.rows.length
  const classes = countsOf(confusionOf({ ...predictions, weights: undefined }))
  return predictions.rows.length - Math.max(...classes.map(({ rows }) => rows))
}

/** True if the child's improvement over its parent is significant enough to report to the user. */
function isClearGain(parent: TunedConfiguration, child: TunedConfiguration, goal: Goal): boolean {
  const pooled = joinPredictions(child.folds)
  const isOnSameRows = joinPredictions(parent.folds).rows.length === pooled.rows.length
  // Repeated cross-validation tests each row several times. Correct for that, since the repeats are not independent.
  const repeatCount = timesTested(child.folds)
  if (!isOnSameRows || countRowsOutsideLargestClass(pooled) / repeatCount < MIN_ROWS_FOR_CLEAR_GAIN)
    return false
  const standardError = errorOfDifference(child.folds, parent.folds, goal) * Math.sqrt(repeatCount)
  return parent.loss - child.loss > CLEAR_STANDARD_ERRORS * standardError
}
