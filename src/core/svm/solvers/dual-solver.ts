import { certify, optimalGap } from './certificate'
import type { DualRows } from './dual-rows'
import { isEnough, solvedMachine, type StoppingRule, type SolvedMachine } from './solved-machine'
import { inseparable, narrowestMargin, nuTooSmall, widestMargin } from './inseparable'
import { isPositiveSemidefinite } from '../kernel'
import { dot } from '../linear'
import { slowAfterSteps, solveByLowRank } from './low-rank'
import { fillMass, massOf, massTolerance } from '../formulations/nu'
import {
  headroom,
  type NuConstraint,
  scaleToBounds,
  scaleWithin,
  type Program
} from '../formulations/program'
import type { Objectives, Resumable } from '../steps'
import type { ExitReason } from '../svm'

/** Double precision cannot resolve a smaller KKT violation. */
const finestTolerance = 1e-13
/** Up to this many rows are one working set, and are never shrunk. */
const fewRows = 256
/** Single precision lacks the range for a larger ridge. */
const largestSingleRidge = 1e12
/** A ρ below this share of the largest possible score is no margin at all. */
const leastRho = 1e-10
/** How often the constraint on a tube's Σ |β| may be let go or taken up again. */
const mostMassSwitches = 9

/**
 * Solves the program of program.ts by SMO, in rounds on a working set. Single-precision kernel values
 * serve for as long as their noise is far below the tolerance. A fit ends only on scores computed
 * afresh for every row, which checks the shrunken rows and gives the certificate in one pass.
 */
export function* solveDual(
  rows: DualRows,
  program: Program,
  start: Float64Array | null,
  stopping: StoppingRule
): Resumable<SolvedMachine> {
  const ascent = new Ascent(rows, program, stopping)
  yield* ascent.begin(start)
  for (;;) {
    const before = ascent.steps
    const reason = yield* ascent.run()
    const unscaled = yield* rows.rescore(!stopping.closeGap)
    if (reason === 'converged' && ascent.hasNoMargin()) throw nuTooSmall()
    if ((reason === 'converged' || reason === 'stalled') && ascent.switchMass(0)) continue
    const solution = rows.whole.columns
    const assessment = certify(rows.space.heap, program, solution, stopping.tolerance, ascent.convex)
    ascent.measureObjective()
    const finished = isEnough(assessment, stopping)
    if (!finished && reason === 'converged' && (ascent.steps > before || ascent.tighten(0.25))) continue
    const weights = unscaled?.map((weight) => weight * assessment.scale) ?? null
    if (weights) assessment.bias -= dot(weights, rows.centred.origin)
    const exit = finished ? 'converged' : reason === 'converged' ? 'stalled' : reason
    return solvedMachine(program, assessment, { weights, solver: 'dual', steps: ascent.steps, exit })
  }
}

/** The climb of the dual objective, and the choices on the way: precision, working set, shrinking. */
class Ascent {
  readonly convex: boolean
  steps = 0
  /** The dual objective, kept up by adding each round's gain. */
  private objective = 0
  /** The KKT violation to reach: the tolerance, or less where that leaves the gap too large. */
  private targetViolation: number
  private rounds = 0
  private idleRounds = 0
  /** Rows moved since shrinking was last considered. */
  private moved = 0
  /** After this many steps the fit counts as slow: see low-rank.ts. */
  private lowRankAfterSteps: number
  private massSwitches = 0

  constructor(
    private readonly rows: DualRows,
    private readonly program: Program,
    private readonly stopping: StoppingRule
  ) {
    this.convex = isPositiveSemidefinite(rows.space.kernel)
    this.targetViolation = Math.max(stopping.tolerance, finestTolerance)
    this.lowRankAfterSteps =
      this.convex && program.nu?.finds !== 'frontier' ? slowAfterSteps(program) : Infinity
  }

  /** Starts from `start`, or else from the β that the rows hold. */
  *begin(start: Float64Array | null): Resumable<void> {
    const { rows, program } = this
    const { nu } = program
    rows.whole.setProgram(program)
    const repacks =
      rows.space.precision === 'single' &&
      rows.whole.columns.ridges.some((ridge) => ridge > largestSingleRidge)
    if (repacks) rows.useDoublePrecision(program)
    const { beta } = rows.whole.columns
    if (start) beta.set(start)
    if (nu && nu.finds !== 'tube') {
      fillMass(program, nu, beta)
      rows.whole.keepSides(nu.finds === 'margin')
      yield* rows.rescore(true)
      this.measureObjective()
    } else if (start || rows.isUsed) {
      const changed = scaleToBounds(rows.whole.columns, beta)
      if (start || changed || repacks) yield* rows.rescore(true)
      else rows.whole.refresh()
      this.rescale()
      if (nu && massOf(beta) >= nu.mass * (1 - massTolerance)) this.holdMass(nu)
    } else rows.whole.refresh()
    rows.isUsed = true
  }

  /** Rounds of SMO, until the active rows reach the target violation or the fit must end. */
  *run(): Resumable<ExitReason> {
    const { rows, stopping } = this
    for (;;) {
      const reached =
        this.hasNoMargin() || (!(this.violation > this.targetViolation) && !this.tightenForGap())
      if ((reached || this.rounds % 16 === 15) && this.isNoisy()) yield* this.useDoublePrecision()
      else if (reached) return 'converged'
      else if (this.isStalled()) return 'stalled'
      else if (this.steps > this.lowRankAfterSteps) yield* this.tryLowRank()
      else {
        // Even a fit that is stopped at once takes a few rounds, so that every machine has a boundary.
        const halt = (this.steps >= 200 || this.rounds >= 24) && stopping.monitor.halt()
        if (halt) return halt
        stopping.monitor.observe(this.steps, () => this.objectives())
        yield* this.round()
        if (this.program.hard) this.checkSeparable()
        this.switchMass(-rows.active.violation)
        this.considerShrinking()
      }
    }
  }

  /** Lowers the target violation. Returns whether that leaves anything to do. */
  tighten(factor: number): boolean {
    if (this.targetViolation <= finestTolerance) return false
    const { violation } = this
    this.targetViolation = Math.max(finestTolerance, factor * Math.min(this.targetViolation, violation))
    return violation > this.targetViolation
  }

  /** Call with every row active. */
  measureObjective(): void {
    const whole = this.rows.whole.sumUp()
    const multiplied = this.program.nu ? whole.read('epsilon') * massOf(whole.columns.beta) : 0
    this.objective = whole.read('linear') + multiplied - whole.read('quadratic') / 2
  }

  hasNoMargin(): boolean {
    const { nu } = this.program
    return nu?.finds === 'margin' && this.unit < leastRho * nu.mass * this.rows.peak
  }

  /**
   * A tube's Σ |β| is only an upper limit, and SMO starts without it, at ε = 0. It is held once β passes it, and let
   * go if that takes an ε below `leastEpsilon`. Returns whether either happened.
   */
  switchMass(leastEpsilon: number): boolean {
    const { nu } = this.program
    const { whole, active } = this.rows
    if (nu?.finds !== 'tube' || active !== whole || this.massSwitches === mostMassSwitches) return false
    if (!whole.read('sided')) {
      if (massOf(whole.columns.beta) <= nu.mass * (1 + massTolerance)) return false
      this.holdMass(nu)
    } else if (whole.read('epsilon') < leastEpsilon) {
      whole.setProgram(this.program)
      whole.refresh()
    } else return false
    this.massSwitches++
    this.idleRounds = 0
    return true
  }

  private holdMass({ mass }: NuConstraint): void {
    const { whole } = this.rows
    this.scaleBy(mass / massOf(whole.columns.beta))
    whole.keepSides(true)
    whole.refresh()
    this.measureObjective()
  }

  private scaleBy(factor: number): void {
    const { columns, count } = this.rows.active
    scaleWithin(columns, columns.beta, factor)
    for (let row = 0; row < count; row++) columns.scores[row] *= factor
  }

  /** What a score of 1 in the finished machine is now: ρ, which is known no better than the violation, or else 1. */
  private get unit(): number {
    const { active } = this.rows
    const finds = this.program.nu?.finds
    if (finds !== 'margin' && finds !== 'frontier') return 1
    const rho = finds === 'margin' ? 1 - active.read('epsilon') : 1 + active.bias
    return Math.max(rho, active.violation, Number.MIN_VALUE)
  }

  private get violation(): number {
    return this.rows.active.violation / this.unit
  }

  /** A working set is not solved to the end, because the rows outside it would undo the last part of that. */
  private *round(): Resumable<void> {
    const { active, whole } = this.rows
    const size = this.workingSetSize()
    const tolerance = Math.max(
      0.9 * this.targetViolation * this.unit,
      active.violation * (size >= active.count ? 0.01 : 0.3)
    )
    // A small fit would end in a round or two. Short first rounds let its chart show the way there.
    const maxSteps = Math.min(8 * size, whole.count > fewRows ? Infinity : Math.ceil((this.steps + 1) / 3))
    this.steps += yield* active.round(size, tolerance, maxSteps)
    const moved = active.read('moved')
    const gain = active.read('gain')
    this.rounds++
    this.moved += moved
    this.objective += gain
    this.idleRounds = moved > 0 && gain > 1e-30 * this.objective ? 0 : this.idleRounds + 1
    if (this.idleRounds > 0 && this.rows.space.precision === 'single') yield* this.useDoublePrecision()
  }

  /** A set's own kernel matrix should cost little beside the rows that it moves. */
  private workingSetSize(): number {
    const { count } = this.rows.active
    return count > fewRows && count < 4000 ? fewRows / 2 : fewRows
  }

  private isNoisy(): boolean {
    const { active, whole, space } = this.rows
    if (space.precision === 'double') return false
    // The rows that were set aside add about what they did then.
    const noise = Math.max(active.sumUp().read('noise'), whole.read('noise'))
    return noise / this.unit > this.targetViolation * (this.stopping.closeGap ? 0.25 : 10)
  }

  private *useDoublePrecision(): Resumable<void> {
    this.rows.useDoublePrecision(this.program)
    yield* this.rows.rescore(true)
    this.measureObjective()
  }

  private isStalled(): boolean {
    return this.idleRounds > 8 || this.steps >= (this.stopping.stepLimit ?? 2e7 + 200 * this.rows.whole.count)
  }

  private *tryLowRank(): Resumable<void> {
    const { rows, program, steps } = this
    const equivalent = program.nu?.finds === 'tube' ? rows.active.read('epsilon') : 1 / this.unit
    const beta = yield* solveByLowRank(rows, program, { steps, equivalent }, this.stopping)
    this.lowRankAfterSteps = beta ? Infinity : 3 * this.steps
    if (!beta) return
    this.rows.useDoublePrecision(this.program)
    const held = this.rows.whole.columns.beta.slice()
    const objective = this.objective
    yield* this.begin(beta)
    // An enormous β can magnify the little that the features leave out.
    if (!(this.objective >= objective)) yield* this.begin(held)
  }

  /** The gap shrinks in step with the violation, which says how much further to go. */
  private tightenForGap(): boolean {
    if (!this.stopping.closeGap || !this.convex) return false
    const { primal, dual } = this.objectives()
    const gap = primal > 0 ? 1 - dual / primal : 0
    return gap > 0.8 * optimalGap && this.tighten(Math.max(0.01, (0.5 * optimalGap) / gap))
  }

  private objectives(): Objectives {
    const { steps, unit } = this
    const active = this.rows.active.sumUp()
    const dual = (this.objective + (unit - 1) * (this.program.nu?.mass ?? 0)) / unit ** 2
    if (!this.program.hard)
      return { steps, dual: Math.max(0, dual), primal: dual + active.read('gap') / unit ** 2 }
    const nearest = 1 - Math.max(0, active.violation) / 2
    return { steps, dual, primal: nearest > 0 ? active.read('quadratic') / 2 / nearest ** 2 : Infinity }
  }

  /**
   * Scales β up to the best point on its own ray. After a rise in C, that does most of the work. After a fall, the
   * squared loss has no bounds that bring β down, so there it is scaled down as well.
   */
  private rescale(): { linear: number; quadratic: number } {
    const active = this.rows.active.sumUp()
    const { columns } = active
    const linear = active.read('linear')
    const quadratic = active.read('quadratic')
    const best = quadratic > 0 ? Math.min(linear / quadratic, headroom(columns, columns.beta)) : 1
    const grows = best > 1.05 && best < 1e12
    const shrinks = this.program.loss === 'squared' && best < 0.95
    const factor = grows || shrinks ? Math.max(0, best) : 1
    if (factor !== 1) {
      this.scaleBy(factor)
      active.refresh()
    }
    this.objective = factor * linear - (factor ** 2 * quadratic) / 2
    return { linear, quadratic }
  }

  /** With rescaling, SMO seeks the nearest points of the two classes' hulls. If they meet, no margin exists. */
  private checkSeparable(): void {
    const { rows } = this
    const { linear, quadratic } = this.rescale()
    const widest = widestMargin(linear, quadratic, rows.peak)
    const hopeless = this.steps > 1e6 && rows.active.violation > 2 && widest < 1e-3
    if (rows.space.precision === 'single' || (widest > narrowestMargin && !hopeless)) return
    rows.widen()
    throw inseparable(this.program.rows, rows.whole.columns.beta, widest)
  }

  private considerShrinking(): void {
    const { active } = this.rows
    if (active.count <= fewRows || this.moved < Math.max(1000, active.count / 4)) return
    this.moved = 0
    this.rows.shrink(active.violation * 0.1)
  }
}
