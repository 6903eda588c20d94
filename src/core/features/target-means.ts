// Encodes a level as the mean target of its rows, shrunk towards the mean of all rows (Micci-Barreca, 2001).
import { meanOf } from '../numeric/statistics'
import type { LevelColumn } from '../table/table'
import type { Response, ShiftAndScale, Scaling } from './feature-kind'
import { scaleFor } from './scaling'

/** The levels' means of one response. */
export interface TargetMeans extends ShiftAndScale {
  name: string
  /** The mean over all training rows, which is also the value for an unseen level. */
  prior: number
  /** The strength of the shrinkage, as a number of pseudo-rows with the value `prior` that are added to each level. */
  smoothing: number
  /** One mean for each of the feature's `levels`, followed by one for each of its `pooled` levels. */
  means: number[]
}

/** A category and a response. Position k of the response belongs to table row `rows[k]`. */
interface MeansSample {
  column: LevelColumn
  rows: Int32Array
  response: Response
}

/**
 * Each level's count of rows, and their sum of residuals. The index is code + 1, which puts the missing level first.
 */
interface LevelTotals {
  counts: Float64Array
  sums: Float64Array
}

const MIN_SMOOTHING = 0.5
const MAX_SMOOTHING = 100
export const MEANS_FOLDS = 5

/** Counts the included rows and sums their residuals, by level. A residual is a row's response minus the prior. */
function totalByLevel(
  { column, rows }: MeansSample,
  residuals: Float64Array,
  isIncluded: (position: number) => boolean
): LevelTotals {
  const { codes, levels } = column
  const counts = new Float64Array(levels.length + 1)
  const sums = new Float64Array(levels.length + 1)
  for (let at = 0; at < rows.length; at++) {
    if (!isIncluded(at)) continue
    const level = codes[rows[at]] + 1
    counts[level]++
    sums[level] += residuals[at]
  }
  return { counts, sums }
}

/**
 * Estimates the best smoothing: the variance within levels divided by the variance between levels, from a one-way
 * ANOVA.
 */
function estimateSmoothing({ counts, sums }: LevelTotals, residuals: Float64Array): number {
  const rowCount = residuals.length
  let levelCount = 0
  let squaresBetween = 0
  let squaredCounts = 0
  counts.forEach((count, level) => {
    if (count === 0) return
    levelCount++
    squaresBetween += sums[level] ** 2 / count
    squaredCounts += count ** 2
  })
  const totalSquares = residuals.reduce((sum, residual) => sum + residual ** 2, 0)
  const varianceWithin = (totalSquares - squaresBetween) / (rowCount - levelCount)
  const varianceBetween =
    (squaresBetween - (levelCount - 1) * varianceWithin) / (rowCount - squaredCounts / rowCount)
  if (rowCount === levelCount || levelCount === 1 || !(varianceBetween > 0)) return MAX_SMOOTHING
  return Math.max(MIN_SMOOTHING, Math.min(MAX_SMOOTHING, varianceWithin / varianceBetween))
}

/** Fits the smoothed mean of each level in `codes`. */
export function fitTargetMeans(sample: MeansSample, codes: number[], scaling: Scaling): TargetMeans {
  const { column, rows } = sample
  const { name, values } = sample.response
  const prior = meanOf(values)
  const residuals = values.map((value) => value - prior)
  const totals = totalByLevel(sample, residuals, () => true)
  const smoothing = estimateSmoothing(totals, residuals)
  const meanFor = (code: number): number =>
    prior + totals.sums[code + 1] / (totals.counts[code + 1] + smoothing)
  const meansByRow = values.map((_, at) => meanFor(column.codes[rows[at]]))
  const { shift, scale } = scaleFor(meansByRow, scaling)
  return { name, prior, smoothing, means: codes.map(meanFor), shift, scale }
}

/**
 * For each training row, returns its level's mean over the other folds. A mean that included the row's own target would
 * leak it.
 */
export function outOfFoldMeans(
  sample: MeansSample,
  { prior, smoothing }: TargetMeans,
  folds: Int32Array
): Float64Array {
  const { column, rows } = sample
  const residuals = sample.response.values.map((value) => value - prior)
  const totalsOutsideFold = Array.from({ length: MEANS_FOLDS }, (_, fold) =>
    totalByLevel(sample, residuals, (at) => folds[at] !== fold)
  )
  return residuals.map((_, at) => {
    const { counts, sums } = totalsOutsideFold[folds[at]]
    const level = column.codes[rows[at]] + 1
    return prior + sums[level] / (counts[level] + smoothing)
  })
}
