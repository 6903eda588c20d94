import { z } from 'zod'
import type { Curves } from '#core/evaluate/curves'
import { type Evaluation, type Evaluations, testSets } from '#core/evaluate/evaluation'
import type { LearningCurve } from '#core/evaluate/learning-curve'
import type { TradeOff } from '#core/evaluate/threshold'
import type { Worth } from '#core/evaluate/worth'
import type { Segments } from '#core/yardsticks/by-segment'
import type { Yardsticks } from '#core/yardsticks/yardsticks'
import { id, takes } from './endpoint'

const model = z.object({ modelId: id })
const tested = model.extend({ source: z.enum(testSets) })
const label = z.number().int().nonnegative()

/** The failure of whatever needs folds that are slow or were cancelled, until `scores.crossValidate` has made them. */
export const FOLDS_DEFERRED = 'folds-deferred'

export const scoresContract = {
  'scores.crossValidate': takes(model).returns<null>(),
  /** Notes that the user has cancelled its folds. */
  'scores.deferFolds': takes(model).returns<null>(),
  /** Computes whichever is missing. An imported model's are its file's. */
  'scores.model': takes(model).returns<Evaluations>(),
  /** Null where that way of testing is off. Fails with "no-folds" if no fold can be fitted. */
  'scores.source': takes(tested).returns<Evaluation | null>(),
  /** The rows of one cell of the confusion matrix. */
  'scores.rows': takes(tested.extend({ actual: label, predicted: label })).returns<Int32Array>(),
  'scores.curves': takes(
    z.object({ modelIds: z.array(id), source: z.enum(testSets), className: z.string().nullable() })
  ).returns<(Curves | null)[]>(),
  /** On out-of-fold scores. Null where the folds cannot speak for the model's threshold. */
  'scores.tradeOff': takes(model).returns<TradeOff | null>(),
  /** By the model's own stakes. Null unless it has two classes, and folds that tested both. */
  'scores.worth': takes(model).returns<Worth | null>(),
  /** The column is one of the model's table. Null where that way of testing gave no rows. */
  'scores.segments': takes(
    tested.extend({ column: z.string(), yardsticks: z.boolean() })
  ).returns<Segments | null>(),
  /** Unless `compute`, it gives only what is already stored. Null too for a model that was tested on no rows. */
  'scores.yardsticks': takes(model.extend({ compute: z.boolean() })).returns<Yardsticks | null>(),
  /** Unless `compute`, it gives only a curve that is already stored. */
  'scores.learningCurve': takes(model.extend({ compute: z.boolean() })).returns<LearningCurve | null>()
}
