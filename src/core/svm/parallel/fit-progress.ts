import type { Work } from '../../work'
import { optimalGap } from '../solvers/certificate'
import type { TrainOptions } from '../engine'
import type { SolvedMachine } from '../solvers/solved-machine'
import { createPacer, type Objectives } from '../steps'

/** Progress is measured towards this gap, and is capped at `maxUnfinishedShare` until the machine is finished. */
const finalGap = optimalGap / 10
const maxUnfinishedShare = 0.95

/**
 * Estimates the share of a machine's fit that is done. The gap tends to fall by a steady factor, so its
 * logarithm measures progress.
 */
export function shareDone({ primal, dual }: Objectives): number {
  const gap = Math.max(finalGap, 1 - dual / primal)
  const share = Math.sqrt(Math.max(0, Math.log(gap) / Math.log(finalGap)))
  // The gap is NaN while both objectives are 0.
  return Math.min(maxUnfinishedShare, share || 0)
}

/** Adds up the progress of one fit's machines, for the progress bar and the chart of the objectives. */
export class FitProgress {
  private readonly latest: Objectives[]
  private readonly shares: number[]
  private readonly startTime = Date.now()
  private readonly totalSize: number
  /** The sum of each machine's rows times the share of its fit that is done. */
  private rowsDone = 0
  private finishedMachines = 0
  private readonly isDue = createPacer(true)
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
    this.finishedMachines++
    this.record(machine, { steps, primal: certificate.primalObjective, dual: certificate.dualObjective }, 1)
  }

  private record(machine: number, objectives: Objectives, share: number): void {
    const count = this.sizes.length
    this.steps += objectives.steps - this.latest[machine].steps
    this.latest[machine] = objectives
    this.rowsDone += Math.max(0, share - this.shares[machine]) * this.sizes[machine]
    this.shares[machine] = Math.max(share, this.shares[machine])
    if (this.finishedMachines < count && !this.isDue(this.steps)) return
    const message = count > 1 ? `Fitting: ${this.finishedMachines} of ${count} pairs of classes` : 'Fitting'
    this.work.report({ message, fraction: Math.min(1, this.rowsDone / this.totalSize) })
    if (!this.onObjectives) return
    const sum = (key: 'primal' | 'dual'): number =>
      this.latest.reduce((total, latest) => total + latest[key], 0)
    const point = { steps: this.steps, primal: sum('primal'), dual: sum('dual') }
    if (Number.isFinite(point.primal))
      this.onObjectives({ ...point, seconds: (Date.now() - this.startTime) / 1000 })
  }
}
