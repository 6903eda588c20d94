// The steps that turn a dataset's files into its table. docs/reference/steps.md says what each does.
import { z } from 'zod'
import { renamesSchema } from '../table/read-options'

const MAX_STEPS = 500
const MAX_PERIODS = 1000
const MAX_DAYS = 100_000

const name = z.string().max(1000)
const formulaText = z.string().max(100_000)
const formula = z.strictObject({ name, text: formulaText })
const days = z.number().int().min(1).max(MAX_DAYS)

/** Splits rows by their date: features come from before the cutoff, and outcomes from the cutoff on. */
const period = z.strictObject({
  /** A day such as 2024-10-01. If it is null, the cutoff lies `outcomeDays` before the end of the rows. */
  cutoff: z.iso.date().nullable(),
  outcomeDays: days,
  /** The number of days before the cutoff that the features cover. */
  historyDays: days,
  outcomes: z.array(formula)
})

/** What to compute for each group of rows. A measure is a formula such as SUM([amount]) / COUNT(). */
const summary = z.strictObject({
  measures: z.array(formula),
  /** The column of dates or numbers by which FIRST and LAST go. If it is null, they go by the order of the rows. */
  time: name.nullable(),
  period: period.nullable()
})

/**
 * Finds rows again after an update has moved them. A row is known by a hash of its cells in `columns`, and by how many
 * rows before it have the same cells there.
 */
const rowReferences = z.strictObject({
  columns: z.array(name),
  hashes: z.array(z.number()),
  occurrences: z.array(z.number().int().min(0))
})

/** `old` and `value` are written as Margin exports cells. The empty text is a missing value. */
const correction = z.strictObject({
  column: name,
  row: rowReferences,
  /** Names the row for the user, as in "id 62" or "row 62". */
  label: z.string(),
  old: z.string(),
  value: z.string(),
  isChosenByModel: z.boolean().optional()
})

/** "row" counts the distinct times within a group, and "number" is for a time that is a number, such as a year. */
export const periodUnits = ['row', 'number', 'hour', 'day', 'week', 'month', 'quarter', 'year'] as const

/** The mean of `column` over `window` periods, of which the latest lies `back` periods before the row's own. */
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

export const stepSchema = z.discriminatedUnion('kind', [
  stepOf('formula', formula.shape),
  /** Keeps the rows for which the condition holds, or leaves them out. */
  stepOf('where', { condition: formulaText, keep: z.boolean() }),
  /** Keeps the rows that the user picked by hand, or leaves them out. */
  stepOf('selection', { rows: rowReferences, keep: z.boolean() }),
  /** Keeps the first of the rows that are equal in `columns`. An empty list stands for all the columns. */
  stepOf('distinct', { columns: z.array(name) }),
  stepOf('rename', { renames: renamesSchema }),
  stepOf('remove', { columns: z.array(name) }),
  stepOf('correct', { corrections: z.array(correction) }),
  stepOf('summarise', { keys: z.array(name).min(1), summary }),
  /**
   * `table` names another of the dataset's tables. With a `summary`, its measures are added in place of its columns.
   */
  stepOf('join', {
    table: name,
    on: z.array(z.strictObject({ own: name, other: name })).min(1),
    omitted: z.array(name),
    summary: summary.nullable()
  }),
  /** `ahead` is the number of periods after the last one for which rows are added. */
  stepOf('earlier', {
    time: name,
    unit: z.enum(periodUnits),
    groups: z.array(name),
    values: z.array(earlierValue),
    ahead: z.number().int().min(0).max(MAX_PERIODS)
  })
])

export const stepsSchema = z
  .array(stepSchema)
  .max(MAX_STEPS, `A dataset can have at most ${MAX_STEPS} steps.`)

export type Step = z.infer<typeof stepSchema>
export type StepKind = Step['kind']
export type StepOf<Kind extends StepKind> = Extract<Step, { kind: Kind }>
export type Summary = z.infer<typeof summary>
export type Period = z.infer<typeof period>
export type RowReferences = z.infer<typeof rowReferences>
export type Correction = z.infer<typeof correction>
export type EarlierValue = z.infer<typeof earlierValue>
export type PeriodUnit = (typeof periodUnits)[number]

export const activeSteps = (steps: Step[]): Step[] => steps.filter(({ off }) => !off)

export function summaryOf(step: Step): Summary | null {
  return 'summary' in step ? step.summary : null
}

/** Lists the other tables that these steps join, whether or not the steps are switched on. */
export function joinedTables(steps: Step[]): string[] {
  return [...new Set(steps.flatMap((step) => (step.kind === 'join' ? [step.table] : [])))]
}

/** Names the columns that a step computes, in the order in which it lists them. */
export function namesMadeBy(step: Step): string[] {
  if (step.kind === 'formula') return [step.name]
  if (step.kind === 'rename') return step.renames.map(({ to }) => to)
  if (step.kind === 'earlier') return step.values.map(({ name }) => name)
  const { measures = [], period } = summaryOf(step) ?? {}
  return [...measures, ...(period?.outcomes ?? [])].map(({ name }) => name)
}
