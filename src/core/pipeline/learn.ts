import { MarginError } from '../errors'
import type { FitSettings } from '../settings/settings'
import type { TrainOptions } from '../svm/engine'
import type { Svm } from '../svm/svm'
import { hasClasses, isRegression } from '../tasks/by-task'
import { thresholdFor } from '../tasks/class-rule'
import { type DecisionRule, withTotalFactor } from '../tasks/fitted-target'
import type { Target } from '../tasks/target'
import { stage, type Work } from '../work'
import { calibrate, type Calibrated } from './calibrate'
import { fitPredictionInterval } from './fit-prediction-interval'
import { learnScales } from './learn-scales'
import { measureTotalFactor } from './match-total'
import type { Predictor } from './model'
import type { FitNote } from './notes'
import { widenedKernel } from './outliers'
import { selectFeatures } from './select'
import { type SlowFit, slowFitOf } from './slow-fit'
import { type FitContext, prepareTraining, problemFor, type Training } from './training'

export interface FitResult {
  predictor: Predictor
  fitSeconds: number
  notes: FitNote[]
}

export interface LearnOptions extends TrainOptions {
  /** In milliseconds. The core has no clock finer than the date, so its host may lend one. */
  now?: () => number
  /** Is told before a fit that, with its folds, will take minutes, and may refuse it by throwing. */
  onSlowFit?: (slow: SlowFit) => void
}

/** The whole pipeline on one set of rows: select, prepare, solve, calibrate. No other row is looked at. */
export async function learn(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  work: Work,
  options: LearnOptions = {}
): Promise<FitResult> {
  const { table, target, engine } = context
  const { now = Date.now } = options
  work.report({ message: 'Preparing the rows', fraction: null })
  await work.checkpoint()
  const selected = await selectFeatures(context, rows, settings, work)
  const unscaled = options.onSlowFit && prepareTraining(table, target, rows, selected)
  const slow = unscaled && slowFitOf(unscaled, selected)
  if (slow) options.onSlowFit?.(slow)
  const scales = await learnScales(context, rows, selected, work)
  const training = unscaled && !scales ? unscaled : prepareTraining(table, target, rows, selected, scales)
  const fittingMore = hasFoldsOfItsOwn(settings, target)

  const problem = problemFor(training, settings)
  if (settings.gamma === null) problem.kernel = await widenedKernel(engine, problem, settings.seed, work)
  const started = now()
  let svm: Svm
  try {
    svm = await engine.train(problem, stage(work, 0, fittingMore ? 0.25 : 1), options)
  } catch (error) {
    throw error instanceof MarginError ? inUsersTerms(error, rows, settings) : error
  }
  const fitSeconds = (now() - started) / 1000

  const { notes, ...rule } = await decisionRuleFor(context, rows, training, settings, stage(work, 0.25, 1))
  return { predictor: { preparation: training.preparation, svm, ...rule }, fitSeconds, notes }
}

/** True if the decision rule is learnt from further fits: for probabilities, for ranges, or to match the total. */
export function hasFoldsOfItsOwn(
  { probability, interval, total }: FitSettings,
  target: Pick<Target, 'task'>
): boolean {
  return hasClasses(target) ? probability : isRegression(target) && (interval !== null || total === 'match')
}

async function decisionRuleFor(
  context: FitContext,
  rows: Int32Array,
  training: Training,
  settings: FitSettings,
  work: Work
): Promise<DecisionRule & { notes: FitNote[] }> {
  const { target } = context
  const { fittedTarget } = training
  if (isRegression(target) && isRegression(fittedTarget)) {
    const { interval, total } = settings
    const middle = total === 'free' ? 0 : interval === null ? 1 : 0.3
    const matching = stage(work, 0, middle, 'Matching the total')
    const matched =
      total === 'match'
        ? withTotalFactor(fittedTarget, await measureTotalFactor(context, rows, settings, matching))
        : fittedTarget
    const rule = { fittedTarget: matched, calibration: null, threshold: 0 }
    if (interval === null) return { ...rule, notes: [] }
    const ranged = await fitPredictionInterval(
      { ...context, target },
      rows,
      { ...training, fittedTarget: matched },
      { ...settings, interval },
      stage(work, middle, 1, 'Measuring the errors for the ranges')
    )
    return { ...rule, ...ranged }
  }
  const calibrating = stage(work, 0, 1, 'Calibrating probabilities')
  const calibrated: Calibrated =
    settings.probability && hasClasses(target) && hasClasses(fittedTarget)
      ? await calibrate({ ...context, target }, rows, fittedTarget, settings, calibrating)
      : { calibration: null, notes: [] }
  const threshold = thresholdFor(settings, fittedTarget, calibrated.calibration !== null)
  return { fittedTarget, ...calibrated, threshold }
}

/** The solver knows rows of its matrix, and nothing of settings. */
function inUsersTerms(error: MarginError, rows: Int32Array, settings: FitSettings): MarginError {
  if (error.code === 'inseparable') {
    const conflicting = (error.extras.rows ?? []).map((row) => rows[row]).sort((a, b) => a - b)
    const listed = conflicting
      .slice(0, 12)
      .map((row) => row + 1)
      .join(', ')
    const where = listed && ` Rows in conflict: ${listed}${conflicting.length > 12 ? ' …' : '.'}`
    return new MarginError(error.code, error.message + where, {
      rows: conflicting,
      remedies: [{ label: 'Use a soft margin (C = 1)', change: { cost: 1 } }]
    })
  }
  if (error.code !== 'kernel-overflow') return error
  const remedies = [
    ...(settings.scale === 'none'
      ? [{ label: 'Standardise the features', change: { scale: 'standard', gamma: null } }]
      : []),
    ...(settings.gamma !== null ? [{ label: 'Use the default γ', change: { gamma: null } }] : []),
    ...(settings.kernel === 'polynomial' && settings.degree > 3
      ? [{ label: 'Use degree 3', change: { degree: 3 } }]
      : [])
  ]
  return new MarginError(error.code, error.message, { remedies })
}
