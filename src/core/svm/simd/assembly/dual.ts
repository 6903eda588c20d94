// The state of the program in program.ts. Row i's gradient is targetᵢ − scoreᵢ. Its "rise" is what
// the objective gains as βᵢ grows, its "fall" what it loses as βᵢ shrinks; a bound makes them infinite.
// At the optimum no rise exceeds any fall.
import { numberAt } from './lanes'

@unmanaged
export class Dual {
  count: usize
  /** Arrays of f64, by row. */
  beta: usize
  lower: usize
  upper: usize
  targets: usize
  scores: usize
  diagonal: usize
  /** rise + score and fall + score, which change only when β does. */
  riseBase: usize
  fallBase: usize
  /** The address of each row's record, and of its cached kernel row or 0. */
  records: usize
  cached: usize
  epsilon: f64
}

export function describeDual(
  dual: Dual, count: usize, beta: usize, lower: usize, upper: usize, targets: usize, scores: usize,
  diagonal: usize, riseBase: usize, fallBase: usize, records: usize, cached: usize, epsilon: f64
): void {
  dual.count = count
  dual.beta = beta
  dual.lower = lower
  dual.upper = upper
  dual.targets = targets
  dual.scores = scores
  dual.diagonal = diagonal
  dual.riseBase = riseBase
  dual.fallBase = fallBase
  dual.records = records
  dual.cached = cached
  dual.epsilon = epsilon
  for (let row: usize = 0; row < count; row++) refreshBases(dual, row)
}

/** Rise minus gradient: the slope of −ε|β| above β. */
@inline
export function riseOffset(dual: Dual, row: usize): f64 {
  const beta = numberAt<f64>(dual.beta, row)
  if (beta >= numberAt<f64>(dual.upper, row)) return -Infinity
  return beta < 0 ? dual.epsilon : -dual.epsilon
}

/** Fall minus gradient: the slope of −ε|β| below β. */
@inline
export function fallOffset(dual: Dual, row: usize): f64 {
  const beta = numberAt<f64>(dual.beta, row)
  if (beta <= numberAt<f64>(dual.lower, row)) return Infinity
  return beta > 0 ? -dual.epsilon : dual.epsilon
}

export function refreshBases(dual: Dual, row: usize): void {
  const target = numberAt<f64>(dual.targets, row)
  store<f64>(dual.riseBase + (row << 3), target + riseOffset(dual, row))
  store<f64>(dual.fallBase + (row << 3), target + fallOffset(dual, row))
}

/** The largest of sign × (base − score). */
function extreme(dual: Dual, bases: usize, sign: f64): f64 {
  const scores = dual.scores
  const signs = f64x2.splat(sign)
  const whole = dual.count & ~3
  let first = f64x2.splat(-Infinity), second = first
  for (let at: usize = 0; at < whole << 3; at += 32) {
    first = f64x2.pmax(first, f64x2.mul(signs, f64x2.sub(v128.load(bases + at), v128.load(scores + at))))
    second = f64x2.pmax(second, f64x2.mul(signs, f64x2.sub(v128.load(bases + at, 16), v128.load(scores + at, 16))))
  }
  first = f64x2.pmax(first, second)
  let best = max(f64x2.extract_lane(first, 0), f64x2.extract_lane(first, 1))
  for (let row = whole; row < dual.count; row++)
    best = max(best, sign * (numberAt<f64>(bases, row) - numberAt<f64>(scores, row)))
  return best
}

export function highestRise(dual: Dual): f64 {
  return extreme(dual, dual.riseBase, 1)
}

export function lowestFall(dual: Dual): f64 {
  return -extreme(dual, dual.fallBase, -1)
}
