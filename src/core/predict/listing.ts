import { z } from 'zod'
import { noteCodes } from './notes'

export const MAX_REASONS = 20
export const MAX_TOP_ROWS = 1e9

/**
 * Asks for this many rows, from the highest prediction down. For classes, those are the rows most likely to be
 * of the class `label`.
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
  /** This is the index of the one input column to search. Null searches them all. */
  searchIn: z.number().int().nonnegative().nullable(),
  /** Only the rows that are predicted to be of this class are listed. */
  label: z.number().int().nonnegative().nullable(),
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

/** This column comes before the others while the view has a `top`. */
export const rankColumn: ListedColumn = { label: 'rank', numeric: true, role: 'rank' }
