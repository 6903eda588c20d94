import { counted } from '#core/phrases'
import type { Batch } from '#core/table/batch'
import { type ReadOptions, type ReadWarning, separators } from '#core/table/read-options'
import { limits, tooLarge } from '../bytes/limits'
import { firstBytes } from '../bytes/source'
import { bytesOf, type Packed, refuseBomb, unpack } from '../bytes/unpack'
import { refuseBinaryFormats, refuseOtherText, UNPACK, unsupported } from '../bytes/unsupported'
import type { ZipEntry } from '../bytes/zip'
import type { Grid, GridBatch } from '../grid/grid'
import type { Sheet } from '../grid/sheets'
import { type Decoder, decoderFor } from './decode'
import { detectDialect, SEPARATOR_LINE } from './dialect'
import { isLibsvm } from './libsvm'
import type { Dialect } from './quotes'
import { Splitter } from './split'

const HEAD_BYTES = 1 << 20

/** The text files within a zip archive. */
export function textSheets(entries: ZipEntry[], options: ReadOptions): Sheet[] {
  return entries
    .filter(({ path }) => /\.(?:csv|tsv|tab|psv|txt|dat|data)$/i.test(path))
    .filter(({ path }) => !/(?:^|\/)(?:__MACOSX\/|\.)/.test(path))
    .map((entry) => ({
      name: entry.path,
      hidden: /(?:^|\/)(?:readme|licen[cs]e)/i.test(entry.path),
      async open() {
        const packed = await entry.open()
        if (await isLibsvm(packed, options))
          throw unsupported(packed.name, 'an archive with a LIBSVM file in it', UNPACK)
        return openText(packed, options)
      }
    }))
}

/** Delimited text, in whichever encoding and dialect. */
export async function openText(packed: Packed, options: ReadOptions): Promise<Grid> {
  const { name } = packed
  const head = await firstBytes(bytesOf(unpack(packed)), HEAD_BYTES)
  refuseBinaryFormats(name, head)
  if (packed.packing === 'gzip' && head.length === HEAD_BYTES) await refuseBomb(packed)
  const newDecoder = (): Decoder => decoderFor(head, options.encoding, packed.recordedEncoding)
  refuseOtherText(name, newDecoder().decode(head.subarray(0, 1 << 14)))
  const headText = plainText(newDecoder())
  const text = headText(head) + (head.length < HEAD_BYTES ? headText(null) : '')
  const cut = head.length < HEAD_BYTES ? -1 : text.lastIndexOf('\n')
  const dialect = detectDialect(cut < 0 ? text : text.slice(0, cut), options)
  return {
    name,
    separator: dialect.separator,
    quote: dialect.quote,
    read() {
      const decoder = newDecoder()
      const splitter = new Splitter(dialect)
      return {
        batches: batchesOf(packed, decoder, splitter, SEPARATOR_LINE.test(text)),
        encoding: () => decoder.encoding(),
        warnings: () => [...decoder.warnings(), ...quoteWarnings(splitter, dialect)]
      }
    }
  }
}

/** Decodes to text whose lines all end in \n, with no byte-order marks, nulls or DOS end-of-file mark. */
function plainText(decoder: Decoder): (bytes: Uint8Array | null) => string {
  let held = ''
  return (bytes) => {
    let text = held + decoder.decode(bytes)
    let end = text.length
    while (bytes && end > text.length - 2 && text[end - 1] === '\r') end--
    held = text.slice(end)
    text = text.slice(0, end)
    // Python's csv module on Windows writes \r\r\n when it is given a file in text mode.
    if (text.includes('\r')) text = text.replace(/\r\r?\n|\r/g, '\n')
    for (const mark of ['\ufeff', '\x1a', '\0']) if (text.includes(mark)) text = text.replaceAll(mark, '')
    return text
  }
}

async function* batchesOf(
  packed: Packed,
  decoder: Decoder,
  splitter: Splitter,
  statesSeparator: boolean
): AsyncGenerator<GridBatch> {
  const decode = plainText(decoder)
  function take(bytes: Uint8Array | null, fraction: number): GridBatch {
    const text = decode(bytes)
    const held = splitter.unfinished.length
    const batch = splitter.push(text, bytes === null)
    if (held + text.length > limits.cellLength) checkLengths(packed.name, batch, splitter)
    if (statesSeparator && batch.lines[0] === 1)
      return { rows: batch.rows.slice(1), lines: batch.lines.slice(1), fraction }
    return { ...batch, fraction }
  }
  for await (const { bytes, fraction } of unpack(packed)) yield take(bytes, fraction)
  yield take(null, 1)
}

function checkLengths(name: string, { rows, lines }: Batch, { unfinished }: Splitter): void {
  if (unfinished.length > limits.lineLength)
    throw tooLarge(
      name,
      `has over ${counted(limits.lineLength, 'character')} on line ${unfinished.line}`,
      'Check that it is a table with one row to a line'
    )
  const index = rows.findIndex((row) => row.some((cell) => cell.length > limits.cellLength))
  if (index >= 0)
    throw tooLarge(
      name,
      `has a cell of over ${counted(limits.cellLength, 'character')} on line ${lines[index]}`,
      'Shorten it, or leave out its column'
    )
}

function quoteWarnings({ strayQuotes, joinedRows }: Splitter, { wrapped }: Dialect): ReadWarning[] {
  const quotedLines: ReadWarning = {
    code: 'quoted-lines',
    message:
      'Each line is wholly in quotes, as a spreadsheet saves a file that it opened as one column. The lines were split into cells all the same.',
    remedies: [{ label: 'Read each line as one cell', change: { separator: separators.none } }]
  }
  return [
    ...(wrapped ? [quotedLines] : []),
    ...strayQuotes.warning(
      'stray-quote',
      `A quote is not closed, or not doubled, on ${strayQuotes.lines}. It was kept as part of its cell.`,
      { label: 'Read all quotes as text', change: { quote: 'none' } }
    ),
    ...joinedRows.warning(
      'joined-rows',
      `A quoted cell runs over several lines that each look like a row, from ${joinedRows.lines}. It was read as one cell, but its quotes may be stray.`,
      { label: 'Read each line as a row', change: { multiline: false } }
    )
  ]
}
