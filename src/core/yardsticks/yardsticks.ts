// Other learners' predictions for the rows that a model is tested on. They are scored, and then forgotten.
import type { Evaluation, TestSet } from '../evaluate/evaluation'
import type { PairedTest } from '../evaluate/paired-tests'
import { bestThreshold } from '../evaluate/threshold'
import { isTermKind } from '../features/terms'
import type { Transform } from '../features/transform'
import { tabulate, valuesAt } from '../numeric/arrays'
import { meanAndDeviation } from '../numeric/statistics'
import type { FitPlan } from '../pipeline/fit'
import { mapFolds } from '../pipeline/folds'
import { goalOf, shapeOf } from '../settings/goal'
import { badSettings } from '../settings/settings'
import { isProse, withWords } from '../settings/text-defaults'
import { foldSplits, type Split, stratifiedSample } from '../splits/split'
import { columnsNamed } from '../table/table'
import { byTask, findsOutliers, hasClasses } from '../tasks/by-task'
import { likeliest } from '../tasks/class-rule'
import { joinPredictions, type Predictions } from '../tasks/predictions'
import { trainingWeights } from '../tasks/row-weights'
import { type ClassTarget, countByClass, type NumberTarget } from '../tasks/target'
import { testPredictionsOf } from '../tasks/tasks'
import { atThreshold, type TestPredictions } from '../tasks/test-predictions'
import { stage, type Work } from '../work'
import { boostedTrees } from './boosted-trees'
import type { Examples, Learner } from './learner'
import { linearModel } from './linear-model'
import { type Answers, lossOf, probabilitiesOf } from './loss'

export const yardstickNames = ['linear', 'boostedTrees'] as const
export type YardstickName = (typeof yardstickNames)[number]

export interface Yardstick {
  scores: Evaluation
  /** The model comes first in it. */
  test: PairedTest | null
}

export interface Yardsticks extends Record<YardstickName, Yardstick | null> {
  testSet: TestSet
}

const learners: Record<YardstickName, Learner> = { linear: linearModel, boostedTrees }

/** Tuning uses up to three of five folds, to test on this many rows. */
const TUNING_ROWS = 600
export const MOST_YARDSTICK_ROWS = 200_000

/** A text is split as the model splits it. Prose that the model takes for a category is read as words all the same. */
function termsFor({ table, settings }: FitPlan): Transform[] {
  const prose = columnsNamed(table, settings.features).filter(isProse)
  return withWords(
    settings.transforms.filter(({ kind, column }) => isTermKind(kind) && settings.features.includes(column)),
    prose.map(({ name }) => name)
  )
}

interface Coding {
  answersOf(rows: Int32Array): Answers
  predictionsOf(outputs: Float64Array): Predictions
}

/** `balanced` labels each row as if the classes were equally common. */
function codingOf(target: ClassTarget | NumberTarget, train: Int32Array, balanced: boolean): Coding {
  const weightsOf = (rows: Int32Array): Float64Array =>
    trainingWeights(target, rows) ?? new Float64Array(rows.length).fill(1)
  return byTask<ClassTarget | NumberTarget, Coding>(target, {
    regress({ task, values }) {
      const { mean, deviation } = meanAndDeviation(valuesAt(values, train))
      return {
        answersOf: (rows) => ({
          classCount: 0,
          values: tabulate(rows.length, (at) => (values[rows[at]] - mean) / (deviation || 1)),
          weights: weightsOf(rows)
        }),
        predictionsOf: (outputs) => ({ task, values: outputs.map((output) => mean + deviation * output) })
      }
    },
    classify(own) {
      const { task, classes, labels } = own
      const labelWeights = countByClass(own, train).map((count) => (balanced ? count && 1 / count : 1))
      return {
        answersOf: (rows) => ({
          classCount: classes.length,
          values: valuesAt(labels, rows),
          weights: weightsOf(rows)
        }),
        predictionsOf(outputs) {
          const probabilities = probabilitiesOf(classes.length, outputs)
          const unlabelled = {
            task,
            classes,
            probabilities,
            scores: null,
            votes: null,
            labels: new Int32Array(probabilities.length / classes.length)
          }
          return { ...unlabelled, labels: likeliest(unlabelled, labelWeights) }
        }
      }
    }
  })
}

/** The path and the step along it with the least loss in some folds of the training rows. */
async function tune(
  { paths, mayImprove }: Learner,
  folds: Examples[],
  { answersOf }: Coding,
  work: Work
): Promise<{ path: number; step: number }> {
  let best = { path: 0, step: 0, loss: Infinity }
  for (const [path, follow] of paths.entries()) {
    const losses: number[][] = []
    for (const examples of folds) {
      work.report({ message: '', fraction: (path + losses.length / folds.length) / paths.length })
      const [own, answers]: [number[], Answers] = [[], answersOf(examples.test)]
      await follow(examples, work, (outputs) => {
        own.push(lossOf(answers, outputs))
        return mayImprove(own)
      })
      losses.push(own)
    }
    for (let step = 0; losses.some((own) => step < own.length); step++) {
      const loss = losses.reduce((sum, own) => sum + own[Math.min(step, own.length - 1)], 0)
      if (loss < best.loss) best = { path, step, loss }
    }
  }
  return best
}

/** Tunes and fits on the split's training rows alone, and predicts its test rows. */
async function testSplit(
  name: YardstickName,
  plan: FitPlan,
  split: Split,
  work: Work
): Promise<TestPredictions> {
  const { table, target, settings } = plan
  if (findsOutliers(target)) throw badSettings('Yardsticks need a target, and finding unusual rows has none.')
  const goal = goalOf(settings, shapeOf(target))
  const terms = termsFor(plan)
  const train = stratifiedSample(target, split.train, MOST_YARDSTICK_ROWS, settings.seed)
  const coding = codingOf(target, train, goal === 'balancedAccuracy')
  const examplesOf = ({ train, test }: Split): Examples => ({
    table,
    features: settings.features,
    terms,
    train,
    test,
    answers: coding.answersOf(train)
  })
  const folds = foldSplits(table, target, train, settings, 5).slice(
    -Math.min(3, Math.ceil((5 * TUNING_ROWS) / train.length))
  )
  const { path, step } = await tune(learners[name], folds.map(examplesOf), coding, stage(work, 0, 0.7))
  async function predict(own: Split): Promise<TestPredictions> {
    let outputs: Float64Array = new Float64Array(0)
    await learners[name].paths[path](
      examplesOf(own),
      work,
      (latest, reached) => ((outputs = latest), reached < step)
    )
    return testPredictionsOf(target, own.test, coding.predictionsOf(outputs))
  }
  const tested = await predict({ train, test: split.test })
  if (
    !hasClasses(tested) ||
    tested.classes.length !== 2 ||
    (goal !== 'f1' && goal !== 'mcc') ||
    folds.length === 0
  )
    return tested
  const outOfFold = joinPredictions(await mapFolds(folds, stage(work, 0.7, 1), null, predict))
  return hasClasses(outOfFold) ? atThreshold(tested, bestThreshold(outOfFold, goal) ?? 0.5) : tested
}

/** Each split's tested rows. */
export function testYardstick(
  name: YardstickName,
  plan: FitPlan,
  splits: Split[],
  work: Work
): Promise<TestPredictions[]> {
  return mapFolds(splits, work, null, (split, _fold, share) => testSplit(name, plan, split, share))
}
