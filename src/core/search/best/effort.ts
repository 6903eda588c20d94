// The budgets of the search for the best model. They count rows and candidates rather than time, so that a seed gives
// the same result on any computer.
import type { RungSize } from './rung'

export const efforts = ['quick', 'normal', 'thorough'] as const
export type Effort = (typeof efforts)[number]

export interface Budget {
  firstRung: RungSize
  lastRung: RungSize
  /** The number of configurations promoted from the first rung to the last. */
  finalists: number
  /** The maximum number of rounds of learning column scales. */
  mostScaleRounds: number
  /**
   * The number of basis rows to use if an exact fit of the winner would be too slow. The model is then built from
   * only these rows.
   */
  basisRows: number
}

export const budgets: Record<Effort, Budget> = {
  quick: {
    firstRung: { rows: 800, testRows: 800 },
    lastRung: { rows: 3000, testRows: 1500 },
    finalists: 1,
    mostScaleRounds: 1,
    basisRows: 500
  },
  normal: {
    firstRung: { rows: 2000, testRows: 2400 },
    lastRung: { rows: 12_000, testRows: 4000 },
    finalists: 2,
    mostScaleRounds: 3,
    basisRows: 1500
  },
  thorough: {
    firstRung: { rows: 6000, testRows: 12_000 },
    lastRung: { rows: 40_000, testRows: 20_000 },
    finalists: 4,
    mostScaleRounds: 5,
    basisRows: 3000
  }
}
