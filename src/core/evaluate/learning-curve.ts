// Answers "would more rows help?", by fitting on growing shares of the training rows.
import { MarginError } from '../errors'
import { standardErrorOfMean } from '../numeric/intervals'
import { sampleRows, seededRandom } from '../numeric/random'
import { meanOf } from '../numeric/statistics'
import type { FitPlan } from '../pipeline/fit'
import { goalOf, targetShapeOf } from '../settings/goal'
import { defaultSettings, type FitSettings } from '../settings/settings'
import { foldSplits, type Split, stratifiedSample } from '../splits/split'
import { improvementIn, type MetricName, metrics } from '../tasks/metrics'
import { slicePredictions } from '../tasks/predictions'
import { stage, type Work } from '../work'
import { foldInflation, type FoldPredictions, testSplits } from './cross-validation'

const SHARES = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1]
const MIN_ROWS = 8

/** So many of its training rows are enough to show how well a fit knows them. */
const MAX_RETESTED_ROWS = 2000
/** A gain in a metric is worth having from this size. */
const WORTHWHILE_GAIN = 0.003
/** In a metric that has the target's units, a gain is worth having from this share of the error. */
const WORTHWHILE_SHARE = 0.01

/** The library stores this. */
export interface LearningPoint {
  /** This is the number of training rows, on average over the folds. */
  rows: number
  /** Each fold's metric on its test rows is in `unseen`, and that on its training rows in `own`. */
  unseen: number[]
  own: number[]
}

export interface LearningCurve {
  metric: MetricName
  points: LearningPoint[]
  /** The answer rests on the `gain` in the metric, from `fewerRows` training rows to all of them. */
  answer: 'rising' | 'unclear' | 'level'
  gain: number
  fewerRows: number
  unfinished: boolean
}

/** Cross-validates on growing, nested samples of each fold's training rows. The holdout takes no part. */
export async function learningCurve(plan: FitPlan, work: Work): Promise<LearningCurve> {
  const { table, target, trainingRows } = plan
  const settings: FitSettings = { ...plan.settings, probability: false, interval: null, threshold: null }
  const metric = goalOf(settings, targetShapeOf(target))
  const splits = foldSplits(table, target, trainingRows, {
    ...settings,
    folds: settings.folds || defaultSettings.folds
  })
  const shares = SHARES.filter(
    (share) => splits.length > 1 && splits.every(({ train }) => share * train.length >= MIN_ROWS)
  )
  const points = new Map<number, LearningPoint>()
  let unfinished = false
  for (const [at, share] of shares.entries()) {
    const smallerSplits = splits.map((split) => shrinkSplit(plan, split, share))
    // The time of a fit grows roughly with the square of its rows.
    const progressBefore = (shares[at - 1] ?? 0) ** 2
    const step = stage(work, progressBefore, share ** 2, `Fitting on ${Math.round(100 * share)}% of the rows`)
    const results = await testSplits(plan, smallerSplits, () => settings, step)
    const folds = results.filter((result) => typeof result !== 'string')
    if (folds.length < splits.length) continue
    if (folds.some(({ converged }) => !converged)) unfinished = true
    const point = measurePoint(metric, folds, splits)
    if (point.unseen.length > 0) points.set(share, point)
  }
  const half = points.get(1 / 2)
  const whole = points.get(1)
  if (!half || !whole)
    throw new MarginError(
      'no-learning-curve',
      'Half of the rows are too few to fit in every fold, so there is no curve. More rows would certainly help.'
    )
  const inflation = foldInflation(
    splits.map(({ train, test }) => ({ trainingRows: train.length, testedRows: test.length }))
  )
  return {
    metric,
    points: [...points.values()],
    unfinished,
    ...judgeDoubling(metric, half, whole, inflation)
  }
}

/** Keeps a share of the training rows. It appends some of those to the test rows, so that one pass predicts both. */
function shrinkSplit({ target, settings }: FitPlan, split: Split, share: number): Split {
  const train = stratifiedSample(target, split.train, Math.round(share * split.train.length), settings.seed)
  const retested = sampleRows(train, MAX_RETESTED_ROWS, seededRandom(settings.seed, 'own rows'))
  return { train, test: Int32Array.from([...split.test, ...retested]) }
}

/** `folds` are the predictions for the shrunk splits, and `splits` the original ones. */
function measurePoint(metric: MetricName, folds: FoldPredictions[], splits: Split[]): LearningPoint {
  const point: LearningPoint = {
    rows: Math.round(meanOf(folds.map((fold) => fold.trainingRows))),
    unseen: [],
    own: []
  }
  for (const [at, { tested }] of folds.entries()) {
    const unseenCount = splits[at].test.length
    const onUnseen = metrics[metric].compute(slicePredictions(tested, 0, unseenCount))
    const onTraining = metrics[metric].compute(slicePredictions(tested, unseenCount, tested.rows.length))
    if (onUnseen !== null) point.unseen.push(onUnseen)
    if (onTraining !== null) point.own.push(onTraining)
  }
  return point
}

/** Judges by the gain from the last doubling of the rows, beside its standard error over the folds. */
function judgeDoubling(
  metric: MetricName,
  half: LearningPoint,
  whole: LearningPoint,
  inflation: number
): Pick<LearningCurve, 'answer' | 'gain' | 'fewerRows'> {
  const gains = Float64Array.from(whole.unseen, (value, fold) =>
    improvementIn(metric, value, half.unseen[fold])
  )
  const gain = meanOf(gains)
  const standardError = standardErrorOfMean(gains, { groups: null, inflation })?.error ?? Infinity
  const worthwhile =
    metrics[metric].unit === 'target' ? WORTHWHILE_SHARE * meanOf(half.unseen) : WORTHWHILE_GAIN
  let answer: LearningCurve['answer'] = 'rising'
  if (gain <= worthwhile) answer = 'level'
  else if (gain < 2 * standardError) answer = 'unclear'
  return { gain, fewerRows: half.rows, answer }
}
