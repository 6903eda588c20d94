// Fits f(x) = Σ βⱼ k(zⱼ, x) + θ₀, over a basis of rows zⱼ, to all the rows (Keerthi, Chapelle and DeCoste
// 2006):
//
//     minimise   ½ βᵀKβ + Σ Cᵢ ξᵢ²,    where K is the basis's own kernel matrix
//
// Each step is one pass over the rows. It is a quasi-Newton step from the Hessian of a sample of them (the
// preconditioner of Rudi, Carratino and Rosasco 2017), so a few dozen steps are enough at any number of rows.
import { tabulate } from '../../numeric/arrays'
import { type Matrix, takeMatrixRows } from '../../numeric/matrix'
import { allRows } from '../../table/table'
import type { Program } from '../formulations/program'
import type { Kernel } from '../kernel'
import { dot } from '../linear'
import { BasisRows } from '../simd/basis-rows'
import { factorKernel } from '../simd/cholesky'
import type { Heap } from '../simd/heap'
import type { Precision } from '../simd/space'
import type { Resumable } from '../steps'
import { type Certificate, type ExitReason, kktCases } from '../svm'
import { optimalGap } from './certificate'
import { packTrainingRows } from './dual-rows'
import { HessianSample } from './hessian-sample'
import { addScaled, Lbfgs } from './lbfgs'
import { expandBeta, type SolvedMachine, type Start, type StoppingRule } from './solved-machine'
import { certifyOnBasis, exactLineSearch, kktCaseOf } from './squared-loss'

/** The number of steps that L-BFGS remembers. */
const historyLength = 30
const maxPasses = 500
/** A fit has stalled once the number of consecutive rounds without improvement exceeds this limit. */
const maxIdleRounds = 3
/** A step must achieve this fraction of the decrease that its slope predicts (Armijo's condition). */
const sufficientDecrease = 1e-4
const maxStepScale = 2
/** The solver aims slightly below `optimalGap`, so that the certificate is likely to accept the result. */
const gapSafetyFactor = 0.9

export interface BasisProblem {
  heap: Heap
  matrix: Matrix
  kernel: Kernel
  /** The basis, as row indexes of the matrix. Rows that are not in the program are ignored. */
  basis: Set<number>
}

/**
 * Fits one machine on a basis.
 *
 * @param program The machine's rows, targets and costs.
 * @param start An earlier fit, which is used only if it had the same basis.
 */
export function* solveOnBasis(
  { heap, matrix, kernel, basis }: BasisProblem,
  program: Program,
  start: Start | null,
  stopping: StoppingRule
): Resumable<SolvedMachine> {
  // From here on, rows are numbered by their index in the program.
  const machineMatrix = program.rows.length === matrix.rows ? matrix : takeMatrixRows(matrix, program.rows)
  const candidates = allRows(machineMatrix.rows).filter((row) => basis.has(program.rows[row]))
  heap.reset()
  const packing = packTrainingRows(heap, takeMatrixRows(machineMatrix, candidates), kernel, 'double')
  const factor = yield* factorKernel(packing, candidates.length, negligiblePivot(program))
  if (!factor) throw new Error('A matrix has no more pivots than rows.')
  const pivotRows = Int32Array.from(factor.pivots, (pivot) => candidates[pivot])

  const top = heap.top
  const packInPrecision = (precision: Precision): BasisRows => {
    heap.top = top
    return new BasisRows(packTrainingRows(heap, machineMatrix, kernel, precision), program, pivotRows, factor)
  }
  const point = startingPoint(program, pivotRows, start)
  const descent = new QuasiNewton(packInPrecision, program, point, stopping)
  const { exit, certificate } = yield* descent.run()

  const { scores } = descent.rows
  const order = [...pivotRows.keys()].sort((first, second) => pivotRows[first] - pivotRows[second])
  const caseIndexOf = (row: number): number => kktCases.indexOf(kktCaseOf(program, row, scores[row]))
  return {
    rows: Int32Array.from(order, (at) => program.rows[pivotRows[at]]),
    coefficients: Float64Array.from(order, (at) => point[at]),
    cases: Uint8Array.from(order, (at) => caseIndexOf(pivotRows[at])),
    pair: program.pair,
    bias: point[pivotRows.length],
    weights: null,
    certificate,
    solver: 'basis',
    steps: descent.passes,
    exit
  }
}

/**
 * Returns the pivot threshold, as a fraction of k(x, x). A row below it is almost a linear combination of the
 * other basis rows, and is left out because it adds only rounding error. The threshold grows with very large
 * costs, at which β would lose precision.
 */
function negligiblePivot({ lower, upper }: Program): number {
  const totalCost = upper.reduce((sum, bound, row) => sum + Math.max(bound, -lower[row]), 0)
  return Math.min(1e-3, Math.max(1e-9, 1e-17 * totalCost))
}

/**
 * Returns the initial β, followed by the bias. They come from the earlier fit if all its vectors are in this
 * basis, and are 0 otherwise.
 */
function startingPoint(program: Program, pivotRows: Int32Array, start: Start | null): Float64Array {
  const point = new Float64Array(pivotRows.length + 1)
  if (!start) return point
  const earlierBeta = expandBeta(program, start)
  const sharedRows = pivotRows.filter((row) => earlierBeta[row] !== 0)
  // A subset of another basis's β is a poor start, because its large terms cancel only when all are present.
  if (sharedRows.length !== start.rows.length) return point
  point.set(tabulate(pivotRows.length, (at) => earlierBeta[pivotRows[at]]))
  point[pivotRows.length] = start.bias
  return point
}

/** Minimises the objective by L-BFGS. It updates `point`, which is β followed by the bias, in place. */
class QuasiNewton {
  rows: BasisRows
  passes = 0
  private objective = Infinity
  private gradient!: Float64Array
  /** ‖θ‖² = βᵀKβ. */
  private squaredNorm = 0
  /**
   * A factor on the step length. While the set of rows with a loss is shrinking, successive steps are too
   * short by a similar factor.
   */
  private stepScale = 1
  private readonly lbfgs = new Lbfgs(historyLength)
  private hessian: HessianSample

  constructor(
    private readonly packInPrecision: (precision: Precision) => BasisRows,
    private readonly program: Program,
    private readonly point: Float64Array,
    private readonly stopping: StoppingRule
  ) {
    this.rows = packInPrecision('single')
    this.hessian = new HessianSample(program)
  }

  *run(): Resumable<{ exit: ExitReason; certificate: Certificate }> {
    const { tolerance, closeGap, monitor } = this.stopping
    yield* this.evaluate()
    let idleRounds = 0
    for (;;) {
      yield* this.raisePrecisionIfNoisy()
      const hasNewHessian = yield* this.hessian.renew(this.rows, this.passes)
      if (hasNewHessian) this.lbfgs.forget()
      const move = this.lbfgs.stepFrom(this.gradient, (values) => this.rows.solveHessian(values))
      const { objective, passes } = this
      // Primal − dual is ½ gᵀK⁻¹g, for the gradient g: see `certifyOnBasis`.
      const absoluteGap = dot(this.rows.solveKernel(this.gradient), this.gradient) / 2
      monitor.observe(passes, () => ({
        steps: passes,
        primal: objective,
        dual: Math.max(0, objective - absoluteGap)
      }))
      // The relative gain that remains is about the square of the remaining error in the scores.
      const expectedGain = -dot(move, this.gradient) / 2
      const isGapSmall = !closeGap || absoluteGap <= gapSafetyFactor * optimalGap * objective
      const isSettled = expectedGain <= tolerance ** 2 * objective && isGapSmall
      const halt = this.reasonToHalt(idleRounds)
      if (isSettled || halt) {
        const certificate = yield* this.certify()
        if (certificate.verdict === 'optimal' || (isSettled && !closeGap))
          return { exit: 'converged', certificate }
        if (halt) return { exit: halt, certificate }
        idleRounds++
      } else {
        yield* this.step(move)
        idleRounds = this.objective < objective ? 0 : idleRounds + 1
      }
    }
  }

  private reasonToHalt(idleRounds: number): ExitReason | null {
    if (idleRounds > maxIdleRounds || this.passes >= maxPasses) return 'stalled'
    // Take at least one step before halting, so that every machine has a boundary.
    return this.passes > 1 ? this.stopping.monitor.halt() : null
  }

  private *raisePrecisionIfNoisy(): Resumable<void> {
    const { tolerance, closeGap } = this.stopping
    const allowedNoise = tolerance * (closeGap ? 0.25 : 1)
    if (this.rows.noise(this.point) > allowedNoise) {
      this.rows = this.packInPrecision('double')
      this.hessian = new HessianSample(this.program)
      yield* this.evaluate()
    }
  }

  /** Computes the scores, the objective and its gradient Kβ − Σ αᵢ k(xᵢ) at the point, in one pass over the rows. */
  private *evaluate(): Resumable<void> {
    const { loss, lossDescent } = yield* this.rows.pass(this.point)
    this.passes++
    this.gradient = this.rows.timesKernel(this.point)
    this.squaredNorm = dot(this.point, this.gradient)
    this.objective = this.squaredNorm / 2 + loss
    addScaled(this.gradient, -1, lossDescent)
  }

  /**
   * Takes a step. The scores before and after it allow an exact line search. If the step overshoots, the point
   * moves back to the minimum along the line.
   */
  private *step(move: Float64Array): Resumable<void> {
    const { rows, point } = this
    const objectiveBefore = this.objective
    const gradientBefore = this.gradient
    const scoresBefore = rows.scores.slice()
    addScaled(move, this.stepScale - 1, move)
    const kernelMove = rows.timesKernel(move)
    const penalty = { slope: dot(point, kernelMove), curvature: dot(move, kernelMove) }
    addScaled(point, 1, move)
    yield* this.evaluate()
    const scoreChanges = tabulate(scoresBefore.length, (row) => rows.scores[row] - scoresBefore[row])
    const bestLength = exactLineSearch(this.program, scoresBefore, scoreChanges, penalty)
    this.stepScale = Math.max(1, Math.min(maxStepScale, this.stepScale * bestLength))
    const overshot = !(this.objective <= objectiveBefore + sufficientDecrease * dot(gradientBefore, move))
    this.hessian.noteStep(scoreChanges, overshot)
    if (overshot) {
      addScaled(point, bestLength - 1, move)
      addScaled(move, bestLength - 1, move)
      yield* this.evaluate()
    }
    const gradientChange = tabulate(move.length, (at) => this.gradient[at] - gradientBefore[at])
    this.lbfgs.add(move, gradientChange)
  }

  /** Moves the bias to its best value, which makes the multipliers feasible, and then certifies the point. */
  private *certify(): Resumable<Certificate> {
    const { rows, program, point } = this
    const ones = new Float64Array(rows.scores.length).fill(1)
    point[rows.size] += exactLineSearch(program, rows.scores, ones)
    yield* this.evaluate()
    const { gradient, squaredNorm } = this
    const solvedGradient = rows.solveKernel(gradient)
    return certifyOnBasis(program, { scores: rows.scores, squaredNorm, gradient, solvedGradient })
  }
}
