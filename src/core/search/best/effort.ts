// The budgets of the search for the best model. They count rows and candidates rather than time, so that a seed gives
// the same result on any computer.
import type { RungSize } from './rung'

export const efforts = ['quick', 'normal', 'thorough'] as const
export type Effort = (typeof efforts)[number]

export interface Budget {
  firstRung: RungSize
  lastRung: RungSize
  /** The number of configurations promoted from the first rung to the last. */
  finalistCount: number
  /** The maximum number of rounds of learning column scales. */
  maxScaleRounds: number
  /**
   * The number of basis rows to use if an exact fit of the winner would be too slow. The model is then built from
   * only these rows.
   */
  basisRowCount: number
}

export const budgets: Record<Effort, Budget> = {
  quick: {
    firstRung: { rowCount: 800, testRowCount: 800 },
    lastRung: { rowCount: 3000, testRowCount: 1500 },
    finalistCount: 1,
    maxScaleRounds: 1,
    basisRowCount: 500
  },
  normal: {
    firstRung: { rowCount: 2000, testRowCount: 2400 },
    lastRung: { rowCount: 12_000, testRowCount: 4000 },
    finalistCount: 2,
    maxScaleRounds: 3,
    basisRowCount: 1500
  },
  thorough: {
    firstRung: { rowCount: 6000, testRowCount: 12_000 },
    lastRung: { rowCount: 40_000, testRowCount: 20_000 },
    finalistCount: 4,
    maxScaleRounds: 5,
    basisRowCount: 3000
  }
}
