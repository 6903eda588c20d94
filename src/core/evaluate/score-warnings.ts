// Detects problems with an evaluation, as codes and numbers. presentation/evaluation-notes.ts turns them into messages.
import type { Dependence } from '../numeric/intervals'
import { sumOf } from '../numeric/statistics'
import type { FitSettings } from '../settings/settings'
import { tuningEffect } from '../settings/tuned'
import { hasClasses, isRegression } from '../tasks/by-task'
import { improvementIn } from '../tasks/metrics'
import { squaredErrors } from '../tasks/number-metrics'
import type { Coverage } from '../tasks/prediction-interval'
import type { TestPredictions } from '../tasks/test-predictions'
import type { OutOfFold } from './cross-validation'
import type { TestMetrics } from './evaluation'

export type ScoreWarning =
  | { code: 'no-better-than-baseline' | 'no-better-than-last-value' | 'constant-target' }
  | { code: 'never-predicted' | 'absent-class'; classes: string[] }
  | { code: 'narrow-ranges'; coverage: Coverage }
  /** `metricWithoutCopies` is the goal's metric on the other rows, or null if they do not define it. */
  | { code: 'copied-rows'; count: number; metricWithoutCopies: number | null }
  | { code: 'shared-identifier'; column: string; count: number }
  | { code: 'few-groups' | 'few-times'; count: number }
  | { code: 'class-in-few-groups'; name: string; count: number }
  | { code: 'autocorrelated'; independentRows: number }
  /** The `count` largest errors make up half of the squared error. */
  | { code: 'heavy-tails'; count: number }
  | { code: 'holdout-share'; share: number }
  | { code: 'small-holdout'; hasFolds: boolean }
  | { code: 'tuned'; settings: FitSettings }
  | { code: 'chosen-threshold' | 'uncalibrated-folds' }
  | { code: 'fewer-folds'; foldCount: number; wanted: number }
  | { code: 'failed-folds'; foldCount: number; failures: string[] }
  | { code: 'unfinished-folds'; foldCount: number; count: number }
  | { code: 'class-absent-from-fold'; count: number; classes: string[] }

const FEW_HOLDOUT_ROWS = 30

// Beyond these limits, the benchmark's `coverage` suite finds that confidence intervals are too narrow.
export const FEW_GROUPS = 10
const FEW_INDEPENDENT_ROWS = 40
/** The autocorrelation time, in rows, above which the errors count as autocorrelated. */
const NOTABLE_MEMORY = 2
/** Normal errors have a kurtosis of 3. The effective sample size of the squared error is about rows / kurtosis. */
const HEAVY_KURTOSIS = 5
const FEW_LARGE_ERRORS = 25

/** Returns the warnings that follow from the metrics alone, such as not beating the baseline. */
export function metricWarnings(testMetrics: TestMetrics): ScoreWarning[] {
  const { goal, classes, coverage } = testMetrics
  const warnings: ScoreWarning[] = []
  if (!testMetrics.beatsBaseline) warnings.push({ code: 'no-better-than-baseline' })

  const value = testMetrics[goal]
  const lastValue = testMetrics.lastValue?.[goal]
  if (value !== undefined && lastValue !== undefined) {
    const beatsLastValue = improvementIn(goal, value, lastValue) > 0
    if (!beatsLastValue) warnings.push({ code: 'no-better-than-last-value' })
  }

  const neverPredicted = classes.filter(({ rows, predicted }) => rows > 0 && predicted === 0)
  if (neverPredicted.length > 0)
    warnings.push({ code: 'never-predicted', classes: neverPredicted.map(({ name }) => name) })
  const absent = classes.filter(({ rows }) => rows === 0)
  if (absent.length > 0) warnings.push({ code: 'absent-class', classes: absent.map(({ name }) => name) })

  if (isRegression(testMetrics) && testMetrics.r2 === undefined) warnings.push({ code: 'constant-target' })
  // The prediction intervals contain too few of the true values, by more than chance can explain.
  if (coverage && coverage.interval[1] < coverage.promised) warnings.push({ code: 'narrow-ranges', coverage })
  return warnings
}

export function holdoutWarnings(settings: FitSettings, { rows, estimate }: TestMetrics): ScoreWarning[] {
  const warnings: ScoreWarning[] = []
  if (rows < FEW_HOLDOUT_ROWS) warnings.push({ code: 'small-holdout', hasFolds: settings.folds > 0 })
  if (estimate === 'optimistic') warnings.push({ code: 'tuned', settings })
  return warnings
}

export function foldWarnings(settings: FitSettings, { folds, failures, tested }: OutOfFold): ScoreWarning[] {
  const warnings: ScoreWarning[] = []
  const foldCount = folds.length + failures.length
  if (foldCount < settings.folds) warnings.push({ code: 'fewer-folds', foldCount, wanted: settings.folds })
  if (failures.length > 0) warnings.push({ code: 'failed-folds', foldCount, failures })

  const unfinished = folds.filter(({ converged }) => !converged)
  if (unfinished.length > 0) warnings.push({ code: 'unfinished-folds', foldCount, count: unfinished.length })

  const lackingClasses = folds.filter(({ lacks }) => lacks.length > 0)
  if (lackingClasses.length > 0) {
    const classes = [...new Set(lackingClasses.flatMap(({ lacks }) => lacks))]
    warnings.push({ code: 'class-absent-from-fold', count: lackingClasses.length, classes })
  }

  if (hasClasses(tested)) {
    if (settings.probability && !tested.probabilities) warnings.push({ code: 'uncalibrated-folds' })
    else if (settings.threshold !== null && tested.classes.length === 2)
      warnings.push({ code: 'chosen-threshold' })
  }
  if (tuningEffect(settings)?.crossValidation === 'optimistic') warnings.push({ code: 'tuned', settings })
  return warnings
}

/** Returns warnings about conditions that make the confidence intervals too narrow. */
export function intervalWarnings(tested: TestPredictions, dependence: Dependence): ScoreWarning[] {
  const warnings = [findFewIndependentUnits(tested, dependence), findHeavyTails(tested)]
  return warnings.filter((warning) => warning !== null)
}

function findFewIndependentUnits(
  tested: TestPredictions,
  { groups, memory }: Dependence
): ScoreWarning | null {
  if (memory !== undefined) {
    const independentRows = Math.ceil(tested.rows.length / memory)
    const areFew = memory > NOTABLE_MEMORY && independentRows < FEW_INDEPENDENT_ROWS
    return areFew ? { code: 'autocorrelated', independentRows } : null
  }
  if (!groups) return null
  const count = new Set(groups).size
  if (count < FEW_GROUPS) return { code: 'few-groups', count }
  if (!hasClasses(tested)) return null

  const groupCounts = tested.classes.map((_, label) => {
    const classGroups = new Set(groups.filter((_, at) => tested.actual[at] === label))
    // A class with no tested rows has a warning of its own.
    return classGroups.size === 0 ? Infinity : classGroups.size
  })
  const fewest = Math.min(...groupCounts)
  if (fewest >= FEW_GROUPS) return null
  return { code: 'class-in-few-groups', name: tested.classes[groupCounts.indexOf(fewest)], count: fewest }
}

function findHeavyTails(tested: TestPredictions): ScoreWarning | null {
  if (!isRegression(tested)) return null
  const squares = squaredErrors(tested).map((square, at) => square * (tested.weights?.[at] ?? 1))
  const total = sumOf(squares)
  // Kish's effective sample size: the number of equal errors that would make up the total. NaN if all errors are 0.
  const effectiveRows = 1 / sumOf(squares.map((square) => (square / total) ** 2))
  const isHeavy = effectiveRows < Math.min(FEW_LARGE_ERRORS, squares.length / HEAVY_KURTOSIS)
  if (!isHeavy) return null

  const largestFirst = squares.sort().reverse()
  let count = 0
  for (let remaining = total / 2; remaining > 0; count++) remaining -= largestFirst[count]
  return { code: 'heavy-tails', count }
}
