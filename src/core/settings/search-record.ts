import { z } from 'zod'
import { kernelKinds } from '../svm/kernel'
import { taskNames } from '../tasks/by-task'
import { metricNames } from '../tasks/metrics'

/** A candidate has a value for each setting that a grid search can vary. */
const candidateSchema = z.object({
  kernel: z.enum(kernelKinds),
  cost: z.number().positive(),
  gamma: z.number().positive().nullable(),
  degree: z.number().int().min(1).max(20),
  epsilon: z.number().min(0),
  /** A candidate has a ν only where that takes the place of C. */
  nu: z.number().positive().max(1).optional()
})

export type Candidate = z.infer<typeof candidateSchema>

/** What a model's settings remember of the search that gave them, so that no metric passes for fairer than it is. */
export const searchRecordSchema = z.object({
  metric: z.enum(metricNames),
  /** This value of the metric is optimistic, since it was the best of many on the same rows. */
  searchScore: z.number(),
  candidates: z.number().int().positive(),
  chosen: candidateSchema,
  /** For each cross-validation fold, the winner of a search that never saw the fold's test rows. */
  nested: z.array(candidateSchema).nullable(),
  /** The settings that decided which rows the search saw. */
  rows: z.object({
    target: z.string(),
    task: z.enum(taskNames).nullable(),
    extremes: z.enum(['keep', 'omit']),
    holdout: z.number(),
    seed: z.number(),
    split: z.string(),
    folds: z.number(),
    sampleRows: z.number().nullable(),
    /** A fingerprint of the target and the split's columns. It is null once they have been read in another way. */
    data: z.string().nullable()
  })
})

export type SearchRecord = z.infer<typeof searchRecordSchema>

export const searchedSettings = candidateSchema.keyof().options
