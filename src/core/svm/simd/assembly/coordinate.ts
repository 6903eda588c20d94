// Dual coordinate ascent for a linear kernel: see solvers/coordinate-solver.ts. Up and low slopes are explained
// in active-set.ts.
import { fastMax, fastMin } from './lanes'
import { Numbers, Words, allocateStruct, allocateList } from './memory'
import { addToDense, dotWithDense } from './sparse'

/** The factor by which a step exceeds the one-variable optimum. This saves passes where rows are similar. */
const OVER_RELAXATION = 1.25

@unmanaged
class Ascent {
  // ../coordinates.ts reads and writes the fields up to `active` by their position.

  bias: f64
  /** Σβ. The penalty term ½ penalty (Σβ)² is subtracted from the dual objective. */
  sum: f64
  penalty: f64
  epsilon: f64
  /** The largest and the smallest projected gradient of the current pass. */
  maxSlope: f64
  minSlope: f64
  steps: f64
  /** The number of active rows, which come first in `order`. Shrinking has removed the rest. */
  active: f64

  /** Three lists indexed by matrix row: the dense cells, the addresses of the sparse cells, and ‖x‖². */
  cells: Numbers
  sparse: Words
  squaredNorms: Numbers
  columns: usize
  /** θ = Σ βᵢ xᵢ, over the dense columns and then the sparse ones. */
  weights: Numbers

  /** The remaining lists are indexed by program row. `rows` maps a program row to its matrix row. */
  rows: Words
  targets: Numbers
  lower: Numbers
  upper: Numbers
  /** The squared loss adds this to ‖x‖². */
  ridges: Numbers
  beta: Numbers
  order: Words
  random: u32

  /** Returns θ·x for a row of the matrix. */
  @inline score(row: usize): f64 {
    let sum = dotWithDense(this.sparse[row], this.weights.address + (this.columns << 3))
    for (let column: usize = 0; column < this.columns; column++)
      sum += this.weights[column] * this.cells[row * this.columns + column]
    return sum
  }

  /** Adds factor × x to θ. */
  @inline add(row: usize, factor: f64): void {
    addToDense(this.sparse[row], factor, this.weights.address + (this.columns << 3))
    for (let column: usize = 0; column < this.columns; column++)
      this.weights[column] += factor * this.cells[row * this.columns + column]
  }
}

export function createAscent(
  cells: Numbers,
  sparse: Words,
  squaredNorms: Numbers,
  columns: usize,
  weights: Numbers,
  count: usize,
  rows: Words,
  targets: Numbers,
  lower: Numbers,
  upper: Numbers,
  ridges: Numbers,
  beta: Numbers
): Ascent {
  const ascent = allocateStruct<Ascent>()
  ascent.cells = cells
  ascent.sparse = sparse
  ascent.squaredNorms = squaredNorms
  ascent.columns = columns
  ascent.weights = weights
  ascent.rows = rows
  ascent.targets = targets
  ascent.lower = lower
  ascent.upper = upper
  ascent.ridges = ridges
  ascent.beta = beta
  ascent.order = allocateList<usize>(count)
  for (let index: usize = 0; index < count; index++) ascent.order[index] = index
  ascent.random = 1
  return ascent
}

/** Starts a pass, in a new random order. */
export function shuffleActive(ascent: Ascent): void {
  const order = ascent.order
  let random = ascent.random
  for (let remaining = <usize>ascent.active; remaining > 1; remaining--) {
    // A linear congruential generator is random enough here. Its high bits choose the row.
    random = random * 1664525 + 1013904223
    const drawn = <usize>((<u64>random * <u64>remaining) >> 32)
    const index = order[drawn]
    order[drawn] = order[remaining - 1]
    order[remaining - 1] = index
  }
  ascent.random = random
  ascent.maxSlope = ascent.minSlope = 0
}

/**
 * Visits up to `maxVisits` active rows, from `cursor` on in the order, and moves each β alone towards its
 * optimum:
 *
 *     gᵢ = targetᵢ − ridgeᵢ βᵢ − θ·xᵢ − bias − penalty Σβ
 *     βᵢ += OVER_RELAXATION × (gᵢ ± ε) / (‖xᵢ‖² + ridgeᵢ + penalty),    clipped to its bounds
 *
 * A row whose slope presses it against its bound by more than `slack` is removed from the active rows. Returns
 * the next cursor.
 */
export function visitRows(ascent: Ascent, cursor: usize, maxVisits: usize, slack: f64): usize {
  const order = ascent.order
  const epsilon = ascent.epsilon
  const penalty = ascent.penalty
  let active = <usize>ascent.active
  let sum = ascent.sum
  for (; cursor < active && maxVisits > 0; maxVisits--) {
    const index = order[cursor]
    const row = ascent.rows[index]
    const before = ascent.beta[index]
    const lower = ascent.lower[index]
    const upper = ascent.upper[index]
    const ridge = ascent.ridges[index]
    const gradient = ascent.targets[index] - ridge * before - ascent.score(row) - ascent.bias - penalty * sum
    // Whether a β is at a bound cannot be predicted from row to row, so `select` chooses without a branch.
    const upSlope = select<f64>(-Infinity, gradient + select<f64>(epsilon, -epsilon, before < 0), before >= upper)
    const lowSlope = select<f64>(Infinity, gradient + select<f64>(-epsilon, epsilon, before > 0), before <= lower)
    if (upSlope < -slack && lowSlope > slack) {
      active--
      order[cursor] = order[active]
      order[active] = index
      continue
    }
    cursor++
    // The projected gradient is the slope in whichever direction gains, or 0 if neither does.
    const slope = fastMax(upSlope, 0) - fastMax(-lowSlope, 0)
    if (slope == 0) continue
    ascent.maxSlope = fastMax(ascent.maxSlope, slope)
    ascent.minSlope = fastMin(ascent.minSlope, slope)
    // Zero counts as a bound, because the slope of ε|β| changes there.
    const ceiling = select<f64>(0, upper, before < 0)
    const floor = select<f64>(0, lower, before > 0)
    const unclipped = before + slope * (OVER_RELAXATION / (ascent.squaredNorms[row] + ridge + penalty))
    const after = fastMax(floor, fastMin(ceiling, unclipped))
    ascent.beta[index] = after
    ascent.add(row, after - before)
    sum += after - before
    ascent.steps++
  }
  ascent.active = <f64>active
  ascent.sum = sum
  return cursor
}

/** Adds Σ βᵢ xᵢ to θ, over the program's rows from `from` up to `to`. */
export function addToWeights(ascent: Ascent, from: usize, to: usize): void {
  for (let index = from; index < to; index++)
    if (ascent.beta[index] != 0) ascent.add(ascent.rows[index], ascent.beta[index])
}

/** Sets scores[i] = θ·xᵢ, for the program's rows from `from` up to `to`. */
export function scoreProgramRows(ascent: Ascent, from: usize, to: usize, scores: Numbers): void {
  for (let index = from; index < to; index++) scores[index] = ascent.score(ascent.rows[index])
}
