import type { Preparation } from '../features/preparation'
import { matrixBytes } from '../numeric/matrix'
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
  /** These hashes of the training rows' source cells ascend. There are none if the support vectors are withheld. */
  rowKeys?: Int32Array
  /** These formulas are behind the computed columns that the settings name. */
  formulas?: Formula[]
}

export interface PredictorWithData extends Predictor {
  data: Provenance
}

/** A model is immutable. `settings` is what was asked for, and the rest is what came of it. */
export interface Model extends PredictorWithData {
  settings: FitSettings
  /** It took this long to get from the prepared matrix to the certified machines. */
  fitSeconds: number
  warnings: FitWarning[]
}

/** True if the user stopped the fit. A time limit does not count. */
export function wasStopped({ svm }: Pick<Predictor, 'svm'>): boolean {
  return svm.machines.some(({ exit }) => exit === 'stopped')
}

export function supportVectorBytes({ svm }: Pick<Predictor, 'svm'>): number {
  return matrixBytes(svm.vectors)
}

/** True if the solver converged for every machine. */
export function isFinished({ svm }: Pick<Predictor, 'svm'>): boolean {
  return svm.machines.every(({ certificate }) => certificate.verdict !== 'unfinished')
}

/** Returns a regression's ε, which either the user set or ν led to. */
export function epsilonOf({ settings, svm }: Pick<Model, 'settings' | 'svm'>): number {
  return svm.machines[0].equivalent?.epsilon ?? settings.epsilon
}

/** Finds the table row behind one of `svm.vectors`. */
export function tableRowOfVector(model: Pick<Model, 'data' | 'svm'>, vector: number): number {
  return model.data.trainingRows[model.svm.vectorRows[vector]]
}

/** A model as the pipeline gives it, before its notes are put into words. */
export type ModelWithoutWarnings = Omit<Model, 'warnings'>
