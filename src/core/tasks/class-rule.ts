// The decision rule for classes: probabilities, the threshold and the label.
import { byTask } from './by-task'
import type { TwoClassDecision } from './decision'
import {
  type DecisionRule,
  type FittedClasses,
  type FittedTarget,
  LOG_ODDS_LIMIT,
  type Sigmoid
} from './fitted-target'
import { weightedArgmax } from './one-vs-one'
import type { ClassPredictions } from './predictions'
import { line, RuleEvaluator, type RuleExpression, SCORE } from './rule-expression'
import type { TaskSettings } from './task'

type ThresholdSettings = Pick<TaskSettings, 'threshold' | 'probability' | 'labelBy'>

/** Builds the expression for the log-odds of a machine's positive class. */
export function logOddsExpression({ slope, intercept }: Sigmoid, score: RuleExpression): RuleExpression {
  return line(score, { slope, intercept, min: -LOG_ODDS_LIMIT, max: LOG_ODDS_LIMIT })
}

function probabilityExpression(sigmoid: Sigmoid): RuleExpression {
  return { op: 'logistic', operand: logOddsExpression(sigmoid, SCORE) }
}

/** Returns the probability of the positive class at one score. */
export function probabilityAt(sigmoid: Sigmoid, score: number): number {
  return new RuleEvaluator(Float64Array.of(score)).evaluate(probabilityExpression(sigmoid))[0]
}

/** A row is positive if its probability reaches the threshold or, without probabilities, if its score is above it. */
export function twoClassDecision(
  classes: string[],
  { calibration, threshold }: DecisionRule
): TwoClassDecision {
  if (!calibration) {
    return {
      form: 'twoClasses',
      classes,
      isPositive: { operand: SCORE, operator: '>', threshold },
      probabilities: null
    }
  }
  const positive = probabilityExpression(calibration[0])
  const negative = line(positive, { slope: -1, intercept: 1 })
  return {
    form: 'twoClasses',
    classes,
    isPositive: { operand: positive, operator: '>=', threshold },
    probabilities: [negative, positive]
  }
}

/**
 * Labels each row with the class of the largest weight × probability. Without probabilities, returns the labels
 * unchanged.
 */
export function likeliestLabels(
  { classes, labels, probabilities }: ClassPredictions,
  weights?: number[]
): Int32Array {
  if (!probabilities) return labels
  const count = classes.length
  return labels.map((_, row) =>
    weightedArgmax(probabilities.subarray(row * count, (row + 1) * count), weights)
  )
}

/**
 * Returns the user's threshold if it applies, and otherwise the default. Returns 0 for a model that uses no threshold.
 */
export function thresholdFor(
  settings: ThresholdSettings,
  fittedTarget: FittedTarget,
  calibrated: boolean
): number {
  return byTask(fittedTarget, {
    classify: (fitted) => classThreshold(settings, fitted, calibrated),
    regress: () => 0,
    outliers: () => settings.threshold ?? 0
  })
}

function classThreshold(
  settings: ThresholdSettings,
  { classes, weights }: FittedClasses,
  calibrated: boolean
): number {
  if (classes.length !== 2) return 0
  // The user's threshold is ignored if it was set for probabilities but calibration failed.
  if (settings.threshold !== null && settings.probability === calibrated) return settings.threshold
  if (!calibrated) return 0
  if (settings.labelBy === 'likeliest') return 0.5
  // Calibration restores the classes' true shares, so a threshold of ½ would undo their weights.
  // The threshold is therefore the probability p at which w₁p = w₀(1 − p).
  return weights[0] / (weights[0] + weights[1])
}
