// The budgets of the search for the best model. They count rows and candidates rather than time, so that a seed gives
// the same result on any computer.
import type { RungSize } from './rung'

export const efforts = ['quick', 'normal', 'thorough'] as const
export type Effort = (typeof efforts)[number]

export interface Budget {
  firstRung: RungSize
  lastRung: RungSize
  /** The largest number of configurations promoted from the first rung to the last. */
  finalistCount: number
  /** The steps of gradient descent for which the winner's kernel is learnt. */
  kernelSteps: number
  /** The number of basis rows, if an exact fit of the winner would be too slow or too large. */
  basisRowCount: number
}

export const budgets: Record<Effort, Budget> = {
  quick: {
    firstRung: { rowCount: 800, testRowCount: 300 },
    lastRung: { rowCount: 3000, testRowCount: 1500 },
    finalistCount: 1,
    kernelSteps: 60,
    basisRowCount: 500
  },
  normal: {
    firstRung: { rowCount: 2000, testRowCount: 2400 },
    lastRung: { rowCount: 12_000, testRowCount: 4000 },
    finalistCount: 2,
    kernelSteps: 150,
    basisRowCount: 1500
  },
  thorough: {
    firstRung: { rowCount: 6000, testRowCount: 12_000 },
    lastRung: { rowCount: 40_000, testRowCount: 20_000 },
    finalistCount: 4,
    kernelSteps: 250,
    basisRowCount: 3000
  }
}
