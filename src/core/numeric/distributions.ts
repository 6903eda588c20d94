import betainc from '@stdlib/math-base-special-betainc'

/** The normal distribution's 97.5% point. Every interval in Margin is a 95% one. */
export const NORMAL_95 = 1.959963984540054

/** P(|T| ≥ |t|) under Student's distribution. */
export function studentTails(t: number, freedom: number): number {
  return betainc(freedom / (freedom + t * t), freedom / 2, 0.5)
}

/** Student's 97.5% point, by bisection between those of infinite freedom and of one degree. */
export function student95(freedom: number): number {
  let [low, high] = [NORMAL_95, 13]
  while (high - low > 1e-12) {
    const middle = (low + high) / 2
    if (studentTails(middle, freedom) > 0.05) low = middle
    else high = middle
  }
  return high
}

/** The chance that a fair coin splits its tosses at least as unevenly as this. */
export function coinTails(heads: number, tails: number): number {
  if (heads === tails) return 1
  return Math.min(1, 2 * betainc(0.5, Math.max(heads, tails), Math.min(heads, tails) + 1))
}
