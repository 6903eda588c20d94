// What a model has learnt about its target, and the stored parameters of its decision rule.
import { byTask, hasClasses } from './by-task'
import type { Predictions } from './predictions'
import { line, type Ramp, RuleEvaluator, type RuleExpression, SCORE } from './rule-expression'

/** The classes that training saw, in the target's order. Of two classes, the positive one is second. */
export interface FittedClasses {
  task: 'classify'
  name: string
  classes: string[]
  /** The number of training rows in each class. */
  counts: number[]
  weights: number[]
}

/** A prediction is shift + scale × score. With `log`, that sum is the logarithm of the prediction plus the offset. */
export interface FittedNumber {
  task: 'regress'
  name: string
  shift: number
  scale: number
  /** The model fits ln(value + offset). The offset is above 0 only if some training value is 0. */
  log?: { offset: number }
  /** True if no training value is below 0. */
  neverNegative?: boolean
  /** If true, a prediction below 0 is raised to 0. */
  floored?: boolean
  /** The factor that makes the predictions add up to the true total. `shift`, `scale` and `log` already include it. */
  totalFactor?: number
}

/** A row is unusual if its score is above the threshold, which is 0 unless it was raised. */
export interface FittedOutliers {
  task: 'outliers'
  name: string
  /** The number of training rows flagged as unusual. Like `known`, it is filled in after the model is fitted. */
  flagged: number
  known?: KnownCases
}

export type FittedTarget = FittedClasses | FittedNumber | FittedOutliers

/**
 * How well an outlier model finds the rows that the user knows to be unusual (the "cases"). The column that identifies
 * them is not used in training.
 */
export interface KnownCases {
  column: string
  /** The cell value that identifies a case. */
  mark: string
  /** `rows` counts the training rows that have a value in `column`, and `cases` counts the cases among them. */
  rows: number
  cases: number
  /** `flagged` counts how many of `rows` the model flagged, and `found` how many of `cases` it flagged. */
  flagged: number
  found: number
  /** Both areas are null unless there are cases and other rows too. */
  rocAuc: number | null
  averagePrecision: number | null
}

export const outlierClasses = ['usual', 'unusual']

/** P(positive class of a machine) = 1 / (1 + exp(−(slope × score + intercept))). The slope is never negative. */
export interface Sigmoid {
  slope: number
  intercept: number
}

/** Log-odds are clamped to ±60. Larger values barely change a probability, and could overflow in single precision. */
export const LOG_ODDS_LIMIT = 60

/** A row's interval runs from score − below × size to score + above × size, where its error size is exp(Σ ramps). */
export interface PredictionInterval {
  /** The share of true values that the intervals should contain. */
  share: number
  ramps: Ramp[]
  below: number
  above: number
}

/** The fitted parameters that turn the machines' scores into predictions. `decisionOf` turns them into expressions. */
export interface DecisionRule {
  fittedTarget: FittedTarget
  /** A model that gives probabilities has one sigmoid for each machine. */
  calibration: Sigmoid[] | null
  /**
   * With two classes, a row is positive if its probability is ≥ `threshold` or, without probabilities, its score is >
   * `threshold`.
   */
  threshold: number
  /**
   * With three or more classes and probabilities, the class with the largest weight × probability wins. Weights default
   * to 1.
   */
  labelWeights?: number[]
  /** The prediction intervals of a regression, if it has any. */
  range?: PredictionInterval
}

/** Returns a copy of the fitted target whose predictions are multiplied by `factor`. */
function multiplyPredictions(fitted: FittedNumber, factor: number): FittedNumber {
  const { shift, scale, log } = fitted
  return log
    ? { ...fitted, shift: shift + Math.log(factor), log: { offset: log.offset * factor } }
    : { ...fitted, shift: shift * factor, scale: scale * factor }
}

export function withTotalFactor(fitted: FittedNumber, totalFactor: number): FittedNumber {
  return { ...multiplyPredictions(fitted, totalFactor), totalFactor }
}

/** Returns the target as the solver fitted it, with no total factor and no floor. */
export function withoutFactorAndFloor({ totalFactor, floored, ...fitted }: FittedNumber): FittedNumber {
  return totalFactor === undefined ? fitted : multiplyPredictions(fitted, 1 / totalFactor)
}

/** A prediction's logarithm is clamped to ±300, so that the square of the prediction is still finite. */
export const MAX_LOGARITHM = 300

/** Takes a value's logarithm if the model fits logarithms, and else leaves it as it is. */
export function applyTargetLog({ log }: Pick<FittedNumber, 'log'>, value: number): number {
  return log ? Math.log(value + log.offset) : value
}

/** Names what the model fits, as in "price", "ln(price)" or "ln(claims + 1)". */
export function loggedName({ name, log }: Pick<FittedNumber, 'name' | 'log'>): string {
  if (!log) return name
  return log.offset > 0 ? `ln(${name} + ${Number(log.offset.toPrecision(6))})` : `ln(${name})`
}

/** Converts a value in the target's units to a score. */
export function scoreFromValue(fitted: FittedNumber, value: number): number {
  return (applyTargetLog(fitted, value) - fitted.shift) / fitted.scale
}

type TargetUnits = Pick<FittedNumber, 'shift' | 'scale' | 'log' | 'floored'>

/** Builds the expression that converts a score to the target's units. */
export function valueExpression(
  { shift, scale, log, floored }: TargetUnits,
  score: RuleExpression
): RuleExpression {
  if (!log) return line(score, { slope: scale, intercept: shift, min: floored ? 0 : -Infinity })
  const logarithm = line(score, { slope: scale, intercept: shift, min: -MAX_LOGARITHM, max: MAX_LOGARITHM })
  return line({ op: 'exp', operand: logarithm }, { intercept: -log.offset, min: 0 })
}

export function valuesFromScores(units: TargetUnits, scores: Float64Array): Float64Array {
  return new RuleEvaluator(scores).evaluate(valueExpression(units, SCORE))
}

/** Converts one score. For many, `valuesFromScores` is far quicker. */
export function valueFromScore(units: TargetUnits, score: number): number {
  return valuesFromScores(units, Float64Array.of(score))[0]
}

/** Lists each machine's negative and positive class, in the machines' order: (0, 1), (0, 2) … (1, 2) … */
export function classPairs(classCount: number): [number, number][] {
  const pairs: [number, number][] = []
  for (let negative = 0; negative < classCount; negative++) {
    for (let positive = negative + 1; positive < classCount; positive++) pairs.push([negative, positive])
  }
  return pairs
}

/** Returns the positive class, or null unless there are exactly two classes. */
export function positiveClassOf(source: FittedTarget | Predictions): string | null {
  return hasClasses(source) && source.classes.length === 2 ? source.classes[1] : null
}

/** Lists the labels that a model can give. A regression has none. */
export function predictedClasses(fittedTarget: FittedTarget): string[] {
  return byTask<FittedTarget, string[]>(fittedTarget, {
    classify: ({ classes }) => classes,
    regress: () => [],
    outliers: () => outlierClasses
  })
}
