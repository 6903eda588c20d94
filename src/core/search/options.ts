import { z } from 'zod'

/** What a search may vary on request, besides C and γ. */
export const extraDimensions = ['kernel', 'degree', 'epsilon'] as const
export type ExtraDimension = (typeof extraDimensions)[number]

function axisSchema(name: string): z.ZodNullable<z.ZodArray<z.ZodNumber>> {
  const error = `To search ${name}, give from 1 to 50 numbers greater than 0.`
  return z.array(z.number({ error }).positive({ error })).min(1, { error }).max(50, { error }).nullable()
}

const rowsError = 'A search needs a whole number of rows, 10 or more.'

export const searchOptionsSchema = z.object({
  vary: z.array(z.enum(extraDimensions)),
  /** The exact values of C and γ to try. If null, the search chooses the values. */
  costs: axisSchema('C'),
  gammas: axisSchema('γ (gamma)'),
  /** The search uses a sample when there are more training rows than this. */
  mostRows: z.number({ error: rowsError }).int({ error: rowsError }).min(10, { error: rowsError }).nullable()
})

export type SearchOptions = z.infer<typeof searchOptionsSchema>

export const defaultSearchOptions: SearchOptions = {
  vary: [],
  costs: null,
  gammas: null,
  mostRows: 10_000
}
