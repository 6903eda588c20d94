import { maxWorkingSet } from './active-set'
import { certify, optimalGap } from './certificate'
import type { DualRows } from './dual-rows'
import { fitOf, type Aim, type Fit } from './fit'
import { inseparable, narrowestMargin, widestMargin } from './inseparable'
import { isPositiveSemidefinite } from './kernel'
import { dot } from './linear'
import { headroom, scaleToBounds, type Program } from './program'
import type { Standing, Steps } from './steps'
import type { ExitReason } from './svm'

/** Double precision cannot resolve a smaller KKT violation. */
const finestTolerance = 1e-13

/**
 * Solves the program of program.ts by SMO, in rounds on a working set. Single-precision kernel values
 * serve for as long as their noise is far below the tolerance. A fit ends only on scores computed
 * afresh for every row, which checks the shrunken rows and gives the certificate in one pass.
 */
export function* solveDual(
  rows: DualRows,
  program: Program,
  start: Float64Array | null,
  aim: Aim
): Steps<Fit> {
  const descent = new Descent(rows, program, aim)
  yield* descent.begin(start)
  for (;;) {
    const before = descent.steps
    const outcome = yield* descent.run()
    if (outcome === 'noisy') rows.useDoublePrecision(program)
    const weights = yield* rows.rescore()
    const { beta } = rows.whole.columns
    const assessment = certify(program, rows.whole.columns, aim.tolerance, descent.convex)
    descent.objective = assessment.certificate.dualObjective
    const finished = aim.closeGap
      ? assessment.certificate.verdict !== 'unfinished'
      : assessment.violation <= aim.tolerance
    if (outcome === 'noisy') continue
    if (!finished && outcome === 'converged' && (descent.steps > before || descent.tighten(0.25))) continue
    if (weights) assessment.bias -= dot(weights, rows.centred.origin)
    const exit = finished ? 'converged' : outcome === 'converged' ? 'stalled' : outcome
    return fitOf(program, beta, assessment, { weights, solver: 'dual', steps: descent.steps, exit })
  }
}

class Descent {
  readonly convex: boolean
  steps = 0
  /** The dual objective, kept up by adding each round's gain. */
  objective = 0
  /** The KKT violation to reach: the tolerance, or less where that leaves the gap too large. */
  private goal: number
  private size = 0
  private rounds = 0
  private idleRounds = 0
  /** Rows moved since shrinking was last considered. */
  private moved = 0

  constructor(
    private readonly rows: DualRows,
    private readonly program: Program,
    private readonly aim: Aim
  ) {
    this.convex = isPositiveSemidefinite(rows.space.kernel)
    this.goal = Math.max(aim.tolerance, finestTolerance)
  }

  *begin(start: Float64Array | null): Steps<void> {
    const { rows, program } = this
    rows.setProgram(program)
    const { beta } = rows.whole.columns
    if (start) beta.set(start)
    scaleToBounds(program, beta)
    yield* rows.rescore()
    this.stretch()
  }

  /** Rounds of SMO, until the active rows meet the goal or something else must happen. */
  *run(): Steps<ExitReason | 'noisy'> {
    const { rows, aim } = this
    for (;;) {
      const reached = !(rows.active.violation > this.goal) && !this.tightenForGap()
      if ((reached || this.rounds % 16 === 15) && this.isNoisy()) return 'noisy'
      if (reached) return 'converged'
      if (this.steps >= (aim.stepLimit ?? Infinity)) return 'stalled'
      if (this.isStalled()) return this.rows.noise() > 0 ? 'noisy' : 'stalled'
      // Even a fit that is stopped at once takes a few rounds, so that every machine has a boundary.
      const halt = (this.steps >= 200 || this.rounds >= 24) && aim.monitor.halt()
      if (halt) return halt
      aim.monitor.observe(this.steps, () => this.standing())
      yield* this.round()
      if (this.program.hard) this.checkSeparable()
      this.considerShrinking()
    }
  }

  tighten(factor: number): boolean {
    if (this.goal <= finestTolerance) return false
    const { violation } = this.rows.active
    this.goal = Math.max(finestTolerance, factor * Math.min(this.goal, violation))
    return violation > this.goal
  }

  private *round(): Steps<void> {
    const { active } = this.rows
    const size = this.workingSetSize()
    const tolerance = Math.max(0.9 * this.goal, active.violation * (size >= active.count ? 0.01 : 0.2))
    // A small fit would end in a round or two. Short first rounds let its chart show the way there.
    const maxSteps =
      this.rows.whole.count > size ? 8 * size : Math.min(8 * size, Math.ceil((this.steps + 1) / 3))
    const { steps, moved } = yield* active.round(size, tolerance, maxSteps)
    this.rounds++
    this.steps += steps
    this.moved += moved
    this.objective += active.gain
    this.idleRounds = moved > 0 && active.gain > 1e-22 * this.objective ? 0 : this.idleRounds + 1
  }

  private workingSetSize(): number {
    const { count } = this.rows.active
    this.size = count <= 256 ? 256 : count < 4000 ? 64 : 128
    return Math.min(this.size, maxWorkingSet)
  }

  private isNoisy(): boolean {
    return this.rows.noise() > this.goal * (this.aim.closeGap ? 0.25 : 10)
  }

  private isStalled(): boolean {
    return this.idleRounds > 8 || this.steps > 2e7 + 200 * this.rows.whole.count
  }

  /** The gap shrinks in step with the violation, which says how much further to go. */
  private tightenForGap(): boolean {
    if (!this.aim.closeGap || !this.convex) return false
    const { primal, dual } = this.standing()
    const gap = primal > 0 ? 1 - dual / primal : 0
    return gap > 0.8 * optimalGap && this.tighten(Math.max(0.01, (0.5 * optimalGap) / gap))
  }

  private standing(): Standing {
    const { steps, objective: dual } = this
    const { active } = this.rows
    if (!this.program.hard) return { steps, dual, primal: dual + active.gap() }
    const nearest = 1 - Math.max(0, active.violation) / 2
    const { quadratic } = active.objectiveTerms()
    return { steps, dual, primal: nearest > 0 ? quadratic / 2 / nearest ** 2 : Infinity }
  }

  /** Scales β up to the best point on its own ray. After a rise in C, that does most of the work. */
  private stretch(): { linear: number; quadratic: number } {
    const { active } = this.rows
    const { linear, quadratic } = active.objectiveTerms()
    const best =
      quadratic > 0 ? Math.min(linear / quadratic, headroom(active.columns, active.columns.beta)) : 1
    const factor = best > 1.05 && best < 1e12 ? best : 1
    if (factor > 1) active.scale(factor)
    this.objective = factor * linear - (factor ** 2 * quadratic) / 2
    return { linear, quadratic }
  }

  /** With stretching, SMO seeks the nearest points of the two classes' hulls. If they meet, no margin exists. */
  private checkSeparable(): void {
    const { active, whole } = this.rows
    const { linear, quadratic } = this.stretch()
    const squaredRadius = whole.columns.diagonal.reduce((most, value) => Math.max(most, Math.abs(value)), 0)
    const widest = widestMargin(linear, quadratic, squaredRadius)
    const hopeless = this.steps > 2e6 && active.violation > 2 && widest < 1e-3
    if ((widest <= narrowestMargin || hopeless) && this.rows.noise() === 0)
      throw inseparable(this.rows.activeRows(), active.columns.beta, widest)
  }

  private considerShrinking(): void {
    const { active } = this.rows
    if (active.count <= 256 || this.moved < Math.max(2000, active.count / 2)) return
    this.moved = 0
    const kept = active.contenders(active.violation * 0.1)
    if (kept.length >= 2 && kept.length < active.count / 2) this.rows.shrink(kept)
  }
}
