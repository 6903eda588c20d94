import { formatCount, listed } from '#core/phrases'
import type { ExtremeValues } from '#core/tasks/extreme-values'
import { formatNumber } from './numbers'

export function describeExtremeValues({ column, rows, values, range }: ExtremeValues): string {
  const cells = values.map((value, at) => `${formatNumber(value, 6)} in row ${formatCount(rows[at] + 1)}`)
  const [min, max] = range
  return `“${column}” is ${listed(cells)}, and from ${formatNumber(min)} to ${formatNumber(max)} in all others.`
}
