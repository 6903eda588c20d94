import { cancelled, MarginError } from '../errors'
import { joinFolds, type OutOfFold, partsOf, testSplits, withThreshold } from '../evaluate/cross-validation'
import { errorOfMean, independent } from '../numeric/intervals'
import { counted } from '../phrases'
import { mapFolds, trainableFolds } from '../pipeline/folds'
import { keepFeatures, rankFeatures } from '../pipeline/select'
import type { FitContext } from '../pipeline/training'
import type { SelectionMethod } from '../settings/selection'
import type { FitSettings } from '../settings/settings'
import { type MetricName, metrics } from '../tasks/metrics'
import { stage, type Work } from '../work'

export interface CurvePoint {
  count: number
  /** Over all the folds' rows. */
  score: number
  /** The standard error of the mean of the folds' scores. */
  error: number
}

export interface FeatureCurve {
  method: SelectionMethod
  metric: MetricName
  rows: number
  folds: number
  /** On all the training rows, the best first: what a model would keep. */
  ranking: string[]
  /** The fewest features first. */
  points: CurvePoint[]
  /** The fewest whose score is within a standard error of the best. */
  suggested: number | null
}

const EVERY_COUNT_UP_TO = 10
const GROWTH = 1.4

/** Every count while they are few, then ever further apart, and always all of them. */
function countsToTry(features: number): number[] {
  const counts: number[] = []
  for (
    let count = 1;
    count < features;
    count = count < EVERY_COUNT_UP_TO ? count + 1 : 5 * Math.round((GROWTH * count) / 5)
  )
    counts.push(count)
  return [...counts, features]
}

function suggestedCount(points: CurvePoint[], metric: MetricName): number | null {
  if (points.length === 0) return null
  const sign = metrics[metric].higherIsBetter ? 1 : -1
  const best = points.reduce((a, b) => (sign * b.score > sign * a.score ? b : a))
  return (points.find(({ score }) => sign * (best.score - score) <= best.error) ?? best).count
}

/** The cross-validated score against the number of features kept. Each fold ranks them on its own training rows. */
export async function featureCurve(
  context: FitContext,
  rows: Int32Array,
  given: FitSettings,
  { method, metric }: Pick<FeatureCurve, 'method' | 'metric'>,
  work: Work,
  onUpdate?: (curve: FeatureCurve) => void
): Promise<FeatureCurve> {
  // Calibration would cost six fits for one, and hardly moves the curve.
  const settings = {
    ...given,
    probability: false,
    interval: null,
    total: 'free' as const,
    threshold: given.probability ? null : given.threshold
  }
  const splits = trainableFolds(context, rows, settings)
  const rankingShare = method === 'top' ? 0.05 : 0.4
  const parts = [...splits, { train: rows, test: new Int32Array(0) }]
  const rankings = await mapFolds(parts, stage(work, 0, rankingShare), null, ({ train }, _fold, share) =>
    rankFeatures(context, train, settings, { method, count: 1 }, share)
  )
  if (work.stopping) throw cancelled()

  const points: CurvePoint[] = []
  const about = { method, metric, rows: rows.length, folds: splits.length, ranking: rankings[splits.length] }
  const curve = (): FeatureCurve => ({
    ...about,
    points: [...points],
    suggested: suggestedCount(points, metric)
  })
  onUpdate?.(curve())
  const counts = countsToTry(settings.features.length)
  let failure = 'These rows cannot be judged by this goal. Choose another.'
  for (const [index, count] of counts.entries()) {
    const share = stage(
      stage(work, rankingShare, 1),
      index / counts.length,
      (index + 1) / counts.length,
      `Scoring ${counted(count, 'feature')}`
    )
    share.report({ message: '', fraction: 0 })
    const inFold = (fold: number): FitSettings => keepFeatures(settings, rankings[fold].slice(0, count))
    const outOfFold = withThreshold(joinFolds(await testSplits(context, splits, inFold, share)), settings)
    if (work.stopping) return curve()
    failure = outOfFold.failures.at(0) ?? failure
    const point = pointOf(outOfFold, count, metric)
    if (point) points.push(point)
    onUpdate?.(curve())
  }
  if (points.length === 0)
    throw new MarginError('no-curve', `No number of features could be scored. ${failure}`)
  return curve()
}

/** Null unless every fold was fitted: a point on fewer rows could not be compared with the rest. */
function pointOf(outOfFold: OutOfFold, count: number, metric: MetricName): CurvePoint | null {
  const score =
    outOfFold.tested && outOfFold.failures.length === 0 ? metrics[metric].of(outOfFold.tested) : null
  if (score === null) return null
  const byFold = partsOf(outOfFold).flatMap((part) => metrics[metric].of(part) ?? [])
  return { count, score, error: errorOfMean(Float64Array.from(byFold), independent)?.error ?? 0 }
}
