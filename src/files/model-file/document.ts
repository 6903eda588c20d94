// A model with all that its file says about it.
import type { Evaluations } from '#core/evaluate/evaluation'
import type { Worth } from '#core/evaluate/worth'
import type { Model } from '#core/pipeline/model'
import type { StepsDocument } from '#core/steps/document'
import type { ReadOptions } from '#core/table/read-options'
import type { Yardsticks } from '#core/yardsticks/yardsticks'
import type { StepWords } from '#presentation/steps'
import type { StoredForm } from './versions'

export interface ModelDocument {
  name: string
  notes: string
  /**
   * The file that the model was fitted on, and the options with which it was read. `subset` is true if that file alone
   * does not give the model's table, and `joined` if other files went into it.
   */
  source?: { fileName: string; options: ReadOptions; subset: boolean; joined?: boolean }
  /** The steps that made the model's table from its files, if there were any besides formulas. */
  steps?: StepsDocument & { words: StepWords[] }
  /**
   * The holdout and cross-validation metrics. The library stores them and `source` separately, and adds both on export.
   */
  scores?: Evaluations
  /** The results of the reference models (linear and boosted trees) that this model is compared with. */
  yardsticks?: Yardsticks
  /** The expected results of acting on the highest-ranked rows, such as lift and gain. */
  worth?: Worth
  model: Model
}

/** The file calls the fitted target `outcome`, a name that users' programs rely on. */
export function toStored({ model, ...about }: ModelDocument): StoredForm<'document'> {
  const { fittedTarget, ...rest } = model
  return { ...about, model: { ...rest, outcome: fittedTarget } }
}

export function fromStored({ model, ...about }: StoredForm<'document'>): ModelDocument {
  const { outcome, ...rest } = model
  // The cast is needed because a file may have obsolete warning codes. Such a warning just shows its stored message.
  return { ...about, model: { ...rest, fittedTarget: outcome } } as ModelDocument
}
