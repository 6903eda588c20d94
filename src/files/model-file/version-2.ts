// Version 2 of the model file, which extends version 1. It is released, so what it accepts must never change. No schema
// has a zod default: a remedy stores a partial change of settings, and a default would add settings to it.
import { z } from 'zod'
import * as version1 from './version-1'
import { formulas, preparation, transform } from './version-2-features'
import { source } from './version-2-reading'
import { kernel, solver, svm } from './version-2-svm'

const kernelKind = z.enum([...version1.settings.shape.kernel.options, 'laplace'])

const nu = z.number().positive().max(1)

const rangeShare = z.number().positive().lt(1)

const task = z.enum(['classify', 'regress', 'outliers']).nullable()

const tuned1 = version1.settings.shape.tuned.unwrap()
const candidate = tuned1.shape.chosen.extend({ kernel: kernelKind, nu: nu.optional() })
const tuned = tuned1.extend({
  rows: tuned1.shape.rows.extend({ task }),
  chosen: candidate,
  nested: z.array(candidate).nullable()
})

const goal = tuned1.shape.metric.exclude(['logLoss'])

/** The settings from which the expected gain of acting on predictions is computed. */
const stakes = {
  actionCost: z.number().nonnegative(),
  benefit: z.number().positive().nullable(),
  successRate: z.number().positive().max(1),
  capacity: z.number().int().positive().nullable(),
  population: z.number().int().positive().nullable()
}

export const settings = z.object({
  transforms: z.array(transform),
  goal: goal.nullable(),
  ...version1.settings.shape,
  kernel: kernelKind,
  task,
  classScores: z.boolean(),
  interval: rangeShare.nullable(),
  nu: nu.nullable(),
  weightBy: z.string().nullable(),
  scaleRounds: z.number().int().min(0).max(5),
  basis: z.number().int().min(2).max(5000).nullable(),
  ...stakes,
  tuned: tuned.nullable()
})

/** Fills in each setting that version 1 lacked, with the value that matches version 1's behaviour. */
export function upgradeSettings(older: z.output<typeof version1.settings>): z.output<typeof settings> {
  return {
    ...older,
    actionCost: 0,
    benefit: null,
    successRate: 1,
    capacity: null,
    population: null,
    transforms: [],
    goal: null,
    nu: null,
    classScores: false,
    interval: null,
    weightBy: null,
    basis: null,
    scaleRounds: 0
  }
}

const remedy = z.object({ label: z.string(), change: settings.partial() })
const warnings = z.array(version1.warning.extend({ remedies: z.array(remedy).optional() }))
const coverage = z.object({
  promised: rangeShare,
  covered: z.number(),
  interval: z.tuple([z.number(), z.number()]),
  medianWidth: z.number()
})
const evaluation = version1.evaluation
  .extend({
    goal,
    coverage: coverage.optional(),
    lastValue: version1.evaluation.shape.baseline.optional(),
    notes: warnings
  })
  .nullable()

function upgradeEvaluation(older: z.output<typeof version1.evaluation> | null): z.output<typeof evaluation> {
  const goalByTask = { classify: 'accuracy', regress: 'rmse' } as const
  return older && { ...older, goal: goalByTask[older.task] }
}

const data = version1.model.shape.data.extend({
  formulas,
  rowKeys: version1.model.shape.data.shape.trainingRows.optional()
})

const [classes, number] = version1.model.shape.outcome.options
const count = z.number().int().nonnegative()
const area = z.number().nullable()
const knownCases = z.object({
  column: z.string(),
  mark: z.string(),
  rows: count,
  cases: count,
  flagged: count,
  found: count,
  rocAuc: area,
  averagePrecision: area
})
const outcome = z.discriminatedUnion('task', [
  z.object({ task: z.literal('outliers'), name: z.string(), flagged: count, known: knownCases.optional() }),
  classes,
  number.extend({
    neverNegative: z.boolean().optional(),
    log: z.object({ offset: z.number().nonnegative() }).optional()
  })
])

const pair = z.tuple([z.number(), z.number()])
const pairedTest = z.object({
  method: z.enum(['mcnemar', 'delong', 'bootstrap', 'corrected-t']),
  unit: z.enum(['row', 'group', 'stretch', 'fold']),
  metric: tuned1.shape.metric,
  rows: count,
  scores: pair,
  difference: z.number(),
  interval: pair,
  p: z.number()
})
/** The results of a reference model, and a paired test against it. */
const yardstick = z.object({ scores: evaluation.unwrap(), test: pairedTest.nullable() }).nullable()
const yardsticks = z.object({
  testSet: z.enum(['holdout', 'crossValidation']),
  linear: yardstick,
  boostedTrees: yardstick
})

const expectedValue = z.object({ value: z.number(), interval: pair, atRandom: z.number() })
const action = z.object({
  rows: z.number().nonnegative(),
  reached: expectedValue,
  gain: expectedValue.nullable()
})
/** The expected results of acting on the highest-ranked rows. */
const worth = z.object({
  population: z.number().positive(),
  rows: count,
  rate: z.number(),
  optimistic: z.boolean(),
  deciles: z
    .array(z.object({ rate: z.number(), interval: pair, lift: z.number(), found: z.number() }))
    .length(10),
  curve: z.array(action).min(1),
  plan: action
    .extend({
      bestRows: count.nullable(),
      threshold: z.number().nullable(),
      heldOut: action.extend({ testedRows: count, rowsAtThreshold: z.number().nullable() }).nullable()
    })
    .nullable()
})

const predictionInterval = z.object({
  share: rangeShare,
  ramps: z.array(
    z.object({ column: count.nullable(), from: z.number(), to: z.number(), weight: z.number() })
  ),
  below: z.number().nonnegative(),
  above: z.number().nonnegative()
})

export const document = version1.document.extend({
  source,
  yardsticks: yardsticks.optional(),
  worth: worth.optional(),
  scores: z.object({ holdout: evaluation, crossValidation: evaluation }).optional(),
  model: version1.model.extend({
    settings,
    outcome,
    preparation,
    warnings,
    svm,
    data,
    range: predictionInterval.optional(),
    labelWeights: z.array(z.number().positive()).optional()
  })
})

export function upgradeDocument(older: z.output<typeof version1.document>): z.output<typeof document> {
  const { scores, model, ...about } = older
  return {
    ...about,
    ...(scores && {
      scores: {
        holdout: upgradeEvaluation(scores.holdout),
        crossValidation: upgradeEvaluation(scores.crossValidation)
      }
    }),
    model: { ...model, settings: upgradeSettings(model.settings) }
  }
}

const status = version1.summary.shape.status.extend({ solvers: z.array(solver) })

const features = z.array(z.object({ name: z.string(), type: z.enum(['number', 'date', 'category', 'text']) }))

export const summary = version1.summary.extend({
  features,
  formulas,
  inputs: z.array(z.string()).optional(),
  rangeShare: rangeShare.optional(),
  settings,
  outcome,
  warnings,
  kernel,
  status
})

export function upgradeSummary(older: z.output<typeof version1.summary>): z.output<typeof summary> {
  return { ...older, settings: upgradeSettings(older.settings) }
}
