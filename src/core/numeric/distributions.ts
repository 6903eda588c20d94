import betainc from '@stdlib/math-base-special-betainc'

/** The normal distribution's 97.5% point. Every interval in Margin is a 95% one. */
export const NORMAL_95 = 1.959963984540054

/** P(|T| ≥ |t|) under Student's distribution. */
export function studentTails(t: number, freedom: number): number {
  return betainc(freedom / (freedom + t * t), freedom / 2, 0.5)
}

/** The point beyond which, on both sides, lie `tails` of 5% or less. By bisection, up to one degree's 97.5% point. */
function tQuantile(tails: number, freedom: number): number {
  let low = NORMAL_95
  let high = 13
  while (high - low > 1e-12) {
    const middle = (low + high) / 2
    if (studentTails(middle, freedom) > tails) low = middle
    else high = middle
  }
  return high
}

/** Student's 97.5% point. */
export const student95 = (freedom: number): number => tQuantile(0.05, freedom)

/** The same for the normal distribution and any small tails, to four decimals. */
export const normalQuantile = (tails: number): number => tQuantile(tails, 1e6)

/** The chance that a fair coin splits its tosses at least as unevenly as this. */
export function binomialTest(heads: number, tails: number): number {
  if (heads === tails) return 1
  return Math.min(1, 2 * betainc(0.5, Math.max(heads, tails), Math.min(heads, tails) + 1))
}
