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

/** The training metric is measured on a sample of at most this many training rows. */
const MAX_RETESTED_ROWS = 2000
/** The smallest improvement in a metric that counts as worthwhile. */
const WORTHWHILE_GAIN = 0.003
/** The smallest worthwhile improvement in a metric with the target's units, as a share of the error. */
const WORTHWHILE_SHARE = 0.01

/** One point of the curve. It is stored in the library, so its field names must not change. */
export interface LearningPoint {
  /** The number of training rows, on average over the folds. */
  rows: number
  /** The metric of each fold on its test rows. */
  unseen: number[]
  /** The metric of each fold on its training rows. */
  own: number[]
}

export interface LearningCurve {
  metric: MetricName
  points: LearningPoint[]
  /**
   * Whether more rows would help. It is based on `gain`, the improvement from `fewerRows` training rows to all of them.
   */
  answer: 'rising' | 'unclear' | 'level'
  gain: number
  fewerRows: number
  unfinished: boolean
}

/** Cross-validates on growing, nested samples of each fold's training rows. The holdout is not used. */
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

/**
 * Keeps a share of the training rows. Appends a sample of the kept rows to the test rows, so that one pass yields both
 * the test metric and the training metric.
 */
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

/** Decides whether the curve still rises, by comparing the gain from the last doubling with its standard error. */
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
