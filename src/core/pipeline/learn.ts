import { MarginError } from '../errors'
import type { FitSettings } from '../settings/settings'
import type { TrainOptions } from '../svm/engine'
import type { Svm } from '../svm/svm'
import { hasClasses, isRegression } from '../tasks/by-task'
import { thresholdFor } from '../tasks/class-rule'
import { stage, type Work } from '../work'
import { calibrate, type Calibrated } from './calibrate'
import { fitRange } from './fit-range'
import { learnScales } from './learn-scales'
import type { Predictor } from './model'
import type { FitNote } from './notes'
import { widenedKernel } from './outliers'
import { selectFeatures } from './select'
import { type SlowFit, slowFitOf } from './slow-fit'
import { type FitContext, prepareTraining, problemFor } from './training'

export interface Learnt {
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
): Promise<Learnt> {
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
  const { fittedTarget, preparation } = training
  const calibrating = settings.probability && hasClasses(target) && hasClasses(fittedTarget)

  const { interval } = settings
  const ranging = interval !== null && isRegression(target) && isRegression(fittedTarget)

  const problem = problemFor(training, settings)
  if (settings.gamma === null) problem.kernel = await widenedKernel(engine, problem, settings.seed, work)
  const started = now()
  let svm: Svm
  try {
    svm = await engine.train(problem, stage(work, 0, calibrating || ranging ? 0.25 : 1), options)
  } catch (error) {
    throw error instanceof MarginError ? inUsersTerms(error, rows, settings) : error
  }
  const fitSeconds = (now() - started) / 1000

  if (ranging) {
    const { notes, ...ranged } = await fitRange(
      { ...context, target },
      rows,
      { ...training, fittedTarget },
      { ...settings, interval },
      stage(work, 0.25, 1, 'Measuring the errors for the ranges')
    )
    return {
      predictor: { preparation, fittedTarget, svm, calibration: null, threshold: 0, ...ranged },
      fitSeconds,
      notes
    }
  }
  const rest = stage(work, 0.25, 1, 'Calibrating probabilities')
  const { notes, ...calibrated }: Calibrated = calibrating
    ? await calibrate({ ...context, target }, rows, fittedTarget, settings, rest)
    : { calibration: null, notes: [] }
  const threshold = thresholdFor(settings, fittedTarget, calibrated.calibration !== null)
  return { predictor: { preparation, fittedTarget, svm, ...calibrated, threshold }, fitSeconds, notes }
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
