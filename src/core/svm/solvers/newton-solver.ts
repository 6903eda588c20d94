// Solves a linear problem with the squared loss by the finite Newton method (Mangasarian 2002; Keerthi and
// DeCoste 2005):
//
//     minimise   ½‖θ‖² + Σ Cᵢ ξᵢ²,    where ξᵢ is row i's slack under f(x) = θ·x + θ₀
//
// The rows that have a loss are called active. While they stay the same, the problem is a ridge
// regression on them. Each step solves that regression and does an exact line search towards its solution, so
// the last step is exact.
import { ridgesOf } from '../formulations/program'
import { refuseOverflow } from '../kernel'
import { dot } from '../linear'
import { NewtonSystem } from '../simd/newton-system'
import type { Objectives, Resumable } from '../steps'
import type { ExitReason } from '../svm'
import { addScaled } from './lbfgs'
import {
  certifyIterate,
  type CertifiedIterate,
  toPrimalMachine,
  type PrimalIterate,
  type PrimalProblem
} from './primal-iterate'
import type { SolvedMachine, Start } from './solved-machine'
import { exactLineSearch, signedCost } from './squared-loss'

const maxSteps = 1000
/** A step counts as the last if its predicted gain is below this fraction of the objective. */
const negligibleGain = 1e-12
/** How many solutions may fail certification before the fit counts as stalled. */
const maxRejections = 5

/**
 * Steps until the certificate accepts the result. `start` is an earlier fit, whose θ and θ₀ are the starting
 * values.
 */
export function* solveByNewton(problem: PrimalProblem, start: Start | null): Resumable<SolvedMachine> {
  const { monitor } = problem.stopping
  const method = new FiniteNewton(problem)
  const finish = (certified: CertifiedIterate, exit: ExitReason): SolvedMachine =>
    toPrimalMachine(problem, certified, { steps: method.steps, exit })
  yield* method.begin(start)

  let best: CertifiedIterate | null = null
  let rejections = 0
  for (;;) {
    monitor.observe(method.steps, () => method.objectives())
    yield* method.findDirection()
    if (method.isSettled || method.steps >= maxSteps) {
      const certified = yield* certifyIterate(problem, method.iterateAfterFullStep())
      const { verdict, gap } = certified.assessment.certificate
      if (verdict === 'optimal') return finish(certified, 'converged')
      if (!best || gap < best.assessment.certificate.gap) best = certified
      rejections++
      if (rejections > maxRejections) return finish(best, 'stalled')
    }
    // Take at least one step before halting, so that every machine has a boundary.
    const halt = method.steps > 0 ? monitor.halt() : null
    if (halt) return finish(yield* certifyIterate(problem, method.currentIterate()), halt)
    yield* method.step()
  }
}

class FiniteNewton {
  steps = 0
  private readonly system: NewtonSystem
  /** An active row's loss has the curvature 2Cᵢ. */
  private readonly curvatures: Float64Array
  /** The current iterate: the weights θ, followed by the bias θ₀. */
  private readonly point: Float64Array
  /** This field and the next four are computed from `point`. βᵢ is 2Cᵢ ξᵢ, with the sign of the row's residual. */
  private readonly scores: Float64Array
  private readonly beta: Float64Array
  private readonly active: Uint8Array
  private objective = Infinity
  /** Σ βᵢ xᵢ − θ, followed by Σβ. */
  private negativeGradient: Float64Array
  /** The Newton step, and what it adds to each score. */
  private direction: Float64Array
  private readonly scoreChanges: Float64Array
  /** Set if the latest step failed to lower the objective, which only rounding can cause. */
  private isIdle = false

  constructor(private readonly problem: PrimalProblem) {
    const { heap, data, program } = problem
    const count = program.rows.length
    this.curvatures = ridgesOf(program).map((ridge) => 1 / ridge)
    this.system = new NewtonSystem(heap, data, this.curvatures)
    this.point = new Float64Array(this.system.width)
    this.negativeGradient = new Float64Array(this.system.width)
    this.direction = new Float64Array(this.system.width)
    this.scores = new Float64Array(count)
    this.beta = new Float64Array(count)
    this.active = new Uint8Array(count)
    this.scoreChanges = new Float64Array(count)
  }

  private get columns(): number {
    return this.problem.data.matrix.columns
  }

  get isSettled(): boolean {
    return this.isIdle || dot(this.negativeGradient, this.direction) / 2 <= negligibleGain * this.objective
  }

  *begin(start: Start | null): Resumable<void> {
    const spreads = yield* this.system.load()
    refuseOverflow({ kind: 'linear' }, dot(spreads, spreads))
    if (start?.weights?.length === this.columns) {
      this.point.set(start.weights)
      this.point[this.columns] = start.bias + dot(start.weights, this.problem.data.origin)
    }
    yield* this.evaluate()
  }

  /** Solves (I + Σ 2Cᵢ xᵢ xᵢᵀ) Δ = −gradient for the Newton step Δ, with the sum over the active rows. */
  *findDirection(): Resumable<void> {
    yield* this.system.setActive(this.active, this.steps === 0 || this.isIdle)
    this.direction = this.system.solve(this.negativeGradient)
    yield* this.system.multiply(this.direction, this.scoreChanges)
  }

  /** Moves the point along the Newton step, to where the objective is least. */
  *step(): Resumable<void> {
    const { point, direction, objective } = this
    const change = direction.subarray(0, this.columns)
    const penalty = { slope: dot(change, point), curvature: dot(change, change) }
    addScaled(
      point,
      exactLineSearch(this.problem.program, this.scores, this.scoreChanges, penalty),
      direction
    )
    this.steps++
    yield* this.evaluate()
    this.isIdle = !(this.objective < objective)
  }

  /** The dual falls short of the primal by ½‖θ − Σ βᵢ xᵢ‖². */
  objectives(): Objectives {
    const mismatch = this.negativeGradient.subarray(0, this.columns)
    const dual = Math.max(0, this.objective - dot(mismatch, mismatch) / 2)
    return { steps: this.steps, primal: this.objective, dual }
  }

  currentIterate(): PrimalIterate {
    return { beta: this.beta.slice(), weightsAndBias: this.point, interrupted: true }
  }

  /**
   * Returns the point and β after the whole Newton step. β is moved along with the point, because computing it
   * from the new scores would multiply their rounding errors by 2C.
   */
  iterateAfterFullStep(): PrimalIterate {
    const { active, curvatures, scoreChanges } = this
    const beta = this.beta.slice()
    for (let row = 0; row < beta.length; row++) beta[row] -= active[row] * curvatures[row] * scoreChanges[row]
    const point = this.point.slice()
    addScaled(point, 1, this.direction)
    return { beta, weightsAndBias: point, interrupted: false }
  }

  private *evaluate(): Resumable<void> {
    const weights = this.point.subarray(0, this.columns)
    yield* this.system.multiply(this.point, this.scores)
    this.objective = dot(weights, weights) / 2 + this.measureRows()
    this.negativeGradient = yield* this.system.sumWeightedRows(this.beta)
    addScaled(this.negativeGradient.subarray(0, this.columns), -1, weights)
  }

  /** Sets β and the active rows from the scores. Returns the loss. */
  private measureRows(): number {
    const { program } = this.problem
    const { scores, beta, active } = this
    let loss = 0
    for (let row = 0; row < scores.length; row++) {
      const cost = signedCost(program, row, scores[row])
      const slack = Math.abs(program.targets[row] - scores[row]) - program.epsilon
      active[row] = cost === 0 ? 0 : 1
      beta[row] = 2 * cost * slack
      loss += Math.abs(cost) * slack * slack
    }
    return loss
  }
}
