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
  /** Present only if ν replaces C. */
  nu: z.number().positive().max(1).optional()
})

export type Candidate = z.infer<typeof candidateSchema>

/**
 * The record of the search that chose a model's settings. It is used to tell which of the model's metrics are
 * optimistic.
 */
export const searchRecordSchema = z.object({
  metric: z.enum(metricNames),
  /**
   * The metric's value in the search. It is optimistic, since the best of many candidates was picked on the same rows.
   */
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
    /**
     * A fingerprint of the target and split columns. Set to null if the file is later read in a way that changes them.
     */
    data: z.string().nullable()
  })
})

export type SearchRecord = z.infer<typeof searchRecordSchema>

export const searchedSettings = candidateSchema.keyof().options
