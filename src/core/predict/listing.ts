import { z } from 'zod'
import { noteCodes } from './notes'

export const MOST_REASONS = 20

/** Which of the scored rows the window lists, and in what order. */
export const predictionViewSchema = z.object({
  sort: z.object({ column: z.number().int().nonnegative(), descending: z.boolean() }).nullable(),
  search: z.string().max(1000),
  /** A predicted class. */
  label: z.number().int().nonnegative().nullable(),
  only: z.enum(['noted', 'clean', 'wrong', ...noteCodes]).nullable()
})

export type PredictionView = z.infer<typeof predictionViewSchema>

export interface ListedColumn {
  label: string
  numeric: boolean
  role: 'prediction' | 'actual' | 'score' | 'probability' | 'range' | 'note' | 'input'
}
