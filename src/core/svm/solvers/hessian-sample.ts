// Which rows stand for all the others in the Hessian of a fit on a basis.
import { seededRandom } from '../../numeric/random'
import type { Program } from '../formulations/program'
import type { BasisRows } from '../simd/basis-rows'
import type { Resumable } from '../steps'
import { signedCost } from './squared-loss'

/** The least sample, for each row of the basis. */
export const sampledPerBasisRow = 8
const leastSample = 2000
/** A sample says no more of the Hessian than a change in this share of the rows that have a loss. */
const notableChange = 0.3
const mostPassesBetween = 8

export class HessianSample {
  /** Estimates each row's leverage: a step moves furthest the scores of those rows of which the sample knew least. */
  private readonly leverages: Float64Array
  /** Which rows had a loss at the last Hessian. */
  private counted: Uint8Array | null = null
  private growth = 1
  private overshot = false
  /** Until this pass, the last Hessian has cost more than the passes since. */
  private due = 0
  private readonly random = seededRandom(0, 'Hessian')

  constructor(private readonly program: Program) {
    this.leverages = new Float64Array(program.rows.length)
  }

  noteStep(moves: Float64Array, overshot: boolean): void {
    let total = 0
    for (const move of moves) total += move * move
    for (let row = 0; total > 0 && row < moves.length; row++) this.leverages[row] += moves[row] ** 2 / total
    this.overshot ||= overshot
  }

  /** Makes a new Hessian if the last has misled, or its rows are no longer those with a loss. Returns whether it did. */
  *renew(rows: BasisRows, passes: number): Resumable<boolean> {
    const { program, counted, leverages } = this
    if (counted && passes < this.due) return false
    const costs = new Float64Array(rows.scores.length)
    let count = 0
    let changed = 0
    let total = 0
    let leveraged = 0
    for (let row = 0; row < costs.length; row++) {
      const cost = (costs[row] = Math.abs(signedCost(program, row, rows.scores[row])))
      count += Number(cost > 0)
      changed += Number(cost > 0) ^ (counted?.[row] ?? 0)
      total += cost
      leveraged += cost * leverages[row]
    }
    const least = Math.max(leastSample, sampledPerBasisRow * rows.size, rows.rowsPerPass)
    const whole = this.growth * least >= count
    if (counted && !this.overshot && changed <= (whole ? 0 : notableChange * count)) return false
    if (this.overshot) this.growth *= 1.5
    const size = this.growth * least
    const [sample, weights]: number[][] = [[], []]
    // No other row may be near one of the basis, so those always count.
    const inBasis = new Set(rows.basis)
    for (let row = 0; row < costs.length; row++) {
      if (costs[row] === 0) continue
      const share = leveraged > 0 ? (1 / total + leverages[row] / leveraged) / 2 : 1 / total
      const chance = size >= count || inBasis.has(row) ? 1 : Math.min(1, size * costs[row] * share)
      if (this.random() >= chance) continue
      sample.push(row)
      weights.push((2 * costs[row]) / chance)
    }
    yield* rows.setHessian(sample, weights)
    this.counted = new Uint8Array(costs.length).map((_, row) => Number(costs[row] > 0))
    this.overshot = false
    this.due = passes + Math.min(mostPassesBetween, (sample.length + rows.size) / rows.rowsPerPass)
    return true
  }
}
