import type { Preparation } from '../features/preparation'
import type { FitSettings, FitWarning } from '../settings/settings'
import type { Svm } from '../svm/svm'
import type { Formula } from '../table/table'
import type { DecisionRule } from '../tasks/fitted-target'

/** All that is needed to score a row. */
export interface Predictor extends DecisionRule {
  preparation: Preparation
  svm: Svm
}

/** Which rows of which table a model was fitted on. Rows count from 0 in that table. */
export interface Provenance {
  name: string
  fingerprint: string
  rowCount: number
  /** Row k of the training matrix is table row `trainingRows[k]`. */
  trainingRows: Int32Array
  holdoutRows: Int32Array
  /** The training rows' `rowKeys` over the source columns, ascending. Empty where the support vectors are withheld. */
  rowKeys?: Int32Array
  /** Those behind every column that the settings name. */
  formulas?: Formula[]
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

/** A regression's ε: as it was given, or as ν made it. */
export function epsilonOf({ settings, svm }: Pick<Model, 'settings' | 'svm'>): number {
  return svm.machines[0].equivalent?.epsilon ?? settings.epsilon
}

/** The table row behind one of `svm.vectors`. */
export function tableRowOfVector(model: Pick<Model, 'data' | 'svm'>, vector: number): number {
  return model.data.trainingRows[model.svm.vectorRows[vector]]
}

/** A model as the pipeline gives it, before its notes are put into words. */
export type UnwordedModel = Omit<Model, 'warnings'>
