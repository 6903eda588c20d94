import { z } from 'zod'

const countError = 'The number of features to keep must be a whole number, 1 or more.'

export const selectionMethods = ['top', 'eliminate'] as const
export type SelectionMethod = (typeof selectionMethods)[number]

/** A selection keeps `count` of the ticked features, and chooses them afresh in every training split. */
export const selectionSchema = z.object({
  method: z.enum(selectionMethods),
  count: z.number({ error: countError }).int({ error: countError }).min(1, { error: countError }),
  /** True if the count was read off the chart of many counts, which makes its cross-validated metric optimistic. */
  charted: z.boolean().optional()
})

export type Selection = z.infer<typeof selectionSchema>
