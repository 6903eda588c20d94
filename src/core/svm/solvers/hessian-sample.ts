import { seededRandom } from '../../numeric/random'
import type { Program } from '../formulations/program'
import type { BasisRows } from '../simd/basis-rows'
import type { Resumable } from '../steps'
import { signedCost } from './squared-loss'

/** The sample has at least this many rows for each row of the basis, and at least `minSampleSize` in all. */
export const sampledPerBasisRow = 8
const minSampleSize = 2000
/** The sample grows by this factor after a step has overshot. */
const growthAfterOvershoot = 1.5
/** A new sample is no better than the old one until this share of the rows with a loss has changed. */
const notableChange = 0.3
const maxPassesBetweenChecks = 8

/** The rows that have a loss at the current scores. Only they add to the Hessian. */
interface ActiveRows {
  /** This is each row's Cᵢ, or 0 if it has no loss. */
  costs: Float64Array
  count: number
  /** This many rows have gained or lost their loss since the last Hessian. */
  changed: number
  /** These are Σ Cᵢ and Σ Cᵢ × leverageᵢ. */
  totalCost: number
  totalLeverage: number
}

/** Chooses the rows that stand for all the others in the Hessian of a fit on a basis, and decides when to choose again. */
export class HessianSample {
  /** These estimate each row's leverage. A step moves furthest the scores of the rows that the sample represents worst. */
  private readonly leverages: Float64Array
  /** This is 1 for the rows that had a loss at the last Hessian. */
  private wasActive: Uint8Array | null = null
  private growth = 1
  private overshot = false
  /** Until this pass, the last Hessian has cost more than the passes since. */
  private nextCheckPass = 0
  private readonly random = seededRandom(0, 'Hessian')

  constructor(private readonly program: Program) {
    this.leverages = new Float64Array(program.rows.length)
  }

  /** Learns from how far a step moved each row's score, and from whether it overshot. */
  noteStep(scoreChanges: Float64Array, overshot: boolean): void {
    let total = 0
    for (const change of scoreChanges) total += change * change
    if (total > 0) {
      for (let row = 0; row < scoreChanges.length; row++)
        this.leverages[row] += scoreChanges[row] ** 2 / total
    }
    this.overshot ||= overshot
  }

  /** Makes a new Hessian if the last led a step to overshoot, or if other rows have a loss now. Returns whether it did. */
  *renew(rows: BasisRows, passes: number): Resumable<boolean> {
    const hasHessian = this.wasActive !== null
    if (hasHessian && passes < this.nextCheckPass) return false
    const active = this.findActiveRows(rows.scores)
    const baseSize = Math.max(minSampleSize, sampledPerBasisRow * rows.size, rows.rowsPerPass)
    const takesEveryRow = this.growth * baseSize >= active.count
    const toleratedChanges = takesEveryRow ? 0 : notableChange * active.count
    if (hasHessian && !this.overshot && active.changed <= toleratedChanges) return false
    if (this.overshot) this.growth *= growthAfterOvershoot
    const { sample, weights } = this.drawSample(active, this.growth * baseSize, new Set(rows.basis))
    yield* rows.setHessian(sample, weights)
    this.wasActive = new Uint8Array(active.costs.length).map((_, row) => (active.costs[row] > 0 ? 1 : 0))
    this.overshot = false
    const costInPasses = (sample.length + rows.size) / rows.rowsPerPass
    this.nextCheckPass = passes + Math.min(maxPassesBetweenChecks, costInPasses)
    return true
  }

  private findActiveRows(scores: Float64Array): ActiveRows {
    const { program, wasActive, leverages } = this
    const costs = new Float64Array(scores.length)
    let count = 0
    let changed = 0
    let totalCost = 0
    let totalLeverage = 0
    for (let row = 0; row < costs.length; row++) {
      const cost = Math.abs(signedCost(program, row, scores[row]))
      const activeFlag = cost > 0 ? 1 : 0
      costs[row] = cost
      count += activeFlag
      changed += activeFlag ^ (wasActive?.[row] ?? 0)
      totalCost += cost
      totalLeverage += cost * leverages[row]
    }
    return { costs, count, changed, totalCost, totalLeverage }
  }

  /**
   * Draws about `size` active rows by importance sampling: half of a row's chance follows its cost, and half
   * its cost times its leverage. Its weight is its curvature 2Cᵢ divided by that chance, so that the sum is unbiased.
   */
  private drawSample(
    active: ActiveRows,
    size: number,
    basis: Set<number>
  ): { sample: number[]; weights: number[] } {
    const { costs, count, totalCost, totalLeverage } = active
    const { leverages } = this
    const sample: number[] = []
    const weights: number[] = []
    for (let row = 0; row < costs.length; row++) {
      if (costs[row] === 0) continue
      const sharePerCost =
        totalLeverage > 0 ? (1 / totalCost + leverages[row] / totalLeverage) / 2 : 1 / totalCost
      // A row of the basis may have no other row near it, so it is always drawn.
      const chance = size >= count || basis.has(row) ? 1 : Math.min(1, size * costs[row] * sharePerCost)
      if (this.random() >= chance) continue
      sample.push(row)
      weights.push((2 * costs[row]) / chance)
    }
    return { sample, weights }
  }
}
