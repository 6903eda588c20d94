// How long a model and its tests take: every fit that will run, within a small factor.
import { conflictIn, type FitSettings } from '../settings/settings'
import { estimateSeconds } from '../svm/parallel/estimate'
import { hasClasses, isRegression } from '../tasks/by-task'
import { CALIBRATION_FOLDS } from './calibrate'
import { scalesSeconds } from './learn-scales'
import { MOST_TOTAL_ROWS, TOTAL_FOLDS } from './match-total'
import { problemFor, type Training } from './training'

/** From here on a fit is worth a warning. */
export const SLOW_SECONDS = 90
const QUICK_SECONDS = 10
const USUAL_BASIS = 1000
const SECONDS_PER_PREPARED_CELL = 1e-7
/** A fold needs only predictions, and so ends sooner than a certified fit. */
const FOLD_SHARE = 0.7

export interface Durations {
  /** Of the model itself: learning its scales, solving and calibrating. For a refitted model, its held-out test too. */
  seconds: number
  /** Of cross-validation, which repeats all that in each fold. */
  foldSeconds: number
}

/** A fit that, with its folds, will take minutes: how long, and the quicker fits that could stand in for it. */
export interface SlowFit extends Durations {
  rows: number
  sampleRows: number
  /** The size of a basis, if that would be far quicker. */
  basis: number | null
  linearIsQuicker: boolean
}

/** `solveSeconds` is the solver's time on these rows, where that is known. */
export function durationsOf(training: Training, settings: FitSettings, solveSeconds?: number): Durations {
  const problem = problemFor(training, settings)
  const { rows, columns } = problem.matrix
  const whole = solveSeconds ?? estimateSeconds(problem)
  const power = problem.kernel.kind === 'linear' || problem.basis ? 1 : 2
  const solving = (share: number): number =>
    Math.min(whole * share ** power, settings.timeLimitSeconds ?? Infinity)
  // Scales are learnt from a sample, which is no smaller in a fold.
  const preparing = rows * columns * SECONDS_PER_PREPARED_CELL + scalesSeconds(training, settings)
  const inFolds = (folds: number, share: number, each: (share: number) => number): number =>
    folds > 0 ? folds * each(share * (1 - 1 / folds)) : 0
  const testing = (share: number): number => preparing + FOLD_SHARE * solving(share)
  const { fittedTarget } = training
  const calibrates = hasClasses(fittedTarget) ? settings.probability : settings.interval !== null
  const matches = isRegression(fittedTarget) && settings.total === 'match'
  const learning = (share: number): number =>
    preparing +
    solving(share) +
    inFolds(calibrates ? CALIBRATION_FOLDS : 0, share, testing) +
    inFolds(matches ? TOTAL_FOLDS : 0, Math.min(share, MOST_TOTAL_ROWS / rows), testing)
  // A refitted model has all the rows, and its tests only those that are not held out.
  const tested = settings.refit ? 1 - settings.holdout : 1
  return {
    seconds: learning(1) + (tested < 1 ? learning(tested) : 0),
    foldSeconds: inFolds(settings.folds, tested, calibrates || matches ? learning : testing)
  }
}

export function slowFitOf(training: Training, settings: FitSettings): SlowFit | null {
  const { seconds, foldSeconds } = durationsOf(training, settings)
  if (seconds + foldSeconds < SLOW_SECONDS) return null
  const { rows } = training.matrix
  const sampleRows = Math.max(
    100,
    Number((rows * Math.sqrt(QUICK_SECONDS / (seconds + foldSeconds))).toPrecision(1))
  )
  const helps = (change: Partial<FitSettings>): boolean =>
    durationsOf(training, { ...settings, ...change }).seconds < seconds / 2
  const onBasis = { basis: USUAL_BASIS, loss: 'squared' } as const
  const basis = !conflictIn({ ...settings, ...onBasis }) && helps(onBasis) ? USUAL_BASIS : null
  const linearIsQuicker = settings.kernel !== 'linear' && helps({ kernel: 'linear', solver: 'auto' })
  return { rows, seconds, foldSeconds, sampleRows, basis, linearIsQuicker }
}
