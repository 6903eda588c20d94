import { byTask, hasClasses } from './by-task'
import type { Predictions } from './predictions'

/** The classes that training saw, in the target's order: with two, the positive one is second. */
export interface FittedClasses {
  task: 'classify'
  name: string
  classes: string[]
  /** Training rows of each class. */
  counts: number[]
  weights: number[]
}

/** A prediction is shift + scale × score or, with `log`, the value that has this logarithm. */
export interface FittedNumber {
  task: 'regress'
  name: string
  shift: number
  scale: number
  /** The model fits ln(value + offset). The offset is 0 unless some training value is. */
  log?: { offset: number }
  /** No training value is below 0. */
  neverNegative?: boolean
  /** A prediction below 0 is raised to 0. */
  floored?: boolean
  /** Every prediction is multiplied by this, so that they add up to the true total. The fields above include it. */
  totalFactor?: number
}

/** The rule that gives `factor` times this one's predictions. */
function multiplied(fitted: FittedNumber, factor: number): FittedNumber {
  const { shift, scale, log } = fitted
  return log
    ? { ...fitted, shift: shift + Math.log(factor), log: { offset: log.offset * factor } }
    : { ...fitted, shift: shift * factor, scale: scale * factor }
}

export function withTotalFactor(fitted: FittedNumber, totalFactor: number): FittedNumber {
  return { ...multiplied(fitted, totalFactor), totalFactor }
}

/** The rule that the solver fitted: with no factor, and no floor. */
export function asSolved({ totalFactor, floored, ...fitted }: FittedNumber): FittedNumber {
  return totalFactor === undefined ? fitted : multiplied(fitted, 1 / totalFactor)
}

/** No prediction's logarithm passes this, so that its square is still a number. */
export const LARGEST_LOGARITHM = 300

export function logged({ log }: Pick<FittedNumber, 'log'>, value: number): number {
  return log ? Math.log(value + log.offset) : value
}

/** "price", "ln(price)", "ln(claims + 1)". */
export function loggedName({ name, log }: Pick<FittedNumber, 'name' | 'log'>): string {
  return log ? `ln(${name}${log.offset > 0 ? ` + ${Number(log.offset.toPrecision(6))}` : ''})` : name
}

/** The score that stands for a value in the target's units. */
export function scoreOf(fitted: FittedNumber, value: number): number {
  return (logged(fitted, value) - fitted.shift) / fitted.scale
}

export function valueOf(
  { shift, scale, log, floored }: Pick<FittedNumber, 'shift' | 'scale' | 'log' | 'floored'>,
  score: number
): number {
  const value = shift + scale * score
  if (log) return Math.max(0, Math.exp(Math.min(LARGEST_LOGARITHM, value)) - log.offset)
  return floored ? Math.max(0, value) : value
}

/** How the ranking stands beside the known cases among the training rows. The model never saw their column. */
export interface KnownCases {
  column: string
  /** The value that marks a case. */
  mark: string
  /** The rows that have a value in that column, and the cases among them. */
  rows: number
  cases: number
  /** Of those rows, the flagged ones, and the cases among these. */
  flagged: number
  found: number
  /** Null without both cases and other rows. */
  rocAuc: number | null
  averagePrecision: number | null
}

/** A row is unusual where its score is over the threshold, which is 0 unless the user raises it. */
export interface FittedOutliers {
  task: 'outliers'
  name: string
  /** How many training rows are. It is counted once the model is fitted, as the known cases are. */
  flagged: number
  known?: KnownCases
}

export const outlierClasses = ['usual', 'unusual']

export type FittedTarget = FittedClasses | FittedNumber | FittedOutliers

/** P(positive of the pair) = 1 / (1 + exp(−(slope × score + intercept))). The slope is never negative. */
export interface Sigmoid {
  slope: number
  intercept: number
}

/** A weight times a line from 0 to 1, as a prepared column or, for null, the score goes from `from` to `to`. */
export interface Ramp {
  column: number | null
  from: number
  to: number
  weight: number
}

/** A row's range runs from score − below × size to score + above × size, where its size is exp(Σ ramps). */
export interface PredictionInterval {
  /** Of the values, which it should hold. */
  share: number
  ramps: Ramp[]
  below: number
  above: number
}

/** How the machines' scores become predictions. */
export interface DecisionRule {
  fittedTarget: FittedTarget
  /** One for each machine, when the model gives probabilities. */
  calibration: Sigmoid[] | null
  /** Two classes: positive from this probability up or, without probabilities, above this score. */
  threshold: number
  /** More classes, with probabilities: the label has the largest weight × probability. Without them, all are 1. */
  labelWeights?: number[]
  /** Regression, when the model gives ranges. */
  range?: PredictionInterval
}

/** The machines' pairs of classes, in their order: (0, 1), (0, 2) … (1, 2) … */
export function classPairs(classCount: number): [number, number][] {
  const pairs: [number, number][] = []
  for (let negative = 0; negative < classCount; negative++) {
    for (let positive = negative + 1; positive < classCount; positive++) pairs.push([negative, positive])
  }
  return pairs
}

/** Null unless there are exactly two classes. */
export function positiveClassOf(of: FittedTarget | Predictions): string | null {
  return hasClasses(of) && of.classes.length === 2 ? of.classes[1] : null
}

/** The labels that a model gives, of which a regression has none. */
export function predictedClasses(fittedTarget: FittedTarget): string[] {
  return byTask<FittedTarget, string[]>(fittedTarget, {
    classify: ({ classes }) => classes,
    regress: () => [],
    outliers: () => outlierClasses
  })
}
