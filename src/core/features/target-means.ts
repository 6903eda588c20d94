// A level as the mean target of its rows, shrunk towards the mean of all (Micci-Barreca, 2001).
import { meanOf } from '../numeric/statistics'
import type { LevelColumn } from '../table/table'
import type { Response, Scaled, Scaling } from './feature-kind'
import { scaleFor } from './scaling'

/** For one response. */
export interface TargetMeans extends Scaled {
  name: string
  /** Over all training rows. An unseen level takes it. */
  prior: number
  /** How many rows of the prior join each level's own. */
  smoothing: number
  /** One for each of the feature's levels, and then for each of its pooled ones. */
  means: number[]
}

const LEAST_SMOOTHING = 0.5
const MOST_SMOOTHING = 100
export const MEANS_FOLDS = 5

/** Each level's rows and their summed departure from the prior, by code + 1, which puts the gap first. */
interface Totals {
  counts: Float64Array
  sums: Float64Array
}

function totalsOf(
  { codes, levels }: LevelColumn,
  rows: Int32Array,
  departures: Float64Array,
  include: (at: number) => boolean
): Totals {
  const counts = new Float64Array(levels.length + 1)
  const sums = new Float64Array(levels.length + 1)
  for (let at = 0; at < rows.length; at++) {
    if (!include(at)) continue
    counts[codes[rows[at]] + 1]++
    sums[codes[rows[at]] + 1] += departures[at]
  }
  return { counts, sums }
}

/** The variance within levels over that between them, from a one-way analysis of variance. */
function smoothingFor({ counts, sums }: Totals, departures: Float64Array): number {
  const rows = departures.length
  let levels = 0
  let between = 0
  let squaredCounts = 0
  counts.forEach((count, level) => {
    if (count === 0) return
    levels++
    between += sums[level] ** 2 / count
    squaredCounts += count ** 2
  })
  const within = (departures.reduce((sum, departure) => sum + departure ** 2, 0) - between) / (rows - levels)
  const ofLevels = (between - (levels - 1) * within) / (rows - squaredCounts / rows)
  if (rows === levels || levels === 1 || !(ofLevels > 0)) return MOST_SMOOTHING
  return Math.max(LEAST_SMOOTHING, Math.min(MOST_SMOOTHING, within / ofLevels))
}

/** `codes` are those of the levels whose means are wanted. */
export function fitTargetMeans(
  column: LevelColumn,
  rows: Int32Array,
  { name, values }: Response,
  codes: number[],
  scaling: Scaling
): TargetMeans {
  const prior = meanOf(values)
  const departures = values.map((value) => value - prior)
  const totals = totalsOf(column, rows, departures, () => true)
  const smoothing = smoothingFor(totals, departures)
  const meanFor = (code: number): number =>
    prior + totals.sums[code + 1] / (totals.counts[code + 1] + smoothing)
  const { shift, scale } = scaleFor(
    values.map((_, at) => meanFor(column.codes[rows[at]])),
    scaling
  )
  return { name, prior, smoothing, means: codes.map(meanFor), shift, scale }
}

/** Each training row's mean from the other folds alone. With its own target in it, a model would trust it too much. */
export function outOfFoldMeans(
  column: LevelColumn,
  rows: Int32Array,
  { values }: Response,
  { prior, smoothing }: TargetMeans,
  folds: Int32Array
): Float64Array {
  const departures = values.map((value) => value - prior)
  const others = Array.from({ length: MEANS_FOLDS }, (_, fold) =>
    totalsOf(column, rows, departures, (at) => folds[at] !== fold)
  )
  return values.map((_, at) => {
    const { counts, sums } = others[folds[at]]
    const level = column.codes[rows[at]] + 1
    return prior + sums[level] / (counts[level] + smoothing)
  })
}
