// The formats that Margin reads: how each is recognised, and how it is opened.
// The readers of binary formats are loaded only when they are needed. So the command starts faster, and the page that
// scores rows can do without them.
import { usage } from '#core/errors'
import { without } from '#core/named'
import { quoted, quotedList } from '#core/phrases'
import { columnNameResolver } from '#core/predict/match-columns'
import {
  applyRenames,
  type InputFormat,
  mergeReadOptions,
  type ReadOptions,
  separators
} from '#core/table/read-options'
import { MAX_NAMES_LISTED } from '#core/table/table'
import { firstBytes, type Source } from './bytes/source'
import type { PackedSource } from './bytes/packed-source'
import type { ZipEntry } from './bytes/zip'
import { declaredReader } from './grid/declared-reader'
import { openGridReader } from './grid/grid-reader'
import { chooseSheet } from './grid/sheets'
import type { ReadContext, TableReader } from './grid/table-reader'
import { isJson, jsonTable } from './text/json'
import { isLibsvm, libsvmTable } from './text/libsvm'
import { openText, textSheets } from './text/text-grid'

interface InputFile {
  source: Source
  /** The first bytes, decoded as Latin-1. */
  signature: string
  /** The files in the archive. Empty unless the file is a zip archive. */
  entries: ZipEntry[]
}

interface FormatReader {
  recognises(file: InputFile, options: ReadOptions): boolean | Promise<boolean>
  open(file: InputFile, options: ReadOptions, context: ReadContext): Promise<TableReader>
}

const SIGNATURE_BYTES = 512
const ZIP_SIGNATURE = 'PK\x03\x04'
const GZIP_SIGNATURE = '\x1f\x8b'
/** A CSV header could also start with "PAR1", so the next byte must not be text. */
const PARQUET_SIGNATURE = /^PAR1[^\t\n\r -\xff]/

function packedSourceOf({ source, signature }: InputFile): PackedSource {
  return { ...source, packing: signature.startsWith(GZIP_SIGNATURE) ? 'gzip' : 'none' }
}

async function openDelimited(
  file: InputFile,
  options: ReadOptions,
  context: ReadContext
): Promise<TableReader> {
  const grid = await openText(packedSourceOf(file), options)
  return openGridReader(grid, options, context, file.source.recordedLayout)
}

/**
 * The order of the keys matters: the first format that recognises the content is used. For example, a workbook is also
 * a zip archive, and `text` accepts any file. The file name is ignored.
 */
const inputFormats: Record<InputFormat, FormatReader> = {
  xlsx: {
    async recognises({ source, entries }) {
      if (entries.length === 0) return false
      const { findWorkbook } = await import('./workbook/workbook')
      return (await findWorkbook(source.name, entries)) !== undefined
    },
    async open({ source, entries }, options, context) {
      const { worksheets } = await import('./workbook/workbook')
      const grid = await chooseSheet(source.name, await worksheets(source.name, entries), options.sheet)
      return openGridReader(grid, options, context, source.recordedLayout)
    }
  },
  zip: {
    recognises: ({ signature }) => signature.startsWith(ZIP_SIGNATURE),
    async open({ source, entries }, options, context) {
      const grid = await chooseSheet(source.name, textSheets(entries, options), options.sheet)
      return openGridReader(grid, options, context, source.recordedLayout)
    }
  },
  parquet: {
    recognises: ({ signature }) => PARQUET_SIGNATURE.test(signature),
    async open({ source }, _, { work }) {
      const { parquetTable } = await import('./parquet/parquet')
      return declaredReader(await parquetTable(source, work), work)
    }
  },
  json: {
    recognises: (file, options) => isJson(packedSourceOf(file), options),
    async open(file, options, context) {
      return declaredReader(await jsonTable(packedSourceOf(file), options, context), context.work)
    }
  },
  libsvm: {
    recognises: (file, options) => isLibsvm(packedSourceOf(file), options),
    async open(file, { encoding }, context) {
      const words = await openText(packedSourceOf(file), {
        encoding,
        separator: separators.spaces,
        quote: 'none'
      })
      return declaredReader(await libsvmTable(words, context), context.work)
    }
  },
  gzip: { recognises: ({ signature }) => signature.startsWith(GZIP_SIGNATURE), open: openDelimited },
  text: { recognises: () => true, open: openDelimited }
}

async function recogniseFormat(file: InputFile, options: ReadOptions): Promise<InputFormat> {
  for (const format of Object.keys(inputFormats) as InputFormat[])
    if (await inputFormats[format].recognises(file, options)) return format
  throw new Error('The last format recognises any file.')
}

async function signatureOf(source: Source): Promise<string> {
  return (await firstBytes(source.stream(), SIGNATURE_BYTES)).toString('latin1')
}

/** True for a workbook, an archive or a Parquet file. */
export async function isPacked(source: Source): Promise<boolean> {
  const signature = await signatureOf(source)
  return (
    signature.startsWith(ZIP_SIGNATURE) ||
    signature.startsWith(GZIP_SIGNATURE) ||
    PARQUET_SIGNATURE.test(signature)
  )
}

export interface OpenTable extends TableReader {
  format: InputFormat
  /** The options that the table was opened with. Their column names are changed to the file's spelling. */
  options: ReadOptions
}

export async function openTable(
  source: Source,
  options: ReadOptions,
  context: ReadContext
): Promise<OpenTable> {
  const signature = await signatureOf(source)
  const entries = signature.startsWith(ZIP_SIGNATURE)
    ? await (await import('./bytes/zip')).listZip(source)
    : []
  const file = { source, signature, entries }
  const format = await recogniseFormat(file, options)
  const reader = await inputFormats[format].open(file, options, context)
  const names = applyRenames(reader.names, options.renames)
  return { ...reader, names, format, options: withFileSpellings(options, names) }
}

/** Returns the options with each column name changed to the file's spelling. Throws if the file lacks a column. */
function withFileSpellings(options: ReadOptions, names: string[]): ReadOptions {
  const spell = columnNameResolver(names)
  const columns = options.columns?.map((column) => ({ ...column, name: spell(column.name) }))
  const unknown = without(columns ?? [], names).at(0)
  if (unknown)
    throw usage(
      `There is no column named ${quoted(unknown.name)}. The columns are ${quotedList(names, MAX_NAMES_LISTED)}.`,
      'unknown-column'
    )
  // Merging combines the choices that were given under two spellings of the same name.
  return mergeReadOptions({ ...options, columns: undefined }, { columns })
}
