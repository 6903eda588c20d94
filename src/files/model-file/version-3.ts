// Version 3 of the model file, which extends version 2. It is not released, so it may still change. No schema has a zod
// default: a remedy stores a partial change of settings, and a default would add settings to it.
import { z } from 'zod'
import * as version2 from './version-2'
import { preparation, transform, upgradePreparation } from './version-3-features'
import { source, upgradeSource } from './version-3-reading'
import { modelSteps } from './version-3-steps'
import { kernel, svm } from './version-3-svm'

const model2 = version2.document.shape.model
const extremes = z.enum(['keep', 'omit'])
const kernelKind = z.enum([...version2.settings.shape.kernel.options, 'learnt'])
const tuned2 = version2.settings.shape.tuned.unwrap()
const candidate = tuned2.shape.chosen.extend({ kernel: kernelKind })

/** To add a setting, put its schema here, and give older models a value for it in `upgradeSettings`. */
export const settings = version2.settings.extend({
  transforms: z.array(transform),
  kernel: kernelKind,
  kernelSteps: z.number().int().min(1).max(10_000),
  loss: z.enum(['hinge', 'squared']),
  extremes,
  floor: z.enum(['none', 'zero']),
  total: z.enum(['free', 'match']),
  labelBy: z.enum(['weighted', 'likeliest']),
  benefitBy: z.string().nullable(),
  costBy: z.string().nullable(),
  split: z.discriminatedUnion('by', [
    ...version2.settings.shape.split.options,
    z.object({ by: z.literal('copies'), columns: z.array(z.string()).min(1) })
  ]),
  tuned: tuned2
    .extend({
      chosen: candidate,
      nested: z.array(candidate).nullable(),
      rows: tuned2.shape.rows.extend({ extremes })
    })
    .nullable()
})

type OlderSettings = z.output<typeof version2.settings>
type OlderOutcome = z.output<typeof model2.shape.outcome>

export function upgradeSettings(older: OlderSettings): z.output<typeof settings> {
  const { tuned, basis } = older
  return {
    ...older,
    kernelSteps: 150,
    loss: basis !== null && older.kernel !== 'linear' ? 'squared' : 'hinge',
    extremes: 'keep',
    floor: 'none',
    total: 'free',
    labelBy: 'weighted',
    benefitBy: null,
    costBy: null,
    tuned: tuned && { ...tuned, rows: { ...tuned.rows, extremes: 'keep' } }
  }
}

/**
 * Returns the goal that version 2 used where none was set. For classes, that was balanced accuracy if they were weighted,
 * or if a class of five or more rows had under a fifth of the average class size.
 */
function impliedGoal({ classWeights }: OlderSettings, outcome: OlderOutcome): OlderSettings['goal'] {
  if (outcome.task === 'outliers') return null
  if (outcome.task === 'regress') return 'rmse'
  const meanCount = outcome.counts.reduce((sum, count) => sum + count, 0) / outcome.counts.length
  const hasRareClass = outcome.counts.some((count) => count >= 5 && count < meanCount / 5)
  return classWeights !== 'equal' || hasRareClass ? 'balancedAccuracy' : 'accuracy'
}

/**
 * Older models chose the task, the positive class and the goal by rules that have since changed. This stores those
 * choices explicitly.
 */
function upgradeModelSettings(older: OlderSettings, outcome: OlderOutcome): z.output<typeof settings> {
  const upgraded = upgradeSettings(older)
  const { tuned } = upgraded
  const hasTwoClasses = outcome.task === 'classify' && outcome.classes.length === 2
  return {
    ...upgraded,
    task: outcome.task,
    positive: older.positive ?? (hasTwoClasses ? outcome.classes[1] : null),
    goal: older.goal ?? impliedGoal(older, outcome),
    tuned:
      tuned && tuned.rows.task === older.task
        ? { ...tuned, rows: { ...tuned.rows, task: outcome.task } }
        : tuned
  }
}

const [outliers, classes, number] = model2.shape.outcome.options
const outcome = z.discriminatedUnion('task', [
  outliers,
  classes,
  number.extend({ floored: z.boolean().optional(), totalFactor: z.number().positive().optional() })
])

const remedy = z.object({ label: z.string(), change: settings.omit({ tuned: true }).partial() })
const warnings = z.array(model2.shape.warnings.element.extend({ remedies: z.array(remedy).optional() }))

const evaluation = version2.document.shape.scores.unwrap().shape.holdout.unwrap().extend({ notes: warnings })

const yardsticks2 = version2.document.shape.yardsticks.unwrap()
const yardstick = yardsticks2.shape.linear.unwrap().extend({ scores: evaluation }).nullable()

export const document = version2.document.extend({
  source,
  steps: modelSteps.optional(),
  scores: z.object({ holdout: evaluation.nullable(), crossValidation: evaluation.nullable() }).optional(),
  yardsticks: yardsticks2.extend({ linear: yardstick, boostedTrees: yardstick }).optional(),
  model: model2.extend({ settings, outcome, preparation, warnings, svm })
})

/**
 * True for a model from version 1 whose class weights did not affect its predicted class. Only two balanced classes had
 * a weighted rule then. Such a model has no `labelWeights`, even after version 2 has written it again.
 */
function ignoresClassWeights({
  calibration,
  labelWeights,
  settings,
  outcome
}: z.output<typeof model2>): boolean {
  if (!calibration || labelWeights || outcome.task !== 'classify') return false
  const areTwoBalanced = outcome.classes.length === 2 && settings.classWeights === 'balanced'
  return settings.classWeights !== 'equal' && !areTwoBalanced
}

export function upgradeDocument(older: z.output<typeof version2.document>): z.output<typeof document> {
  const { model } = older
  // The reason for the choice of solver is no longer stored, since it follows from the rest of the model.
  const { solverReason, ...machinesAndVectors } = model.svm
  const upgradedSettings = upgradeModelSettings(model.settings, model.outcome)
  if (ignoresClassWeights(model)) upgradedSettings.labelBy = 'likeliest'
  return {
    ...older,
    source: upgradeSource(older.source),
    model: {
      ...model,
      preparation: upgradePreparation(model.preparation),
      svm: machinesAndVectors,
      settings: upgradedSettings
    }
  }
}

export const summary = version2.summary.extend({ kernel, settings, outcome, warnings })

export function upgradeSummary(older: z.output<typeof version2.summary>): z.output<typeof summary> {
  return { ...older, settings: upgradeModelSettings(older.settings, older.outcome) }
}
