// Detects that a hard margin or a value of ν has no solution, and builds the errors that say so.
import { MarginError } from '../../errors'

const maxConflictingRows = 20
/** The error lists a row only if its λ is at least this fraction of the largest λ in its class. */
const minLambdaShare = 0.01

/**
 * Returns an upper limit on the width of a hard margin, as a share of the radius of the rows. Any feasible β
 * defines a weighted mean of each class. The two means are 2‖θ‖ / Σ|β| apart, and no margin can be wider than
 * that.
 *
 * @param linear Σ|β|, which is the linear part of the dual.
 * @param quadratic ‖θ‖².
 */
export function widestMargin(linear: number, quadratic: number, squaredRadius: number): number {
  if (!(linear > 0)) return Infinity
  return quadratic > 0 ? (2 * Math.sqrt(quadratic / squaredRadius)) / linear : 0
}

/** Double precision cannot tell a margin narrower than this from 0. */
export const narrowestMargin = 1e-7

/** Below some ν, the classes' reduced hulls meet, and the optimum is θ = 0 (Crisp and Burges 2000). */
export function nuTooSmallError(): MarginError {
  return new MarginError(
    'nu-too-small',
    'The classes overlap too much for this ν: with this kernel, no margin has so few rows inside it. Use a larger ν, or C.',
    { remedies: [{ label: 'Use C in place of ν', change: { nu: null } }] }
  )
}

/**
 * Creates the error for rows that no hard margin separates. It lists the conflicting rows: the ones with the
 * largest λ in each class.
 */
export function inseparableError(rows: ArrayLike<number>, beta: Float64Array, widest: number): MarginError {
  const heaviest = (sign: number): number[] => {
    const side = Array.from(beta.keys()).filter((row) => beta[row] * sign > 0)
    side.sort((first, second) => (beta[second] - beta[first]) * sign)
    return side.slice(0, maxConflictingRows / 2).filter((row) => beta[row] / beta[side[0]] > minLambdaShare)
  }
  const conflicting = [...heaviest(1), ...heaviest(-1)].map((row) => rows[row])
  const finding =
    widest > narrowestMargin
      ? `No margin wider than ${(100 * widest).toPrecision(1)}% of the data's spread can separate these rows`
      : 'No boundary of this kernel can separate these rows'
  return new MarginError('inseparable', `${finding}, so a hard margin cannot be fitted. Use a soft margin.`, {
    rows: conflicting.sort((first, second) => first - second)
  })
}
