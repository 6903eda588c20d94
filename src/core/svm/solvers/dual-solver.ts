import { betaMass, fillMass, massTolerance } from '../formulations/nu'
import {
  maxScaleFactor,
  type NuConstraint,
  type Program,
  scaleToBounds,
  scaleWithin
} from '../formulations/program'
import { isPositiveSemidefinite } from '../kernel'
import { dot } from '../linear'
import type { Objectives, Resumable } from '../steps'
import type { ExitReason } from '../svm'
import { certify, optimalGap } from './certificate'
import type { DualRows } from './dual-rows'
import { inseparableError, narrowestMargin, nuTooSmallError, widestMargin } from './inseparable'
import { slowAfterSteps, solveByLowRank } from './low-rank'
import { meetsStoppingRule, type SolvedMachine, type StoppingRule, toSolvedMachine } from './solved-machine'

/** Double precision cannot resolve a smaller KKT violation. */
const finestTolerance = 1e-13
/** A larger ridge is outside the safe range of single precision. */
const largestSingleRidge = 1e12
const roundsBetweenNoiseChecks = 16
/** The factor by which the target violation is lowered when the certificate rejects a converged run. */
const tighteningFactor = 0.25
/** SMO aims slightly below its limits on the gap and the violation, so that the final check is likely to pass. */
const gapSafetyFactor = 0.8
const violationSafetyFactor = 0.9

/**
 * The maximum size of a working set. An active set up to this size is solved as one working set, and is never
 * shrunk.
 */
const fullWorkingSet = 256
/** An active set with fewer rows than this has working sets of half the size. */
const rowsForFullWorkingSet = 4000
const maxStepsPerMember = 8
/** The minimum number of changes to β between attempts at shrinking. */
const minMovesBeforeShrinking = 1000
/**
 * Shrinking also keeps rows that are nearly in a violating pair. The allowance is this fraction of the current
 * violation.
 */
const shrinkingSlack = 0.1

/** The minimum number of steps or rounds before halting, so that every machine has a boundary. */
const stepsBeforeHalt = 200
const roundsBeforeHalt = 24
/** A fit has stalled once the number of consecutive rounds without improvement exceeds this limit. */
const maxIdleRounds = 8
const defaultStepLimit = (rowCount: number): number => 2e7 + 200 * rowCount

/** A margin ρ below this fraction of the largest possible score counts as 0. */
const minRho = 1e-10
/** How many times ν-regression may switch its constraint on Σ |β| on or off. */
const maxMassSwitches = 9

/**
 * Solves the dual of program.ts by SMO, in rounds on a working set:
 *
 *     maximise   Σ targetᵢ βᵢ − ε Σ |βᵢ| − ½ βᵀKβ    such that   Σ βᵢ = 0,  lowerᵢ ≤ βᵢ ≤ upperᵢ
 *
 * Kernel values are in single precision while their rounding error is far below the tolerance. Before a fit
 * ends, every row's score is recomputed. That one pass checks the shrunken rows and provides the certificate's
 * input.
 *
 * @param rows The program's rows in the heap. They may hold the β of an earlier program, which is then the start.
 * @param start Another β to start from, which need not be feasible.
 */
export function* solveDual(
  rows: DualRows,
  program: Program,
  start: Float64Array | null,
  stopping: StoppingRule
): Resumable<SolvedMachine> {
  const smo = new Smo(rows, program, stopping)
  const criteria = { tolerance: stopping.tolerance, convex: smo.convex }
  yield* smo.begin(start)
  for (;;) {
    const stepsBefore = smo.steps
    const reason = yield* smo.run()
    // A sweep goes on to the next C, which needs the same kernel rows.
    const unscaledWeights = yield* rows.rescore({ keepRows: !stopping.closeGap })
    if (reason === 'converged' && smo.hasNoMargin()) throw nuTooSmallError()
    if (reason === 'converged' || reason === 'stalled') {
      const hasSwitched = smo.switchMassConstraint(0)
      if (hasSwitched) continue
    }
    const assessment = certify(rows.space.heap, program, rows.full.arrays, criteria)
    smo.measureObjective()
    const isFinished = meetsStoppingRule(assessment, stopping)
    if (!isFinished && reason === 'converged') {
      // The recomputed scores fail the stopping rule. If the last run took no step, only a lower target can help.
      if (smo.steps > stepsBefore) continue
      const hasWorkLeft = smo.tighten(tighteningFactor)
      if (hasWorkLeft) continue
    }
    const weights = unscaledWeights?.map((weight) => weight * assessment.scale) ?? null
    // Converts the bias from centred rows, which the solver uses, to uncentred rows.
    if (weights) assessment.bias -= dot(weights, rows.centred.origin)
    let exit = reason
    if (isFinished) exit = 'converged'
    else if (reason === 'converged') exit = 'stalled'
    return toSolvedMachine(program, assessment, { weights, solver: 'dual', steps: smo.steps, exit })
  }
}

/**
 * SMO's outer loop, which chooses the precision, the size of the working set, and when to shrink or restart.
 * The steps themselves are taken in simd/assembly/smo.ts.
 */
class Smo {
  readonly convex: boolean
  steps = 0
  /** The dual objective, which is kept up to date by adding each round's gain. */
  private objective = 0
  /** The KKT violation to reach. It starts at the tolerance, and is lowered if the duality gap is still too large. */
  private targetViolation: number
  private rounds = 0
  private idleRounds = 0
  private movesSinceShrinking = 0
  /** The step count at which to try a low-rank restart: see low-rank.ts. */
  private lowRankAfterSteps: number
  private massSwitches = 0

  constructor(
    private readonly rows: DualRows,
    private readonly program: Program,
    private readonly stopping: StoppingRule
  ) {
    this.convex = isPositiveSemidefinite(rows.space.kernel)
    this.targetViolation = Math.max(stopping.tolerance, finestTolerance)
    const canRestart = this.convex && program.nu?.finds !== 'frontier'
    this.lowRankAfterSteps = canRestart ? slowAfterSteps(program) : Infinity
  }

  /** Sets up a feasible β and its scores, from `start` or else from the β that the rows hold. */
  *begin(start: Float64Array | null): Resumable<void> {
    const { rows, program } = this
    const { nu } = program
    rows.full.setProgram(program)
    const needsDouble =
      rows.space.precision === 'single' && rows.full.arrays.ridges.some((ridge) => ridge > largestSingleRidge)
    if (needsDouble) rows.useDoublePrecision(program)
    const { beta } = rows.full.arrays
    if (start) beta.set(start)
    if (nu && nu.finds !== 'tube') {
      // Here β = 0 is not feasible, since Σ |β| is fixed.
      fillMass(program, nu, beta)
      rows.full.keepsSideSums = nu.finds === 'margin'
      yield* rows.rescore({ keepRows: true })
      this.measureObjective()
    } else if (start || rows.hasEarlierBeta) {
      const wasScaled = scaleToBounds(rows.full.arrays, beta)
      const areScoresStale = start !== null || wasScaled || needsDouble
      if (areScoresStale) yield* rows.rescore({ keepRows: true })
      else rows.full.refresh()
      this.scaleAlongRay()
      if (nu && betaMass(beta) >= nu.mass * (1 - massTolerance)) this.imposeMass(nu)
    } else {
      rows.full.refresh()
    }
    rows.hasEarlierBeta = true
  }

  /** Runs rounds of SMO, until the active rows reach the target violation or the fit must end. */
  *run(): Resumable<ExitReason> {
    const { rows, stopping } = this
    for (;;) {
      const isAtTarget = this.checkTarget()
      const checksNoise = isAtTarget || (this.rounds + 1) % roundsBetweenNoiseChecks === 0
      if (checksNoise && this.isNoisy()) {
        yield* this.useDoublePrecision()
        continue
      }
      if (isAtTarget) return 'converged'
      if (this.isStalled()) return 'stalled'
      if (this.steps > this.lowRankAfterSteps) {
        yield* this.tryLowRank()
        continue
      }
      const mayHalt = this.steps >= stepsBeforeHalt || this.rounds >= roundsBeforeHalt
      const halt = mayHalt ? stopping.monitor.halt() : null
      if (halt) return halt
      stopping.monitor.observe(this.steps, () => this.objectives())
      yield* this.runRound()
      if (this.program.hard) this.checkSeparable()
      this.switchMassConstraint(-rows.active.violation)
      this.considerShrinking()
    }
  }

  /** Lowers the target violation by a factor. Returns whether the current violation exceeds the new target. */
  tighten(factor: number): boolean {
    if (this.targetViolation <= finestTolerance) return false
    const { violation } = this
    this.targetViolation = Math.max(finestTolerance, factor * Math.min(this.targetViolation, violation))
    return violation > this.targetViolation
  }

  /** Recomputes the dual objective. Every row must be active. */
  measureObjective(): void {
    const { full } = this.rows
    full.sumObjectives()
    // Under ν, ε is a multiplier, and its term −ε Σ |β| is not part of the objective.
    const multiplierTerm = this.program.nu ? full.read('epsilon') * betaMass(full.arrays.beta) : 0
    this.objective = full.read('linear') + multiplierTerm - full.read('quadratic') / 2
  }

  /** Tells whether ρ has vanished, which means that ν is too small for these classes. */
  hasNoMargin(): boolean {
    const { nu } = this.program
    return nu?.finds === 'margin' && this.scoreUnit < minRho * nu.mass * this.rows.maxKernel
  }

  /**
   * In ν-regression, Σ |β| only has an upper limit, so SMO starts without that constraint, at ε = 0. Imposes
   * the constraint once Σ |β| exceeds the limit, and drops it if ε falls below `minEpsilon`. Returns whether
   * either happened.
   */
  switchMassConstraint(minEpsilon: number): boolean {
    const { nu } = this.program
    const { full, active } = this.rows
    if (nu?.finds !== 'tube' || active !== full || this.massSwitches === maxMassSwitches) return false
    if (!full.keepsSideSums) {
      if (betaMass(full.arrays.beta) <= nu.mass * (1 + massTolerance)) return false
      this.imposeMass(nu)
    } else if (full.read('epsilon') < minEpsilon) {
      full.setProgram(this.program)
      full.refresh()
    } else {
      return false
    }
    this.massSwitches++
    this.idleRounds = 0
    return true
  }

  /** Scales β so that Σ |β| is what ν allows, and makes later steps preserve that sum. */
  private imposeMass({ mass }: NuConstraint): void {
    const { full } = this.rows
    this.scaleBy(mass / betaMass(full.arrays.beta))
    full.keepsSideSums = true
    full.refresh()
    this.measureObjective()
  }

  private scaleBy(factor: number): void {
    const { arrays, count } = this.rows.active
    scaleWithin(arrays, arrays.beta, factor)
    for (let row = 0; row < count; row++) arrays.scores[row] *= factor
  }

  /**
   * The score that is rescaled to 1 in the finished machine. For ν-classification and one class it is ρ, but
   * at least the violation, which is the uncertainty in ρ. Otherwise it is 1.
   */
  private get scoreUnit(): number {
    const { active } = this.rows
    const finds = this.program.nu?.finds
    if (finds !== 'margin' && finds !== 'frontier') return 1
    const rho = finds === 'margin' ? 1 - active.read('epsilon') : 1 + active.bias
    return Math.max(rho, active.violation, Number.MIN_VALUE)
  }

  /** The active rows' m − M, on the scale of the finished machine. */
  private get violation(): number {
    return this.rows.active.violation / this.scoreUnit
  }

  /**
   * Returns whether the active rows are done. If they meet the target but leave the gap too large, it lowers the
   * target.
   */
  private checkTarget(): boolean {
    if (this.hasNoMargin()) return true
    if (this.violation > this.targetViolation) return false
    if (!this.stopping.closeGap || !this.convex) return true
    const { primal, dual } = this.objectives()
    const gap = primal > 0 ? 1 - dual / primal : 0
    if (!(gap > gapSafetyFactor * optimalGap)) return true
    // The gap is roughly proportional to the violation, so it shows how much to lower the target.
    const hasWorkLeft = this.tighten(Math.max(0.01, (0.5 * optimalGap) / gap))
    return !hasWorkLeft
  }

  /** Selects a working set, takes SMO steps on it, and updates the scores of the active rows. */
  private *runRound(): Resumable<void> {
    const { active, full } = this.rows
    const size = this.workingSetSize()
    // A working set is solved only roughly, because later changes to other rows would undo a precise solution.
    const violationShareLeft = size >= active.count ? 0.01 : 0.3
    const tolerance = Math.max(
      violationSafetyFactor * this.targetViolation * this.scoreUnit,
      active.violation * violationShareLeft
    )
    // A small fit would end in one or two rounds. Short early rounds give the progress chart more points.
    const stepsForChart = full.count > fullWorkingSet ? Infinity : Math.ceil((this.steps + 1) / 3)
    const maxSteps = Math.min(maxStepsPerMember * size, stepsForChart)
    this.steps += yield* active.runRound(size, tolerance, maxSteps)
    const movedRows = active.read('movedRows')
    const gain = active.read('gain')
    this.rounds++
    this.movesSinceShrinking += movedRows
    this.objective += gain
    const hasGained = movedRows > 0 && gain > 1e-30 * this.objective
    this.idleRounds = hasGained ? 0 : this.idleRounds + 1
    if (!hasGained && this.rows.space.precision === 'single') yield* this.useDoublePrecision()
  }

  /** Chooses a size at which the working set's kernel matrix is cheap compared with its members' full kernel rows. */
  private workingSetSize(): number {
    const { count } = this.rows.active
    return count > fullWorkingSet && count < rowsForFullWorkingSet ? fullWorkingSet / 2 : fullWorkingSet
  }

  /** Tells whether single precision disturbs the scores too much to reach the target. */
  private isNoisy(): boolean {
    const { active, full, space } = this.rows
    if (space.precision === 'double') return false
    active.sumObjectives()
    // Shrunken rows still add noise, about as much as when the full set was last measured.
    const noise = Math.max(active.read('noise'), full.read('noise'))
    const allowedNoise = this.targetViolation * (this.stopping.closeGap ? 0.25 : 10)
    return noise / this.scoreUnit > allowedNoise
  }

  private *useDoublePrecision(): Resumable<void> {
    this.rows.useDoublePrecision(this.program)
    yield* this.rows.rescore({ keepRows: true })
    this.measureObjective()
  }

  private isStalled(): boolean {
    const stepLimit = this.stopping.stepLimit ?? defaultStepLimit(this.rows.full.count)
    return this.idleRounds > maxIdleRounds || this.steps >= stepLimit
  }

  /**
   * Restarts from the solution of a low-rank problem. If that is still too expensive, it is tried again when
   * the step count has tripled.
   */
  private *tryLowRank(): Resumable<void> {
    const { rows, program, steps } = this
    const equivalent = program.nu?.finds === 'tube' ? rows.active.read('epsilon') : 1 / this.scoreUnit
    const lowRankBeta = yield* solveByLowRank(rows, program, { steps, equivalent }, this.stopping)
    this.lowRankAfterSteps = lowRankBeta ? Infinity : 3 * steps
    if (!lowRankBeta) return
    rows.useDoublePrecision(program)
    const betaBefore = rows.full.arrays.beta.slice()
    const objectiveBefore = this.objective
    yield* this.begin(lowRankBeta)
    // A very large β can magnify the error of the low-rank approximation. If so, go back to the earlier β.
    if (!(this.objective >= objectiveBefore)) yield* this.begin(betaBefore)
  }

  /** Estimates both objectives from the running scores, on the scale of the finished machine. */
  private objectives(): Objectives {
    const { steps, scoreUnit } = this
    const { active } = this.rows
    active.sumObjectives()
    const dual = (this.objective + (scoreUnit - 1) * (this.program.nu?.mass ?? 0)) / scoreUnit ** 2
    if (!this.program.hard) {
      const primal = dual + active.read('gap') / scoreUnit ** 2
      return { steps, dual: Math.max(0, dual), primal }
    }
    // Under a hard margin, θ is made feasible by scaling it up until the nearest row lies on the margin.
    const nearestMargin = 1 - Math.max(0, active.violation) / 2
    const primal = nearestMargin > 0 ? active.read('quadratic') / 2 / nearestMargin ** 2 : Infinity
    return { steps, dual, primal }
  }

  /**
   * Scales β by the t that maximises t × linear − ½ t² × quadratic within the bounds. After an increase in C,
   * this gets close to the new optimum. Under the squared loss t may also be below 1, because no bounds reduce
   * β after a decrease in C. Returns the two sums from before the scaling.
   */
  private scaleAlongRay(): { linear: number; quadratic: number } {
    const { active } = this.rows
    const { arrays } = active
    active.sumObjectives()
    const linear = active.read('linear')
    const quadratic = active.read('quadratic')
    const bestFactor = quadratic > 0 ? Math.min(linear / quadratic, maxScaleFactor(arrays, arrays.beta)) : 1
    const isWorthGrowing = bestFactor > 1.05 && bestFactor < 1e12
    const isWorthReducing = this.program.loss === 'squared' && bestFactor < 0.95
    const factor = isWorthGrowing || isWorthReducing ? Math.max(0, bestFactor) : 1
    if (factor !== 1) {
      this.scaleBy(factor)
      active.refresh()
    }
    this.objective = factor * linear - (factor ** 2 * quadratic) / 2
    return { linear, quadratic }
  }

  /**
   * Throws if no hard margin exists. With β scaled along its ray after each round, SMO seeks the nearest
   * points of the two classes' convex hulls, and there is no margin if the hulls meet.
   */
  private checkSeparable(): void {
    const { rows } = this
    const { linear, quadratic } = this.scaleAlongRay()
    const widest = widestMargin(linear, quadratic, rows.maxKernel)
    // A violation above 2 means that the rows are not separated yet.
    const isHopeless = this.steps > 1e6 && rows.active.violation > 2 && widest < 1e-3
    if (rows.space.precision === 'single' || (widest > narrowestMargin && !isHopeless)) return
    rows.unshrink()
    throw inseparableError(this.program.rows, rows.full.arrays.beta, widest)
  }

  private considerShrinking(): void {
    const { active } = this.rows
    if (active.count <= fullWorkingSet) return
    if (this.movesSinceShrinking < Math.max(minMovesBeforeShrinking, active.count / 4)) return
    this.movesSinceShrinking = 0
    this.rows.shrink(active.violation * shrinkingSlack)
  }
}
