// What a model has learnt about its target, and the stored parameters of its decision rule.
import { byTask, hasClasses } from './by-task'
import type { Predictions } from './predictions'
import { line, type Ramp, RuleEvaluator, type RuleExpression, SCORE } from './rule-expression'

/** The classes that training saw, in the target's order. Of two classes, the positive one is second. */
export interface FittedClasses {
  task: 'classify'
  name: string
  classes: string[]
  /** Each class has this many training rows. */
  counts: number[]
  weights: number[]
}

/** A prediction is shift + scale × score or, with `log`, the value that has this logarithm. */
export interface FittedNumber {
  task: 'regress'
  name: string
  shift: number
  scale: number
  /** The model fits ln(value + offset). The offset is above 0 only if some training value is 0. */
  log?: { offset: number }
  /** No training value is below 0. */
  neverNegative?: boolean
  /** A prediction below 0 is raised to 0. */
  floored?: boolean
  /** Every prediction is multiplied by this, so that they add up to the true total. The fields above include it. */
  totalFactor?: number
}

/** A row is unusual if its score is above the threshold, which is 0 unless it was raised. */
export interface FittedOutliers {
  task: 'outliers'
  name: string
  /** This many training rows are unusual. Like `known`, it is filled in once the model is fitted. */
  flagged: number
  known?: KnownCases
}

export type FittedTarget = FittedClasses | FittedNumber | FittedOutliers

/** How well an outlier model finds the training rows that the user marked as cases. It never saw their column. */
export interface KnownCases {
  column: string
  /** This value marks a case. */
  mark: string
  /** These count the rows that have a value in that column, and the cases among them. */
  rows: number
  cases: number
  /** These count the flagged ones among those rows, and the cases among the flagged. */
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

/** Log-odds beyond this change no probability, and their exponential would overflow in single precision. */
export const LOG_ODDS_LIMIT = 60

/** A row's interval runs from score − below × size to score + above × size, where its error size is exp(Σ ramps). */
export interface PredictionInterval {
  /** The intervals should hold this share of the true values. */
  share: number
  ramps: Ramp[]
  below: number
  above: number
}

/** The fitted numbers that turn the machines' scores into predictions. `decisionOf` states how. */
export interface DecisionRule {
  fittedTarget: FittedTarget
  /** A model that gives probabilities has one sigmoid for each machine. */
  calibration: Sigmoid[] | null
  /** With two classes, a row is positive from this probability up or, without probabilities, above this score. */
  threshold: number
  /** With more classes and probabilities, the label has the largest weight × probability. The default weight is 1. */
  labelWeights?: number[]
  /** A regression may give prediction intervals. */
  range?: PredictionInterval
}

/** Returns the fitted target whose predictions are `factor` times this one's. */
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

/** A prediction's logarithm is held within ± this, so that the prediction's square is still a finite number. */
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

/** Returns the score that stands for a value in the target's units. */
export function scoreFromValue(fitted: FittedNumber, value: number): number {
  return (applyTargetLog(fitted, value) - fitted.shift) / fitted.scale
}

type TargetUnits = Pick<FittedNumber, 'shift' | 'scale' | 'log' | 'floored'>

/** States the value, in the target's units, that a score stands for. */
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

/** There is a positive class only if there are exactly two classes. */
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
