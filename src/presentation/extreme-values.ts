import { formatCount, listed } from '#core/phrases'
import type { ExtremeValues } from '#core/tasks/extreme-values'
import { formatNumber } from './numbers'

export function describeExtremeValues({ column, rows, values, range }: ExtremeValues): string {
  const each = values.map((value, at) => `${formatNumber(value, 6)} in row ${formatCount(rows[at] + 1)}`)
  return `“${column}” is ${listed(each)}, and from ${formatNumber(range[0])} to ${formatNumber(range[1])} in all others.`
}
