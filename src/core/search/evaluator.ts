/*
 * The evaluator of candidates, which both searches use. It fits grids of C and γ in every fold, and reports what each
 * fit predicts for the fold's test rows. A strategy decides which grids to ask for, and how to measure the predictions:
 *
 *     grid-search.ts      measures every candidate of a full grid by the goal's metric (`margin tune`)
 *     best/find-best.ts   tunes many configurations roughly, and gives the best of them more rows (`margin auto`)
 *
 * The strategies also share the values to try (log-grid.ts), the widening rule (widening.ts) and the tie rule
 * (ties.ts).
 */
import { MarginError } from '../errors'
import { type FitGrid, sweepFolds } from '../pipeline/folds'
import type { FitContext } from '../pipeline/training'
import type { FitSettings } from '../settings/settings'
import type { Split } from '../splits/split'
import type { Engine, SweepResult } from '../svm/engine'
import type { FittedTarget } from '../tasks/fitted-target'
import { metricInWords, type MetricName } from '../tasks/metrics'
import { isNearlyConstant } from '../tasks/signal'
import { predictFromScores, testPredictionsOf } from '../tasks/tasks'
import type { TestPredictions } from '../tasks/test-predictions'
import { unreported, type Work } from '../work'

/** What the caller of a search provides for running it and for watching it. */
export interface SearchRunner<Update> {
  engine: Engine
  work: Work
  /** Receives the results so far, from time to time. */
  onUpdate?: (update: Update) => unknown
}

export interface SearchContext extends FitContext {
  work: Work
}

/** A grid has one candidate for each pair of its values of C, which ascend, and of γ. */
export type CandidateGrid = Pick<FitGrid, 'settings' | 'costs' | 'gammas'>

/**
 * How many solver steps a candidate may take in a fold. A fit of n rows seldom needs more than a few n. The limit is a
 * count and not a time, so that every computer finds the same winner.
 */
const stepBudgets = {
  full: { perRow: 40, atLeast: 50_000 },
  /** For fits at a loose tolerance, which converge sooner. */
  rough: { perRow: 30, atLeast: 20_000 }
}
export type StepBudget = keyof typeof stepBudgets | 'unlimited'

export interface EvaluationRequest {
  grids: CandidateGrid[]
  splits: Split[]
  stepBudget: StepBudget
  /** Returns the score above which a row is positive, given the target as fitted in one fold. */
  thresholdFor: (fittedTarget: FittedTarget) => number
}

/** The fit of one candidate in one fold. */
export interface CandidateFit extends Pick<SweepResult, 'converged' | 'failure' | 'supportVectors'> {
  fold: number
  /**
   * The index of the candidate's grid in the request. `costIndex` and `gammaIndex` index that grid's `costs` and
   * `gammas`.
   */
  gridIndex: number
  costIndex: number
  gammaIndex: number
  /** The predictions for the fold's test rows, or null if the fit gave none. */
  predictions: TestPredictions | null
}

function stepLimitFor(budget: StepBudget, { train }: Split): number | undefined {
  if (budget === 'unlimited') return undefined
  const { perRow, atLeast } = stepBudgets[budget]
  return Math.max(atLeast, perRow * train.length)
}

/**
 * Fits every candidate in every fold, and passes each fit to `onFit` when it finishes. The folds are started in
 * order, so after an early stop the first few folds still have results for the whole grid.
 */
export async function evaluateCandidates(
  context: SearchContext,
  { grids, splits, stepBudget, thresholdFor }: EvaluationRequest,
  onFit: (fit: CandidateFit) => void
): Promise<void> {
  function gridsIn(fold: number): FitGrid[] {
    const stepLimit = stepLimitFor(stepBudget, splits[fold])
    return grids.map((grid) => ({ ...grid, stepLimit }))
  }
  await sweepFolds(
    context,
    splits,
    {
      gridsIn,
      onFit: (fit) => {
        const { fold, fittedTarget, scores, converged, failure, supportVectors } = fit
        const rule = { fittedTarget, calibration: null, threshold: thresholdFor(fittedTarget) }
        onFit({
          fold,
          gridIndex: fit.grid,
          costIndex: fit.cost,
          gammaIndex: fit.kernel,
          predictions:
            scores && testPredictionsOf(context.target, splits[fold].test, predictFromScores(rule, scores)),
          converged,
          failure,
          supportVectors
        })
      }
    },
    unreported(context.work)
  )
}

export function countCandidates(grids: CandidateGrid[]): number {
  return grids.reduce((count, { costs, gammas }) => count + costs.length * gammas.length, 0)
}

/** True if the hinge loss produced a constant model. Any ranking by its scores is due to rounding errors. */
export function isConstantModel({ loss }: FitSettings, predictions: TestPredictions): boolean {
  return loss === 'hinge' && isNearlyConstant(predictions)
}

/** Returns the error for a search in which no candidate could be measured. `advice` is shown only if no fit failed. */
export function noCandidateError(failure: string | null, metric: MetricName, advice: string): MarginError {
  const cause =
    failure ?? `No fold has test rows varied enough to measure ${metricInWords(metric)}. ${advice}`
  return new MarginError('no-candidate', `The search could score no candidate. ${cause}`)
}
