import { usage } from '#core/errors'
import { quoted, quotedList } from '#core/phrases'
import type { InputFormat, ReadOptions } from '#core/table/read-options'
import { firstBytes, type Source } from './bytes/source'
import { listZip, type ZipEntry } from './bytes/zip'
import { gridReader } from './grid/rows'
import { chooseSheet } from './grid/sheets'
import type { TableReader } from './grid/table-reader'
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
  recognises(file: InputFile): boolean | Promise<boolean>
  open(file: InputFile, options: ReadOptions): Promise<TableReader>
}

const ZIP_SIGNATURE = 'PK\x03\x04'

/** The first that recognises a file reads it, whatever the file is called. */
const inputFormats: Record<InputFormat, FormatReader> = {
  xlsx: {
    recognises: async ({ source, entries }) => (await findWorkbook(source.name, entries)) !== undefined,
    open: async ({ source: { name }, entries }, options) =>
      gridReader(await chooseSheet(name, await worksheets(name, entries), options.sheet), options)
  },
  zip: {
    recognises: ({ signature }) => signature.startsWith(ZIP_SIGNATURE),
    open: async ({ source, entries }, options) =>
      gridReader(await chooseSheet(source.name, textSheets(entries, options), options.sheet), options)
  },
  gzip: {
    recognises: ({ signature }) => signature.startsWith('\x1f\x8b'),
    open: async ({ source }, options) =>
      gridReader(await openText({ ...source, packing: 'gzip' }, options), options)
  },
  text: {
    recognises: () => true,
    open: async ({ source }, options) =>
      gridReader(await openText({ ...source, packing: 'none' }, options), options)
  }
}

export async function openTable(
  source: Source,
  options: ReadOptions
): Promise<TableReader & { format: InputFormat }> {
  const signature = (await firstBytes(source.stream(), 512)).toString('latin1')
  const file = {
    source,
    signature,
    entries: signature.startsWith(ZIP_SIGNATURE) ? await listZip(source) : []
  }
  const formats = Object.keys(inputFormats) as InputFormat[]
  const recognised = await Promise.all(formats.map((format) => inputFormats[format].recognises(file)))
  const format = formats[recognised.indexOf(true)]
  const reader = await inputFormats[format].open(file, options)
  const known = new Set(reader.names)
  const unknown = options.columns?.find(({ name }) => !known.has(name))
  if (unknown)
    throw usage(
      `There is no column named ${quoted(unknown.name)}. The columns are ${quotedList(reader.names, 12)}.`,
      'unknown-column'
    )
  return { ...reader, format }
}
