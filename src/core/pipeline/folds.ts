import { encodeRows } from '../features/encode'
import type { FitSettings } from '../settings/settings'
import type { Split } from '../splits/split'
import type { Engine, Sweep, SweepResult } from '../svm/engine'
import type { Table } from '../table/table'
import type { FittedTarget } from '../tasks/fitted-target'
import { countByClass, type Target } from '../tasks/target'
import { stage, type Work } from '../work'
import { selectFeatures } from './select'
import { kernelFor, prepareTraining, solverOptions } from './training'

/** The rows to learn from, and what does the fitting. */
export interface FitContext {
  table: Table
  target: Target
  engine: Engine
}

export interface FoldScores extends Pick<SweepResult, 'scores' | 'failure' | 'supportVectors' | 'converged'> {
  split: Split
  /** The fold's own: it may lack a class that the whole has. */
  fittedTarget: FittedTarget
}

export function canTrainOn(target: Target, rows: Int32Array): boolean {
  return target.task === 'regress' || countByClass(target, rows).filter((count) => count > 0).length > 1
}

/** One split as the solver's sweep, at the settings' own kernel and cost. Their selection has been carried out. */
export function sweepFor(
  { table, target }: FitContext,
  split: Split,
  settings: FitSettings
): { sweep: Sweep; fittedTarget: FittedTarget } {
  const { matrix, formulation, fittedTarget, preparation, defaultGamma } = prepareTraining(
    table,
    target,
    split.train,
    settings
  )
  const test = encodeRows(preparation, table, split.test)
  const kernels = [kernelFor(settings, defaultGamma)]
  return {
    sweep: { ...solverOptions(settings), matrix, formulation, test, kernels, costs: [settings.cost] },
    fittedTarget
  }
}

/**
 * Selects, prepares and fits on each split's training rows, and gives the machines' scores for its test rows.
 * A split that holds one class, or that a stop came before, is left out.
 */
export async function scoreFolds(
  context: FitContext,
  splits: Split[],
  settings: FitSettings | ((fold: number) => FitSettings),
  work: Work
): Promise<FoldScores[]> {
  const usable: { split: Split; selected: FitSettings }[] = []
  for (const [fold, split] of splits.entries()) {
    if (!canTrainOn(context.target, split.train) || work.stopping) continue
    const own = typeof settings === 'function' ? settings(fold) : settings
    const share = stage(work, fold / splits.length, (fold + 1) / splits.length)
    usable.push({ split, selected: await selectFeatures(context, split.train, own, share) })
  }
  const fittedTargets: FittedTarget[] = []
  const sweeps = usable.map(({ split, selected }, fold) => (): Sweep => {
    const { sweep, fittedTarget } = sweepFor(context, split, selected)
    fittedTargets[fold] = fittedTarget
    return sweep
  })
  const results: SweepResult[] = []
  await context.engine.sweep(sweeps, work, (result) => results.push(result))
  return results
    .sort((a, b) => a.sweep - b.sweep)
    .map((result) => ({
      ...result,
      split: usable[result.sweep].split,
      fittedTarget: fittedTargets[result.sweep]
    }))
}
