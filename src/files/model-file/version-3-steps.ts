// A dataset's steps, in version 3 of the model file and in version 1 of the steps file.
import { z } from 'zod'
import { options } from './version-3-reading'

const MAX_STEPS = 500
const MAX_PERIODS = 1000
const MAX_DAYS = 100_000

const name = z.string().max(1000)
const formulaText = z.string().max(100_000)
const formula = z.strictObject({ name, text: formulaText })
const days = z.number().int().min(1).max(MAX_DAYS)

const period = z.strictObject({
  cutoff: z.iso.date().nullable(),
  outcomeDays: days,
  historyDays: days,
  outcomes: z.array(formula)
})

const summary = z.strictObject({
  measures: z.array(formula),
  time: name.nullable(),
  period: period.nullable()
})

const rowReferences = z.strictObject({
  columns: z.array(name),
  hashes: z.array(z.number()),
  occurrences: z.array(z.number().int().min(0))
})

const correction = z.strictObject({
  column: name,
  row: rowReferences,
  label: z.string(),
  old: z.string(),
  value: z.string(),
  isChosenByModel: z.boolean().optional()
})

const periodUnits = ['row', 'number', 'hour', 'day', 'week', 'month', 'quarter', 'year'] as const

const earlierValue = z.strictObject({
  name,
  column: name,
  back: z.number().int().min(1).max(MAX_PERIODS),
  window: z.number().int().min(1).max(MAX_PERIODS)
})

function stepOf<Kind extends string, Shape extends z.ZodRawShape>(
  kind: Kind,
  shape: Shape
): z.ZodObject<{ kind: z.ZodLiteral<Kind>; off: z.ZodOptional<z.ZodBoolean> } & Shape, z.core.$strict> {
  return z.strictObject({ kind: z.literal(kind), off: z.boolean().optional(), ...shape })
}

const step = z.discriminatedUnion('kind', [
  stepOf('formula', formula.shape),
  stepOf('where', { condition: formulaText, keep: z.boolean() }),
  stepOf('selection', { rows: rowReferences, keep: z.boolean() }),
  stepOf('distinct', { columns: z.array(name) }),
  stepOf('rename', { renames: options.shape.renames.unwrap() }),
  stepOf('remove', { columns: z.array(name) }),
  stepOf('correct', { corrections: z.array(correction) }),
  stepOf('summarise', { keys: z.array(name).min(1), summary }),
  stepOf('join', {
    table: name,
    on: z.array(z.strictObject({ own: name, other: name })).min(1),
    omitted: z.array(name),
    summary: summary.nullable()
  }),
  stepOf('earlier', {
    time: name,
    unit: z.enum(periodUnits),
    groups: z.array(name),
    values: z.array(earlierValue),
    ahead: z.number().int().min(0).max(MAX_PERIODS)
  })
])

const table = z.strictObject({
  name,
  fileColumn: name.nullable(),
  path: z.string().optional(),
  options,
  columns: options.shape.columns.unwrap()
})

export const stepsDocument = z.object({ tables: z.array(table).min(1), steps: z.array(step).max(MAX_STEPS) })

/** A model keeps the words for all its steps, but cannot run those that are about particular rows. */
export const modelSteps = stepsDocument.extend({
  words: z.array(z.object({ title: z.string(), details: z.array(z.string()) }))
})
