// Reads JSON Lines, or a JSON array of records. Each key is a column, and a nested object's keys have dotted names.
import { counted } from '#core/phrases'
import type { FileCell, RowBatch } from '#core/table/batch'
import type { ReadOptions } from '#core/table/read-options'
import type { Work } from '#core/work'
import { checkColumnCount, limits, tooLarge } from '../bytes/limits'
import type { PackedSource } from '../bytes/packed-source'
import { unpack } from '../bytes/unpack'
import { type DeclaredTable, nestedWarnings, rowsInHead, rowsPerBatch } from '../grid/declared-reader'
import { withPlainLineEnds } from '../grid/grid'
import { nameColumns } from '../grid/names'
import type { ReadContext } from '../grid/table-reader'
import { firstText, headOf, openDecoder } from './decode'
import {
  type JsonObject,
  type JsonRecord,
  type JsonValue,
  notRecordsError,
  RecordSplitter
} from './json-records'

const STARTS_WITH_RECORD = /^\s*(?:\[\s*)?\{\s*(?:"(?:[^"\\\n]|\\.)*"\s*:|\}\s*,?\s*\{)/
const MAX_DEPTH = 20

/**
 * Whether a file holds JSON records. Always false if the user chose a separator, or an earlier reading recorded one.
 */
export async function isJson(packed: PackedSource, options: ReadOptions): Promise<boolean> {
  const separator = options.separator ?? packed.recordedLayout?.separator ?? null
  return separator === null && STARTS_WITH_RECORD.test((await firstText(packed)).text)
}

const isObject = (value: JsonValue): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** A key, as it occurs anywhere in the file. */
interface Field {
  name: string
  children: Map<string, Field>
  hasValue: boolean
  hasList: boolean
  /** Its index among the columns, or −1 if it is not one. */
  column: number
}

const newField = (name: string): Field => ({
  name,
  children: new Map(),
  hasValue: false,
  hasList: false,
  column: -1
})

export async function jsonTable(
  packed: PackedSource,
  options: ReadOptions,
  context: ReadContext
): Promise<DeclaredTable> {
  const newDecoder = await openDecoder(packed, await headOf(packed), options)
  let decoder = newDecoder()

  async function* recordBatches(work: Work): AsyncGenerator<{ records: JsonRecord[]; fraction: number }> {
    decoder = newDecoder()
    const splitter = new RecordSplitter(packed.name)
    for await (const { bytes, fraction } of unpack(packed)) {
      yield { records: splitter.push(await decoder.decode(bytes), false), fraction }
      await work.checkpoint()
    }
    yield { records: splitter.push(await decoder.decode(null), true), fraction: 1 }
  }

  const { root, fields } = await findFields(packed.name, recordBatches(context.work), context)
  // A key that is null in some records and an object in others is no column itself.
  const columns = fields.filter(
    ({ hasValue, hasList, children }) => !hasList && (hasValue || children.size === 0)
  )
  if (columns.length === 0) throw notRecordsError(packed.name)
  columns.forEach((field, column) => (field.column = column))
  const { names, warnings } = nameColumns(columns.map(({ name }) => name))
  const listNames = fields.filter(({ hasList }) => hasList).map(({ name }) => name)

  function fillRow(row: FileCell[], { children }: Field, object: JsonObject, line: number): FileCell[] {
    for (const key in object) {
      const field = children.get(key)
      const value = object[key]
      if (!field || value === null || Array.isArray(value)) continue
      if (isObject(value)) fillRow(row, field, value, line)
      else if (field.column >= 0) row[field.column] = cellOf(value, packed.name, line)
    }
    return row
  }

  // Records that leave out most keys need far more memory as rows, so each batch is yielded in smaller parts.
  async function* batches(work: Work): AsyncGenerator<RowBatch<FileCell>> {
    const partSize = rowsPerBatch(names.length)
    for await (const { records, fraction } of recordBatches(work))
      for (let start = 0; start < records.length; start += partSize) {
        const part = records.slice(start, start + partSize)
        const rows = part.map(({ fields, line }) =>
          fillRow(Array<FileCell>(names.length).fill(''), root, fields, line)
        )
        yield { rows, lines: part.map(({ line }) => line), ragged: [], fraction }
        await work.checkpoint()
      }
  }
  return {
    names,
    warnings: [...decoder.warnings(), ...nestedWarnings(listNames, 'lists'), ...warnings],
    batches
  }
}

function cellOf(value: boolean | number | string, fileName: string, line: number): FileCell {
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value)
  if (typeof value === 'boolean') return String(value)
  if (value.length > limits.cellLength)
    throw tooLarge(
      fileName,
      `has a cell of over ${counted(limits.cellLength, 'character')} on line ${line}`,
      'Shorten it, or leave out its key'
    )
  return withPlainLineEnds(value)
}

/** Reads the file to find every key. `fields` lists them in order of first appearance. */
async function findFields(
  fileName: string,
  batches: AsyncIterable<{ records: JsonRecord[] }>,
  { headOnly }: ReadContext
): Promise<{ root: Field; fields: Field[] }> {
  const root = newField('')
  const fields: Field[] = []

  function visit(parent: Field, object: JsonObject, depth: number): void {
    for (const key in object) {
      let field = parent.children.get(key)
      if (!field) {
        field = newField(parent === root ? key : `${parent.name}.${key}`)
        parent.children.set(key, field)
        fields.push(field)
      }
      const value = object[key]
      if (isObject(value) && depth < MAX_DEPTH) visit(field, value, depth + 1)
      else if (typeof value !== 'object') field.hasValue = true
      else if (value !== null) field.hasList = true
    }
  }

  let recordCount = 0
  let isArray = false
  for await (const { records } of batches) {
    for (const record of records) visit(root, record.fields, 1)
    recordCount += records.length
    isArray ||= records.some(({ isInArray }) => isInArray)
    if (recordCount > 1) checkColumnCount(fileName, fields.length, 'Leave out some keys')
    if (headOnly && recordCount > rowsInHead(fields.length)) break
  }
  // A lone object that holds lists or objects is a document, such as a whole table by columns, and not a row.
  const hasNesting = fields.some(({ hasList, children }) => hasList || children.size > 0)
  if (recordCount === 1 && !isArray && hasNesting) throw notRecordsError(fileName)
  checkColumnCount(fileName, fields.length, 'Leave out some keys')
  return { root, fields }
}
