import { z } from 'zod'

const countError = 'The number of features to keep must be a whole number, 1 or more.'

export const selectionMethods = ['top', 'eliminate'] as const
export type SelectionMethod = (typeof selectionMethods)[number]

/** Keep `count` of the ticked features, chosen afresh in every training split. */
export const selectionSchema = z.object({
  method: z.enum(selectionMethods),
  count: z.number({ error: countError }).int({ error: countError }).min(1, { error: countError }),
  /** The count was read off the cross-validated scores of many, which makes its own optimistic. */
  charted: z.boolean().optional()
})

export type Selection = z.infer<typeof selectionSchema>
