// Reads delimited text as a grid of cells: decompresses it, decodes it and splits it.
import { counted } from '#core/phrases'
import type { Batch } from '#core/table/batch'
import { type ReadOptions, type ReadWarning, separators } from '#core/table/read-options'
import { limits, tooLarge } from '../bytes/limits'
import type { PackedSource } from '../bytes/packed-source'
import { unpack } from '../bytes/unpack'
import {
  refuseBinaryFormats,
  refuseBinaryText,
  refuseOtherText,
  UNPACK,
  unsupported
} from '../bytes/unsupported'
import type { ZipEntry } from '../bytes/zip'
import type { Grid, GridBatch, GridPass } from '../grid/grid'
import type { Sheet } from '../grid/sheets'
import { type Decoder, HEAD_BYTES, headOf, openDecoder } from './decode'
import { detectDialect, SEPARATOR_LINE } from './dialect'
import { isJson } from './json'
import { isLibsvm } from './libsvm'
import type { Dialect } from './quotes'
import { Splitter } from './split'

/** The number of bytes that are used to tell text from binary data. */
const BINARY_CHECK_BYTES = 1 << 13

const TEXT_EXTENSION = /\.(?:csv|tsv|tab|psv|txt|dat|data|jsonl|ndjson)$/i
const SYSTEM_FILE = /(?:^|\/)(?:__MACOSX\/|\.)/
const DOCUMENTATION_FILE = /(?:^|\/)(?:readme|licen[cs]e)/i

/** The text files within a zip archive. */
export function textSheets(entries: ZipEntry[], options: ReadOptions): Sheet[] {
  return entries
    .filter(({ path }) => TEXT_EXTENSION.test(path) && !SYSTEM_FILE.test(path))
    .map((entry) => ({
      name: entry.path,
      hidden: DOCUMENTATION_FILE.test(entry.path),
      async open() {
        const packed = await entry.open()
        if (await isLibsvm(packed, options))
          throw unsupported(packed.name, 'an archive with a LIBSVM file in it', UNPACK)
        if (await isJson(packed, options))
          throw unsupported(packed.name, 'an archive with a JSON file in it', UNPACK)
        return openText(packed, options)
      }
    }))
}

/** Opens delimited text, in whichever encoding and dialect it has. */
export async function openText(packed: PackedSource, options: ReadOptions): Promise<Grid> {
  const { name } = packed
  const head = await headOf(packed)
  refuseBinaryFormats(name, head)
  const newDecoder = await openDecoder(packed, head, options)
  const headText = await wholeLinesOf(head, head.length < HEAD_BYTES, newDecoder())
  refuseBinaryText(name, await newDecoder().decode(head.subarray(0, BINARY_CHECK_BYTES)))
  refuseOtherText(name, headText)
  const dialect = detectDialect(headText, options, packed.recordedLayout)
  const statesSeparator = SEPARATOR_LINE.test(headText)

  function read(): GridPass {
    const decoder = newDecoder()
    const splitter = new Splitter(dialect)
    const batches = splitIntoRows(packed, new PlainText(decoder), splitter)
    return {
      batches: statesSeparator ? withoutFirstLine(batches) : batches,
      encoding: () => decoder.encoding,
      warnings: () => [...decoder.warnings(), ...quoteWarnings(splitter, dialect)]
    }
  }
  return { name, separator: dialect.separator, quote: dialect.quote, read }
}

/** The head of a file as text, without a last line that was cut short. */
async function wholeLinesOf(head: Buffer, isWhole: boolean, decoder: Decoder): Promise<string> {
  const plainText = new PlainText(decoder)
  const text = await plainText.decode(head)
  if (isWhole) return text + (await plainText.decode(null))
  const lastLineEnd = text.lastIndexOf('\n')
  return lastLineEnd < 0 ? text : text.slice(0, lastLineEnd)
}

/** A byte-order mark, the DOS end-of-file character, and the null character. */
const INVISIBLE_CHARACTERS = ['\ufeff', '\x1a', '\0']

/** Decodes bytes, normalises line ends to LF, and removes the `INVISIBLE_CHARACTERS`. */
class PlainText {
  /** Up to two carriage returns from the end of the last chunk, whose line feed may start the next. */
  private heldReturns = ''

  constructor(private readonly decoder: Decoder) {}

  /** Null ends the stream. */
  async decode(bytes: Uint8Array | null): Promise<string> {
    let text = this.heldReturns + (await this.decoder.decode(bytes))
    let end = text.length
    while (bytes && end > text.length - 2 && text[end - 1] === '\r') end--
    this.heldReturns = text.slice(end)
    text = text.slice(0, end)
    // Python's csv module on Windows writes \r\r\n when it is given a file in text mode.
    if (text.includes('\r')) text = text.replace(/\r\r?\n|\r/g, '\n')
    for (const character of INVISIBLE_CHARACTERS)
      if (text.includes(character)) text = text.replaceAll(character, '')
    return text
  }
}

async function* splitIntoRows(
  packed: PackedSource,
  plainText: PlainText,
  splitter: Splitter
): AsyncGenerator<GridBatch> {
  async function splitChunk(bytes: Uint8Array | null, fraction: number): Promise<GridBatch> {
    const text = await plainText.decode(bytes)
    const couldBeTooLong = splitter.unfinished.length + text.length > limits.cellLength
    const batch = splitter.push(text, bytes === null)
    if (couldBeTooLong) checkLengths(packed.name, batch, splitter)
    return { ...batch, fraction }
  }
  for await (const { bytes, fraction } of unpack(packed)) yield await splitChunk(bytes, fraction)
  yield await splitChunk(null, 1)
}

async function* withoutFirstLine(batches: AsyncIterable<GridBatch>): AsyncGenerator<GridBatch> {
  for await (const batch of batches) {
    const { rows, lines, fraction } = batch
    yield lines[0] === 1 ? { rows: rows.slice(1), lines: lines.slice(1), fraction } : batch
  }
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
      'Each whole line is in quotes. A spreadsheet saves a file that way after opening it as one column. The lines were split into cells anyway.',
    remedies: [{ label: 'Read each line as one cell', change: { separator: separators.none } }]
  }
  return [
    ...(wrapped ? [quotedLines] : []),
    ...strayQuotes.warnIfAny(
      'stray-quote',
      `A quote is not closed, or not doubled, on ${strayQuotes.lineList}. It was kept as part of its cell.`,
      { label: 'Read all quotes as text', change: { quote: 'none' } }
    ),
    ...joinedRows.warnIfAny(
      'joined-rows',
      `A quoted cell runs over several lines that each look like a row, from ${joinedRows.lineList}. It was read as one cell, but its quotes may be stray.`,
      { label: 'Read each line as a row', change: { multiline: false } }
    )
  ]
}
