// The passes over the rows that one step of the interior-point method takes: see interior-point.ts.
// A piece of the rows adds into a slot of its own, so the sums do not depend on which thread took it.
import { addGram, addScaled, copyScaled, dot } from './dense'
import { larger } from './lanes'

/** One constraint sign · f(x) + ξ − σ = gain, with multiplier λ. Its fields are in the order of `constraintFields`. */
@unmanaged
class Constraint {
  sign: f64
  gain: f64
  lambda: f64
  /** C − λ: infinite under a hard margin, where ξ stays 0. */
  room: f64
  /** σ and ξ. */
  surplus: f64
  shortfall: f64
  /** sign · f(x) − gain. */
  margin: f64
  lambdaStep: f64
  surplusStep: f64
  shortfallStep: f64
}

/** The head of a slot, in the order of `Sums`. Two vectors, a matrix and scratch rows follow. */
@unmanaged
class Sums {
  /** Σ (λσ + room · ξ) along the step, as a polynomial in its length. */
  products: f64
  productsLinear: f64
  productsQuadratic: f64
  loss: f64
  gain: f64
  /** Maxima, not sums. The first is the inverse of the longest step that keeps every variable positive. */
  blocking: f64
  largestLambda: f64
  worstShortfall: f64
}

@unmanaged
class System {
  rows: usize
  count: usize
  width: usize
  constraints: usize
  perRow: usize
  pieceRows: usize
  firstPiece: usize
  slots: usize
  slotBytes: usize
  /** (θ, θ₀) and its step. */
  point: usize
  direction: usize
  /** Two f64: the length of the step to take, and the product to aim for. */
  settings: usize
}

const SCRATCH_ROWS: usize = 32

export function describeSystem(
  system: System, rows: usize, count: usize, width: usize, constraints: usize, perRow: usize, pieceRows: usize,
  slots: usize, slotBytes: usize, point: usize, direction: usize, settings: usize
): void {
  system.rows = rows
  system.count = count
  system.width = width
  system.constraints = constraints
  system.perRow = perRow
  system.pieceRows = pieceRows
  system.slots = slots
  system.slotBytes = slotBytes
  system.point = point
  system.direction = direction
  system.settings = settings
}

/** The piece that the next loop's first slot takes. */
export function startAtPiece(system: System, piece: usize): void {
  system.firstPiece = piece
}

@inline
function constraintOf(system: System, row: usize, side: usize): Constraint {
  return changetype<Constraint>(system.constraints + (row * system.perRow + side) * offsetof<Constraint>())
}

/** D = 1 / (σ/λ + ξ/room): how far λ gives way for a change in the score. */
@inline
function yielding(c: Constraint): f64 {
  return 1 / (c.surplus / c.lambda + c.shortfall / c.room)
}

/** Takes the step, then sums Σ D x xᵀ, Σ β x (the first vector) and −Σ sign · D · margin · x (the second). */
export function advance(subject: usize, slot: usize): void {
  const system = changetype<System>(subject)
  const width = system.width
  const sums = changetype<Sums>(system.slots + slot * system.slotBytes)
  const first = changetype<usize>(sums) + offsetof<Sums>(), second = first + (width << 3)
  const gram = second + (width << 3), scratch = gram + width * (width << 3)
  const length = load<f64>(system.settings)
  const from = (system.firstPiece + slot) * system.pieceRows, to = min(from + system.pieceRows, system.count)
  for (let row = from; row < to; row++) {
    const x = system.rows + row * (width << 3)
    const score = dot(x, system.point, width)
    let beta: f64 = 0, pull: f64 = 0, weight: f64 = 0
    for (let side: usize = 0; side < system.perRow; side++) {
      const c = constraintOf(system, row, side)
      c.lambda += length * c.lambdaStep
      c.room -= length * c.lambdaStep
      c.surplus += length * c.surplusStep
      c.shortfall += length * c.shortfallStep
      c.margin = c.sign * score - c.gain
      const d = yielding(c)
      beta += c.sign * c.lambda
      pull -= c.sign * d * c.margin
      weight += d
      sums.products += c.lambda * c.surplus
      if (c.room < Infinity) {
        sums.products += c.room * c.shortfall
        sums.loss += (c.lambda + c.room) * larger(0, -c.margin)
      } else sums.worstShortfall = larger(sums.worstShortfall, -c.margin)
      sums.gain += c.gain * c.lambda
      sums.largestLambda = larger(sums.largestLambda, c.lambda)
    }
    addScaled(first, beta, x, width)
    addScaled(second, pull, x, width)
    const held = (row - from) % SCRATCH_ROWS
    copyScaled(scratch + held * (width << 3), sqrt(weight), x, width)
    if (held == SCRATCH_ROWS - 1 || row == to - 1) addGram(gram, scratch, held + 1, width)
  }
}

/** Sets a constraint's steps so that λσ and room · ξ head for the given products. */
@inline
function setSteps(c: Constraint, sums: Sums, scoreStep: f64, lowProduct: f64, highProduct: f64): void {
  const overLambda = 1 / c.lambda, overRoom = 1 / c.room
  const change = lowProduct * overLambda - highProduct * overRoom - c.margin - c.sign * scoreStep
  const step = change / (c.surplus * overLambda + c.shortfall * overRoom)
  c.lambdaStep = step
  c.surplusStep = (lowProduct - c.surplus * step) * overLambda - c.surplus
  c.shortfallStep = (highProduct + c.shortfall * step) * overRoom - c.shortfall
  let blocking = larger(larger(-step * overLambda, step * overRoom), -c.surplusStep / c.surplus)
  if (c.room < Infinity) blocking = larger(blocking, -c.shortfallStep / c.shortfall)
  sums.blocking = larger(sums.blocking, blocking)
}

/**
 * The predictor, which aims at products of 0. Also sums what the corrector adds to the right-hand side:
 * a fixed part (the first vector), and a part for each unit of the product that it aims at (the second).
 */
export function predict(subject: usize, slot: usize): void {
  const system = changetype<System>(subject)
  const width = system.width
  const sums = changetype<Sums>(system.slots + slot * system.slotBytes)
  const first = changetype<usize>(sums) + offsetof<Sums>(), second = first + (width << 3)
  const from = (system.firstPiece + slot) * system.pieceRows, to = min(from + system.pieceRows, system.count)
  for (let row = from; row < to; row++) {
    const x = system.rows + row * (width << 3)
    const scoreStep = dot(x, system.direction, width)
    let fixed: f64 = 0, perProduct: f64 = 0
    for (let side: usize = 0; side < system.perRow; side++) {
      const c = constraintOf(system, row, side)
      setSteps(c, sums, scoreStep, 0, 0)
      sums.productsLinear += c.lambda * c.surplusStep + c.surplus * c.lambdaStep - c.shortfall * c.lambdaStep
      if (c.room < Infinity) sums.productsLinear += c.room * c.shortfallStep
      sums.productsQuadratic += c.lambdaStep * (c.surplusStep - c.shortfallStep)
      const signed = c.sign * yielding(c), overLambda = 1 / c.lambda, overRoom = 1 / c.room
      fixed -= signed * c.lambdaStep * (c.surplusStep * overLambda + c.shortfallStep * overRoom)
      perProduct += signed * (overLambda - overRoom)
    }
    addScaled(first, fixed, x, width)
    addScaled(second, perProduct, x, width)
  }
}

/** The corrector, which aims at the set product less the second-order error of the predictor. */
export function correct(subject: usize, slot: usize): void {
  const system = changetype<System>(subject)
  const sums = changetype<Sums>(system.slots + slot * system.slotBytes)
  const product = load<f64>(system.settings, 8)
  const from = (system.firstPiece + slot) * system.pieceRows, to = min(from + system.pieceRows, system.count)
  for (let row = from; row < to; row++) {
    const scoreStep = dot(system.rows + row * (system.width << 3), system.direction, system.width)
    for (let side: usize = 0; side < system.perRow; side++) {
      const c = constraintOf(system, row, side)
      setSteps(c, sums, scoreStep, product - c.lambdaStep * c.surplusStep, product + c.lambdaStep * c.shortfallStep)
    }
  }
}
