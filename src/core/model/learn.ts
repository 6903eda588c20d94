import { MarginError } from '../errors'
import { selectFeatures } from '../select/select'
import type { Problem, TrainOptions } from '../svm/engine'
import type { Svm } from '../svm/svm'
import { stage, type Work } from '../work'
import { calibrate, type Calibrated } from './calibrate'
import type { Study } from './fold-scores'
import type { FitWarning, Outcome, Predictor } from './model'
import type { FitSettings } from './settings'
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
  study: Study,
  rows: Int32Array,
  settings: FitSettings,
  work: Work,
  options: LearnOptions = {}
): Promise<Learnt> {
  const { table, target, engine } = study
  const { now = Date.now } = options
  work.report({ message: 'Preparing the rows', fraction: null })
  await work.checkpoint()
  const training = prepareTraining(table, target, rows, await selectFeatures(study, rows, settings, work))
  const { outcome, preparation } = training
  const calibrating = settings.probability && target.task === 'classify' && outcome.task === 'classify'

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
        { ...study, target },
        rows,
        outcome,
        settings,
        stage(work, 0.25, 1, 'Calibrating probabilities')
      )
    : { calibration: null, warnings: [] }
  const threshold = thresholdFor(settings, outcome, calibration !== null)
  return { predictor: { preparation, outcome, svm, calibration, threshold }, fitSeconds, warnings }
}

export function thresholdFor(settings: FitSettings, outcome: Outcome, calibrated: boolean): number {
  if (outcome.task !== 'classify' || outcome.classes.length !== 2) return 0
  // A threshold meant for probabilities says nothing about scores.
  if (settings.threshold !== null && settings.probability === calibrated) return settings.threshold
  if (!calibrated) return 0
  // Calibration restores the classes' true shares, which would undo balanced weights at ½.
  return settings.classWeights === 'balanced'
    ? outcome.counts[1] / (outcome.counts[0] + outcome.counts[1])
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
