import betainc from '@stdlib/math-base-special-betainc'

/** The normal distribution's 97.5% point. Every confidence interval in Margin is a 95% one. */
export const NORMAL_95 = 1.959963984540054

/** Returns the two-sided p-value P(|T| ≥ |t|) under Student's t distribution. */
export function tTestPValue(t: number, degreesOfFreedom: number): number {
  return betainc(degreesOfFreedom / (degreesOfFreedom + t * t), degreesOfFreedom / 2, 0.5)
}

/** The upper bound of the bisection. The largest quantile needed is the 97.5% point at one degree of freedom, 12.7. */
const LARGEST_QUANTILE = 13
/** The degrees of freedom at which Student's quantiles equal the normal ones to four decimals. */
const NEARLY_NORMAL = 1e6

/** Finds by bisection the t for which P(|T| ≥ t) = `alpha`, which must be 5% or less. */
function tQuantile(alpha: number, degreesOfFreedom: number): number {
  let low = NORMAL_95
  let high = LARGEST_QUANTILE
  while (high - low > 1e-12) {
    const middle = (low + high) / 2
    if (tTestPValue(middle, degreesOfFreedom) > alpha) low = middle
    else high = middle
  }
  return high
}

/** Returns the 97.5% point of Student's t distribution, which a 95% interval needs. */
export const tQuantile95 = (degreesOfFreedom: number): number => tQuantile(0.05, degreesOfFreedom)

/** Returns the z for which P(|Z| ≥ z) = `alpha` under the normal distribution. `alpha` must be 5% or less. */
export const normalQuantile = (alpha: number): number => tQuantile(alpha, NEARLY_NORMAL)

/**
 * Returns the two-sided p-value of an exact binomial test: the chance that a fair coin splits its tosses at
 * least this unevenly.
 */
export function binomialTest(heads: number, tails: number): number {
  if (heads === tails) return 1
  return Math.min(1, 2 * betainc(0.5, Math.max(heads, tails), Math.min(heads, tails) + 1))
}
