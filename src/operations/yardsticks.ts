import { joinFolds } from '#core/evaluate/cross-validation'
import { dependenceOf } from '#core/evaluate/dependence'
import type { TestSet } from '#core/evaluate/evaluation'
import { testOnFolds, testOnHoldout } from '#core/evaluate/paired-tests'
import { type TestSetMetrics, measureFolds, measureHoldout } from '#core/evaluate/test-sets'
import { foldSplits, type Split } from '#core/splits/split'
import type { TestPredictions } from '#core/tasks/test-predictions'
import { stage, unstoppable, type Work } from '#core/work'
import {
  testYardstick,
  type Yardstick,
  type YardstickName,
  yardstickNames,
  type Yardsticks
} from '#core/yardsticks/yardsticks'
import { withNotes } from '#presentation/evaluation-notes'
import { yardstickWords } from '#presentation/yardsticks'
import type { Evaluator } from './evaluate'

/** Gives what `compute` would. A yardstick's predictions do not depend on the SVM, so many models can share them. */
export type KeepYardstick = (
  name: YardstickName,
  compute: () => Promise<TestPredictions[]>
) => Promise<TestPredictions[]>

const evaluationOf = ({ measures, warnings: doubts }: TestSetMetrics): Yardstick['scores'] =>
  withNotes({ ...measures, estimate: 'unseen', beforeRefit: false }, doubts)

/** The rows that the yardsticks are tested on: the model's held-out rows or, without any, its folds. */
export async function yardstickTestSet(evaluator: Evaluator): Promise<TestSet> {
  return (await evaluator.holdout()) ? 'holdout' : 'crossValidation'
}

/** Each split's tested rows, in the order of the model's own. Null if the model has no tested rows. */
export async function predictByYardstick(
  name: YardstickName,
  evaluator: Evaluator,
  work: Work,
  keep: KeepYardstick = (_name, compute) => compute()
): Promise<TestPredictions[] | null> {
  const { plan } = evaluator
  const { table, target, settings, trainingRows } = plan
  const holdout = await evaluator.holdout()
  const folds = holdout ? null : await evaluator.outOfFold()
  const all = folds?.tested ? foldSplits(table, target, trainingRows, settings, settings.folds) : []
  const splits: Split[] = holdout
    ? [{ train: trainingRows, test: holdout.rows }]
    : (folds?.folds.map(({ index }) => all[index]) ?? [])
  if (splits.length === 0) return null
  const fitting = unstoppable(stage(work, 0, 1, `Fitting ${yardstickWords(name, target.task)}`))
  return keep(name, () => testYardstick(name, plan, splits, fitting))
}

/** Null if the model was tested on no rows. */
export async function measureYardsticks(
  evaluator: Evaluator,
  work: Work,
  keep?: KeepYardstick
): Promise<Yardsticks | null> {
  const { plan } = evaluator
  const { table, settings } = plan
  const holdout = await evaluator.holdout()
  const folds = holdout ? null : await evaluator.outOfFold()
  if (!holdout && !folds?.tested) return null

  async function measure(name: YardstickName, share: Work): Promise<Yardstick | null> {
    const parts = await predictByYardstick(name, evaluator, share, keep)
    if (!parts) return null
    if (holdout) {
      const scores = evaluationOf(measureHoldout(plan, parts[0]))
      const dependence = dependenceOf(table, settings, [holdout, parts[0]])
      return {
        scores,
        test: await testOnHoldout(holdout, parts[0], scores.goal, dependence, stage(share, 1, 1))
      }
    }
    const own = joinFolds(
      folds?.folds.map((fold, place) => ({ ...fold, lacks: [], converged: true, tested: parts[place] })) ?? []
    )
    const measured = measureFolds(plan, own)
    return (
      folds &&
      measured && { scores: evaluationOf(measured), test: testOnFolds(folds, own, measured.measures.goal) }
    )
  }

  const yardsticks: Yardsticks = {
    testSet: holdout ? 'holdout' : 'crossValidation',
    linear: null,
    boostedTrees: null
  }
  for (const [place, name] of yardstickNames.entries()) {
    const share = stage(work, place / yardstickNames.length, (place + 1) / yardstickNames.length)
    yardsticks[name] = await measure(name, unstoppable(share))
  }
  return yardsticks
}
