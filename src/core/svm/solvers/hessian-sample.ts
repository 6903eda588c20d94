import { seededRandom } from '../../numeric/random'
import type { Program } from '../formulations/program'
import type { BasisRows } from '../simd/basis-rows'
import type { Resumable } from '../steps'
import { signedCost } from './squared-loss'

/** The minimum sample size for each basis row. The whole sample also has at least `minSampleSize` rows. */
export const sampledPerBasisRow = 8
const minSampleSize = 2000
/** The sample grows by this factor after a step has overshot. */
const growthAfterOvershoot = 1.5
/** The sample is redrawn once this fraction of the active rows has changed. */
const notableChange = 0.3
const maxPassesBetweenChecks = 8

/** The rows that have a loss at the current scores. Only they add to the Hessian. */
interface ActiveRows {
  /** Each row's Cᵢ, or 0 if it has no loss. */
  costs: Float64Array
  count: number
  /** The number of rows that have become active or inactive since the last Hessian. */
  changed: number
  /** Σ Cᵢ and Σ Cᵢ × leverageᵢ. */
  totalCost: number
  totalLeverage: number
}

/** Samples the rows from which a fit on a basis estimates its Hessian, and decides when to sample again. */
export class HessianSample {
  /**
   * An estimate of each row's leverage, from its score changes. A step changes the scores most for the rows
   * that the sample represents poorly.
   */
  private readonly leverages: Float64Array
  /** 1 for each row that was active when the last Hessian was computed. */
  private wasActive: Uint8Array | null = null
  private growth = 1
  private overshot = false
  /** The first pass at which a new Hessian is considered. Waiting keeps Hessians from taking most of the time. */
  private nextCheckPass = 0
  private readonly random = seededRandom(0, 'Hessian')

  constructor(private readonly program: Program) {
    this.leverages = new Float64Array(program.rows.length)
  }

  /** Updates the leverages from a step's score changes, and records whether the step overshot. */
  noteStep(scoreChanges: Float64Array, overshot: boolean): void {
    let total = 0
    for (const change of scoreChanges) total += change * change
    if (total > 0) {
      for (let row = 0; row < scoreChanges.length; row++)
        this.leverages[row] += scoreChanges[row] ** 2 / total
    }
    this.overshot ||= overshot
  }

  /** Computes a new Hessian if a step has overshot or the active rows have changed enough. Returns whether it did. */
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
   * Draws about `size` active rows by importance sampling: half of a row's chance is proportional to its cost,
   * and half to its cost times its leverage. Its weight is its curvature 2Cᵢ divided by that chance, so that
   * the sum is unbiased.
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
