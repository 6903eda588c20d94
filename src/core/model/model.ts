import type { Warning } from '../errors'
import type { Preparation } from '../prepare/preparation'
import type { Svm } from '../svm/svm'
import type { FitSettings } from './settings'

/** The classes that training saw, in the target's order: with two, the positive one is second. */
export interface ClassOutcome {
  task: 'classify'
  name: string
  classes: string[]
  /** Training rows of each class. */
  counts: number[]
  weights: number[]
}

/** A prediction is shift + scale × score. */
export interface NumberOutcome {
  task: 'regress'
  name: string
  shift: number
  scale: number
}

export type Outcome = ClassOutcome | NumberOutcome

/** P(positive of the pair) = 1 / (1 + exp(−(slope × score + intercept))). The slope is never negative. */
export interface Sigmoid {
  slope: number
  intercept: number
}

/** How the machines' scores become predictions. */
export interface DecisionRule {
  outcome: Outcome
  /** One for each machine, when the model gives probabilities. */
  calibration: Sigmoid[] | null
  /** Two classes: positive from this probability up or, without probabilities, above this score. */
  threshold: number
}

/** All that is needed to score a row. */
export interface Predictor extends DecisionRule {
  preparation: Preparation
  svm: Svm
}

export type FitWarning = Warning<Partial<FitSettings>>

/** Which rows of which table a model was fitted on. Rows count from 0 in that table. */
export interface Provenance {
  name: string
  fingerprint: string
  rowCount: number
  /** Row k of the training matrix is table row `trainingRows[k]`. */
  trainingRows: Int32Array
  holdoutRows: Int32Array
}

/** Immutable. `settings` is what was asked for, and the rest is what came of it. */
export interface Model extends Predictor {
  settings: FitSettings
  data: Provenance
  /** From the prepared matrix to the certified machines. */
  fitSeconds: number
  warnings: FitWarning[]
}

export function isFinished(svm: Svm): boolean {
  return svm.machines.every(({ certificate }) => certificate.verdict !== 'unfinished')
}

/** The table row behind one of `svm.vectors`. */
export function tableRowOfVector(model: Model, vector: number): number {
  return model.data.trainingRows[model.svm.vectorRows[vector]]
}

/** The machines' pairs of classes, in their order: (0, 1), (0, 2) … (1, 2) … */
export function classPairs(classCount: number): [number, number][] {
  const pairs: [number, number][] = []
  for (let negative = 0; negative < classCount; negative++) {
    for (let positive = negative + 1; positive < classCount; positive++) pairs.push([negative, positive])
  }
  return pairs
}
