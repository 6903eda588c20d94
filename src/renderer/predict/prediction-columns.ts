// How the columns of a prediction are laid out, and how their cells are written.
import type { PredictionResult } from '#contract/predict'
import type { ListedColumn } from '#core/predict/listing'
import type { Cell } from '#core/table/table'
import { formatNumber, formatPercent } from '#presentation/numbers'
import type { TableColumn } from '../ui/virtual-table'

type Role = ListedColumn['role']

const PREDICTION_DIGITS = 5
/** A score below this size is written with a fixed number of decimals. */
const MAX_FIXED_SCORE = 1e4
/** The note column is widened if more than this share of the rows have a note. */
const MANY_NOTES_SHARE = 0.1
/** The approximate width of a character, in pixels. */
const CHARACTER_WIDTH = 7
// The widths below are in pixels too.
const NOTE_WIDTH = { none: 70, few: 120, many: 260 }
const PREDICTION_WIDTH = { min: 96, max: 240, padding: 40 }
const LABEL_WIDTH = { max: 200, padding: 34 }
const CLASS_SYMBOL_WIDTH = 20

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

function noteWidth({ notedRows, rowCount }: PredictionResult): number {
  if (notedRows > MANY_NOTES_SHARE * rowCount) return NOTE_WIDTH.many
  return notedRows > 0 ? NOTE_WIDTH.few : NOTE_WIDTH.none
}

/** The width of the prediction column, which fits the longest class name and its symbol, within limits. */
function predictionWidth({ predicted }: PredictionResult): number {
  const nameWidths = predicted.map(({ name }) => PREDICTION_WIDTH.padding + CHARACTER_WIDTH * name.length)
  return Math.min(PREDICTION_WIDTH.max, Math.max(PREDICTION_WIDTH.min, ...nameWidths))
}

/** A column's width in pixels, or undefined to leave it to the table. */
function widthOf({ role, label }: ListedColumn, result: PredictionResult): number | undefined {
  const prediction = predictionWidth(result)
  const labelWidth = Math.min(LABEL_WIDTH.max, LABEL_WIDTH.padding + CHARACTER_WIDTH * label.length)
  const widths: Partial<Record<Role, number>> = {
    rank: 60,
    identifier: 116,
    prediction,
    // The actual column has the same class names as the prediction column, but no symbol.
    actual: Math.max(prediction - CLASS_SYMBOL_WIDTH, labelWidth),
    reason: 220,
    note: noteWidth(result)
  }
  return widths[role]
}

export function toTableColumn(column: ListedColumn, result: PredictionResult): TableColumn {
  const { role } = column
  const tableColumn = { ...column, sortable: role !== 'reason', width: widthOf(column, result) }
  if (role === 'probability' || role === 'score')
    return { ...tableColumn, format: (cell) => formatAnswer(column, cell) }
  return { ...tableColumn, digits: digitsByRole[role] }
}
