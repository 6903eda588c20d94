// Estimates how long a model and its tests take, within a small factor. It counts every fit that will run.
import { sumOf } from '../numeric/statistics'
import { conflictIn, type FitSettings } from '../settings/settings'
import { estimateSeconds } from '../svm/parallel/estimate'
import { innerFoldsOf } from './fit-rule'
import { estimateWeightsSeconds, withBriefLearning } from './learn-weights'
import { outlineProblem, type Training } from './training'

/** A fit that takes this long is worth a warning. */
export const SLOW_SECONDS = 90
/** The sample that is offered in place of a slow fit should take about this long. */
const QUICK_SECONDS = 10
const MIN_SAMPLE_ROWS = 100
const OFFERED_BASIS = 1000
const SECONDS_PER_PREPARED_CELL = 1e-7
/** The time of a fold's fit relative to a certified fit. A fold needs only predictions, and so is quicker. */
const UNCERTIFIED_SHARE = 0.7

export interface Durations {
  /**
   * The time for the model itself: learning weights, solving and calibrating, plus the holdout test of a refitted
   * model.
   */
  seconds: number
  /** The time for cross-validation, which repeats the model's steps in each fold. */
  foldSeconds: number
}

/** A fit that will take minutes including its folds, with quicker alternatives to offer. */
export interface SlowFit extends Durations {
  rows: number
  sampleRows: number
  /**
   * The size of a basis (the fixed set of rows that an approximate kernel fit uses) that would at least halve the time,
   * or null.
   */
  basis: number | null
  linearIsQuicker: boolean
}

/** The seconds that some step takes on a share of the training rows. */
type SecondsForShare = (share: number) => number

function crossValidationSeconds(foldCount: number, share: number, secondsPerFold: SecondsForShare): number {
  return foldCount > 0 ? foldCount * secondsPerFold(share * (1 - 1 / foldCount)) : 0
}

/** Estimates the durations. Pass `solveSeconds` if the solver's time on all these rows has been measured. */
export function durationsOf(training: Training, settings: FitSettings, solveSeconds?: number): Durations {
  const problem = outlineProblem(training, settings)
  const { rows, columns } = problem.matrix
  const fullSolveSeconds = solveSeconds ?? estimateSeconds(problem)
  const growthPower = problem.kernel.kind === 'linear' || problem.basis ? 1 : 2
  // Weights are learnt from batches of a fixed size, so they take as long in a fold as in the full fit.
  const prepareSecondsWith = (learning: FitSettings): number =>
    rows * columns * SECONDS_PER_PREPARED_CELL + estimateWeightsSeconds(training, learning)
  const prepareSeconds = prepareSecondsWith(settings)
  const innerFolds = innerFoldsOf(settings, training.fittedTarget.task)

  const solve: SecondsForShare = (share) =>
    Math.min(fullSolveSeconds * share ** growthPower, settings.timeLimitSeconds ?? Infinity)
  const plainFold: SecondsForShare = (share) => prepareSeconds + UNCERTIFIED_SHARE * solve(share)
  const innerFold: SecondsForShare = (share) =>
    prepareSecondsWith(withBriefLearning(settings)) + UNCERTIFIED_SHARE * solve(share)
  const wholePipeline: SecondsForShare = (share) => {
    const innerSeconds = innerFolds.map(({ folds, maxRows }) =>
      crossValidationSeconds(folds, Math.min(share, maxRows / rows), innerFold)
    )
    return prepareSeconds + solve(share) + sumOf(innerSeconds)
  }

  // A refitted model trains on all the rows, but its tests train only on the rows that are not held out.
  const testShare = settings.refit ? 1 - settings.holdout : 1
  const holdoutTestSeconds = testShare < 1 ? wholePipeline(testShare) : 0
  const outerFold = innerFolds.length > 0 ? wholePipeline : plainFold
  return {
    seconds: wholePipeline(1) + holdoutTestSeconds,
    foldSeconds: crossValidationSeconds(settings.folds, testShare, outerFold)
  }
}

/** Returns null for a fit that is not slow. */
export function slowFitOf(training: Training, settings: FitSettings): SlowFit | null {
  const { seconds, foldSeconds } = durationsOf(training, settings)
  const totalSeconds = seconds + foldSeconds
  if (totalSeconds < SLOW_SECONDS) return null
  const { rows } = training.matrix
  // The time grows with the square of the rows. The advice is rounded to one digit.
  const quickRows = rows * Math.sqrt(QUICK_SECONDS / totalSeconds)
  const sampleRows = Math.max(MIN_SAMPLE_ROWS, Number(quickRows.toPrecision(1)))

  const halvesTheTime = (change: Partial<FitSettings>): boolean =>
    durationsOf(training, { ...settings, ...change }).seconds < seconds / 2
  const onBasis = { basis: OFFERED_BASIS, loss: 'squared' } as const
  const basisIsQuicker = !conflictIn({ ...settings, ...onBasis }) && halvesTheTime(onBasis)
  const linearIsQuicker = settings.kernel !== 'linear' && halvesTheTime({ kernel: 'linear', solver: 'auto' })
  return {
    rows,
    seconds,
    foldSeconds,
    sampleRows,
    basis: basisIsQuicker ? OFFERED_BASIS : null,
    linearIsQuicker
  }
}
