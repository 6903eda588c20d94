// Fits the decision rule after the SVM is solved, with one implementation for each task.
import type { FitSettings } from '../settings/settings'
import type { TaskName } from '../tasks/by-task'
import { thresholdFor } from '../tasks/class-rule'
import { type DecisionRule, withTotalFactor } from '../tasks/fitted-target'
import { stage, type Work } from '../work'
import { calibrate, type CalibrationResult } from './calibrate'
import { fitPredictionInterval } from './fit-prediction-interval'
import { MAX_TOTAL_ROWS, measureTotalFactor, TOTAL_FOLDS } from './match-total'
import type { FitNote } from './notes'
import { CALIBRATION_FOLDS, type RuleFoldsSource } from './rule-folds'
import type { SolvedFit } from './training'

/** A cross-validation within the training rows, or within a sample of `maxRows` of them. */
export interface InnerFolds {
  folds: number
  maxRows: number
}

type RuleWithNotes = DecisionRule & { notes: FitNote[] }

interface RuleFitter<Name extends TaskName> {
  /** Lists the cross-validations that `fit` will run, so that their time can be estimated. */
  innerFolds(settings: FitSettings): InnerFolds[]
  fit(solved: SolvedFit<Name>, getFolds: RuleFoldsSource, work: Work): Promise<RuleWithNotes>
}

const calibrationFolds: InnerFolds = { folds: CALIBRATION_FOLDS, maxRows: Infinity }

const ruleFitters: { [Name in TaskName]: RuleFitter<Name> } = {
  classify: {
    innerFolds: ({ probability }) => (probability ? [calibrationFolds] : []),
    fit: fitClassRule
  },
  regress: {
    innerFolds({ interval, total }) {
      const all: InnerFolds[] = []
      if (interval !== null) all.push(calibrationFolds)
      if (total === 'match') all.push({ folds: TOTAL_FOLDS, maxRows: MAX_TOTAL_ROWS })
      return all
    },
    fit: fitNumberRule
  },
  outliers: {
    innerFolds: () => [],
    async fit({ fittedTarget, settings }) {
      const threshold = thresholdFor(settings, fittedTarget, false)
      return { fittedTarget, calibration: null, threshold, notes: [] }
    }
  }
}

export function innerFoldsOf(settings: FitSettings, task: TaskName): InnerFolds[] {
  return ruleFitters[task].innerFolds(settings)
}

export function fitDecisionRule(
  solved: SolvedFit,
  getFolds: RuleFoldsSource,
  work: Work
): Promise<RuleWithNotes> {
  const fitter = ruleFitters[solved.target.task] as RuleFitter<TaskName>
  return fitter.fit(solved, getFolds, work)
}

async function fitClassRule(
  solved: SolvedFit<'classify'>,
  getFolds: RuleFoldsSource,
  work: Work
): Promise<RuleWithNotes> {
  const { fittedTarget, settings } = solved
  const result: CalibrationResult = settings.probability
    ? await calibrate(solved, getFolds, stage(work, 0, 1, 'Calibrating probabilities'))
    : { calibration: null, notes: [] }
  const threshold = thresholdFor(settings, fittedTarget, result.calibration !== null)
  return { fittedTarget, ...result, threshold }
}

/** The share of the progress bar for matching the total, when prediction intervals are fitted too. */
const MATCHING_SHARE = 0.3

async function fitNumberRule(
  solved: SolvedFit<'regress'>,
  getFolds: RuleFoldsSource,
  work: Work
): Promise<RuleWithNotes> {
  const { rows, settings } = solved
  let { fittedTarget } = solved
  let progress = 0
  if (settings.total === 'match') {
    progress = settings.interval === null ? 1 : MATCHING_SHARE
    const factor = await measureTotalFactor(
      solved,
      rows,
      settings,
      stage(work, 0, progress, 'Matching the total')
    )
    fittedTarget = withTotalFactor(fittedTarget, factor)
  }
  const rule = { fittedTarget, calibration: null, threshold: 0 }
  if (settings.interval === null) return { ...rule, notes: [] }
  const measuring = stage(work, progress, 1, 'Measuring the errors for the prediction intervals')
  const intervalFit = await fitPredictionInterval(
    { ...solved, fittedTarget },
    settings.interval,
    getFolds,
    measuring
  )
  return { ...rule, ...intervalFit }
}
