// Fits a predictor on one set of rows. Both the final model and the folds of its tests use it.
import { MarginError } from '../errors'
import type { FitSettings } from '../settings/settings'
import type { Split } from '../splits/split'
import type { TrainOptions } from '../svm/engine'
import type { LearntKernel } from '../svm/learnt-kernel'
import type { Svm } from '../svm/svm'
import type { Target } from '../tasks/target'
import { stage, type Work } from '../work'
import { fitDecisionRule, innerFoldsOf } from './fit-rule'
import { learnWeights } from './learn-weights'
import type { Predictor } from './model'
import type { FitNote } from './notes'
import { widenOutlierKernel } from './outliers'
import { ownRuleFolds } from './rule-folds'
import { selectFeatures } from './select'
import { type SlowFit, slowFitOf } from './slow-fit'
import { type FitContext, prepareTraining, prepareWeightedTraining, problemFor } from './training'

export interface FitResult {
  predictor: Predictor
  fitSeconds: number
  notes: FitNote[]
}

export interface LearnOptions extends TrainOptions {
  /** A clock in milliseconds. The core has only `Date.now`, so the host may pass a more precise one. */
  now?: () => number
  /** Called before a fit that will take minutes, including its folds. It may throw to cancel the fit. */
  onSlowFit?: (slow: SlowFit) => void
  /** The kernel that these rows and settings gave before, which need not be learnt again. */
  learntKernel?: LearntKernel
  /** How the rows were split for the holdout's score, if the model is refitted on all of them. */
  holdout?: Split
}

/** If the decision rule needs folds of its own, the main solve gets this share of the progress bar. */
const SOLVE_SHARE = 0.25
const MAX_LISTED_ROWS = 12
const SAFE_DEGREE = 3

/**
 * Runs the whole pipeline on one set of rows: select, prepare, solve, calibrate. No other row is looked at.
 * Only the fit of a final model has `learnOptions`. Fits within cross-validation have none.
 */
export async function learn(
  context: FitContext & { learnOptions?: LearnOptions },
  rows: Int32Array,
  settings: FitSettings,
  work: Work
): Promise<FitResult> {
  const { table, target, engine, learnOptions: options = {} } = context
  const { now = Date.now, onSlowFit } = options
  work.report({ message: 'Preparing the rows', fraction: null })
  await work.checkpoint()
  const selected = await selectFeatures(context, rows, settings, work)

  // Learning the weights can be slow too, so the time is estimated first.
  const unweighted = prepareTraining(table, target, rows, selected)
  const slow = onSlowFit && slowFitOf(unweighted, selected)
  if (slow) onSlowFit(slow)
  const request = { rows, settings: selected, training: unweighted }
  const [weights] = options.learntKernel
    ? [{ kernel: options.learntKernel }]
    : await learnWeights(context, [request], stage(work, 0, 0))
  const training = weights.scales
    ? prepareWeightedTraining(context, rows, selected, weights)
    : { ...unweighted, learntKernel: weights.kernel }

  const problem = problemFor(training, settings)
  if (settings.gamma === null) problem.kernel = await widenOutlierKernel(engine, problem, settings.seed, work)
  const solving = stage(work, 0, ruleNeedsInnerFolds(settings, target) ? SOLVE_SHARE : 1)
  const started = now()
  let svm: Svm
  try {
    svm = await engine.train(problem, solving, options)
  } catch (error) {
    throw error instanceof MarginError ? explainSolverError(error, rows, settings) : error
  }
  const fitSeconds = (now() - started) / 1000

  const { preparation, fittedTarget } = training
  const solved = { table, target, engine, rows, settings, fittedTarget, preparation }
  const { notes, ...rule } = await fitDecisionRule(
    solved,
    ownRuleFolds(solved, options.holdout),
    stage(work, SOLVE_SHARE, 1)
  )
  return { predictor: { preparation, svm, ...rule }, fitSeconds, notes }
}

/** True if the decision rule is learnt from further fits: for probabilities, for intervals, or to match the total. */
export function ruleNeedsInnerFolds(settings: FitSettings, target: Pick<Target, 'task'>): boolean {
  return innerFoldsOf(settings, target.task).length > 0
}

/**
 * Adds table row numbers and remedies to a solver's error, since the solver knows neither the table nor the settings.
 */
function explainSolverError(error: MarginError, rows: Int32Array, settings: FitSettings): MarginError {
  if (error.code === 'inseparable') return explainInseparable(error, rows)
  if (error.code === 'kernel-overflow') return explainOverflow(error, settings)
  return error
}

function explainInseparable(error: MarginError, rows: Int32Array): MarginError {
  const conflictingRows = (error.extras.rows ?? []).map((position) => rows[position]).sort((a, b) => a - b)
  let { message } = error
  if (conflictingRows.length > 0) {
    const rowNumbers = conflictingRows.slice(0, MAX_LISTED_ROWS).map((row) => row + 1)
    const ending = conflictingRows.length > MAX_LISTED_ROWS ? ' …' : '.'
    message += ` Rows in conflict: ${rowNumbers.join(', ')}${ending}`
  }
  return new MarginError(error.code, message, {
    rows: conflictingRows,
    remedies: [{ label: 'Use a soft margin (C = 1)', change: { cost: 1 } }]
  })
}

function explainOverflow(error: MarginError, settings: FitSettings): MarginError {
  const remedies: { label: string; change: Partial<FitSettings> }[] = []
  if (settings.scale === 'none')
    remedies.push({ label: 'Standardise the features', change: { scale: 'standard', gamma: null } })
  if (settings.gamma !== null) remedies.push({ label: 'Use the default γ', change: { gamma: null } })
  if (settings.kernel === 'polynomial' && settings.degree > SAFE_DEGREE)
    remedies.push({ label: `Use degree ${SAFE_DEGREE}`, change: { degree: SAFE_DEGREE } })
  return new MarginError(error.code, error.message, { remedies })
}
