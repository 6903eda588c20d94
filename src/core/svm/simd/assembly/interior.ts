// The passes over the rows that one step of the interior-point method takes: see solvers/interior-point.ts,
// which states the equations. Each piece of the rows adds into a slot of its own, so the sums do not depend on
// which thread ran it. A pass is a function of the `System` and the number of a slot.
import { addGram, addScaled, copyScaled, dot } from './dense'
import { fastMax } from './lanes'

/**
 * One constraint, sign · f(x) + ξ − σ = threshold, with the multiplier λ. The fields are in the order of
 * `constraintFields`.
 */
@unmanaged
class Constraint {
  sign: f64
  threshold: f64
  lambda: f64
  /** C − λ, the multiplier of ξ ≥ 0. It is infinite under a hard margin, where ξ stays 0. */
  room: f64
  /** σ and ξ. */
  surplus: f64
  slack: f64
  /** The value of sign · f(x) − threshold. */
  margin: f64
  lambdaStep: f64
  surplusStep: f64
  slackStep: f64
}

/**
 * The head of a slot, which ../normal-equations.ts reads by position. Two vectors, a matrix and scratch rows follow it.
 */
@unmanaged
class Sums {
  /** The coefficients of Σ (λσ + room · ξ) along the step, as a polynomial in its length. */
  complementarity: f64
  complementarityLinear: f64
  complementarityQuadratic: f64
  loss: f64
  /** Σ threshold · λ, the linear part of the dual objective. */
  dualLinear: f64
  /**
   * The last three fields are maxima. This one is the reciprocal of the longest step that keeps every variable
   * positive.
   */
  inverseStepLimit: f64
  largestLambda: f64
  /** The largest violation of a hard margin. */
  shortfall: f64
}

/** The addresses and sizes of a problem of `count` rows, each with `width` numbers and `perRow` constraints. */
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
  /** The addresses of (θ, θ₀) and of its step. */
  point: usize
  direction: usize
  /** The address of two f64s: the length of the step to take, and the μ to aim for. */
  settings: usize
}

/** The number of rows that are added to the matrix at a time. */
const SCRATCH_ROWS: usize = 32

export function initSystem(
  system: System,
  rows: usize,
  count: usize,
  width: usize,
  constraints: usize,
  perRow: usize,
  pieceRows: usize,
  slots: usize,
  slotBytes: usize,
  point: usize,
  direction: usize,
  settings: usize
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

/** Sets the piece that the first slot takes in the next loop. */
export function startAtPiece(system: System, piece: usize): void {
  system.firstPiece = piece
}

@inline
function constraintAt(system: System, row: usize, side: usize): Constraint {
  return changetype<Constraint>(system.constraints + (row * system.perRow + side) * offsetof<Constraint>())
}

/** Returns D = 1 / (σ/λ + ξ/room), which says how far λ moves for a change in the score. */
@inline
function diagonalWeight(constraint: Constraint): f64 {
  return 1 / (constraint.surplus / constraint.lambda + constraint.slack / constraint.room)
}

/**
 * Takes the step, and sums the normal equations at the new point:
 *
 *     matrix = Σ D x xᵀ,    first vector = Σ β x,    second vector = −Σ sign · D · margin · x
 */
export function advance(state: usize, slot: usize): void {
  const system = changetype<System>(state)
  const width = system.width
  const sums = changetype<Sums>(system.slots + slot * system.slotBytes)
  const firstVector = changetype<usize>(sums) + offsetof<Sums>()
  const secondVector = firstVector + (width << 3)
  const gram = secondVector + (width << 3)
  const scratch = gram + width * (width << 3)
  const length = load<f64>(system.settings)
  const from = (system.firstPiece + slot) * system.pieceRows
  const to = min(from + system.pieceRows, system.count)
  for (let row = from; row < to; row++) {
    const x = system.rows + row * (width << 3)
    const score = dot(x, system.point, width)
    let beta: f64 = 0
    let rightSide: f64 = 0
    let weight: f64 = 0
    for (let side: usize = 0; side < system.perRow; side++) {
      const constraint = constraintAt(system, row, side)
      constraint.lambda += length * constraint.lambdaStep
      constraint.room -= length * constraint.lambdaStep
      constraint.surplus += length * constraint.surplusStep
      constraint.slack += length * constraint.slackStep
      constraint.margin = constraint.sign * score - constraint.threshold
      const diagonal = diagonalWeight(constraint)
      beta += constraint.sign * constraint.lambda
      rightSide -= constraint.sign * diagonal * constraint.margin
      weight += diagonal
      sums.complementarity += constraint.lambda * constraint.surplus
      if (constraint.room < Infinity) {
        sums.complementarity += constraint.room * constraint.slack
        sums.loss += (constraint.lambda + constraint.room) * fastMax(0, -constraint.margin)
      } else sums.shortfall = fastMax(sums.shortfall, -constraint.margin)
      sums.dualLinear += constraint.threshold * constraint.lambda
      sums.largestLambda = fastMax(sums.largestLambda, constraint.lambda)
    }
    addScaled(firstVector, beta, x, width)
    addScaled(secondVector, rightSide, x, width)
    const scratchRow = (row - from) % SCRATCH_ROWS
    copyScaled(scratch + scratchRow * (width << 3), sqrt(weight), x, width)
    if (scratchRow == SCRATCH_ROWS - 1 || row == to - 1) addGram(gram, scratch, scratchRow + 1, width)
  }
}

/**
 * Sets one constraint's Newton steps Δλ, Δσ and Δξ, given that its row's score changes by `scoreStep`. They aim
 * at λσ = `surplusProduct` and room · ξ = `slackProduct`:
 *
 *     Δλ = D × (surplusProduct / λ − slackProduct / room − margin − sign · scoreStep)
 */
@inline
function setSteps(constraint: Constraint, sums: Sums, scoreStep: f64, surplusProduct: f64, slackProduct: f64): void {
  const overLambda = 1 / constraint.lambda
  const overRoom = 1 / constraint.room
  const change = surplusProduct * overLambda - slackProduct * overRoom - constraint.margin - constraint.sign * scoreStep
  const step = change / (constraint.surplus * overLambda + constraint.slack * overRoom)
  constraint.lambdaStep = step
  constraint.surplusStep = (surplusProduct - constraint.surplus * step) * overLambda - constraint.surplus
  constraint.slackStep = (slackProduct + constraint.slack * step) * overRoom - constraint.slack
  let inverseStepLimit = fastMax(
    fastMax(-step * overLambda, step * overRoom),
    -constraint.surplusStep / constraint.surplus
  )
  if (constraint.room < Infinity) inverseStepLimit = fastMax(inverseStepLimit, -constraint.slackStep / constraint.slack)
  sums.inverseStepLimit = fastMax(sums.inverseStepLimit, inverseStepLimit)
}

/**
 * Takes Mehrotra's predictor, or affine-scaling step, which aims at μ = 0. It also sums what the corrector adds
 * to the right-hand side: a fixed part (the first vector), and a part for each unit of μ (the second).
 */
export function predict(state: usize, slot: usize): void {
  const system = changetype<System>(state)
  const width = system.width
  const sums = changetype<Sums>(system.slots + slot * system.slotBytes)
  const firstVector = changetype<usize>(sums) + offsetof<Sums>()
  const secondVector = firstVector + (width << 3)
  const from = (system.firstPiece + slot) * system.pieceRows
  const to = min(from + system.pieceRows, system.count)
  for (let row = from; row < to; row++) {
    const x = system.rows + row * (width << 3)
    const scoreStep = dot(x, system.direction, width)
    let fixed: f64 = 0
    let perProduct: f64 = 0
    for (let side: usize = 0; side < system.perRow; side++) {
      const constraint = constraintAt(system, row, side)
      setSteps(constraint, sums, scoreStep, 0, 0)
      sums.complementarityLinear +=
        constraint.lambda * constraint.surplusStep +
        constraint.surplus * constraint.lambdaStep -
        constraint.slack * constraint.lambdaStep
      if (constraint.room < Infinity) sums.complementarityLinear += constraint.room * constraint.slackStep
      sums.complementarityQuadratic += constraint.lambdaStep * (constraint.surplusStep - constraint.slackStep)
      const signed = constraint.sign * diagonalWeight(constraint)
      const overLambda = 1 / constraint.lambda
      const overRoom = 1 / constraint.room
      fixed -= signed * constraint.lambdaStep * (constraint.surplusStep * overLambda + constraint.slackStep * overRoom)
      perProduct += signed * (overLambda - overRoom)
    }
    addScaled(firstVector, fixed, x, width)
    addScaled(secondVector, perProduct, x, width)
  }
}

/** Takes Mehrotra's corrector, which aims at the μ in `settings`, minus the second-order error of the predictor. */
export function correct(state: usize, slot: usize): void {
  const system = changetype<System>(state)
  const sums = changetype<Sums>(system.slots + slot * system.slotBytes)
  const product = load<f64>(system.settings, 8)
  const from = (system.firstPiece + slot) * system.pieceRows
  const to = min(from + system.pieceRows, system.count)
  for (let row = from; row < to; row++) {
    const scoreStep = dot(system.rows + row * (system.width << 3), system.direction, system.width)
    for (let side: usize = 0; side < system.perRow; side++) {
      const constraint = constraintAt(system, row, side)
      setSteps(
        constraint,
        sums,
        scoreStep,
        product - constraint.lambdaStep * constraint.surplusStep,
        product + constraint.lambdaStep * constraint.slackStep
      )
    }
  }
}
