// Runs cross-validation fits: one set of settings, or a grid of them, on each fold.
import { MarginError } from '../errors'
import { encodeRows } from '../features/encode'
import type { Preparation } from '../features/preparation'
import { defaultSettings, type FitSettings } from '../settings/settings'
import { foldSplits, type Split } from '../splits/split'
import type { Sweep, SweepResult } from '../svm/engine'
import type { FittedTarget } from '../tasks/fitted-target'
import { canTrainOn, predictFromScores, testPredictionsOf } from '../tasks/tasks'
import type { TestPredictions } from '../tasks/test-predictions'
import { stage, untilStopped, type Work } from '../work'
import { learnWeights, withBriefLearning } from './learn-weights'
import { selectFeatures } from './select'
import { type FitContext, kernelFor, prepareWeightedTraining, problemFor } from './training'

/**
 * Runs a function on each fold in turn, giving each an equal share of the progress. A stop skips the remaining folds.
 */
export async function mapFolds<Result>(
  splits: Split[],
  work: Work,
  label: string | null,
  runFold: (split: Split, fold: number, work: Work) => Promise<Result>
): Promise<Result[]> {
  const results: Result[] = []
  for (const [fold, split] of splits.entries()) {
    if (work.stopping) break
    const message = label === null ? undefined : `${label} ${fold + 1} of ${splits.length}`
    const foldWork = stage(work, fold / splits.length, (fold + 1) / splits.length, message)
    results.push(await runFold(split, fold, foldWork))
  }
  return results
}

/** Settings to be fitted with every combination of a cost and a γ. The costs are in ascending order. */
export interface FitGrid extends Pick<Sweep, 'costs' | 'stepLimit'> {
  settings: FitSettings
  gammas: FitSettings['gamma'][]
}

/** One fit in one fold. `grid`, `kernel` and `cost` are indexes into that fold's grids, γs and costs. */
export interface FoldFit extends SweepResult {
  fold: number
  grid: number
  /** Fitted on the fold's training rows, so it may lack some of the target's classes. */
  fittedTarget: FittedTarget
  preparation: Preparation
}

/** A grid in one fold, with the features that were selected there. */
interface PlannedSweep extends FitGrid {
  fold: number
  grid: number
  rows: Int32Array
}

export interface SweepOptions {
  gridsIn: (fold: number) => FitGrid[]
  /** Called with each fit's scores for its fold's test rows. The fits arrive in any order. */
  onFit: (fit: FoldFit) => void
  onProgress?: (fraction: number) => void
}

/**
 * Selects and prepares features on each split's training rows, and fits its grids on the engine's threads. A split that
 * cannot be trained on is left out.
 */
export async function sweepFolds(
  context: FitContext,
  splits: Split[],
  options: SweepOptions,
  work: Work
): Promise<void> {
  const { table, target, engine } = context
  const { gridsIn, onFit, onProgress } = options
  const plans: PlannedSweep[] = []
  await mapFolds(splits, work, null, async ({ train }, fold, foldWork) => {
    if (!canTrainOn(target, train)) return
    for (const [grid, fitGrid] of gridsIn(fold).entries()) {
      const settings = await selectFeatures(context, train, fitGrid.settings, foldWork)
      plans.push({ ...fitGrid, fold, grid, settings, rows: train })
    }
  })
  const weights = await learnWeights(context, plans, work)

  const trained: Pick<FoldFit, 'fittedTarget' | 'preparation'>[] = []
  const prepareSweep = (index: number): Sweep => {
    const { fold, rows, settings, gammas, costs, stepLimit } = plans[index]
    const training = prepareWeightedTraining(context, rows, settings, weights[index])
    trained[index] = { fittedTarget: training.fittedTarget, preparation: training.preparation }
    const test = encodeRows(training.preparation, table, splits[fold].test)
    const kernels = gammas.map((gamma) => kernelFor({ ...settings, gamma }, training))
    return { ...problemFor(training, settings), test, kernels, costs, stepLimit }
  }
  // The engine prepares each sweep only when it is due, so that the matrices are not all in memory at once.
  const lazySweeps = plans.map((_, index) => () => prepareSweep(index))
  const onResult = (result: SweepResult): void => {
    const { fold, grid } = plans[result.sweep]
    onFit({ ...result, fold, grid, ...trained[result.sweep] })
  }
  await engine.sweep(lazySweeps, work, onResult, onProgress)
}

/** Runs one fit in each fold, and returns the fits in fold order. After a stop, unfinished fits are left out. */
export async function fitFolds(
  context: FitContext,
  splits: Split[],
  settingsIn: (fold: number) => FitSettings,
  work: Work
): Promise<FoldFit[]> {
  const fits: FoldFit[] = []
  const options: SweepOptions = {
    gridsIn(fold) {
      const settings = settingsIn(fold)
      return [{ settings, costs: [settings.cost], gammas: [settings.gamma] }]
    },
    onFit: (fit) => fits.push(fit),
    onProgress: (fraction) => work.report({ message: 'Fitting the folds', fraction })
  }
  await untilStopped(work, (stoppable) => sweepFolds(context, splits, options, stage(stoppable, 0, 0)))
  return fits.sort((a, b) => a.fold - b.fold)
}

/** Fits the folds of a step within a fit, such as calibration. */
function fitInnerFolds(
  context: FitContext,
  splits: Split[],
  settings: FitSettings,
  work: Work
): Promise<FoldFit[]> {
  return fitFolds(context, splits, () => withBriefLearning(settings), work)
}

/** True if some fold gave scores from a solver that had not converged. */
export function hasUnfinishedFold(fits: FoldFit[]): boolean {
  return fits.some(({ scores, converged }) => scores && !converged)
}

/** Predicts each inner fold's test rows, with no calibration. A fold that could not be fitted is left out. */
export async function testFolds(
  context: FitContext,
  splits: Split[],
  settings: FitSettings,
  work: Work
): Promise<TestPredictions[]> {
  const fits = await fitInnerFolds(context, splits, settings, work)
  return fits.flatMap(({ fold, scores, fittedTarget }) => {
    const rule = { fittedTarget, calibration: null, threshold: 0 }
    return scores
      ? [testPredictionsOf(context.target, splits[fold].test, predictFromScores(rule, scores))]
      : []
  })
}

/**
 * Splits training rows into folds for a step within a fit, such as calibration. Returns no folds if the rows cannot be
 * split, as when all have the same group or time. The model is then fitted without that step.
 */
export function innerSplits(
  { table, target }: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  foldCount: number
): Split[] {
  try {
    return foldSplits(table, target, rows, { ...settings, folds: foldCount })
  } catch (error) {
    if (error instanceof MarginError) return []
    throw error
  }
}

/** Returns folds for an operation that requires them, even if the user has turned cross-validation off. */
export function trainableFolds(
  { table, target }: FitContext,
  rows: Int32Array,
  settings: FitSettings
): Split[] {
  const splits = foldSplits(table, target, rows, {
    ...settings,
    folds: settings.folds || defaultSettings.folds
  })
  const trainable = splits.filter(({ train }) => canTrainOn(target, train))
  if (trainable.length > 0) return trainable
  throw new MarginError(
    'too-few-rows',
    'There are too few rows for folds: none is left with two classes to learn from. Add rows, or hold out fewer.'
  )
}
