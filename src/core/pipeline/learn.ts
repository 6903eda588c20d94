import { MarginError } from '../errors'
import type { FitSettings, FitWarning } from '../settings/settings'
import type { Problem, TrainOptions } from '../svm/engine'
import type { Svm } from '../svm/svm'
import type { FittedTarget } from '../tasks/fitted-target'
import { stage, type Work } from '../work'
import { calibrate, type Calibrated } from './calibrate'
import type { FitContext } from './folds'
import type { Predictor } from './model'
import { selectFeatures } from './select'
import { prepareTraining, problemFor } from './training'

export interface Learnt {
  predictor: Predictor
  fitSeconds: number
  warnings: FitWarning[]
}

export interface LearnOptions extends TrainOptions {
  /** In milliseconds. The core has no clock finer than the date, so its host may lend one. */
  now?: () => number
  /** Sees the problem once it is prepared, and may refuse it by throwing. */
  beforeSolving?: (problem: Problem) => void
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
  const training = prepareTraining(table, target, rows, await selectFeatures(context, rows, settings, work))
  const { fittedTarget, preparation } = training
  const calibrating = settings.probability && target.task === 'classify' && fittedTarget.task === 'classify'

  const problem = problemFor(training, settings)
  options.beforeSolving?.(problem)
  const started = now()
  let svm: Svm
  try {
    svm = await engine.train(problem, stage(work, 0, calibrating ? 0.25 : 1), options)
  } catch (error) {
    throw error instanceof MarginError ? inUsersTerms(error, rows, settings) : error
  }
  const fitSeconds = (now() - started) / 1000

  const { calibration, warnings }: Calibrated = calibrating
    ? await calibrate(
        { ...context, target },
        rows,
        fittedTarget,
        settings,
        stage(work, 0.25, 1, 'Calibrating probabilities')
      )
    : { calibration: null, warnings: [] }
  const threshold = thresholdFor(settings, fittedTarget, calibration !== null)
  return { predictor: { preparation, fittedTarget, svm, calibration, threshold }, fitSeconds, warnings }
}

export function thresholdFor(settings: FitSettings, fittedTarget: FittedTarget, calibrated: boolean): number {
  if (fittedTarget.task !== 'classify' || fittedTarget.classes.length !== 2) return 0
  // A threshold meant for probabilities says nothing about scores.
  if (settings.threshold !== null && settings.probability === calibrated) return settings.threshold
  if (!calibrated) return 0
  // Calibration restores the classes' true shares, which would undo balanced weights at ½.
  return settings.classWeights === 'balanced'
    ? fittedTarget.counts[1] / (fittedTarget.counts[0] + fittedTarget.counts[1])
    : 0.5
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
