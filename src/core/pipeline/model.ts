// The types of a fitted model, and simple queries on it.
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
  /** Hashes of the training rows' source cells, in ascending order. Empty if the support vectors are withheld. */
  rowKeys?: Int32Array
  /** The formulas of the computed columns that the settings name. */
  formulas?: Formula[]
}

export interface PredictorWithData extends Predictor {
  data: Provenance
}

/** A model is immutable. `settings` holds what the user requested, and the other fields hold the results. */
export interface Model extends PredictorWithData {
  settings: FitSettings
  /** The time that the solver took, including certification but not the preparation of the rows. */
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

/** Returns a regression's ε: the user's setting or, in ν-regression, the value that the solver found. */
export function epsilonOf({ settings, svm }: Pick<Model, 'settings' | 'svm'>): number {
  return svm.machines[0].equivalent?.epsilon ?? settings.epsilon
}

/** Finds the table row behind one of `svm.vectors`. */
export function tableRowOfVector(model: Pick<Model, 'data' | 'svm'>, vector: number): number {
  return model.data.trainingRows[model.svm.vectorRows[vector]]
}

/** A model as the pipeline returns it, before its notes are turned into warning messages. */
export type ModelWithoutWarnings = Omit<Model, 'warnings'>
