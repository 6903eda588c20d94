import { usage } from '#core/errors'
import { without } from '#core/named'
import { quoted, quotedList } from '#core/phrases'
import { spellerFor } from '#core/predict/match-columns'
import {
  type InputFormat,
  mergeReadOptions,
  type ReadOptions,
  renamed,
  separators
} from '#core/table/read-options'
import { firstBytes, type Source } from './bytes/source'
import type { Packed } from './bytes/unpack'
import { listZip, type ZipEntry } from './bytes/zip'
import { declaredReader } from './grid/declared-reader'
import { gridReader } from './grid/rows'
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
  /** What it holds, if it is a zip archive. */
  entries: ZipEntry[]
}

interface FormatReader {
  recognises(file: InputFile, options: ReadOptions): boolean | Promise<boolean>
  open(file: InputFile, options: ReadOptions, purpose: Purpose): Promise<TableReader>
}

const ZIP_SIGNATURE = 'PK\x03\x04'

const GZIP_SIGNATURE = '\x1f\x8b'

function packedOf({ source, signature }: InputFile): Packed {
  return { ...source, packing: signature.startsWith(GZIP_SIGNATURE) ? 'gzip' : 'none' }
}

const openDelimited: FormatReader['open'] = async (file, options, purpose) =>
  gridReader(await openText(packedOf(file), options), options, purpose, file.source.recordedLayout)

/** The first that recognises a file reads it, whatever the file is called. */
const inputFormats: Record<InputFormat, FormatReader> = {
  xlsx: {
    recognises: async ({ source, entries }) => (await findWorkbook(source.name, entries)) !== undefined,
    open: async ({ source, entries }, options, purpose) =>
      gridReader(
        await chooseSheet(source.name, await worksheets(source.name, entries), options.sheet),
        options,
        purpose,
        source.recordedLayout
      )
  },
  zip: {
    recognises: ({ signature }) => signature.startsWith(ZIP_SIGNATURE),
    open: async ({ source, entries }, options, purpose) =>
      gridReader(
        await chooseSheet(source.name, textSheets(entries, options), options.sheet),
        options,
        purpose,
        source.recordedLayout
      )
  },
  parquet: {
    // A header that starts with these letters goes on with text.
    recognises: ({ signature }) => /^PAR1[^\t\n\r -\xff]/.test(signature),
    open: async ({ source }, _, { work }) => declaredReader(await parquetTable(source, work), work)
  },
  libsvm: {
    recognises: (file, options) => isLibsvm(packedOf(file), options),
    async open(file, { encoding }, purpose) {
      const words = await openText(packedOf(file), { encoding, separator: separators.spaces, quote: 'none' })
      return declaredReader(await libsvmTable(words, purpose), purpose.work)
    }
  },
  gzip: { recognises: ({ signature }) => signature.startsWith(GZIP_SIGNATURE), open: openDelimited },
  text: { recognises: () => true, open: openDelimited }
}

async function formatOf(file: InputFile, options: ReadOptions): Promise<InputFormat> {
  for (const format of Object.keys(inputFormats) as InputFormat[])
    if (await inputFormats[format].recognises(file, options)) return format
  throw new Error('The last format recognises any file.')
}

/** The options come back with their columns' names as the file spells them. */
export async function openTable(
  source: Source,
  options: ReadOptions,
  purpose: Purpose
): Promise<TableReader & { format: InputFormat; options: ReadOptions }> {
  const signature = (await firstBytes(source.stream(), 512)).toString('latin1')
  const file = {
    source,
    signature,
    entries: signature.startsWith(ZIP_SIGNATURE) ? await listZip(source) : []
  }
  const format = await formatOf(file, options)
  const opened = await inputFormats[format].open(file, options, purpose)
  const reader = { ...opened, names: renamed(opened.names, options.renames) }
  const spelt = spellerFor(reader.names)
  const columns = options.columns?.map((column) => ({ ...column, name: spelt(column.name) }))
  const unknown = without(columns ?? [], reader.names).at(0)
  if (unknown)
    throw usage(
      `There is no column named ${quoted(unknown.name)}. The columns are ${quotedList(reader.names, 12)}.`,
      'unknown-column'
    )
  return { ...reader, format, options: mergeReadOptions({ ...options, columns: undefined }, { columns }) }
}
