import { hasClasses } from './by-task'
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

/** A prediction is shift + scale × score. */
export interface FittedNumber {
  task: 'regress'
  name: string
  shift: number
  scale: number
}

export type FittedTarget = FittedClasses | FittedNumber

/** P(positive of the pair) = 1 / (1 + exp(−(slope × score + intercept))). The slope is never negative. */
export interface Sigmoid {
  slope: number
  intercept: number
}

/** How the machines' scores become predictions. */
export interface DecisionRule {
  fittedTarget: FittedTarget
  /** One for each machine, when the model gives probabilities. */
  calibration: Sigmoid[] | null
  /** Two classes: positive from this probability up or, without probabilities, above this score. */
  threshold: number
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
