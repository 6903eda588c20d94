// Models how the size of a regression's errors varies from row to row, as exp(Σ ramps). A ramp is a clamped linear
// function of one input (see `Ramp`). Ramps are added one at a time, while they improve the fit significantly.
//
// The model is a gamma regression with a log link. Its response is √|error|, which is less sensitive to outliers than
// |error| or its square.
import { tabulate, valuesAt } from '../numeric/arrays'
import type { Matrix } from '../numeric/matrix'
import { meanOf, quantilesOf } from '../numeric/statistics'
import { type Ramp, rampHeight } from '../tasks/rule-expression'
import type { Work } from '../work'

/** Errors on unseen rows, in units of the score. Position k is row `rows[k]` of the matrix. */
export interface OutOfFoldErrors {
  matrix: Matrix
  rows: Int32Array
  scores: Float64Array
  errors: Float64Array
}

/** A ramp that has no weight yet, with its height at each position. */
interface RampCandidate extends Omit<Ramp, 'weight'> {
  heights: Float64Array
}

export interface RampSearch {
  candidates: RampCandidate[]
  /**
   * The squared z-score that a ramp must reach. It grows with the number of inputs, so that chance alone seldom reaches
   * it.
   */
  minZSquared: number
  /** The values of √|error|, plus a small offset. */
  responses: Float64Array
}

const KNOT_QUANTILES = [0.02, 0.25, 0.5, 0.75, 0.98]
const MAX_CANDIDATES = 200
const MAX_RAMPS = 24
/** The offset that keeps every response above 0, as a share of the mean response. */
const RESPONSE_OFFSET = 0.03
/**
 * The smallest centred sum of squares for a ramp's heights. A ramp below it affects so few rows that it would fit
 * noise.
 */
const MIN_HEIGHT_SQUARES = 4
const SWEEPS = 4

/** Regresses `values` on `heights` at some positions, and gives the slope with its squared z-score. */
function fitSlope(
  heights: Float64Array,
  values: Float64Array,
  positions: Int32Array
): { slope: number; zSquared: number } {
  let sumX = 0
  let sumY = 0
  let sumXX = 0
  let sumXY = 0
  let sumYY = 0
  for (let index = 0; index < positions.length; index++) {
    const x = heights[positions[index]]
    const y = values[positions[index]]
    sumX += x
    sumY += y
    sumXX += x * x
    sumXY += x * y
    sumYY += y * y
  }
  const count = positions.length
  const centredXX = sumXX - (sumX * sumX) / count
  const centredXY = sumXY - (sumX * sumY) / count
  const centredYY = sumYY - (sumY * sumY) / count
  if (centredXX < MIN_HEIGHT_SQUARES) return { slope: 0, zSquared: 0 }
  return { slope: centredXY / centredXX, zSquared: (count * centredXY ** 2) / (centredXX * centredYY) || 0 }
}

/** Makes a ramp from every knot of a column to every later one. */
function rampsOver(column: number | null, values: Float64Array): RampCandidate[] {
  const knots = [...new Set(quantilesOf(values.slice(), KNOT_QUANTILES))]
  return knots.flatMap((from, at) =>
    knots.slice(at + 1).map((to) => ({
      column,
      from,
      to,
      heights: tabulate(values.length, (position) => rampHeight({ from, to }, values[position]))
    }))
  )
}

/** Tries ramps over the score and over every prepared column, and keeps the most promising. */
export async function findRampCandidates(sample: OutOfFoldErrors, work: Work): Promise<RampSearch> {
  const { matrix, rows, scores, errors } = sample
  const roots = errors.map((error) => Math.sqrt(Math.abs(error)))
  const offset = RESPONSE_OFFSET * meanOf(roots) || 1
  const responses = roots.map((root) => root + offset)
  const allPositions = Int32Array.from(rows.keys())

  const inputs = [null, ...Array(matrix.columns).keys()]
  let candidates: (RampCandidate & { zSquared: number })[] = []
  const keepBest = (): void => {
    candidates = candidates.sort((a, b) => b.zSquared - a.zSquared).slice(0, MAX_CANDIDATES)
  }
  for (const column of inputs) {
    await work.checkpoint()
    const values =
      column === null
        ? scores
        : tabulate(rows.length, (at) => matrix.values[rows[at] * matrix.columns + column])
    for (const ramp of rampsOver(column, values))
      candidates.push({ ...ramp, zSquared: fitSlope(ramp.heights, responses, allPositions).zSquared })
    // Trimming inside the loop limits the memory that a wide table needs.
    if (candidates.length > 2 * MAX_CANDIDATES) keepBest()
  }
  keepBest()
  return { candidates, minZSquared: 6 + 2 * Math.log(inputs.length), responses }
}

/** Chooses ramps and fits their weights, from the errors at these positions alone. */
export function fitRamps({ candidates, minZSquared, responses }: RampSearch, positions: Int32Array): Ramp[] {
  const weights = new Map<RampCandidate, number>()
  // Each ratio is a response over its fitted value. Keeping their mean at 1 fits the constant term.
  const ratios = responses.slice()
  const normaliseRatios = (): void => {
    const mean = meanOf(valuesAt(ratios, positions))
    for (const at of positions) ratios[at] /= mean
  }
  normaliseRatios()
  while (weights.size < MAX_RAMPS) {
    const zSquares = candidates.map((ramp) =>
      weights.has(ramp) ? 0 : fitSlope(ramp.heights, ratios, positions).zSquared
    )
    const bestZSquared = Math.max(0, ...zSquares)
    if (bestZSquared < minZSquared) break
    weights.set(candidates[zSquares.indexOf(bestZSquared)], 0)
    // The weights are refitted by Fisher scoring, one at a time.
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      for (const [ramp, weight] of weights) {
        const step = Math.max(-1, Math.min(1, fitSlope(ramp.heights, ratios, positions).slope))
        weights.set(ramp, weight + step)
        for (const at of positions) ratios[at] *= Math.exp(-step * ramp.heights[at])
        normaliseRatios()
      }
    }
  }
  // An error's size is the square of the response, which doubles the weights in the exponent.
  return Array.from(weights, ([{ column, from, to }, weight]) => ({ column, from, to, weight: 2 * weight }))
}
