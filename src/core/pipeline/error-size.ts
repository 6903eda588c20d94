// How the size of a regression's errors varies from row to row: a few ramps, chosen one by one while they clearly help.
// It is a gamma regression with a log link, of √|error|, which wild errors sway less than |error| or its square.
import { tabulate, valuesAt } from '../numeric/arrays'
import type { Matrix } from '../numeric/matrix'
import { meanOf, quantilesOf } from '../numeric/statistics'
import type { Ramp } from '../tasks/fitted-target'
import { rampAt } from '../tasks/prediction-interval'
import type { Work } from '../work'

/** Errors on unseen rows, in units of the score. Position k is row `rows[k]` of the matrix. */
export interface Errors {
  matrix: Matrix
  rows: Int32Array
  scores: Float64Array
  errors: Float64Array
}

/** A ramp with no weight yet, and its height at each position. */
interface RampCandidate extends Omit<Ramp, 'weight'> {
  heights: Float64Array
}

export interface RampCandidates {
  best: RampCandidate[]
  /** The squared z-score that a ramp needs. The best of so many useless ones seldom reaches it. */
  bar: number
  /** √|error|, kept a little above 0. */
  roots: Float64Array
}

const KNOTS = [0.02, 0.25, 0.5, 0.75, 0.98]
const MOST_CANDIDATES = 200
const MOST_RAMPS = 24
/** Of the mean. */
const LEAST_ROOT = 0.03
const SWEEPS = 4

/** The slope of `values` on `heights` among some positions, and its squared z-score. */
function regress(
  heights: Float64Array,
  values: Float64Array,
  among: Int32Array
): { slope: number; fit: number } {
  let x = 0
  let y = 0
  let xx = 0
  let xy = 0
  let yy = 0
  for (let index = 0; index < among.length; index++) {
    const height = heights[among[index]]
    const value = values[among[index]]
    x += height
    y += value
    xx += height * height
    xy += height * value
    yy += value * value
  }
  const { length } = among
  const spread = xx - (x * x) / length
  const together = xy - (x * y) / length
  // A ramp that few rows are on would only learn their luck.
  if (spread < 4) return { slope: 0, fit: 0 }
  return { slope: together / spread, fit: (length * together ** 2) / (spread * (yy - (y * y) / length)) || 0 }
}

/** From every knot of a column to every later one. */
function rampsOver(column: number | null, values: Float64Array): RampCandidate[] {
  const knots = [...new Set(quantilesOf(values.slice(), KNOTS))]
  return knots.flatMap((from, at) =>
    knots.slice(at + 1).map((to) => ({
      column,
      from,
      to,
      heights: tabulate(values.length, (position) => rampAt({ from, to }, values[position]))
    }))
  )
}

/** Of a wide table's ramps, only the most promising are kept. */
export async function candidateRamps(
  { matrix, rows, scores, errors }: Errors,
  work: Work
): Promise<RampCandidates> {
  const plain = errors.map((error) => Math.sqrt(Math.abs(error)))
  const least = LEAST_ROOT * meanOf(plain) || 1
  const roots = plain.map((root) => root + least)
  const all = Int32Array.from(rows.keys())
  let kept = [] as (RampCandidate & { fit: number })[]
  let tried = 0
  const trim = (): typeof kept => (kept = kept.sort((a, b) => b.fit - a.fit).slice(0, MOST_CANDIDATES))
  for (const column of [null, ...Array(matrix.columns).keys()]) {
    await work.checkpoint()
    const values =
      column === null
        ? scores
        : tabulate(rows.length, (at) => matrix.values[rows[at] * matrix.columns + column])
    for (const ramp of rampsOver(column, values))
      kept.push({ ...ramp, fit: regress(ramp.heights, roots, all).fit })
    tried++
    if (kept.length > 2 * MOST_CANDIDATES) trim()
  }
  return { best: trim(), bar: 6 + 2 * Math.log(tried), roots }
}

/** Learns from the positions `among` alone. */
export function fitRamps({ best, bar, roots }: RampCandidates, among: Int32Array): Ramp[] {
  const weights = new Map<RampCandidate, number>()
  // Each root over its fitted value. Its mean is kept at 1, which fits the constant.
  const ratios = roots.slice()
  const centre = (): void => {
    const mean = meanOf(valuesAt(ratios, among))
    for (const at of among) ratios[at] /= mean
  }
  centre()
  while (weights.size < MOST_RAMPS) {
    const fits = best.map((ramp) => (weights.has(ramp) ? 0 : regress(ramp.heights, ratios, among).fit))
    const most = Math.max(0, ...fits)
    if (most < bar) break
    weights.set(best[fits.indexOf(most)], 0)
    // Fisher scoring, one weight at a time.
    for (let sweep = 0; sweep < SWEEPS; sweep++)
      for (const [ramp, weight] of weights) {
        const step = Math.max(-1, Math.min(1, regress(ramp.heights, ratios, among).slope))
        weights.set(ramp, weight + step)
        for (const at of among) ratios[at] *= Math.exp(-step * ramp.heights[at])
        centre()
      }
  }
  // The size is the square of the root.
  return Array.from(weights, ([{ column, from, to }, weight]) => ({ column, from, to, weight: 2 * weight }))
}
