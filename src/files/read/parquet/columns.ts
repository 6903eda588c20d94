// Maps a Parquet file's fields to table columns, and converts their stored values to cells.
import { isUtf8 } from 'node:buffer'
import type { SchemaElement, SchemaTree } from 'hyparquet'
import { parseFloat16 } from 'hyparquet/src/convert.js'
import type { FileCell } from '#core/table/batch'
import { withPlainLineEnds } from '../grid/grid'
import { logicalTypeOf, type PhysicalValue, type ToCell } from './field'
import { timeConversion } from './times'
import type { FieldMeaning } from './writer-notes'

export interface ParquetColumn {
  /** Fields of a struct have dotted names, such as `address.city`. */
  name: string
  /** The column's index among a row group's column chunks. */
  leaf: number
  /** The nodes from the schema's root down to this field. */
  path: SchemaTree[]
  isText: boolean
  toCell: ToCell
}

/** The logical types that cannot be converted to a single number, date or text. */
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
export function listColumns(
  root: SchemaTree,
  meanings: Map<string, FieldMeaning>
): { columns: ParquetColumn[]; leftOut: string[] } {
  const columns: ParquetColumn[] = []
  const leftOut: string[] = []
  let nextLeaf = 0

  function visit(node: SchemaTree, ancestors: SchemaTree[]): void {
    const { element, children } = node
    const name = node.path.join('.')
    const path = [...ancestors, node]
    if (element.repetition_type === 'REPEATED' || NO_SINGLE_VALUE.includes(logicalTypeOf(element))) {
      leftOut.push(name)
      nextLeaf += countLeaves(node)
    } else if (children.length > 0) {
      for (const child of children) visit(child, path)
    } else {
      const toCell =
        timeConversion(element, meanings.get(name) ?? {}) ??
        logicalConversion(element) ??
        physicalConversion(element)
      columns.push({ name, leaf: nextLeaf, path, isText: toCell === textCell, toCell })
      nextLeaf++
    }
  }

  for (const child of root.children) visit(child, [root])
  return { columns, leftOut }
}

function countLeaves({ children }: SchemaTree): number {
  return children.length === 0 ? 1 : children.reduce((sum, child) => sum + countLeaves(child), 0)
}

/** Returns the conversion for a field's logical type, or null if the physical type is sufficient. */
function logicalConversion(element: SchemaElement): ToCell | null {
  const { logical_type: logical } = element
  switch (logicalTypeOf(element)) {
    case 'DECIMAL':
      return decimalConversion(logical?.type === 'DECIMAL' ? logical.scale : (element.scale ?? 0))
    case 'FLOAT16':
      return (value) => numberCell(parseFloat16(value as Uint8Array) ?? NaN)
    case 'UUID':
      return (value) => hexOf(value).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
    default:
      return null
  }
}

function physicalConversion({
  type,
  logical_type: logical,
  converted_type: converted
}: SchemaElement): ToCell {
  const isUnsigned = logical?.type === 'INTEGER' ? !logical.isSigned : converted?.startsWith('UINT')
  switch (type) {
    case 'BOOLEAN':
      return (value) => (value ? 'True' : 'False')
    case 'INT32':
      return (value) => (isUnsigned ? Number(value) >>> 0 : Number(value))
    case 'INT64':
      return (value) => wholeCell(isUnsigned ? BigInt.asUintN(64, value as bigint) : (value as bigint))
    case 'FLOAT':
      return (value) => numberCell(shortDecimalOf(value as number))
    case 'DOUBLE':
      return (value) => numberCell(value as number)
    default:
      return textCell
  }
}

/** Converts NaN to a blank. Converts an infinity to text, so that type detection warns about it. */
function numberCell(value: number): FileCell {
  if (Number.isFinite(value)) return value
  return Number.isNaN(value) ? '' : String(value)
}

/** Integers beyond 2⁵³ would lose digits, so they become text. Type detection then treats them as identifiers. */
function wholeCell(value: bigint): FileCell {
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
}

/** The approximate number of significant digits in single precision. */
const FLOAT_DIGITS = 7
/** The powers of ten that a double represents exactly. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`))

/** Recovers the short decimal of a single-precision value, if there is one: 0.10000000149 becomes 0.1. */
function shortDecimalOf(value: number): number {
  const scale = POWERS_OF_TEN[FLOAT_DIGITS - 1 - Math.floor(Math.log10(Math.abs(value)))]
  const short = Math.round(value * scale) / scale
  return Math.fround(short) === value ? short : value
}

/** A decimal is stored as a whole number, or as its bytes in two's complement. `scale` is its number of decimals. */
function decimalConversion(scale: number): ToCell {
  return (value) => {
    const digits =
      value instanceof Uint8Array
        ? BigInt.asIntN(8 * value.length, BigInt(`0x0${hexOf(value)}`))
        : BigInt(value)
    return scale === 0 ? wholeCell(digits) : numberCell(Number(`${digits}e${-scale}`))
  }
}

function bufferOf(value: PhysicalValue): Buffer {
  const { buffer, byteOffset, length } = value as Uint8Array
  return Buffer.from(buffer, byteOffset, length)
}

function hexOf(value: PhysicalValue): string {
  return bufferOf(value).toString('hex')
}

/** Decodes bytes as UTF-8, since older writers do not label text fields. Invalid UTF-8 is returned in hexadecimal. */
function textCell(value: PhysicalValue): FileCell {
  const text = bufferOf(value).toString()
  if (text.includes('\ufffd') && !isUtf8(value as Uint8Array)) return `0x${hexOf(value)}`
  return withPlainLineEnds(text)
}
