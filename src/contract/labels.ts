// The requests for labelling more rows, and for checking the labels that there are.
import { z } from 'zod'
import type { Dispute } from '#core/labels/disputes'
import { id, takes } from './endpoint'

/** What a person needs to see of a row in order to label it. */
export type ShownCells = { name: string; text: string }[]

export interface RowToLabel {
  row: number
  cells: ShownCells
  /** The model's classes, the likeliest first. */
  likeliest: string[]
}

export const labelsContract = {
  /** Chooses among the rows that have no target in this version, apart from the `skipped` ones. */
  'labels.next': takes(
    z.object({
      modelId: id,
      versionId: id,
      count: z.number().int().min(1).max(100),
      skipped: z.array(z.number())
    })
  ).returns<RowToLabel[]>(),
  /**
   * Lists the labels that the model disagrees with most, out of `total`. `areRowsCurrent` is false if the dataset's row
   * numbers have changed since the fit.
   */
  'labels.disputed': takes(z.object({ modelId: id })).returns<{
    disputes: (Dispute & { cells: ShownCells })[]
    total: number
    areRowsCurrent: boolean
  }>()
}
