// Coordinate ascent on the dual of a linear program: see coordinate-solver.ts.
import { larger } from './lanes'
import { Numbers, Words, create, list } from './memory'
import { addToDense, dotWithDense } from './sparse'

/** A step goes this many times as far as its own optimum, which saves passes where rows are alike. */
const RELAXATION = 1.25

@unmanaged
class Ascent {
  // TypeScript reads and writes these, in the order of `readings`.
  bias: f64
  /** Σβ, and what the dual pays for it. */
  sum: f64
  penalty: f64
  epsilon: f64
  /** The highest and lowest slope that the pass in hand has followed. */
  highest: f64
  lowest: f64
  steps: f64
  /** Only the first so many of `order` are visited. */
  active: f64

  /** By row of the matrix: its dense cells, the address of its sparse ones, and ‖x‖². */
  cells: Numbers
  sparse: Words
  squaredNorms: Numbers
  columns: usize
  /** θ, over the dense columns and then the sparse ones. */
  weights: Numbers

  /** By place in the program. */
  rows: Words
  targets: Numbers
  lower: Numbers
  upper: Numbers
  /** What the squared loss adds to ‖x‖². */
  ridges: Numbers
  beta: Numbers
  order: Words
  random: u32

  @inline score(row: usize): f64 {
    let sum = dotWithDense(this.sparse[row], this.weights.address + (this.columns << 3))
    for (let column: usize = 0; column < this.columns; column++) sum += this.weights[column] * this.cells[row * this.columns + column]
    return sum
  }

  @inline add(row: usize, factor: f64): void {
    addToDense(this.sparse[row], factor, this.weights.address + (this.columns << 3))
    for (let column: usize = 0; column < this.columns; column++) this.weights[column] += factor * this.cells[row * this.columns + column]
  }
}

export function createAscent(
  cells: Numbers, sparse: Words, squaredNorms: Numbers, columns: usize, weights: Numbers,
  count: usize, rows: Words, targets: Numbers, lower: Numbers, upper: Numbers, ridges: Numbers, beta: Numbers
): Ascent {
  const ascent = create<Ascent>()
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
  ascent.order = list<usize>(count)
  for (let place: usize = 0; place < count; place++) ascent.order[place] = place
  ascent.random = 1
  return ascent
}

/** Starts a pass, in a new random order. */
export function shuffleActive(ascent: Ascent): void {
  const order = ascent.order
  let random = ascent.random
  for (let left = <usize>ascent.active; left > 1; left--) {
    random = random * 1664525 + 1013904223
    const drawn = <usize>((<u64>random * <u64>left) >> 32), place = order[drawn]
    order[drawn] = order[left - 1]
    order[left - 1] = place
  }
  ascent.random = random
  ascent.highest = ascent.lowest = 0
}

/**
 * Moves up to `most` active rows, from `at` on, each towards its best β. One that its bound holds by more than
 * `slack` is set aside. Returns where to go on.
 */
export function visitRows(ascent: Ascent, at: usize, most: usize, slack: f64): usize {
  const order = ascent.order, epsilon = ascent.epsilon, penalty = ascent.penalty
  let active = <usize>ascent.active, sum = ascent.sum
  for (; at < active && most > 0; most--) {
    const place = order[at], row = ascent.rows[place], before = ascent.beta[place]
    const lower = ascent.lower[place], upper = ascent.upper[place], ridge = ascent.ridges[place]
    const gradient = ascent.targets[place] - ridge * before - ascent.score(row) - ascent.bias - penalty * sum
    const rise = select<f64>(-Infinity, gradient + select<f64>(epsilon, -epsilon, before < 0), before >= upper)
    const fall = select<f64>(Infinity, gradient + select<f64>(-epsilon, epsilon, before > 0), before <= lower)
    if (rise < -slack && fall > slack) {
      order[at] = order[--active]
      order[active] = place
      continue
    }
    at++
    const slope = larger(rise, 0) - larger(-fall, 0)
    if (slope == 0) continue
    ascent.highest = larger(ascent.highest, slope)
    ascent.lowest = -larger(-ascent.lowest, -slope)
    // Zero counts as a bound, because the slope of ε|β| changes there.
    const ceiling = select<f64>(0, upper, before < 0), floor = select<f64>(0, lower, before > 0)
    const wanted = before + slope * (RELAXATION / (ascent.squaredNorms[row] + ridge + penalty))
    const after = larger(floor, -larger(-ceiling, -wanted))
    ascent.beta[place] = after
    ascent.add(row, after - before)
    sum += after - before
    ascent.steps++
  }
  ascent.active = <f64>active
  ascent.sum = sum
  return at
}

/** θ += Σ βᵢ xᵢ over some places. */
export function addToWeights(ascent: Ascent, from: usize, to: usize): void {
  for (let place = from; place < to; place++) if (ascent.beta[place] != 0) ascent.add(ascent.rows[place], ascent.beta[place])
}

export function scorePlaces(ascent: Ascent, from: usize, to: usize, scores: Numbers): void {
  for (let place = from; place < to; place++) scores[place] = ascent.score(ascent.rows[place])
}
