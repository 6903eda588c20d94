// Which of a Parquet file's fields are columns of a table, and what their stored values mean.
import { isUtf8 } from 'node:buffer'
import type { SchemaElement, SchemaTree } from 'hyparquet'
import { parseFloat16 } from 'hyparquet/src/convert.js'
import type { FileCell } from '#core/table/batch'
import { DAY } from '#core/table/parse-date'
import { formatDate } from '#core/table/table'

/** A value of one of Parquet's physical types. */
export type Stored = boolean | number | bigint | Uint8Array

export interface ParquetColumn {
  /** The field of a struct is called as in `address.city`. */
  name: string
  /** Its place among a row group's column chunks. */
  leaf: number
  /** From the schema's root. */
  path: SchemaTree[]
  isText: boolean
  cellOf(value: Stored): FileCell
}

const NO_SINGLE_VALUE = [
  'LIST',
  'MAP',
  'MAP_KEY_VALUE',
  'VARIANT',
  'BSON',
  'INTERVAL',
  'GEOMETRY',
  'GEOGRAPHY'
]

/** `leftOut` names the fields that hold something other than one number, date or text in each row. */
export function columnsOf(root: SchemaTree): { columns: ParquetColumn[]; leftOut: string[] } {
  const columns: ParquetColumn[] = []
  const leftOut: string[] = []
  let leaf = 0
  const leaves = ({ children }: SchemaTree): number =>
    children.length === 0 ? 1 : children.reduce((sum, child) => sum + leaves(child), 0)
  function visit(node: SchemaTree, above: SchemaTree[]): void {
    const { element, children } = node
    const name = node.path.join('.')
    const path = [...above, node]
    if (element.repetition_type === 'REPEATED' || NO_SINGLE_VALUE.includes(kindOf(element))) {
      leftOut.push(name)
      leaf += leaves(node)
    } else if (children.length > 0) for (const child of children) visit(child, path)
    else {
      const cellOf = meaningOf(element)
      columns.push({ name, leaf: leaf++, path, isText: cellOf === textCell, cellOf })
    }
  }
  for (const child of root.children) visit(child, [root])
  return { columns, leftOut }
}

/** Older writers give only the converted type, such as TIME_MILLIS. */
function kindOf({ logical_type: logical, converted_type: converted }: SchemaElement): string {
  return logical?.type ?? converted?.replace(/_M(?:ILLI|ICRO)S$/, '') ?? ''
}

const PER_MILLISECOND = { MILLIS: 1n, MICROS: 1000n, NANOS: 1_000_000n }
/** The Julian day of 1970-01-01, from which Impala and Spark count their timestamps of 96 bits. */
const JULIAN_1970 = 2_440_588

function meaningOf(element: SchemaElement): ParquetColumn['cellOf'] {
  const { type, logical_type: logical, converted_type: converted = '' } = element
  const unit =
    logical && 'unit' in logical ? logical.unit : converted.endsWith('MICROS') ? 'MICROS' : 'MILLIS'
  const milliseconds = (value: Stored): number => Number(BigInt(value as bigint) / PER_MILLISECOND[unit])
  const kind = kindOf(element)
  if (kind === 'DECIMAL')
    return decimalCell(logical?.type === 'DECIMAL' ? logical.scale : (element.scale ?? 0))
  if (kind === 'DATE') return (value) => dateCell(Number(value), false)
  if (kind === 'TIMESTAMP') return (value) => dateCell(milliseconds(value) / DAY, true)
  if (kind === 'TIME') return (value) => formatDate((milliseconds(value) % DAY) / DAY, true).slice(11)
  if (kind === 'FLOAT16') return (value) => numberCell(parseFloat16(value as Uint8Array) ?? NaN)
  if (kind === 'UUID') return (value) => hexOf(value).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
  const unsigned = logical?.type === 'INTEGER' ? !logical.isSigned : converted.startsWith('UINT')
  switch (type) {
    case 'BOOLEAN':
      return (value) => (value ? 'True' : 'False')
    case 'INT32':
      return (value) => (unsigned ? Number(value) >>> 0 : Number(value))
    case 'INT64':
      return (value) => wholeCell(unsigned ? BigInt.asUintN(64, value as bigint) : (value as bigint))
    case 'INT96':
      return (value) => {
        const day = (value as bigint) >> 64n
        const nanoseconds = BigInt.asIntN(64, value as bigint)
        return dateCell(Number(day) - JULIAN_1970 + Number(nanoseconds / 1_000_000n) / DAY, true)
      }
    case 'FLOAT':
      return (value) => numberCell(asWritten(value as number))
    case 'DOUBLE':
      return (value) => numberCell(value as number)
    default:
      return textCell
  }
}

function numberCell(value: number): FileCell {
  return Number.isFinite(value) ? value : Number.isNaN(value) ? '' : String(value)
}

/** Past 2⁵³ a number would lose digits, so it is text, which its column takes for a code. */
function wholeCell(value: bigint): FileCell {
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
}

const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`))

/** The single-precision 0.1 is 0.10000000149 as a double. This gives the short decimal back, where there is one. */
function asWritten(value: number): number {
  const scale = POWERS_OF_TEN[6 - Math.floor(Math.log10(Math.abs(value)))]
  const short = Math.round(value * scale) / scale
  return Math.fround(short) === value ? short : value
}

function decimalCell(scale: number): ParquetColumn['cellOf'] {
  return (value) => {
    const digits =
      value instanceof Uint8Array
        ? BigInt.asIntN(8 * value.length, BigInt(`0x0${hexOf(value)}`))
        : BigInt(value)
    return scale === 0 ? wholeCell(digits) : numberCell(Number(`${digits}e${-scale}`))
  }
}

/** The years 1 and 10000, as days from 1970. */
const FIRST_DAY = -719_162
const LAST_DAY = 2_932_897

function dateCell(days: number, withTime: boolean): FileCell {
  return days >= FIRST_DAY && days < LAST_DAY
    ? formatDate(days, withTime)
    : `day ${Math.floor(days)} from 1970`
}

const bufferOf = (value: Stored): Buffer => {
  const { buffer, byteOffset, length } = value as Uint8Array
  return Buffer.from(buffer, byteOffset, length)
}

const hexOf = (value: Stored): string => bufferOf(value).toString('hex')

/** Older writers do not mark their text as such, so only bytes that are no text are given in hexadecimal. */
function textCell(value: Stored): FileCell {
  const text = bufferOf(value).toString()
  if (text.includes('\ufffd') && !isUtf8(value as Uint8Array)) return `0x${hexOf(value)}`
  return text.includes('\r') ? text.replace(/\r+\n?/g, '\n') : text
}
