import type { Work } from '../../work'
import { optimalGap } from '../solvers/certificate'
import type { TrainOptions } from '../engine'
import type { SolvedMachine } from '../solvers/solved-machine'
import { pacer, type Objectives } from '../steps'

/** The gap tends to fall by a steady factor, so its logarithm measures progress. */
export function shareDone({ primal, dual }: Objectives): number {
  const gap = Math.max(optimalGap / 10, 1 - dual / primal)
  return Math.min(0.95, Math.sqrt(Math.max(0, Math.log(gap) / Math.log(optimalGap / 10))) || 0)
}

/** Adds up how the machines of one fit stand, for the progress bar and the chart of the objectives. */
export class FitProgress {
  private readonly latest: Objectives[]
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
    this.latest = sizes.map((_, machine) => ({ steps: 0, dual: 0, primal: startingPrimal(machine) }))
    this.shares = sizes.map(() => 0)
    this.totalSize = sizes.reduce((sum, size) => sum + size, 0)
  }

  update(machine: number, objectives: Objectives): void {
    this.record(machine, objectives, shareDone(objectives))
  }

  finish(machine: number, { steps, certificate }: SolvedMachine): void {
    this.finished++
    this.record(machine, { steps, primal: certificate.primalObjective, dual: certificate.dualObjective }, 1)
  }

  private record(machine: number, objectives: Objectives, share: number): void {
    const count = this.sizes.length
    this.steps += objectives.steps - this.latest[machine].steps
    this.latest[machine] = objectives
    this.done += Math.max(0, share - this.shares[machine]) * this.sizes[machine]
    this.shares[machine] = Math.max(share, this.shares[machine])
    if (this.finished < count && !this.isDue(this.steps)) return
    const message = count > 1 ? `Fitting: ${this.finished} of ${count} pairs of classes` : 'Fitting'
    this.work.report({ message, fraction: Math.min(1, this.done / this.totalSize) })
    if (!this.onObjectives) return
    const sum = (key: 'primal' | 'dual'): number => this.latest.reduce((total, each) => total + each[key], 0)
    const point = { steps: this.steps, primal: sum('primal'), dual: sum('dual') }
    if (Number.isFinite(point.primal))
      this.onObjectives({ ...point, seconds: (Date.now() - this.started) / 1000 })
  }
}
