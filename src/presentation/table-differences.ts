// What reading a stored file again would change in a dataset, in sentences.
import { counted, formatCount, quoted, quotedList } from '#core/phrases'
import type { ColumnDifference, TableDifferences } from '#core/table/differences'
import type { Cell, ColumnType } from '#core/table/table'

const MAX_COLUMNS_DESCRIBED = 8

const TYPE_WORDS: Record<ColumnType, string> = {
  number: 'numbers',
  category: 'categories',
  date: 'dates',
  text: 'text'
}

export function describeTableDifferences(differences: TableDifferences): string[] {
  const { rowCounts, removedColumns, addedColumns, changedColumns } = differences
  const sentences: string[] = []
  if (rowCounts.after !== rowCounts.before)
    sentences.push(
      `The dataset would have ${counted(rowCounts.after, 'row')} instead of ${formatCount(rowCounts.before)}. Cells of the other rows may change too.`
    )
  if (removedColumns.length > 0) sentences.push(`The dataset would lose ${namedColumns(removedColumns)}.`)
  if (addedColumns.length > 0) sentences.push(`The dataset would gain ${namedColumns(addedColumns)}.`)
  sentences.push(...changedColumns.slice(0, MAX_COLUMNS_DESCRIBED).map(describeColumnDifference))
  const undescribed = changedColumns.length - MAX_COLUMNS_DESCRIBED
  if (undescribed > 0) sentences.push(`${counted(undescribed, 'more column')} would change too.`)
  return sentences
}

function namedColumns(names: string[]): string {
  return `the ${names.length === 1 ? 'column' : 'columns'} ${quotedList(names)}`
}

function describeColumnDifference({ name, types, changedCells, firstChange }: ColumnDifference): string {
  if (!firstChange)
    return `${quoted(name)} would hold ${TYPE_WORDS[types.after]} instead of ${TYPE_WORDS[types.before]}.`
  const { row, before, after } = firstChange
  const example = `Row ${formatCount(row + 1)} would be ${describeCell(after)} instead of ${describeCell(before)}.`
  return `In ${quoted(name)}, ${counted(changedCells, 'cell')} would change. ${example}`
}

function describeCell(cell: Cell): string {
  if (cell === null) return 'missing'
  return typeof cell === 'number' ? String(cell) : quoted(cell)
}
