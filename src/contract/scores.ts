import { z } from 'zod'
import type { Curves } from '#core/evaluate/curves'
import { type Evaluation, type Evaluations, testSets } from '#core/evaluate/evaluation'
import type { LearningCurve } from '#core/evaluate/learning-curve'
import type { TradeOff } from '#core/evaluate/threshold'
import type { Worth } from '#core/evaluate/worth'
import type { Segments } from '#core/yardsticks/by-segment'
import type { Yardsticks } from '#core/yardsticks/yardsticks'
import { id, takes } from './endpoint'

const modelRequest = z.object({ modelId: id })
const testSetRequest = modelRequest.extend({ source: z.enum(testSets) })
/** The index of a class. */
const label = z.number().int().nonnegative()

/**
 * The error code of a request that needs cross-validation while it is deferred, because it is slow or was cancelled.
 * "scores.crossValidate" runs it.
 */
export const FOLDS_DEFERRED = 'folds-deferred'

export const scoresContract = {
  'scores.crossValidate': takes(modelRequest).returns<null>(),
  /** Records that the user cancelled the model's cross-validation, so that it does not start again by itself. */
  'scores.deferFolds': takes(modelRequest).returns<null>(),
  /**
   * Returns the holdout and cross-validation evaluations, and computes any that is not stored. For an imported model,
   * they come from its file.
   */
  'scores.model': takes(modelRequest).returns<Evaluations>(),
  /** Returns one evaluation, or null if that test set is off. Fails with "no-folds" if no fold can be fitted. */
  'scores.source': takes(testSetRequest).returns<Evaluation | null>(),
  /** Lists the rows of one cell of the confusion matrix. */
  'scores.rows': takes(testSetRequest.extend({ actual: label, predicted: label })).returns<Int32Array>(),
  'scores.curves': takes(
    z.object({ modelIds: z.array(id), source: z.enum(testSets), className: z.string().nullable() })
  ).returns<(Curves | null)[]>(),
  /**
   * Measures thresholds on the out-of-fold predictions. Returns null if the predictions are scores and the model's
   * threshold is a probability, or the reverse.
   */
  'scores.tradeOff': takes(modelRequest).returns<TradeOff | null>(),
  /**
   * Estimates the gain from acting on the top-ranked rows. Returns null unless the model has two classes and its folds
   * tested both.
   */
  'scores.worth': takes(modelRequest).returns<Worth | null>(),
  /** Measures the model in each segment of a column of its table. Returns null if the test set has no rows. */
  'scores.segments': takes(
    testSetRequest.extend({ column: z.string(), yardsticks: z.boolean() })
  ).returns<Segments | null>(),
  /**
   * Compares the model with other learners. Without `compute`, returns only a stored result. Null if no rows were
   * tested.
   */
  'scores.yardsticks': takes(modelRequest.extend({ compute: z.boolean() })).returns<Yardsticks | null>(),
  /** Without `compute`, returns only a stored curve. */
  'scores.learningCurve': takes(modelRequest.extend({ compute: z.boolean() })).returns<LearningCurve | null>()
}
