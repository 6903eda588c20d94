// The step that corrects single cells.
import { MarginError } from '../errors'
import { hasTimeOfDay } from '../numeric/calendar'
import { quoted } from '../phrases'
import { cleanLevel, levelKey } from '../table/level-column'
import { withSortedLevels } from '../table/levels'
import { formatClock, parseClock } from '../table/clock'
import { scanDate } from '../table/parse-date'
import type { DecimalMark } from '../table/read-options'
import { describeAmbiguousNumber, mayGroupThousands, parseNumber } from '../table/parse-number'
import {
  allRows,
  arraysOf,
  cellAt,
  type NumberColumn,
  type Column,
  type CorrectedCell,
  type DateColumn,
  formatDate,
  hasLevels,
  MISSING,
  type Table,
  type ValueColumn
} from '../table/table'
import { NO_ROW, takeCells } from '../table/take-rows'
import { badStep, neededColumn, type StepContext, type StepResult, withFreshFormulas } from './context'
import { findRows, labelOfRow, referToRows } from './row-references'
import type { Correction, StepOf } from './step'

/** A correction whose row was found. */
type PlacedValue = { row: number } & Pick<Correction, 'value' | 'isChosenByModel'>

/** Writes a cell in one way, whatever the other cells of its column are. */
function textOfCell(column: Column, row: number): string {
  if (column.type !== 'date' || Number.isNaN(column.values[row])) return String(cellAt(column, row) ?? '')
  return formatDate(column.values[row], hasTimeOfDay(column.values[row]))
}

function readDate(text: string, { dateOrder }: DateColumn): number {
  const date = scanDate(text)
  if (!date) return NaN
  if (dateOrder && !Number.isNaN(date[dateOrder])) return date[dateOrder]
  const readings = new Set([date.dmy, date.mdy, date.ymd].filter((days) => !Number.isNaN(days)))
  return readings.size === 1 ? [...readings][0] : NaN
}

function readNumber(text: string, { clock }: NumberColumn, decimalMark?: DecimalMark): number {
  return clock && text.includes(':') ? parseClock(text) : parseNumber(text, decimalMark)
}

const storedValue = (text: string, column: ValueColumn): number =>
  column.type === 'date' ? readDate(text, column) : readNumber(text, column, '.')

/** Reads what the user typed into a cell, and writes it as `textOfCell` does. */
function readTyped(typed: string, column: Column): string {
  const text = cleanLevel(typed)
  if (text === '' || column.type === 'text') return text
  if (hasLevels(column)) {
    const known = column.levels.includes(text)
      ? text
      : column.levels.find((level) => levelKey(level) === levelKey(text))
    return known ?? text
  }
  const refuse = (message: string): never => {
    throw new MarginError('bad-cell', message, { usage: true })
  }
  if (column.type === 'date') {
    const days = readDate(text, column)
    if (Number.isNaN(days)) refuse(`${quoted(column.name)} holds dates. Write one as in 2024-03-28.`)
    return formatDate(days, hasTimeOfDay(days))
  }
  if (mayGroupThousands(text, column.decimalMark === ',')) refuse(describeAmbiguousNumber(text))
  const value = readNumber(text, column, column.decimalMark)
  if (!Number.isFinite(value)) refuse(`${quoted(column.name)} holds numbers, and ${quoted(text)} is not one.`)
  return column.clock ? formatClock(value, column.clock) : String(value)
}

/**
 * Adds what the user typed to the corrections of a step whose input is `table`. It replaces any earlier correction of
 * the same cell. Typing the cell's original value removes that correction.
 */
export function withCorrection(
  table: Table,
  corrections: Correction[],
  typed: { row: number; column: string; text: string; isChosenByModel?: boolean }
): Correction[] {
  const column = neededColumn(table, typed.column)
  if (column.computed)
    throw badStep(
      `${quoted(column.name)} is a formula. Correct the cells that it reads, or change the formula.`
    )
  if (typed.row < 0 || typed.row >= table.rowCount) throw badStep(`The table has no row ${typed.row + 1}.`)
  const rows = rowsOf(table, corrections)
  const replaced = corrections.find((other, at) => other.column === column.name && rows[at] === typed.row)
  const others = corrections.filter((other) => other !== replaced)
  const old = textOfCell(column, typed.row)
  const value = readTyped(typed.text, column)
  if (value === old) return others
  const row = referToRows(table, [typed.row])
  const correction: Correction = {
    column: column.name,
    row,
    label: labelOfRow(table, typed.row, row),
    old,
    value
  }
  if (typed.isChosenByModel || replaced?.isChosenByModel) correction.isChosenByModel = true
  return [...others, correction]
}

/** Finds each correction's row. Corrections that know their rows by the same columns are looked up together. */
function rowsOf(table: Table, corrections: Correction[]): Int32Array {
  const rows = new Int32Array(corrections.length)
  const byColumns = Map.groupBy(corrections.keys(), (at) => JSON.stringify(corrections[at].row.columns))
  for (const places of byColumns.values()) {
    const references = places.map((at) => corrections[at].row)
    const found = findRows(table, {
      columns: references[0].columns,
      hashes: references.map(({ hashes }) => hashes[0]),
      occurrences: references.map(({ occurrences }) => occurrences[0])
    })
    places.forEach((at, index) => (rows[at] = found[index]))
  }
  return rows
}

function withValues(column: Column, placed: PlacedValue[]): Column {
  const marks = new Map<number, CorrectedCell>(
    placed.map(({ row, isChosenByModel }) => [
      row,
      { row, old: cellAt(column, row), ...(isChosenByModel && { isChosenByModel }) }
    ])
  )
  // A cell that was corrected before keeps the value from its file as the old one.
  for (const mark of column.corrected ?? []) marks.set(mark.row, mark)
  const corrected = [...marks.values()]
  if (!hasLevels(column)) {
    const values = column.values.slice()
    for (const { row, value } of placed) values[row] = storedValue(value, column)
    if (column.type === 'number') return { ...column, values, corrected }
    return { ...column, values, corrected, hasTime: column.hasTime || values.some(hasTimeOfDay) }
  }
  const codes = column.codes.slice()
  const levels = [...column.levels]
  for (const { row, value } of placed) {
    if (value !== '' && !levels.includes(value)) levels.push(value)
    codes[row] = value === '' ? MISSING : levels.indexOf(value)
  }
  // Taking every row drops a level that no cell has any more.
  return takeCells(withSortedLevels({ ...column, codes, levels, corrected }), allRows(codes.length))
}

/**
 * A correction applies only while its cell holds the old value. If the file has since changed the cell, the file wins.
 */
export function correctCells(
  table: Table,
  { corrections }: StepOf<'correct'>,
  { memo }: StepContext
): StepResult {
  const keyNames = new Set(corrections.flatMap(({ row }) => row.columns))
  const keyArrays = [...keyNames].flatMap((name) => arraysOf(neededColumn(table, name)))
  const references = corrections.map(({ row }) => row)
  const rows = memo.get(keyArrays, references, () => rowsOf(table, corrections))

  const placedByName = new Map<string, PlacedValue[]>()
  let staleCount = 0
  corrections.forEach(({ column: name, old, value, isChosenByModel }, at) => {
    const column = neededColumn(table, name)
    const text = rows[at] === NO_ROW || column.computed ? null : textOfCell(column, rows[at])
    const suitsType = hasLevels(column) || value === '' || !Number.isNaN(storedValue(value, column))
    if (text === old && suitsType) {
      const placed = placedByName.get(column.name) ?? []
      placed.push({ row: rows[at], value, isChosenByModel })
      placedByName.set(column.name, placed)
    } else if (text !== value) {
      staleCount++
    }
  })

  const columns = table.columns.map((column) => {
    const placed = placedByName.get(column.name)
    if (!placed) return column
    const parameters = [placed, { ...column, values: null, codes: null, levels: null }]
    return memo.get(arraysOf(column), parameters, () => withValues(column, placed))
  })
  return {
    table: withFreshFormulas({ rowCount: table.rowCount, columns }, memo),
    notes: staleCount > 0 ? [{ code: 'stale-corrections', count: staleCount }] : []
  }
}
