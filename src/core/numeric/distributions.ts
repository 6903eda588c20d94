/** The normal distribution's 97.5% point. Every interval in Margin is a 95% one. */
export const NORMAL_95 = 1.959963984540054

/** Stirling's series, after raising x to where five terms reach double precision. */
function logGamma(x: number): number {
  let product = 1
  for (; x < 15; x++) product *= x
  const square = 1 / (x * x)
  const series = (1 / 12 - square * (1 / 360 - square * (1 / 1260 - square * (1 / 1680 - square / 1188)))) / x
  return (x - 0.5) * Math.log(x) - x + 0.5 * Math.log(2 * Math.PI) + series - Math.log(product)
}

/** The regularised incomplete beta function Iₓ(a, b), by its continued fraction and Lentz's recurrence. */
function incompleteBeta(x: number, a: number, b: number): number {
  if (x <= 0 || x >= 1) return Number(x >= 1)
  // The fraction converges quickly only below the distribution's centre.
  if (x > (a + 1) / (a + b + 2)) return 1 - incompleteBeta(1 - x, b, a)
  let [fraction, upper, lower] = [1, 1, 0]
  for (let step = 1; step < 100_000; step++) {
    const m = step >> 1
    const numerator = step % 2 === 1 ? -(a + m) * (a + b + m) : m * (b - m)
    const term = (numerator * x) / ((a + step - 1) * (a + step))
    lower = 1 / (1 + term * lower || Number.EPSILON)
    upper = 1 + term / upper || Number.EPSILON
    fraction *= upper * lower
    if (Math.abs(upper * lower - 1) < 1e-15) break
  }
  const logBeta = logGamma(a) + logGamma(b) - logGamma(a + b)
  return Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta) / (a * fraction)
}

/** P(|T| ≥ |t|) under Student's distribution. */
export function studentTails(t: number, freedom: number): number {
  return incompleteBeta(freedom / (freedom + t * t), freedom / 2, 0.5)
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
  return Math.min(1, 2 * incompleteBeta(0.5, Math.max(heads, tails), Math.min(heads, tails) + 1))
}
