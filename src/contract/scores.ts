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
const label = z.number().int().nonnegative()

/** Whatever needs folds that are slow or were cancelled fails with this code, until `scores.crossValidate` has made them. */
export const FOLDS_DEFERRED = 'folds-deferred'

export const scoresContract = {
  'scores.crossValidate': takes(modelRequest).returns<null>(),
  /** Notes that the user has cancelled its folds. */
  'scores.deferFolds': takes(modelRequest).returns<null>(),
  /** Returns both evaluations, and computes any that is not stored. An imported model has those in its file. */
  'scores.model': takes(modelRequest).returns<Evaluations>(),
  /** Returns one evaluation, or null if that way of testing is off. Fails with "no-folds" if no fold can be fitted. */
  'scores.source': takes(testSetRequest).returns<Evaluation | null>(),
  /** Lists the rows of one cell of the confusion matrix. */
  'scores.rows': takes(testSetRequest.extend({ actual: label, predicted: label })).returns<Int32Array>(),
  'scores.curves': takes(
    z.object({ modelIds: z.array(id), source: z.enum(testSets), className: z.string().nullable() })
  ).returns<(Curves | null)[]>(),
  /** Measures thresholds on the out-of-fold predictions. Gives null if those are not on the scale of the model's threshold. */
  'scores.tradeOff': takes(modelRequest).returns<TradeOff | null>(),
  /** Measures the worth by the model's own stakes. Gives null unless it has two classes, and folds that tested both. */
  'scores.worth': takes(modelRequest).returns<Worth | null>(),
  /** The column is one of the model's table. Gives null if that way of testing gave no rows. */
  'scores.segments': takes(
    testSetRequest.extend({ column: z.string(), yardsticks: z.boolean() })
  ).returns<Segments | null>(),
  /** Unless `compute` is set, it gives only what is already stored. A model that was tested on no rows has none. */
  'scores.yardsticks': takes(modelRequest.extend({ compute: z.boolean() })).returns<Yardsticks | null>(),
  /** Unless `compute` is set, it gives only a curve that is already stored. */
  'scores.learningCurve': takes(modelRequest.extend({ compute: z.boolean() })).returns<LearningCurve | null>()
}
