import { type FitGrid, sweepFolds } from '../pipeline/folds'
import type { FitContext } from '../pipeline/training'
import { withChange } from '../settings/change'
import type { FitSettings } from '../settings/settings'
import type { Split } from '../splits/split'
import { hasClasses } from '../tasks/by-task'
import { thresholdFor } from '../tasks/class-rule'
import { type MetricName, metrics } from '../tasks/metrics'
import { matchedToTotal } from '../tasks/regression'
import { isNearlyConstant } from '../tasks/signal'
import { interpret, testPredictionsOf } from '../tasks/tasks'
import type { TestPredictions } from '../tasks/test-predictions'
import { unreported, type Work } from '../work'
import type { FoldResult, FoldResults } from './fold-results'
import type { Block } from './grid'

/** A fit of n rows seldom needs more than a few n steps. A count, unlike a clock, gives every machine the same winner. */
const STEPS_PER_ROW = 40
const LEAST_STEP_LIMIT = 50_000

/** What every candidate of one search is put through. */
export interface SearchFolds extends FitContext {
  splits: Split[]
  settings: FitSettings
  metric: MetricName
  /** Fit every candidate to the end, however slow. */
  unlimited: boolean
}

/** The metric and, for two classes, the ROC area. A constant model ranks nothing, whatever its scores seem to do. */
function measureFold(
  tested: TestPredictions,
  { settings, metric }: SearchFolds
): Pick<FoldResult, 'score' | 'ranking'> {
  if (!hasClasses(tested) || !tested.scores) return { score: metrics[metric].of(tested), ranking: null }
  const isConstant = settings.loss === 'hinge' && isNearlyConstant(tested)
  const judged = isConstant ? { ...tested, scores: tested.scores.map(() => 0) } : tested
  return { score: metrics[metric].of(judged), ranking: metrics.rocAuc.of(judged) }
}

/**
 * Fits blocks of candidates in every fold, a fold at a time, so that an early stop still leaves a whole grid.
 * `onProgress` is given the share of these fits that is done.
 */
export async function fitBlocks(
  folds: SearchFolds,
  blocks: Block[],
  results: FoldResults,
  work: Work,
  onProgress: (share: number) => void
): Promise<void> {
  const { target, splits, settings, unlimited } = folds
  const recorders = blocks.map((block) => results.enter(block))
  const gridsIn = (fold: number): FitGrid[] => {
    const stepLimit = unlimited
      ? undefined
      : Math.max(LEAST_STEP_LIMIT, STEPS_PER_ROW * splits[fold].train.length)
    return blocks.map(({ subgrid, costs, gammas }) => ({
      settings: withChange(settings, subgrid),
      costs,
      gammas,
      stepLimit
    }))
  }
  const fits =
    splits.length * blocks.reduce((sum, { costs, gammas }) => sum + costs.length * gammas.length, 0)
  let done = 0
  onProgress(0)
  await sweepFolds(
    folds,
    splits,
    gridsIn,
    unreported(work),
    ({ fold, grid, kernel, cost, scores, fittedTarget, ...fit }) => {
      const rule = { fittedTarget, calibration: null, threshold: thresholdFor(settings, fittedTarget, false) }
      const plain = scores ? [testPredictionsOf(target, splits[fold].test, interpret(rule, scores))] : []
      const tested = (settings.total === 'match' ? matchedToTotal(plain) : plain).at(0)
      const measured = tested ? measureFold(tested, folds) : { score: null, ranking: null }
      recorders[grid](fold, kernel, cost, { ...fit, ...measured })
      onProgress(++done / fits)
    }
  )
}
