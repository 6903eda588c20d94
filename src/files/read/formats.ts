// The formats that Margin reads: how each is recognised, and how it is opened.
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
import type { PackedSource } from './bytes/unpack'
import { listZip, type ZipEntry } from './bytes/zip'
import { declaredReader } from './grid/declared-reader'
import { openGridReader } from './grid/grid-reader'
import { chooseSheet } from './grid/sheets'
import type { Purpose, TableReader } from './grid/table-reader'
import { parquetTable } from './parquet/parquet'
import { isLibsvm, libsvmTable } from './text/libsvm'
import { openText, textSheets } from './text/text-grid'
import { findWorkbook, worksheets } from './workbook/workbook'

interface InputFile {
  source: Source
  /** The first bytes, taken as Latin-1. */
  signature: string
  /** The files within it, if it is a zip archive. */
  entries: ZipEntry[]
}

interface FormatReader {
  recognises(file: InputFile, options: ReadOptions): boolean | Promise<boolean>
  open(file: InputFile, options: ReadOptions, purpose: Purpose): Promise<TableReader>
}

const SIGNATURE_BYTES = 512
const ZIP_SIGNATURE = 'PK\x03\x04'
const GZIP_SIGNATURE = '\x1f\x8b'
/** A CSV's header may start with these letters too, but would go on with text. */
const PARQUET_SIGNATURE = /^PAR1[^\t\n\r -\xff]/

function packedSourceOf({ source, signature }: InputFile): PackedSource {
  return { ...source, packing: signature.startsWith(GZIP_SIGNATURE) ? 'gzip' : 'none' }
}

async function openDelimited(file: InputFile, options: ReadOptions, purpose: Purpose): Promise<TableReader> {
  const grid = await openText(packedSourceOf(file), options)
  return openGridReader(grid, options, purpose, file.source.recordedLayout)
}

/** The first that recognises a file reads it, whatever the file is called. */
const inputFormats: Record<InputFormat, FormatReader> = {
  xlsx: {
    recognises: async ({ source, entries }) => (await findWorkbook(source.name, entries)) !== undefined,
    async open({ source, entries }, options, purpose) {
      const grid = await chooseSheet(source.name, await worksheets(source.name, entries), options.sheet)
      return openGridReader(grid, options, purpose, source.recordedLayout)
    }
  },
  zip: {
    recognises: ({ signature }) => signature.startsWith(ZIP_SIGNATURE),
    async open({ source, entries }, options, purpose) {
      const grid = await chooseSheet(source.name, textSheets(entries, options), options.sheet)
      return openGridReader(grid, options, purpose, source.recordedLayout)
    }
  },
  parquet: {
    recognises: ({ signature }) => PARQUET_SIGNATURE.test(signature),
    open: async ({ source }, _, { work }) => declaredReader(await parquetTable(source, work), work)
  },
  libsvm: {
    recognises: (file, options) => isLibsvm(packedSourceOf(file), options),
    async open(file, { encoding }, purpose) {
      const words = await openText(packedSourceOf(file), {
        encoding,
        separator: separators.spaces,
        quote: 'none'
      })
      return declaredReader(await libsvmTable(words, purpose), purpose.work)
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

export interface OpenTable extends TableReader {
  format: InputFormat
  /** The options that it was opened with, but with their columns' names as the file spells them. */
  options: ReadOptions
}

export async function openTable(source: Source, options: ReadOptions, purpose: Purpose): Promise<OpenTable> {
  const signature = (await firstBytes(source.stream(), SIGNATURE_BYTES)).toString('latin1')
  const entries = signature.startsWith(ZIP_SIGNATURE) ? await listZip(source) : []
  const file = { source, signature, entries }
  const format = await recogniseFormat(file, options)
  const reader = await inputFormats[format].open(file, options, purpose)
  const names = applyRenames(reader.names, options.renames)
  return { ...reader, names, format, options: withFileSpellings(options, names) }
}

/** Refuses a choice for a column that the file does not have. */
function withFileSpellings(options: ReadOptions, names: string[]): ReadOptions {
  const spell = columnNameResolver(names)
  const columns = options.columns?.map((column) => ({ ...column, name: spell(column.name) }))
  const unknown = without(columns ?? [], names).at(0)
  if (unknown)
    throw usage(
      `There is no column named ${quoted(unknown.name)}. The columns are ${quotedList(names, MAX_NAMES_LISTED)}.`,
      'unknown-column'
    )
  // Merging joins the choices for two spellings of one name.
  return mergeReadOptions({ ...options, columns: undefined }, { columns })
}
