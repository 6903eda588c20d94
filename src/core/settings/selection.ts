import { z } from 'zod'

const countError = 'The number of features to keep must be a whole number, 1 or more.'

export const selectionMethods = ['top', 'eliminate'] as const
export type SelectionMethod = (typeof selectionMethods)[number]

/**
 * Feature selection, which keeps `count` of the ticked features. It is repeated on the training rows of every split.
 */
export const selectionSchema = z.object({
  method: z.enum(selectionMethods),
  count: z.number({ error: countError }).int({ error: countError }).min(1, { error: countError }),
  /** True if the user chose the count from the feature curve, which makes the cross-validated metric optimistic. */
  charted: z.boolean().optional()
})

export type Selection = z.infer<typeof selectionSchema>
