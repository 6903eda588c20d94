import type { ListedColumn } from '#core/predict/listing'
import type { Cell } from '#core/table/table'
import { formatNumber, formatPercent } from '#presentation/numbers'

/** The model's own numbers are shortened for reading. Exports keep their digits, and the input's cells stay as typed. */
export function formatAnswer({ role, numeric }: ListedColumn, cell: Cell): string {
  if (cell === null) return '–'
  if (typeof cell === 'string' || !numeric) return String(cell)
  if (role === 'probability') return formatPercent(cell)
  return role === 'score' && Math.abs(cell) < 1e4 ? cell.toFixed(3).replace('-', '−') : formatNumber(cell, 5)
}
