// Types and schemas that describe the window's table of predictions.
import { z } from 'zod'
import { noteCodes } from './notes'

export const MAX_REASONS = 20
export const MAX_TOP_ROWS = 1e9

/**
 * A request for the `rows` highest predictions. For classification, these are the rows most likely to be in
 * class `label`.
 */
export const topSchema = z.object({
  rows: z.number().int().min(1).max(MAX_TOP_ROWS),
  label: z.number().int().nonnegative()
})

export type TopRowsRequest = z.infer<typeof topSchema>

/** A view says which of the scored rows the window lists, and in what order. */
export const predictionViewSchema = z.object({
  sort: z.object({ column: z.number().int().nonnegative(), descending: z.boolean() }).nullable(),
  /** The top rows are taken before any filter, so that a row's rank does not depend on the filters. */
  top: topSchema.nullable(),
  search: z.string().max(1000),
  /** The index of the one input column to search. Null searches them all. */
  searchIn: z.number().int().nonnegative().nullable(),
  /** If set, only rows with this predicted class are listed. */
  label: z.number().int().nonnegative().nullable(),
  /** Lists only rows with any note, with no note, with a wrong prediction, or with one kind of note. */
  only: z.enum(['noted', 'clean', 'wrong', ...noteCodes]).nullable()
})

export type PredictionView = z.infer<typeof predictionViewSchema>

export const unfilteredView: PredictionView = {
  sort: null,
  top: null,
  search: '',
  searchIn: null,
  label: null,
  only: null
}

export function isFiltered({ search, label, only }: PredictionView): boolean {
  return search.trim() !== '' || label !== null || only !== null
}

export interface ListedColumn {
  label: string
  numeric: boolean
  role:
    | 'rank'
    | 'identifier'
    | 'prediction'
    | 'actual'
    | 'score'
    | 'probability'
    | 'range'
    | 'reason'
    | 'note'
    | 'input'
}

/** The first column of the table when the view lists the top rows. */
export const rankColumn: ListedColumn = { label: 'rank', numeric: true, role: 'rank' }
