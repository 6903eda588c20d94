import { z } from 'zod'
import { metricNames } from '#core/tasks/metrics'
import type { Disputes, PairedTest } from '#core/evaluate/paired-tests'
import type { Evaluations, TestSet } from '#core/evaluate/evaluation'
import type { OldAndNewComparison } from '#core/update/training-overlap'
import { id, takes } from './endpoint'
import type { ModelSummary } from './models'

export interface Comparison {
  /** This is null if there are too few rows, groups or common folds for a test. */
  test: PairedTest | null
  disputes: Disputes | null
}

export interface PairComparison extends Record<TestSet, Comparison> {
  /** This is true if the disputed rows' numbers still mean the same rows in the dataset. */
  rowsCurrent: boolean
}

export interface OldAndNewResult extends OldAndNewComparison, Pick<PairComparison, 'rowsCurrent'> {}

export interface KnownEvaluations {
  modelId: number
  scores: Partial<Evaluations>
  /** This is true if its cross-validation waits to be asked for. */
  foldsDeferred?: boolean
}

const modelList = z.object({ modelIds: z.array(id) })

export const compareContract = {
  /** Sends each model's scores as they come: first what is stored or quick, then the rest. */
  'compare.scores': takes(modelList).returns<null, KnownEvaluations>(),
  /** Fails with "unlike-models" unless they share their target, data and split. */
  'compare.pair': takes(
    z.object({ modelId: id, otherId: id, metric: z.enum(metricNames) })
  ).returns<PairComparison>(),
  /** Lists the imported models, and those of other datasets, that have the same target as this one. */
  'compare.elsewhere': takes(z.object({ modelId: id })).returns<ModelSummary[]>(),
  /** Tests a model against an older one of the same target, which learnt from other data. */
  'compare.oldAndNew': takes(
    z.object({ modelId: id, olderId: id, metric: z.enum(metricNames) })
  ).returns<OldAndNewResult>(),
  /**
   * Fits the models' settings on this version of the data, with the reference's target and split, and saves
   * the results beside them. Gives the ids of the comparable models. A model that needed no new fit keeps its id.
   */
  'compare.evaluateAgain': takes(modelList.extend({ referenceId: id, versionId: id })).returns<number[]>(),
  /** Asks where to save, and gives the file's name. Gives null if the user closes the dialog. */
  'compare.export': takes(modelList.extend({ name: z.string().max(300) })).returns<string | null>()
}
