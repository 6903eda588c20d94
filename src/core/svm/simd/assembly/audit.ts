// The certificate's passes over the rows, in plain f64: see certificate.ts. They read only the program, β, and
// scores recomputed from β.
import { midpoint } from './lanes'
import { Bytes, Numbers, Words } from './memory'

/** The cases are in the order of `kktCases`. */
const enum Case {
  Clear,
  On,
  Inside,
  Wrong
}

/** ../audit.ts reads these fields by their position. */
@unmanaged
class Totals {
  bias: f64
  /** m and M: see active-set.ts. At the optimum, m ≤ bias ≤ M. */
  maxUp: f64
  minLow: f64
  /** The dual objective without its −½‖θ‖². */
  linear: f64
  /** Σ βᵢ f(xᵢ), which equals ‖θ‖² when Σβ = 0. */
  quadratic: f64
  loss: f64
  /** Σβ and Σ|β|. */
  balance: f64
  mass: f64
  /** The largest distance by which a β lies outside its bounds. */
  boundViolation: f64
  /** The largest violation of a hard margin. */
  shortfall: f64
  /** The number of support vectors in each KKT case. */
  on: f64
  inside: f64
  wrong: f64
}

/** Returns the limit on β that a bound of the program sets. The squared loss only limits the sign. */
@inline
function dualLimit(bound: f64, isSquared: bool): f64 {
  return isSquared && bound != 0 ? bound * Infinity : bound
}

/**
 * Finds m, M and the bias. A row whose β is free lies on the margin, so its slope is the bias, and the mean of
 * those slopes is taken. Under the squared loss the mean is weighted by Cᵢ, which gives those rows the least
 * loss. With no free row, the bias is the middle of the interval from m to M.
 *
 * The lists have `count` entries. `scores` is without the bias, and `targets`, `lower` and `upper` come from
 * the program.
 */
export function findBias(
  totals: Totals,
  count: usize,
  epsilon: f64,
  isSquared: bool,
  targets: Numbers,
  lower: Numbers,
  upper: Numbers,
  beta: Numbers,
  scores: Numbers
): void {
  let maxUp = -Infinity
  let minLow = Infinity
  let weightedSlopes: f64 = 0
  let freeWeight: f64 = 0
  for (let row: usize = 0; row < count; row++) {
    const weight = isSquared ? max(upper[row], -lower[row]) : 1
    const lowerLimit = dualLimit(lower[row], isSquared)
    const upperLimit = dualLimit(upper[row], isSquared)
    let gradient = targets[row] - scores[row]
    if (isSquared) gradient -= beta[row] / (2 * weight)
    const upSlope = gradient + (beta[row] < 0 ? epsilon : -epsilon)
    const lowSlope = gradient + (beta[row] > 0 ? -epsilon : epsilon)
    // The tests are negated so that a NaN gets through, and fails the certificate.
    if (!(upSlope <= maxUp) && beta[row] < upperLimit) maxUp = upSlope
    if (!(lowSlope >= minLow) && beta[row] > lowerLimit) minLow = lowSlope
    if (beta[row] == 0 || beta[row] >= upperLimit || beta[row] <= lowerLimit) continue
    weightedSlopes += weight * upSlope
    freeWeight += weight
  }
  totals.maxUp = maxUp
  totals.minLow = minLow
  totals.bias = freeWeight ? weightedSlopes / freeWeight : midpoint(maxUp, minLow)
}

/**
 * Sums the rest of the totals at `totals.bias`, from the same lists as `findBias`. It also moves the support
 * vectors to the front of `rows` and `beta`, and writes their KKT cases into `cases`.
 */
export function sumTotals(
  totals: Totals,
  count: usize,
  epsilon: f64,
  isSquared: bool,
  targets: Numbers,
  lower: Numbers,
  upper: Numbers,
  beta: Numbers,
  scores: Numbers,
  hasClasses: bool,
  rows: Words,
  cases: Bytes
): void {
  for (let row: usize = 0, support: usize = 0; row < count; row++) {
    const score = scores[row] + totals.bias
    const residual = targets[row] - score
    const cost = residual > 0 ? upper[row] : -lower[row]
    const excess = abs(residual) - epsilon
    // An infinite cost is a hard margin. The negated test lets a NaN into the loss.
    if (excess > 0 && cost == Infinity) totals.shortfall = max(totals.shortfall, excess)
    else if (!(excess <= 0)) totals.loss += cost * (isSquared ? excess * excess : excess)
    const value = beta[row]
    if (value == 0) continue
    totals.linear += targets[row] * value - epsilon * abs(value)
    if (isSquared) totals.linear -= value * (value / (4 * max(upper[row], -lower[row])))
    totals.quadratic += value * score
    totals.balance += value
    totals.mass += abs(value)
    const aboveUpper = value - dualLimit(upper[row], isSquared)
    const belowLower = dualLimit(lower[row], isSquared) - value
    totals.boundViolation = max(totals.boundViolation, max(aboveUpper, belowLower))
    // Under the squared loss a row has a nonzero β only if it violates the margin.
    const isOn = !isSquared && value > lower[row] && value < upper[row]
    let kktCase = Case.On
    if (!isOn) kktCase = hasClasses && targets[row] * score >= 0 ? Case.Inside : Case.Wrong
    if (kktCase == Case.On) totals.on++
    else if (kktCase == Case.Inside) totals.inside++
    else totals.wrong++
    rows[support] = rows[row]
    beta[support] = value
    cases[support++] = <u8>kktCase
  }
}
