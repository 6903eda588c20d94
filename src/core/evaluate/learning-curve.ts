import { MarginError } from '../errors'
import { errorOfMean } from '../numeric/intervals'
import { sampleRows, seededRandom } from '../numeric/random'
import { meanOf } from '../numeric/statistics'
import type { FitPlan } from '../pipeline/fit'
import { goalOf, shapeOf } from '../settings/goal'
import { defaultSettings, type FitSettings } from '../settings/settings'
import { foldSplits, type Split, stratifiedSample } from '../splits/split'
import { leadIn, type MetricName, metrics } from '../tasks/metrics'
import { slicePredictions } from '../tasks/predictions'
import { stage, type Work } from '../work'
import { foldInflation, testSplits } from './cross-validation'

const SHARES = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1]
const LEAST_ROWS = 8

/** Enough of its own rows to show how well a fit knows them. */
const MOST_OWN_ROWS = 2000
/** A gain is worth having from this much, or in the target's units from this share of the error. */
const WORTHWHILE = 0.003
const WORTHWHILE_SHARE = 0.01

export interface LearningPoint {
  /** Training rows, on average over the folds. */
  rows: number
  /** Each fold's score on its test rows, and on its own training rows. */
  unseen: number[]
  own: number[]
}

export interface LearningCurve {
  metric: MetricName
  points: LearningPoint[]
  /** To "would more rows help?", by the `gain` in the metric from `fewerRows` to all of them. */
  answer: 'rising' | 'unclear' | 'level'
  gain: number
  fewerRows: number
  unfinished: boolean
}

/** Cross-validates on growing, nested samples of each fold's training rows. The holdout takes no part. */
export async function learningCurve(plan: FitPlan, work: Work): Promise<LearningCurve> {
  const { table, target, trainingRows } = plan
  const settings: FitSettings = { ...plan.settings, probability: false, interval: null, threshold: null }
  const metric = goalOf(settings, shapeOf(target))
  const splits = foldSplits(table, target, trainingRows, settings, settings.folds || defaultSettings.folds)
  const shares = SHARES.filter(
    (share) => splits.length > 1 && splits.every(({ train }) => share * train.length >= LEAST_ROWS)
  )
  const points = new Map<number, LearningPoint>()
  let unfinished = false
  for (const [place, share] of shares.entries()) {
    const parts = splits.map((split) => smallerSplit(plan, split, share))
    const progress = stage(
      work,
      (shares[place - 1] ?? 0) ** 2,
      share ** 2,
      `Fitting on ${Math.round(100 * share)}% of the rows`
    )
    const folds = (await testSplits(plan, parts, () => settings, progress)).filter(
      (fold) => typeof fold !== 'string'
    )
    if (folds.length < splits.length) continue
    unfinished ||= folds.some(({ converged }) => !converged)
    const score = (fold: number, from: number, to: number): number | [] =>
      metrics[metric].of(slicePredictions(folds[fold].tested, from, to)) ?? []
    const unseen = splits.flatMap(({ test }, fold) => score(fold, 0, test.length))
    if (unseen.length === 0) continue
    points.set(share, {
      rows: Math.round(meanOf(folds.map((fold) => fold.trainingRows))),
      unseen,
      own: splits.flatMap(({ test }, fold) => score(fold, test.length, parts[fold].test.length))
    })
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
  return { metric, points: [...points.values()], unfinished, ...judge(metric, half, whole, inflation) }
}

/** Its test rows are followed by some of its own training rows. */
function smallerSplit({ target, settings: { seed } }: FitPlan, split: Split, share: number): Split {
  const train = stratifiedSample(target, split.train, Math.round(share * split.train.length), seed)
  return {
    train,
    test: Int32Array.from([
      ...split.test,
      ...sampleRows(train, MOST_OWN_ROWS, seededRandom(seed, 'own rows'))
    ])
  }
}

/** By the gain from the last doubling of the rows, beside its standard error over the folds. */
function judge(
  metric: MetricName,
  half: LearningPoint,
  whole: LearningPoint,
  inflation: number
): Pick<LearningCurve, 'answer' | 'gain' | 'fewerRows'> {
  const gains = Float64Array.from(whole.unseen, (score, fold) => leadIn(metric, score, half.unseen[fold]))
  const gain = meanOf(gains)
  const error = errorOfMean(gains, { groups: null, inflation })?.error ?? Infinity
  const worthwhile = metrics[metric].unit === 'target' ? WORTHWHILE_SHARE * meanOf(half.unseen) : WORTHWHILE
  return {
    gain,
    fewerRows: half.rows,
    answer: gain <= worthwhile ? 'level' : gain < 2 * error ? 'unclear' : 'rising'
  }
}
