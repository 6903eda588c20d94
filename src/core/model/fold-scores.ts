import type { Split } from '../evaluate/split'
import { encodeRows } from '../prepare/encode'
import type { Engine, Sweep, SweepResult } from '../svm/engine'
import type { Table } from '../table/table'
import type { Work } from '../work'
import type { Outcome } from './model'
import type { FitSettings } from './settings'
import { countByClass, type Target } from './target'
import { kernelFor, prepareTraining, solverOptions } from './training'

/** The rows to learn from, and what does the fitting. */
export interface Study {
  table: Table
  target: Target
  engine: Engine
}

export interface FoldScores extends Pick<SweepResult, 'scores' | 'failure' | 'supportVectors' | 'converged'> {
  split: Split
  /** The fold's own: it may lack a class that the whole has. */
  outcome: Outcome
}

export function canTrainOn(target: Target, rows: Int32Array): boolean {
  return target.task === 'regress' || countByClass(target, rows).filter((count) => count > 0).length > 1
}

/**
 * Prepares and fits each split's training rows, and gives the machines' scores for its test rows.
 * A split that holds one class, or that a stop came before, is left out.
 */
export async function scoreFolds(
  { table, target, engine }: Study,
  splits: Split[],
  settings: FitSettings,
  work: Work
): Promise<FoldScores[]> {
  const usable = splits.filter(({ train }) => canTrainOn(target, train))
  const outcomes: Outcome[] = []
  const sweeps = usable.map((split, fold) => (): Sweep => {
    const { matrix, goal, outcome, preparation, defaultGamma } = prepareTraining(
      table,
      target,
      split.train,
      settings
    )
    outcomes[fold] = outcome
    const test = encodeRows(preparation, table, split.test)
    return {
      ...solverOptions(settings),
      matrix,
      goal,
      test,
      kernels: [kernelFor(settings, defaultGamma)],
      costs: [settings.cost]
    }
  })
  const results: SweepResult[] = []
  await engine.sweep(sweeps, work, (result) => results.push(result))
  return results
    .sort((a, b) => a.sweep - b.sweep)
    .map((result) => ({ ...result, split: usable[result.sweep], outcome: outcomes[result.sweep] }))
}
