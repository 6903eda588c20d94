// The requests that preview and change a dataset's steps.
import { z } from 'zod'
import type { Span } from '#core/formulas/formula-error'
import type { StepEffect } from '#core/steps/run'
import { type StepOf, stepSchema } from '#core/steps/step'
import type { TableHints } from '#core/steps/suggest'
import type { ReadWarning } from '#core/table/read-options'
import type { Cell } from '#core/table/table'
import { id, takes } from './endpoint'
import { type ColumnDescription, type DatasetSummary, fileHandles } from './library'

const index = z.number().int().min(0)

/** A table that a join is to add to the dataset. */
const newTable = z.discriminatedUnion('from', [
  z.object({ from: z.literal('files'), files: fileHandles }),
  z.object({ from: z.literal('dataset'), versionId: id })
])
export type NewTable = z.infer<typeof newTable>

/** Where a step goes: it replaces the step at `index`, or is appended if `index` is null. */
const place = z.object({ versionId: id, index: index.nullable(), newTable: newTable.optional() })

const putStep = z.object({
  type: z.literal('put'),
  step: stepSchema,
  index: index.nullable(),
  newTable: newTable.optional()
})
const selectRows = z.object({
  type: z.literal('select'),
  rows: z.custom<Int32Array>((rows) => rows instanceof Int32Array),
  keep: z.boolean()
})

/** Which rows to keep: by a step, or by their numbers in the version. */
export const rowRule = z.discriminatedUnion('type', [putStep, selectRows])
export type RowRule = z.infer<typeof rowRule>

const edit = z.discriminatedUnion('type', [
  putStep,
  selectRows,
  z.object({ type: z.literal('remove'), index }),
  z.object({ type: z.literal('switch'), index, off: z.boolean() }),
  z.object({ type: z.literal('move'), index, to: index }),
  z.object({ type: z.literal('correct'), row: index, column: z.string(), text: z.string().max(100_000) }),
  /** Corrects several cells of a target. */
  z.object({
    type: z.literal('label'),
    column: z.string(),
    labels: z.array(z.object({ row: index, text: z.string().max(1000) })),
    areChosenByModel: z.boolean()
  }),
  /** Each formula replaces the step that makes a column of its name, or else is added. */
  z.object({
    type: z.literal('formulas'),
    formulas: z.array(z.object({ name: z.string(), text: z.string() }))
  }),
  z.object({ type: z.literal('name-files'), table: index, column: z.string().min(1).max(200).nullable() }),
  z.object({ type: z.literal('remove-file'), table: index, file: index })
])
export type StepEdit = z.infer<typeof edit>

export interface TableOutline {
  rowCount: number
  columns: ColumnDescription[]
  hints: TableHints
}

export interface JoinedOutline extends TableOutline {
  /** The name by which the step must refer to the table. */
  name: string
  /** The key that Margin suggests. */
  key: StepOf<'join'>['on']
  warnings: ReadWarning[]
}

export interface StepSample {
  effect: StepEffect
  /** The step's new columns, after a few of those that it reads. */
  columns: ColumnDescription[]
  /** The first few rows and, for a formula, some in which it gives no value. */
  rows: { row: number; cells: Cell[] }[]
  /** True if only the first rows of a long table were computed. */
  isPartial: boolean
}

/** Why a previewed step cannot run. */
export interface StepRefusal {
  code: string
  /** The error message. */
  refusal: string
  /** The name of the formula or measure that `span` lies in. It is empty for a row condition. */
  formula: string | null
  span: Span | null
}

export const stepsContract = {
  /** Describes the table that a step at this place starts from. */
  'steps.input': takes(place).returns<TableOutline>(),
  /** Describes a table to join: a new one, or the dataset's own of that `name`. */
  'steps.joined': takes(place.extend({ name: z.string().optional() })).returns<JoinedOutline>(),
  'steps.preview': takes(place.extend({ step: stepSchema })).returns<StepSample | StepRefusal>(),
  /**
   * Makes a new version. `versionId` is the one that the user saw. A change that breaks another step is refused,
   * unless `switchesOff` allows the broken steps to be switched off.
   */
  'steps.edit': takes(
    z.object({ versionId: id, edit, switchesOff: z.boolean().optional() })
  ).returns<DatasetSummary>(),
  /** Asks where to save the steps for `margin prepare --steps`, and returns the file's name, or null. */
  'steps.export': takes(z.object({ versionId: id, name: z.string() })).returns<string | null>()
}
