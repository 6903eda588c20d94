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
/** Single precision lacks the range for a larger ridge. */
const largestSingleRidge = 1e12
const roundsBetweenNoiseChecks = 16

/** A working set has at most this many rows. An active set that is no larger is one working set, and is never shrunk. */
const fullWorkingSet = 256
/** An active set with fewer rows than this has working sets of half the size. */
const rowsForFullWorkingSet = 4000
const maxStepsPerMember = 8
/** Shrinking is considered only after this many rows have moved. */
const minMovesBeforeShrinking = 1000
/** Shrinking keeps the rows that are within this share of the violation from being in a violating pair. */
const shrinkingSlack = 0.1

/** Even a fit that is stopped at once takes this many steps or rounds, so that every machine has a boundary. */
const stepsBeforeHalt = 200
const roundsBeforeHalt = 24
/** A fit has stalled after more than this many rounds in a row that gain nothing. */
const maxIdleRounds = 8
const defaultStepLimit = (rows: number): number => 2e7 + 200 * rows

/** A ρ below this share of the largest possible score is no margin at all. */
const minRho = 1e-10
/** The constraint on a tube's Σ |β| may be dropped or imposed again this many times. */
const maxMassSwitches = 9

/**
 * Solves the dual of program.ts by SMO, in rounds on a working set:
 *
 *     maximise   Σ targetᵢ βᵢ − ε Σ |βᵢ| − ½ βᵀKβ    such that   Σ βᵢ = 0,  lowerᵢ ≤ βᵢ ≤ upperᵢ
 *
 * Single-precision kernel values serve for as long as their noise is far below the tolerance. A fit ends only
 * on scores computed afresh for every row, which checks the shrunken rows and gives the certificate in one pass.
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
    const unscaledWeights = yield* rows.rescore(!stopping.closeGap)
    if (reason === 'converged' && smo.hasNoMargin()) throw nuTooSmallError()
    if (reason === 'converged' || reason === 'stalled') {
      const hasSwitched = smo.switchMassConstraint(0)
      if (hasSwitched) continue
    }
    const assessment = certify(rows.space.heap, program, rows.full.arrays, criteria)
    smo.measureObjective()
    const isFinished = meetsStoppingRule(assessment, stopping)
    if (!isFinished && reason === 'converged') {
      // The fresh scores show more to do. If the last run took no step, only a tighter target can make progress.
      if (smo.steps > stepsBefore) continue
      const hasWorkLeft = smo.tighten(0.25)
      if (hasWorkLeft) continue
    }
    const weights = unscaledWeights?.map((weight) => weight * assessment.scale) ?? null
    // The solver measures rows from their origin, and the model from 0.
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
  /** This is the dual objective, which is kept up to date by adding each round's gain. */
  private objective = 0
  /** The KKT violation must fall to this: the tolerance, or less where that leaves the gap too large. */
  private targetViolation: number
  private rounds = 0
  private idleRounds = 0
  private movesSinceShrinking = 0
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
      yield* rows.rescore(true)
      this.measureObjective()
    } else if (start || rows.hasEarlierBeta) {
      const wasScaled = scaleToBounds(rows.full.arrays, beta)
      const areScoresStale = start !== null || wasScaled || needsDouble
      if (areScoresStale) yield* rows.rescore(true)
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

  /** Lowers the target violation by a factor. Returns whether that leaves anything to do. */
  tighten(factor: number): boolean {
    if (this.targetViolation <= finestTolerance) return false
    const { violation } = this
    this.targetViolation = Math.max(finestTolerance, factor * Math.min(this.targetViolation, violation))
    return violation > this.targetViolation
  }

  /** Sums the dual objective anew. Every row must be active. */
  measureObjective(): void {
    const { full } = this.rows
    full.sumObjectives()
    // Under ν, ε is a multiplier, and its term −ε Σ |β| is no part of the objective.
    const multiplierTerm = this.program.nu ? full.read('epsilon') * betaMass(full.arrays.beta) : 0
    this.objective = full.read('linear') + multiplierTerm - full.read('quadratic') / 2
  }

  /** Tells whether ρ has vanished, which means that ν is too small for these classes. */
  hasNoMargin(): boolean {
    const { nu } = this.program
    return nu?.finds === 'margin' && this.scoreUnit < minRho * nu.mass * this.rows.maxKernel
  }

  /**
   * A tube's Σ |β| is only an upper limit, so SMO starts without that constraint, at ε = 0. This imposes it
   * once β passes it, and drops it if it takes an ε below `minEpsilon`. Returns whether either happened.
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

  /** Scales β so that Σ |β| is what ν allows, and has later steps keep it there. */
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
   * A score of this size becomes 1 in the finished machine. For ν with classes or one class it is ρ, which is
   * known no better than the violation. Otherwise it is 1.
   */
  private get scoreUnit(): number {
    const { active } = this.rows
    const finds = this.program.nu?.finds
    if (finds !== 'margin' && finds !== 'frontier') return 1
    const rho = finds === 'margin' ? 1 - active.read('epsilon') : 1 + active.bias
    return Math.max(rho, active.violation, Number.MIN_VALUE)
  }

  /** This is the active rows' m − M, on the scale of the finished machine. */
  private get violation(): number {
    return this.rows.active.violation / this.scoreUnit
  }

  /** Returns whether the active rows are done. If they meet the target but leave the gap too large, it lowers the target. */
  private checkTarget(): boolean {
    if (this.hasNoMargin()) return true
    if (this.violation > this.targetViolation) return false
    if (!this.stopping.closeGap || !this.convex) return true
    const { primal, dual } = this.objectives()
    const gap = primal > 0 ? 1 - dual / primal : 0
    if (!(gap > 0.8 * optimalGap)) return true
    // The gap shrinks in step with the violation, which says how much further to go.
    const hasWorkLeft = this.tighten(Math.max(0.01, (0.5 * optimalGap) / gap))
    return !hasWorkLeft
  }

  /** Selects a working set, takes SMO steps on it, and updates the scores of the active rows. */
  private *runRound(): Resumable<void> {
    const { active, full } = this.rows
    const size = this.workingSetSize()
    // A working set is not solved to the end, because the rows outside it would undo the last part of that.
    const shareLeft = size >= active.count ? 0.01 : 0.3
    const tolerance = Math.max(0.9 * this.targetViolation * this.scoreUnit, active.violation * shareLeft)
    // A small fit would end in a round or two. Short first rounds let its chart show the way there.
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

  /** A working set's own kernel matrix should cost little beside the kernel rows of the members that it moves. */
  private workingSetSize(): number {
    const { count } = this.rows.active
    return count > fullWorkingSet && count < rowsForFullWorkingSet ? fullWorkingSet / 2 : fullWorkingSet
  }

  /** Tells whether single precision disturbs the scores too much to reach the target. */
  private isNoisy(): boolean {
    const { active, full, space } = this.rows
    if (space.precision === 'double') return false
    active.sumObjectives()
    // The rows that shrinking set aside add about as much noise as they did then.
    const noise = Math.max(active.read('noise'), full.read('noise'))
    const allowedNoise = this.targetViolation * (this.stopping.closeGap ? 0.25 : 10)
    return noise / this.scoreUnit > allowedNoise
  }

  private *useDoublePrecision(): Resumable<void> {
    this.rows.useDoublePrecision(this.program)
    yield* this.rows.rescore(true)
    this.measureObjective()
  }

  private isStalled(): boolean {
    const stepLimit = this.stopping.stepLimit ?? defaultStepLimit(this.rows.full.count)
    return this.idleRounds > maxIdleRounds || this.steps >= stepLimit
  }

  /**
   * Restarts from the solution of a low-rank problem. If that costs too much yet, it is tried again at three
   * times the steps.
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
    // An enormous β can magnify the little that the features leave out, and then SMO's own β was better.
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
    // Under a hard margin, θ is feasible once it is stretched until the nearest row reaches the margin.
    const nearestMargin = 1 - Math.max(0, active.violation) / 2
    const primal = nearestMargin > 0 ? active.read('quadratic') / 2 / nearestMargin ** 2 : Infinity
    return { steps, dual, primal }
  }

  /**
   * Scales β by the t that maximises t × linear − ½ t² × quadratic within the bounds. After a rise in C, that
   * does most of the work. After a fall, the squared loss has no bounds that bring β down, so there t may be
   * below 1. Returns the two sums from before the scaling.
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
   * Throws if no hard margin exists. With β scaled along its ray after each round, SMO seeks the nearest points
   * of the two classes' convex hulls, and there is no margin if those meet.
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
