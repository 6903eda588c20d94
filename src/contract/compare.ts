import { z } from 'zod'
import { metricNames } from '#core/tasks/metrics'
import type { Disputes, PairedTest } from '#core/evaluate/paired-tests'
import type { Evaluations, TestSet } from '#core/evaluate/evaluation'
import type { OldAndNewComparison } from '#core/update/training-overlap'
import { id, takes } from './endpoint'
import type { ModelSummary } from './models'

export interface Comparison {
  /** Null if there are too few rows, groups or common folds for a test. */
  test: PairedTest | null
  disputes: Disputes | null
}

export interface PairComparison extends Record<TestSet, Comparison> {
  /** True if the row numbers in `disputes` still refer to the same rows in the dataset's current version. */
  rowsCurrent: boolean
}

export interface OldAndNewResult extends OldAndNewComparison, Pick<PairComparison, 'rowsCurrent'> {}

export interface KnownEvaluations {
  modelId: number
  scores: Partial<Evaluations>
  /** True if the model's cross-validation is deferred until the user asks for it. */
  foldsDeferred?: boolean
}

const modelList = z.object({ modelIds: z.array(id) })

export const compareContract = {
  /** Sends each model's evaluations as updates: first the stored or quick ones, then the rest. */
  'compare.scores': takes(modelList).returns<null, KnownEvaluations>(),
  /** Fails with "unlike-models" unless they share their target, data and split. */
  'compare.pair': takes(
    z.object({ modelId: id, otherId: id, metric: z.enum(metricNames) })
  ).returns<PairComparison>(),
  /** Lists the models with the same target that were imported or belong to other datasets. */
  'compare.elsewhere': takes(z.object({ modelId: id })).returns<ModelSummary[]>(),
  /** Tests a model against an older one of the same target, which learnt from other data. */
  'compare.oldAndNew': takes(
    z.object({ modelId: id, olderId: id, metric: z.enum(metricNames) })
  ).returns<OldAndNewResult>(),
  /**
   * Refits each model on this version of the data, with the reference model's target and split, and saves the results
   * as new models. Returns the ids of the comparable models. A model that needed no refit keeps its id.
   */
  'compare.evaluateAgain': takes(modelList.extend({ referenceId: id, versionId: id })).returns<number[]>(),
  /** Asks where to save, and returns the file's name. Returns null if the user closes the dialog. */
  'compare.export': takes(modelList.extend({ name: z.string().max(300) })).returns<string | null>()
}
