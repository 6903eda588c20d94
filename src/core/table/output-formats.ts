import type { Cell, Column } from './table'

export interface CsvDialect {
  separator: ',' | ';' | '\t'
  decimalMark: '.' | ','
  lineEnd: '\n' | '\r\n'
  /** Without a byte-order mark, Excel reads UTF-8 in the system's code page. */
  byteOrderMark: boolean
}

type Output = { label: string } & (
  | { extension: 'csv'; dialect: CsvDialect }
  | { extension: 'xlsx' | 'parquet' }
)

const plain: CsvDialect = { separator: ',', decimalMark: '.', lineEnd: '\n', byteOrderMark: false }
const excel: CsvDialect = { ...plain, lineEnd: '\r\n', byteOrderMark: true }

/** The file formats in which rows can be exported. */
export const outputFormatDetails = {
  csv: { label: 'CSV', extension: 'csv', dialect: plain },
  'excel-csv': { label: 'CSV for Excel, decimal point (1.5)', extension: 'csv', dialect: excel },
  'excel-csv-comma': {
    label: 'CSV for Excel, decimal comma (1,5)',
    extension: 'csv',
    dialect: { ...excel, separator: ';', decimalMark: ',' }
  },
  xlsx: { label: 'Excel workbook (.xlsx)', extension: 'xlsx' },
  parquet: { label: 'Parquet', extension: 'parquet' }
} satisfies Record<string, Output>

export type OutputFormat = keyof typeof outputFormatDetails
export const outputFormats = Object.keys(outputFormatDetails) as OutputFormat[]

/** A cell of the type "day" or "time" is ISO text. */
export type CellType = 'text' | 'number' | 'integer' | 'day' | 'time'

/** A table to write. */
export interface OutputRows {
  names: string[]
  types: CellType[]
  batches: Iterable<Cell[][]> | AsyncIterable<Cell[][]>
}

export function cellTypeOf(column: Column): CellType {
  if (column.type === 'date') return column.hasTime ? 'time' : 'day'
  if (column.type !== 'number' || column.clock) return 'text'
  return column.values.every((value) => Number.isSafeInteger(value) || Number.isNaN(value))
    ? 'integer'
    : 'number'
}
