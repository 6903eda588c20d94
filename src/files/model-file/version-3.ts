// Version 3 of the model file: version 2, and what is added here. It is not released yet, so it may still change.
// No schema has a zod default, which would turn a stored remedy into a reset of that setting.
import { z } from 'zod'
import * as version2 from './version-2'
import { preparation } from './version-3-features'
import { source } from './version-3-reading'
import { svm } from './version-3-svm'

/** A new setting's schema goes here, and the value that older models had for it in `upgradeSettings`. */
export const settings = version2.settings.extend({
  loss: z.enum(['hinge', 'squared'])
})

export function upgradeSettings(older: z.output<typeof version2.settings>): z.output<typeof settings> {
  const isOnBasis = older.basis !== null && older.kernel !== 'linear'
  return { ...older, loss: isOnBasis ? 'squared' : 'hinge' }
}

const model2 = version2.document.shape.model
const remedy = z.object({ label: z.string(), change: settings.partial() })
const warnings = z.array(model2.shape.warnings.element.extend({ remedies: z.array(remedy).optional() }))

const evaluation = version2.document.shape.scores.unwrap().shape.holdout.unwrap().extend({ notes: warnings })

const yardsticks2 = version2.document.shape.yardsticks.unwrap()
const yardstick = yardsticks2.shape.linear.unwrap().extend({ scores: evaluation }).nullable()

export const document = version2.document.extend({
  source,
  scores: z.object({ holdout: evaluation.nullable(), crossValidation: evaluation.nullable() }).optional(),
  yardsticks: yardsticks2.extend({ linear: yardstick, boostedTrees: yardstick }).optional(),
  model: model2.extend({ settings, preparation, warnings, svm })
})

export function upgradeDocument(older: z.output<typeof version2.document>): z.output<typeof document> {
  return { ...older, model: { ...older.model, settings: upgradeSettings(older.model.settings) } }
}

export const summary = version2.summary.extend({ settings, warnings })

export function upgradeSummary(older: z.output<typeof version2.summary>): z.output<typeof summary> {
  return { ...older, settings: upgradeSettings(older.settings) }
}
