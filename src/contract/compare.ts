import { z } from 'zod'
import { metricNames } from '#core/tasks/metrics'
import type { Disputes, PairedTest } from '#core/evaluate/paired-tests'
import type { Evaluations, TestSet } from '#core/evaluate/evaluation'
import type { OldAndNewComparison } from '#core/update/unseen-rows'
import { id, takes } from './endpoint'
import type { ModelSummary } from './models'

export interface Comparison {
  /** Null with too few rows, groups or common folds for a test. */
  test: PairedTest | null
  disputes: Disputes | null
}

export interface PairComparison extends Record<TestSet, Comparison> {
  /** The disputed rows' numbers still mean the same rows in the dataset. */
  rowsCurrent: boolean
}

export interface OldAndNewResult extends OldAndNewComparison, Pick<PairComparison, 'rowsCurrent'> {}

export interface KnownEvaluations {
  modelId: number
  scores: Partial<Evaluations>
  /** Its cross-validation waits to be asked for. */
  foldsDeferred?: boolean
}

const models = z.object({ modelIds: z.array(id) })

export const compareContract = {
  /** Sends each model's scores as they come: first what is stored or quick, then the rest. */
  'compare.scores': takes(models).returns<null, KnownEvaluations>(),
  /** Fails with "unlike-models" unless they share their target, data and split. */
  'compare.pair': takes(
    z.object({ modelId: id, otherId: id, metric: z.enum(metricNames) })
  ).returns<PairComparison>(),
  /** The imported models, and those of other datasets, that predict the same as this one. */
  'compare.elsewhere': takes(z.object({ modelId: id })).returns<ModelSummary[]>(),
  /** A model against an older one of the same target, which learnt from other data. */
  'compare.oldAndNew': takes(
    z.object({ modelId: id, olderId: id, metric: z.enum(metricNames) })
  ).returns<OldAndNewResult>(),
  /**
   * Fits the models' settings on this version of the data, with the reference's target and split, and saves
   * the results beside them. Gives the ids of the like models: the old one, where it needed no new fit.
   */
  'compare.evaluateAgain': takes(models.extend({ referenceId: id, versionId: id })).returns<number[]>(),
  /** Asks where to save, and gives the file's name. Null when the user closes the dialog. */
  'compare.export': takes(models.extend({ name: z.string().max(300) })).returns<string | null>()
}
