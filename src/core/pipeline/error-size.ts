// Models how the size of a regression's errors varies from row to row, as exp(Σ ramps). A ramp is a clamped linear
// function of one input (see `Ramp`). Ramps are added one at a time, while they improve the fit significantly.
//
// The model is a gamma regression with a log link. Its response is √|error|, which is less sensitive to outliers than
// |error| or its square.
import { tabulate } from '../numeric/arrays'
import type { Matrix } from '../numeric/matrix'
import { meanOf, quantilesOf, sumOf } from '../numeric/statistics'
import { dot } from '../svm/linear'
import { type Ramp, rampHeight } from '../tasks/rule-expression'
import type { Work } from '../work'

/** Errors on unseen rows, in units of the score. Position k is row k of the matrix. */
export interface OutOfFoldErrors {
  matrix: Matrix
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

/** Returns Σ (height − mean)² over the positions at which `mask` is 1. */
function centredSquares(heights: Float64Array, mask: Float64Array, count: number): number {
  let sum = 0
  let squares = 0
  for (let at = 0; at < heights.length; at++) {
    const height = mask[at] * heights[at]
    sum += height
    squares += height * height
  }
  return squares - (sum * sum) / count
}

/** The ratio of each response to its fitted value, at the positions that a fit uses. */
class Ratios {
  /** Each ratio less their mean, which is kept at 1 and so fits the constant term. It is 0 at the other positions. */
  private readonly residuals: Float64Array
  private readonly mask: Float64Array
  private readonly count: number
  private variance = 0

  constructor(responses: Float64Array, isUsed: (position: number) => boolean) {
    this.mask = tabulate(responses.length, (at) => (isUsed(at) ? 1 : 0))
    this.count = sumOf(this.mask)
    this.residuals = tabulate(responses.length, (at) => this.mask[at] * responses[at])
    this.centre()
  }

  squaresOf(heights: Float64Array): number {
    return centredSquares(heights, this.mask, this.count)
  }

  /** Returns the slope of the regression on a ramp's heights, whose `squaresOf` must be given. */
  slopeOn(heights: Float64Array, squares: number): number {
    return squares < MIN_HEIGHT_SQUARES ? 0 : dot(heights, this.residuals) / squares
  }

  zSquaredOn(heights: Float64Array, squares: number): number {
    return (this.slopeOn(heights, squares) ** 2 * squares) / this.variance || 0
  }

  /** Multiplies the fitted values by exp(step × height). */
  addToFit(heights: Float64Array, step: number): void {
    const { residuals, mask } = this
    for (let at = 0; at < residuals.length; at++)
      residuals[at] = mask[at] * (1 + residuals[at]) * Math.exp(-step * heights[at])
    this.centre()
  }

  /** Turns the ratios in `residuals` into residuals. */
  private centre(): void {
    const { residuals, mask, count } = this
    const factor = count / sumOf(residuals)
    for (let at = 0; at < residuals.length; at++) residuals[at] = factor * residuals[at] - mask[at]
    this.variance = dot(residuals, residuals) / count
  }
}

/** Copies a prepared column to `into`, or the scores if `column` is null. */
function readInput({ matrix, scores }: OutOfFoldErrors, column: number | null, into: Float64Array): void {
  if (column === null) into.set(scores)
  else for (let at = 0; at < into.length; at++) into[at] = matrix.values[at * matrix.columns + column]
}

function writeHeights(ends: Pick<Ramp, 'from' | 'to'>, values: Float64Array, into: Float64Array): void {
  for (let at = 0; at < values.length; at++) into[at] = rampHeight(ends, values[at])
}

/**
 * Tries a ramp from every knot to every later one, over the score and every prepared column. Keeps the most promising.
 */
export async function findRampCandidates(sample: OutOfFoldErrors, work: Work): Promise<RampSearch> {
  const { matrix, errors } = sample
  const roots = errors.map((error) => Math.sqrt(Math.abs(error)))
  const offset = RESPONSE_OFFSET * meanOf(roots) || 1
  const responses = roots.map((root) => root + offset)
  const ratios = new Ratios(responses, () => true)

  const inputs = [null, ...Array(matrix.columns).keys()]
  const values = new Float64Array(errors.length)
  const scratch = new Float64Array(errors.length)
  const tried: (Omit<Ramp, 'weight'> & { zSquared: number })[] = []
  for (const column of inputs) {
    await work.checkpoint()
    readInput(sample, column, values)
    scratch.set(values)
    const knots = [...new Set(quantilesOf(scratch, KNOT_QUANTILES))]
    for (const [index, from] of knots.entries())
      for (const to of knots.slice(index + 1)) {
        writeHeights({ from, to }, values, scratch)
        tried.push({ column, from, to, zSquared: ratios.zSquaredOn(scratch, ratios.squaresOf(scratch)) })
      }
  }
  const best = tried.sort((a, b) => b.zSquared - a.zSquared).slice(0, MAX_CANDIDATES)
  const candidates = best.map(({ column, from, to }) => {
    const heights = new Float64Array(errors.length)
    readInput(sample, column, heights)
    writeHeights({ from, to }, heights, heights)
    return { column, from, to, heights }
  })
  return { candidates, minZSquared: 6 + 2 * Math.log(inputs.length), responses }
}

/** Chooses ramps and fits their weights, from the errors at the positions that pass `isUsed`. */
export function fitRamps(
  { candidates, minZSquared, responses }: RampSearch,
  isUsed: (position: number) => boolean
): Ramp[] {
  const ratios = new Ratios(responses, isUsed)
  const squares = candidates.map(({ heights }) => ratios.squaresOf(heights))
  const weightByCandidate = new Map<number, number>()
  while (weightByCandidate.size < MAX_RAMPS) {
    const zSquares = candidates.map(({ heights }, index) =>
      weightByCandidate.has(index) ? 0 : ratios.zSquaredOn(heights, squares[index])
    )
    const bestZSquared = Math.max(0, ...zSquares)
    if (bestZSquared < minZSquared) break
    weightByCandidate.set(zSquares.indexOf(bestZSquared), 0)
    // The weights are refitted by Fisher scoring, one at a time.
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      for (const [index, weight] of weightByCandidate) {
        const { heights } = candidates[index]
        const step = Math.max(-1, Math.min(1, ratios.slopeOn(heights, squares[index])))
        weightByCandidate.set(index, weight + step)
        ratios.addToFit(heights, step)
      }
    }
  }
  // An error's size is the square of the response, which doubles the weights in the exponent.
  return Array.from(weightByCandidate, ([index, weight]) => {
    const { column, from, to } = candidates[index]
    return { column, from, to, weight: 2 * weight }
  })
}
