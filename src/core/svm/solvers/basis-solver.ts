/*
 * Fits f(x) = Σ βⱼ k(zⱼ, x) + θ₀ over a basis of rows zⱼ to all the rows, by making ½ βᵀKβ plus the squared loss least
 * (Keerthi, Chapelle and DeCoste 2006). Each step is one pass over the rows. It is quasi-Newton, from the Hessian of a
 * sample of them (as Rudi, Carratino and Rosasco 2017 precondition), so that a few dozen are enough at any number of rows.
 */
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
import { packForDual } from './dual-rows'
import { HessianSample } from './hessian-sample'
import { addTo, Curvature } from './lbfgs'
import { betaOf, type SolvedMachine, type Start, type StoppingRule } from './solved-machine'
import { bestStep, caseOf, certifyOnBasis } from './squared-loss'

const memory = 30
const mostPasses = 500

export interface BasisProblem {
  matrix: Matrix
  kernel: Kernel
  /** Rows of the matrix. Those that are not the program's are passed over. */
  basis: Set<number>
}

export function* solveOnBasis(
  heap: Heap,
  { matrix, kernel, basis }: BasisProblem,
  program: Program,
  start: Start | null,
  stopping: StoppingRule
): Resumable<SolvedMachine> {
  const own = program.rows.length === matrix.rows ? matrix : takeMatrixRows(matrix, program.rows)
  const offered = allRows(own.rows).filter((place) => basis.has(program.rows[place]))
  heap.reset()
  const packing = packForDual(heap, takeMatrixRows(own, offered), kernel, 'double')
  const factor = yield* factorKernel(packing, offered.length, leastPivot(program))
  if (!factor) throw new Error('A matrix has no more pivots than rows.')
  const places = Int32Array.from(factor.pivots, (pivot) => offered[pivot])

  const top = heap.top
  const rowsIn = (precision: Precision): BasisRows => {
    heap.top = top
    return new BasisRows(packForDual(heap, own, kernel, precision), program, places, factor)
  }
  const point = new Float64Array(places.length + 1)
  const earlier = start && betaOf(program, start)
  // Part of another basis's β is no start at all, since its large terms cancel one another.
  if (earlier && places.filter((place) => earlier[place] !== 0).length === start.rows.length)
    point.set([...tabulate(places.length, (at) => earlier[places[at]]), start.bias])

  const descent = new Descent(rowsIn, program, point, stopping)
  const { exit, certificate } = yield* descent.run()
  const order = [...places.keys()].sort((first, second) => places[first] - places[second])
  return {
    rows: Int32Array.from(order, (at) => program.rows[places[at]]),
    coefficients: Float64Array.from(order, (at) => point[at]),
    cases: Uint8Array.from(order, (at) =>
      kktCases.indexOf(caseOf(program, places[at], descent.rows.scores[places[at]]))
    ),
    pair: program.pair,
    bias: point[places.length],
    weights: null,
    certificate,
    solver: 'basis',
    steps: descent.passes,
    exit
  }
}

/**
 * A row that the others span to within this share of k(x, x) is left out of the basis, since it adds only rounding.
 * The share grows once the costs are so enormous that β would lose its digits.
 */
function leastPivot({ lower, upper }: Program): number {
  const totalCost = upper.reduce((sum, bound, row) => sum + Math.max(bound, -lower[row]), 0)
  return Math.min(1e-3, Math.max(1e-9, 1e-17 * totalCost))
}

/** Moves a point, which is β and then the bias, to the optimum. */
class Descent {
  rows: BasisRows
  passes = 0
  private objective = Infinity
  private gradient!: Float64Array
  private squaredNorm = 0
  /** While rows are still leaving the loss, steps fall short, each by about as much as the last. */
  private stretch = 1
  private readonly curvature = new Curvature(memory)
  private hessian: HessianSample

  constructor(
    private readonly rowsIn: (precision: Precision) => BasisRows,
    private readonly program: Program,
    private readonly point: Float64Array,
    private readonly stopping: StoppingRule
  ) {
    this.rows = rowsIn('single')
    this.hessian = new HessianSample(program)
  }

  *run(): Resumable<{ exit: ExitReason; certificate: Certificate }> {
    const { tolerance, closeGap, monitor } = this.stopping
    yield* this.evaluate()
    for (let idle = 0; ;) {
      if (this.rows.noise(this.point) > tolerance * (closeGap ? 0.25 : 1)) {
        this.rows = this.rowsIn('double')
        this.hessian = new HessianSample(this.program)
        yield* this.evaluate()
      }
      if (yield* this.hessian.renew(this.rows, this.passes)) this.curvature.steps.length = 0
      const move = this.curvature.stepFrom(this.gradient, (values) => this.rows.overHessian(values))
      const { objective, passes } = this
      const difference = dot(this.rows.overKernel(this.gradient), this.gradient) / 2
      monitor.observe(passes, () => ({
        steps: passes,
        primal: objective,
        dual: Math.max(0, objective - difference)
      }))
      // What is left to gain, as a share, is about the square of what is left of the scores' error.
      const settled =
        -dot(move, this.gradient) / 2 <= tolerance ** 2 * objective &&
        (!closeGap || difference <= 0.9 * optimalGap * objective)
      const halt = idle > 3 || passes >= mostPasses ? 'stalled' : passes > 1 && monitor.halt()
      if (settled || halt) {
        const certificate = yield* this.certify()
        if (certificate.verdict === 'optimal' || (settled && !closeGap))
          return { exit: 'converged', certificate }
        if (halt) return { exit: halt, certificate }
        idle++
      } else {
        yield* this.step(move)
        idle = this.objective < objective ? 0 : idle + 1
      }
    }
  }

  private *evaluate(): Resumable<void> {
    const { loss, pull } = yield* this.rows.pass(this.point)
    this.passes++
    this.gradient = this.rows.timesKernel(this.point)
    this.squaredNorm = dot(this.point, this.gradient)
    this.objective = this.squaredNorm / 2 + loss
    addTo(this.gradient, -1, pull)
  }

  /** The scores at both ends of a step give the best point on its line. A step that overshoots goes back there. */
  private *step(move: Float64Array): Resumable<void> {
    const { rows, point, objective, gradient } = this
    const before = rows.scores.slice()
    addTo(move, this.stretch - 1, move)
    const kernelMove = rows.timesKernel(move)
    const penalty = { slope: dot(point, kernelMove), curvature: dot(move, kernelMove) }
    addTo(point, 1, move)
    yield* this.evaluate()
    const moves = tabulate(before.length, (row) => rows.scores[row] - before[row])
    const best = bestStep(this.program, before, moves, penalty)
    this.stretch = Math.max(1, Math.min(2, this.stretch * best))
    const overshot = !(this.objective <= objective + 1e-4 * dot(gradient, move))
    this.hessian.noteStep(moves, overshot)
    if (overshot) {
      addTo(point, best - 1, move)
      addTo(move, best - 1, move)
      yield* this.evaluate()
    }
    this.curvature.add(
      move,
      tabulate(move.length, (at) => this.gradient[at] - gradient[at])
    )
  }

  private *certify(): Resumable<Certificate> {
    const { rows, program, point } = this
    point[rows.size] += bestStep(program, rows.scores, new Float64Array(rows.scores.length).fill(1))
    yield* this.evaluate()
    const { gradient, squaredNorm } = this
    return certifyOnBasis(program, {
      scores: rows.scores,
      squaredNorm,
      gradient,
      overKernel: rows.overKernel(gradient)
    })
  }
}
