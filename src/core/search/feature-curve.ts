// How a model's cross-validated metric depends on the number of features that it keeps.
import { cancelled, MarginError } from '../errors'
import {
  joinFolds,
  type OutOfFold,
  predictionsByFold,
  testSplits,
  withThreshold
} from '../evaluate/cross-validation'
import { standardErrorOfMean, independent } from '../numeric/intervals'
import { counted } from '../phrases'
import type { FitPlan } from '../pipeline/fit'
import { mapFolds, trainableFolds } from '../pipeline/folds'
import { keepFeatures, rankFeatures } from '../pipeline/select'
import type { SelectionMethod } from '../settings/selection'
import type { FitSettings } from '../settings/settings'
import { type MetricName, metrics } from '../tasks/metrics'
import { stage, type Work } from '../work'
import { pickWinner } from './ties'

export interface CurvePoint {
  /** How many features were kept. */
  count: number
  /** The value of the metric over the test rows of all folds. */
  metricValue: number
  /** The standard error of the mean of the folds' metrics. */
  error: number
}

export interface FeatureCurve {
  method: SelectionMethod
  metric: MetricName
  rows: number
  folds: number
  /** The features ranked on all the training rows, the best first. A model keeps them in this order. */
  ranking: string[]
  /** In ascending order of feature count. */
  points: CurvePoint[]
  /** The fewest features whose metric is within a standard error of the best. */
  suggested: number | null
}

const EVERY_COUNT_UP_TO = 10
/**
 * Above `EVERY_COUNT_UP_TO`, each count is the previous count times this factor, rounded to a multiple of `ROUND_TO`.
 */
const GROWTH = 1.4
const ROUND_TO = 5
/** The share of the time that ranking the features takes. */
const rankingShares: Record<SelectionMethod, number> = { top: 0.05, eliminate: 0.4 }

function nextCount(count: number): number {
  return count < EVERY_COUNT_UP_TO ? count + 1 : ROUND_TO * Math.round((GROWTH * count) / ROUND_TO)
}

/** Returns the feature counts to try, at increasing intervals. The last is `featureCount`. */
function countsToTry(featureCount: number): number[] {
  const counts: number[] = []
  for (let count = 1; count < featureCount; count = nextCount(count)) counts.push(count)
  return [...counts, featureCount]
}

function suggestCount(points: CurvePoint[], metric: MetricName): number | null {
  const winner = pickWinner(points, {
    lossOf: ({ metricValue }) => (metrics[metric].higherIsBetter ? -metricValue : metricValue),
    tolerance: (best) => best.error,
    compareSimplicity: (a, b) => a.count - b.count
  })
  return winner?.count ?? null
}

/** Turns off calibration, which would need six times as many fits and barely changes the curve. */
function withoutCalibration(settings: FitSettings): FitSettings {
  const threshold = settings.probability ? null : settings.threshold
  return { ...settings, probability: false, interval: null, total: 'free', threshold }
}

/** Cross-validates several numbers of features. Each fold ranks the features on its own training rows. */
export async function featureCurve(
  plan: FitPlan,
  { method, metric }: Pick<FeatureCurve, 'method' | 'metric'>,
  work: Work,
  onUpdate?: (curve: FeatureCurve) => void
): Promise<FeatureCurve> {
  const rows = plan.trainingRows
  const settings = withoutCalibration(plan.settings)
  const splits = trainableFolds(plan, rows, settings)
  const allTrainingRows = { train: rows, test: new Int32Array(0) }
  const rankings = await mapFolds(
    [...splits, allTrainingRows],
    stage(work, 0, rankingShares[method]),
    null,
    ({ train }, _fold, foldWork) =>
      // A count of 1 makes recursive elimination rank all the features. The 'top' method ignores the count.
      rankFeatures(plan, train, { ...settings, select: { method, count: 1 } }, foldWork)
  )
  if (work.stopping) throw cancelled()

  const points: CurvePoint[] = []
  const curveSoFar = (): FeatureCurve => ({
    method,
    metric,
    rows: rows.length,
    folds: splits.length,
    ranking: rankings[splits.length],
    points: [...points],
    suggested: suggestCount(points, metric)
  })
  onUpdate?.(curveSoFar())

  const counts = countsToTry(settings.features.length)
  const fitting = stage(work, rankingShares[method], 1)
  let failure = 'These rows cannot be judged by this goal. Choose another.'
  for (const [index, count] of counts.entries()) {
    const message = `Scoring ${counted(count, 'feature')}`
    const countWork = stage(fitting, index / counts.length, (index + 1) / counts.length, message)
    countWork.report({ message, fraction: 0 })
    const settingsIn = (fold: number): FitSettings => keepFeatures(settings, rankings[fold].slice(0, count))
    const folds = await testSplits(plan, splits, settingsIn, countWork)
    const outOfFold = withThreshold(joinFolds(folds), settings)
    if (work.stopping) return curveSoFar()
    failure = outOfFold.failures.at(0) ?? failure
    const point = measurePoint(outOfFold, count, metric)
    if (point) points.push(point)
    onUpdate?.(curveSoFar())
  }
  if (points.length === 0)
    throw new MarginError('no-curve', `No number of features could be scored. ${failure}`)
  return curveSoFar()
}

/** Returns null unless every fold was fitted, since a point on fewer rows could not be compared with the rest. */
function measurePoint(outOfFold: OutOfFold, count: number, metric: MetricName): CurvePoint | null {
  if (!outOfFold.tested || outOfFold.failures.length > 0) return null
  const metricValue = metrics[metric].compute(outOfFold.tested)
  if (metricValue === null) return null
  const byFold = predictionsByFold(outOfFold).flatMap(
    (predictions) => metrics[metric].compute(predictions) ?? []
  )
  return {
    count,
    metricValue,
    error: standardErrorOfMean(Float64Array.from(byFold), independent)?.error ?? 0
  }
}
