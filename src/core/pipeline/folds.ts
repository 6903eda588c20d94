import { MarginError } from '../errors'
import { encodeRows } from '../features/encode'
import { defaultSettings, type FitSettings } from '../settings/settings'
import { foldSplits, type Split } from '../splits/split'
import type { Sweep, SweepResult } from '../svm/engine'
import type { FittedTarget } from '../tasks/fitted-target'
import { canTrainOn, interpret, testPredictionsOf } from '../tasks/tasks'
import type { TestPredictions } from '../tasks/test-predictions'
import { stage, untilStopped, type Work } from '../work'
import { learnScales } from './learn-scales'
import { selectFeatures } from './select'
import { type FitContext, kernelFor, prepareTraining, problemFor } from './training'

/** The one loop over folds. Each has an equal share of the progress, and a stop leaves out those not yet begun. */
export async function mapFolds<Result>(
  splits: Split[],
  work: Work,
  label: string | null,
  each: (split: Split, fold: number, work: Work) => Promise<Result>
): Promise<Result[]> {
  const results: Result[] = []
  for (const [fold, split] of splits.entries()) {
    if (work.stopping) break
    const message = label === null ? undefined : `${label} ${fold + 1} of ${splits.length}`
    results.push(
      await each(split, fold, stage(work, fold / splits.length, (fold + 1) / splits.length, message))
    )
  }
  return results
}

/** The settings at every pair of these costs, ascending, and γs. */
export interface FitGrid extends Pick<Sweep, 'costs' | 'stepLimit'> {
  settings: FitSettings
  gammas: FitSettings['gamma'][]
}

/** One fit in one fold. `grid`, `kernel` and `cost` are places among that fold's grids, γs and costs. */
export interface FoldFit extends SweepResult {
  fold: number
  grid: number
  /** The fold's own: it may lack a class that the whole has. */
  fittedTarget: FittedTarget
}

/**
 * Selects and prepares on each split's training rows, fits its grids on the engine's threads, and gives the
 * machines' scores for its test rows, in any order. A split that cannot be trained on is left out.
 */
export async function sweepFolds(
  context: FitContext,
  splits: Split[],
  gridsIn: (fold: number) => FitGrid[],
  work: Work,
  onFit: (fit: FoldFit) => void,
  onProgress?: (fraction: number) => void
): Promise<void> {
  const { table, target, engine } = context
  const planned: (FitGrid & Pick<FoldFit, 'fold' | 'grid'> & { scales: number[] | null })[] = []
  await mapFolds(splits, work, null, async ({ train }, fold, share) => {
    if (!canTrainOn(target, train)) return
    for (const [grid, { settings: given, ...axes }] of gridsIn(fold).entries()) {
      const settings = await selectFeatures(context, train, given, share)
      planned.push({
        ...axes,
        fold,
        grid,
        settings,
        scales: await learnScales(context, train, settings, share)
      })
    }
  })
  const fittedTargets: FittedTarget[] = []
  const sweeps = planned.map(({ fold, settings, scales, gammas, costs, stepLimit }) => (): Sweep => {
    const training = prepareTraining(table, target, splits[fold].train, settings, scales)
    fittedTargets[fold] = training.fittedTarget
    const test = encodeRows(training.preparation, table, splits[fold].test)
    const kernels = gammas.map((gamma) => kernelFor({ ...settings, gamma }, training.defaultGamma))
    return { ...problemFor(training, settings), test, kernels, costs, stepLimit }
  })
  const onResult = (result: SweepResult): void => {
    const { fold, grid } = planned[result.sweep]
    onFit({ ...result, fold, grid, fittedTarget: fittedTargets[fold] })
  }
  await engine.sweep(sweeps, work, onResult, onProgress)
}

/** One fit in each fold, in the folds' order. A stop leaves out those that are not finished. */
export async function fitFolds(
  context: FitContext,
  splits: Split[],
  settingsIn: (fold: number) => FitSettings,
  work: Work
): Promise<FoldFit[]> {
  const gridsIn = (fold: number): FitGrid[] => {
    const settings = settingsIn(fold)
    return [{ settings, costs: [settings.cost], gammas: [settings.gamma] }]
  }
  const fits: FoldFit[] = []
  const onProgress = (fraction: number): void => work.report({ message: 'Fitting the folds', fraction })
  await untilStopped(work, (own) =>
    sweepFolds(context, splits, gridsIn, stage(own, 0, 0), (fit) => fits.push(fit), onProgress)
  )
  return fits.sort((a, b) => a.fold - b.fold)
}

/** Each fold's test rows with the plain predictions of its machines. A fold that could not be fitted is left out. */
export async function testFolds(
  context: FitContext,
  splits: Split[],
  settings: FitSettings,
  work: Work
): Promise<TestPredictions[]> {
  const fits = await fitFolds(context, splits, () => settings, work)
  return fits.flatMap(({ fold, scores, fittedTarget }) => {
    const rule = { fittedTarget, calibration: null, threshold: 0 }
    return scores ? [testPredictionsOf(context.target, splits[fold].test, interpret(rule, scores))] : []
  })
}

/** For work that needs folds, even where the user has turned cross-validation off. */
export function trainableFolds(
  { table, target }: FitContext,
  rows: Int32Array,
  settings: FitSettings
): Split[] {
  const splits = foldSplits(table, target, rows, settings, settings.folds || defaultSettings.folds)
  const trainable = splits.filter(({ train }) => canTrainOn(target, train))
  if (trainable.length > 0) return trainable
  throw new MarginError(
    'too-few-rows',
    'There are too few rows for folds: none is left with two classes to learn from. Add rows, or hold out fewer.'
  )
}
