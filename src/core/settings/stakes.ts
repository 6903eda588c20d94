// The benefit and the cost of acting on a row, where a column can make them differ from row to row.
import type { Stakes } from './settings'

/** Names the columns that the benefit and the cost are multiplied by. */
export function stakeColumns({ benefitBy, costBy }: Pick<Stakes, 'benefitBy' | 'costBy'>): string[] {
  return [benefitBy, costBy].filter((name) => name !== null)
}

/** With a column, an amount that was not given is 1, so that the column's values are the amounts themselves. */
export function stakeAmounts({ benefit, benefitBy, actionCost, costBy }: Stakes): {
  benefit: number | null
  cost: number
} {
  return {
    benefit: benefit ?? (benefitBy === null ? null : 1),
    cost: actionCost || (costBy === null ? 0 : 1)
  }
}

/**
 * Returns the gain from acting on each row, given its chance of being positive. It is NaN where a column's value is
 * missing. `valuesOf` gives a column's values for the same rows.
 */
export function gainsOf(
  chances: Float64Array,
  stakes: Stakes,
  valuesOf: (column: string) => Float64Array
): Float64Array {
  const { benefit, cost } = stakeAmounts(stakes)
  const benefitFactors = stakes.benefitBy === null ? null : valuesOf(stakes.benefitBy)
  const costFactors = stakes.costBy === null ? null : valuesOf(stakes.costBy)
  const reward = stakes.successRate * (benefit ?? 0)
  return chances.map(
    (chance, row) => chance * reward * (benefitFactors?.[row] ?? 1) - cost * (costFactors?.[row] ?? 1)
  )
}

/** True if the rows are ranked by their expected gain, and not by their score. */
export function ranksByGain(stakes: Stakes): boolean {
  return stakeColumns(stakes).length > 0 && stakeAmounts(stakes).benefit !== null
}
