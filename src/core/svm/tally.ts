import type { Work } from '../work'
import { optimalGap } from './certificate'
import type { TrainOptions } from './engine'
import type { Fit } from './fit'
import { pacer, type Standing } from './steps'

/** Adds up how the machines of one fit stand, for the progress bar and the chart of the objectives. */
export class Tally {
  private readonly standings: Standing[]
  private readonly shares: number[]
  private readonly started = Date.now()
  private readonly totalSize: number
  private done = 0
  private finished = 0
  private readonly isDue = pacer(true)
  private steps = 0

  /** A machine that has not started counts with β = 0, where the dual is 0. */
  constructor(
    private readonly sizes: number[],
    startingPrimal: (machine: number) => number,
    private readonly work: Work,
    private readonly onObjectives: TrainOptions['onObjectives']
  ) {
    this.standings = sizes.map((_, machine) => ({ steps: 0, dual: 0, primal: startingPrimal(machine) }))
    this.shares = sizes.map(() => 0)
    this.totalSize = sizes.reduce((sum, size) => sum + size, 0)
  }

  /** The gap tends to fall by a steady factor, so its logarithm measures progress. */
  update(machine: number, standing: Standing): void {
    const gap = Math.max(optimalGap / 10, 1 - standing.dual / standing.primal)
    const share = Math.sqrt(Math.max(0, Math.log(gap) / Math.log(optimalGap / 10))) || 0
    this.record(machine, standing, Math.min(0.95, share))
  }

  finish(machine: number, { steps, certificate }: Fit): void {
    this.finished++
    this.record(machine, { steps, primal: certificate.primalObjective, dual: certificate.dualObjective }, 1)
  }

  private record(machine: number, standing: Standing, share: number): void {
    const count = this.sizes.length
    this.steps += standing.steps - this.standings[machine].steps
    this.standings[machine] = standing
    this.done += Math.max(0, share - this.shares[machine]) * this.sizes[machine]
    this.shares[machine] = Math.max(share, this.shares[machine])
    if (this.finished < count && !this.isDue(this.steps)) return
    const message = count > 1 ? `Fitting: ${this.finished} of ${count} pairs of classes` : 'Fitting'
    this.work.report({ message, fraction: Math.min(1, this.done / this.totalSize) })
    if (!this.onObjectives) return
    const sum = (key: keyof Standing): number => this.standings.reduce((total, each) => total + each[key], 0)
    const point = { steps: this.steps, primal: sum('primal'), dual: sum('dual') }
    if (Number.isFinite(point.primal))
      this.onObjectives({ ...point, seconds: (Date.now() - this.started) / 1000 })
  }
}
