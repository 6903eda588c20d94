// Handles columns without a name in the header: a row index, an empty column from a trailing separator, or plain data.
import { counted, quoted, quotedList } from '#core/phrases'
import type { ReadOptions, ReadWarning } from '#core/table/read-options'
import { type Column, hasLevels, MISSING } from '#core/table/table'

/** The names that pandas and R give to an unnamed index column when they read a file and write it again. */
const REREAD_INDEX_NAME = /^(?:Unnamed: 0(?:\.\d+)?|\.\.\.1)$/

/** The name that pandas gives to its index in a Parquet file. */
const PARQUET_INDEX_NAME = /^__index_level_\d+__$/

/** Drops the columns that have neither name nor values, and marks an unnamed index as an identifier. */
export function settleUnnamedColumns(
  allColumns: Column[],
  header: string[] | null,
  options: ReadOptions
): { columns: Column[]; warnings: ReadWarning[] } {
  const unnamed = new Set(allColumns.filter((_, place) => !header?.[place].trim()))
  const meaningful = allColumns.filter((column) => !unnamed.has(column) || !isEmpty(column))
  const kept = options.keepEmptyColumns || meaningful.length === 0 ? allColumns : meaningful
  const [first] = kept
  const startsWithIndex =
    header !== null && (REREAD_INDEX_NAME.test(first.name) || (unnamed.has(first) && couldBeIndex(first)))
  const index = startsWithIndex ? first : null

  const warnings: ReadWarning[] = []
  if (kept.length < allColumns.length) warnings.push(emptyColumnsWarning(allColumns.length - kept.length))
  if (index)
    warnings.push({
      code: 'index-column',
      message: `The first column has no name of its own, like the index that pandas and R write. It was kept as ${quoted(index.name)}, an identifier.`
    })
  const numberedNames = meaningful
    .filter((column) => unnamed.has(column) && column !== index)
    .map(({ name }) => name)
  if (header && numberedNames.length > 0)
    warnings.push({
      code: 'unnamed-columns',
      message: `The header leaves ${counted(numberedNames.length, 'column')} unnamed, now called ${quotedList(numberedNames)}.`
    })

  const isIdentifier = (column: Column): boolean => column === index || PARQUET_INDEX_NAME.test(column.name)
  const columns = kept.map((column) => (isIdentifier(column) ? { ...column, identifier: true } : column))
  return { columns, warnings }
}

function emptyColumnsWarning(count: number): ReadWarning {
  return {
    code: 'empty-columns',
    message: `${counted(count, 'column')} with no name and no values ${count === 1 ? 'was' : 'were'} skipped.`,
    remedies: [{ label: count === 1 ? 'Keep it' : 'Keep them', change: { keepEmptyColumns: true } }]
  }
}

function isEmpty(column: Column): boolean {
  return hasLevels(column) ? column.levels.length === 0 : column.values.every(Number.isNaN)
}

/** An index holds distinct labels, or whole numbers. The numbers may repeat if data frames were concatenated. */
function couldBeIndex(column: Column): boolean {
  if (hasLevels(column))
    return column.levels.length === column.codes.length && !column.codes.includes(MISSING)
  return column.values.every(Number.isInteger)
}
