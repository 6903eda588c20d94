// How the columns of a prediction are laid out, and how their cells are written.
import type { ModelSummary } from '#contract/models'
import type { ListedColumn } from '#core/predict/listing'
import type { Cell } from '#core/table/table'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { CLASS_MARK_WIDTH } from '../charts/class-style'
import { reasonColumn } from '../model-parts/reason-column'
import type { TableColumn } from '../ui/virtual-table'

type Role = ListedColumn['role']

const PREDICTION_DIGITS = 5
/** A score below this size is written with a fixed number of decimals. */
const MAX_FIXED_SCORE = 1e4

/** The significant digits shown for predictions, prediction intervals and actual values. */
const digitsByRole: Partial<Record<Role, number>> = {
  prediction: PREDICTION_DIGITS,
  range: PREDICTION_DIGITS,
  actual: 8
}

/**
 * Formats a cell for display, rounding the model's outputs. Exports keep all digits, and input cells are shown
 * unchanged.
 */
export function formatAnswer({ role, numeric }: ListedColumn, cell: Cell): string {
  if (cell === null) return '–'
  if (typeof cell === 'string' || !numeric) return String(cell)
  if (role === 'probability') return formatPercent(cell)
  if (role === 'score' && Math.abs(cell) < MAX_FIXED_SCORE) return cell.toFixed(3).replace('-', '−')
  return formatNumber(cell, PREDICTION_DIGITS)
}

export function toTableColumn(column: ListedColumn, model: ModelSummary): TableColumn {
  const { role, numeric } = column
  if (role === 'reason') return reasonColumn(column.label, model)
  const isClass = !numeric && (role === 'prediction' || role === 'actual')
  const extraWidth = isClass && role === 'prediction' ? CLASS_MARK_WIDTH : 0
  const tableColumn = { ...column, sortable: true, holdsNames: isClass, extraWidth }
  if (role === 'probability' || role === 'score')
    return { ...tableColumn, format: (cell) => formatAnswer(column, cell) }
  return { ...tableColumn, digits: digitsByRole[role] }
}
