// Cross-validation: predicts each row with a model that was fitted without it.
import { MarginError } from '../errors'
import { encodeRows } from '../features/encode'
import { sumOf } from '../numeric/statistics'
import { fitDecisionRule } from '../pipeline/fit-rule'
import { fitFolds, type FoldFit } from '../pipeline/folds'
import { ruleNeedsInnerFolds } from '../pipeline/learn'
import { fitRuleFolds, otherFolds, ownRuleFolds } from '../pipeline/rule-folds'
import type { FitContext } from '../pipeline/training'
import type { FitSettings } from '../settings/settings'
import { settingsForFold } from '../settings/tuned'
import { foldSplits, type Split } from '../splits/split'
import { hasClasses } from '../tasks/by-task'
import type { FittedTarget } from '../tasks/fitted-target'
import { joinPredictions, type Predictions, slicePredictions } from '../tasks/predictions'
import { canTrainOn, predictFromScores, testPredictionsOf } from '../tasks/tasks'
import { relabelAtThreshold, type TestPredictions } from '../tasks/test-predictions'
import { stage, untilStopped, type Work } from '../work'

export interface Fold {
  /** The fold's index in the list of splits. */
  index: number
  trainingRows: number
  testedRows: number
  converged: boolean
  /** The classes that occur in the fold's test rows but not in its training rows. */
  lacks: string[]
}

export interface FoldPredictions extends Omit<Fold, 'testedRows'> {
  tested: TestPredictions
}

/** Every row's prediction by a model that had not seen it. The library stores this. */
export interface OutOfFold {
  /** The predictions of all folds, concatenated. Null if no fold could be fitted. */
  tested: TestPredictions | null
  folds: Fold[]
  /** An error message for each fold that produced no predictions. */
  failures: string[]
}

/** A fold's predictions, or a sentence that says why there are none. */
type FoldResult = FoldPredictions | string

const ONE_CLASS = 'A fold’s training rows hold only one class.'
const STOPPED = 'Cross-validation was stopped.'
/** The share of the progress bar for fitting the folds. The rest is for their decision rules. */
const FITTING_SHARE = 0.8

/**
 * Splits `rows` into `settings.folds` folds. Each repeats the whole fit, including feature selection and calibration.
 */
export async function crossValidate(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  work: Work
): Promise<OutOfFold> {
  const { table, target } = context
  const foldSettings = (fold: number): FitSettings => ({
    ...settingsForFold(settings, fold),
    threshold: null
  })
  const results = await valueOrErrorMessage(() => {
    const splits = foldSplits(table, target, rows, settings)
    return testSplits(context, splits, foldSettings, work)
  })
  return withThreshold(joinFolds(typeof results === 'string' ? [results] : results), settings)
}

/** Fits each split's training rows, and predicts its test rows. */
export async function testSplits(
  context: FitContext,
  splits: Split[],
  foldSettings: (fold: number) => FitSettings,
  work: Work
): Promise<FoldResult[]> {
  const { table, target } = context
  const results: (FoldResult | null)[] = []

  function toFold(
    index: number,
    predictions: Predictions,
    fittedTarget: FittedTarget,
    converged: boolean
  ): FoldPredictions {
    const { train, test } = splits[index]
    const tested = testPredictionsOf(target, test, predictions)
    return {
      index,
      tested,
      converged,
      trainingRows: train.length,
      lacks: untrainedClasses(tested, fittedTarget)
    }
  }

  /** Learns a fold's probabilities, intervals or total from its training rows, and applies them to its scores. */
  async function predictWithRule(fit: FoldFit, scores: Float64Array, foldWork: Work): Promise<Predictions> {
    const { fold, fittedTarget, preparation } = fit
    const { train, test } = splits[fold]
    const solved = { ...context, rows: train, settings: foldSettings(fold), fittedTarget, preparation }
    const getFolds = otherFolds({ splits, fits }, fold) ?? ownRuleFolds(solved)
    const rule = await fitDecisionRule(solved, getFolds, foldWork)
    // After a stop the rule is incomplete, and this checkpoint drops the fold.
    await foldWork.checkpoint()
    return predictFromScores(rule, scores, rule.range && encodeRows(preparation, table, test))
  }

  const needsRule = ruleNeedsInnerFolds(foldSettings(0), target)
  const fitAll = needsRule ? fitRuleFolds : fitFolds
  const fits = await fitAll(context, splits, foldSettings, stage(work, 0, needsRule ? FITTING_SHARE : 1))
  await untilStopped(work, async (stoppable) => {
    for (const [index, fit] of fits.entries()) {
      const { fold, scores, failure, fittedTarget, converged } = fit
      const share = (done: number): number => FITTING_SHARE + ((1 - FITTING_SHARE) * done) / fits.length
      results[fold] = await valueOrErrorMessage(async () => {
        if (!scores) return failure
        const predictions = needsRule
          ? await predictWithRule(fit, scores, stage(stoppable, share(index), share(index + 1)))
          : predictFromScores({ fittedTarget, calibration: null, threshold: 0 }, scores)
        return toFold(fold, predictions, fittedTarget, converged)
      })
    }
  })
  return splits.map(({ train }, fold) => results[fold] ?? (canTrainOn(target, train) ? STOPPED : ONE_CLASS))
}

/** Catches a MarginError and returns its message, so that one failed fold does not fail the whole model. */
async function valueOrErrorMessage<Value>(attempt: () => Promise<Value>): Promise<Value | string> {
  try {
    return await attempt()
  } catch (error) {
    if (error instanceof MarginError && error.code !== 'cancelled') return error.message
    throw error
  }
}

export function joinFolds(results: FoldResult[]): OutOfFold {
  const fitted = results.filter((result) => typeof result !== 'string')
  return {
    tested: fitted.length > 0 ? joinPredictions(fitted.map(({ tested }) => tested)) : null,
    folds: fitted.map(({ tested, ...fold }) => ({ ...fold, testedRows: tested.rows.length })),
    failures: results.filter((result) => typeof result === 'string')
  }
}

/** Splits the concatenated predictions by fold, in the order of `folds`. */
export function predictionsByFold({ tested, folds }: OutOfFold): TestPredictions[] {
  if (!tested) return []
  const parts: TestPredictions[] = []
  let start = 0
  for (const { testedRows } of folds) {
    parts.push(slicePredictions(tested, start, start + testedRows))
    start += testedRows
  }
  return parts
}

/**
 * Relabels the rows with the threshold in the settings. A threshold does not affect fitting, so the same folds can be
 * reused for any threshold.
 */
export function withThreshold(outOfFold: OutOfFold, settings: FitSettings): OutOfFold {
  const tested = outOfFold.tested && relabelled(outOfFold.tested, settings)
  return tested ? { ...outOfFold, tested } : outOfFold
}

/** Relabels the rows with the threshold in the settings. Returns null if there is none that applies to them. */
export function relabelled(
  tested: TestPredictions,
  { threshold, probability }: FitSettings
): TestPredictions | null {
  if (threshold === null || !hasClasses(tested) || tested.classes.length !== 2) return null
  // A threshold on probabilities cannot be applied to scores, or the reverse.
  const hasProbabilities = tested.probabilities !== null
  return probability === hasProbabilities ? relabelAtThreshold(tested, threshold) : null
}

/**
 * The folds' training rows overlap, so their errors are correlated. Returns Nadeau and Bengio's factor on the
 * variance of a mean over folds: 1 + folds × tested rows / training rows.
 */
export function foldInflation(folds: Pick<Fold, 'testedRows' | 'trainingRows'>[]): number {
  const testedRows = sumOf(folds.map((fold) => fold.testedRows))
  const trainingRows = sumOf(folds.map((fold) => fold.trainingRows))
  return 1 + (folds.length * testedRows) / trainingRows
}

function untrainedClasses(tested: TestPredictions, fittedTarget: FittedTarget): string[] {
  if (!hasClasses(tested) || !hasClasses(fittedTarget)) return []
  return tested.classes.filter(
    (name, label) => !fittedTarget.classes.includes(name) && tested.actual.includes(label)
  )
}
