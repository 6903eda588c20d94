// The certificate's passes over the rows, in plain f64: see certificate.ts. They read only the program,
// β, and scores computed afresh from β.
import { Bytes, Numbers, Words } from './memory'

/** In the order of `kktCases`. */
const enum Case { Clear, On, Inside, Wrong }

/** In the order of `Totals`. */
@unmanaged
class Totals {
  bias: f64
  /** Each row confines the bias to an interval. These overlap only at the optimum. */
  atLeast: f64
  atMost: f64
  /** The dual objective without its −½‖θ‖². */
  linear: f64
  quadratic: f64
  loss: f64
  /** Σβ and Σ|β|. */
  balance: f64
  mass: f64
  /** The furthest that a β lies outside its bounds, and that a row falls short of a hard margin. */
  overshoot: f64
  shortfall: f64
  on: f64
  inside: f64
  wrong: f64
}

/** The limit on β that a bound of the program sets. The squared loss only limits the sign. */
@inline
function limitOf(bound: f64, squared: bool): f64 {
  return squared && bound != 0 ? bound * Infinity : bound
}

/**
 * The mean over the rows whose β is free; with none, the middle of the interval that the rest leave. Under the squared
 * loss the mean is weighted by Cᵢ, which gives those rows the least loss.
 */
export function findBias(
  totals: Totals, count: usize, epsilon: f64, squared: bool,
  targets: Numbers, lower: Numbers, upper: Numbers, beta: Numbers, scores: Numbers
): void {
  let atLeast = -Infinity, atMost = Infinity, sum: f64 = 0, free: f64 = 0
  for (let row: usize = 0; row < count; row++) {
    const cost = squared ? max(upper[row], -lower[row]) : 1
    const least = limitOf(lower[row], squared), most = limitOf(upper[row], squared)
    let gradient = targets[row] - scores[row]
    if (squared) gradient -= beta[row] / (2 * cost)
    const rise = gradient + (beta[row] < 0 ? epsilon : -epsilon)
    const fall = gradient + (beta[row] > 0 ? -epsilon : epsilon)
    if (!(rise <= atLeast) && beta[row] < most) atLeast = rise
    if (!(fall >= atMost) && beta[row] > least) atMost = fall
    if (beta[row] == 0 || beta[row] >= most || beta[row] <= least) continue
    sum += cost * rise
    free += cost
  }
  totals.atLeast = atLeast
  totals.atMost = atMost
  totals.bias = free ? sum / free : atLeast == -Infinity ? atMost : atMost == Infinity ? atLeast : (atLeast + atMost) / 2
}

/** Adds up the rest of the totals, and moves the support vectors to the front of `rows` and `beta`. */
export function addUp(
  totals: Totals, count: usize, epsilon: f64, squared: bool,
  targets: Numbers, lower: Numbers, upper: Numbers, beta: Numbers, scores: Numbers,
  classes: bool, rows: Words, cases: Bytes
): void {
  for (let row: usize = 0, support: usize = 0; row < count; row++) {
    const score = scores[row] + totals.bias, residual = targets[row] - score
    const price = residual > 0 ? upper[row] : -lower[row], excess = abs(residual) - epsilon
    if (excess > 0 && price == Infinity) totals.shortfall = max(totals.shortfall, excess)
    else if (!(excess <= 0)) totals.loss += price * (squared ? excess * excess : excess)
    const value = beta[row]
    if (value == 0) continue
    totals.linear += targets[row] * value - epsilon * abs(value)
    if (squared) totals.linear -= value * (value / (4 * max(upper[row], -lower[row])))
    totals.quadratic += value * score
    totals.balance += value
    totals.mass += abs(value)
    totals.overshoot = max(totals.overshoot, max(value - limitOf(upper[row], squared), limitOf(lower[row], squared) - value))
    // Under the squared loss a row pulls only once it is past the margin.
    const isOn = !squared && value > lower[row] && value < upper[row]
    const place = isOn ? Case.On : classes && targets[row] * score >= 0 ? Case.Inside : Case.Wrong
    if (place == Case.On) totals.on++
    else if (place == Case.Inside) totals.inside++
    else totals.wrong++
    rows[support] = rows[row]
    beta[support] = value
    cases[support++] = <u8>place
  }
}
