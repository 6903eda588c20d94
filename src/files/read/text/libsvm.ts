// Reads LIBSVM and SVMlight files. Each line has a label, followed by index:value for each non-zero value.
import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import { cellText, type FileCell, type RowBatch } from '#core/table/batch'
import type { ReadOptions } from '#core/table/read-options'
import type { Work } from '#core/work'
import { textDecoder, encodingByMark } from '../bytes/encoding'
import { checkColumnCount } from '../bytes/limits'
import { firstBytes } from '../bytes/source'
import type { PackedSource } from '../bytes/packed-source'
import { bytesOf, unpack } from '../bytes/unpack'
import { type DeclaredTable, rowsInHead, rowsPerBatch } from '../grid/declared-reader'
import type { Grid } from '../grid/grid'
import type { ReadContext } from '../grid/table-reader'

const HEAD_BYTES = 1 << 15
const LABEL = /^[-+]?[\d.][-+\d.,e]*$/i
const PAIR = /^(?:\d{1,9}|qid):(?:[-+]?(?:[\d.][-+\d.e]*|nan|inf)|\?)$/i
const TIME_OF_DAY = /^[012]?\d:[0-5]\d$/
/** Matches a column name that is a feature index from 0 to 19999. Keep this range in step with `limits.columns`. */
const INDEX_NAME = /^(?:0|[1-9]\d{0,3}|1\d{4})$/

/**
 * Whether a file is in LIBSVM format. Always false if the user chose a separator, or an earlier reading recorded one.
 */
export async function isLibsvm(packed: PackedSource, options: ReadOptions): Promise<boolean> {
  const separator = options.separator ?? packed.recordedLayout?.separator ?? null
  if (separator !== null) return false
  const rows = await firstRowsOfWords(packed)
  const fitsFormat = (row: string[]): boolean =>
    row.every((word, place) => PAIR.test(word) || (place === 0 && LABEL.test(word)))
  const fitting = rows.filter(fitsFormat)
  // Times of day look like index:value pairs, and so does a lone result such as 3:1. Neither counts as evidence.
  const hasPairs = fitting.some((row) => row.slice(1).some((word) => !TIME_OF_DAY.test(word)))
  // A few malformed lines are tolerated here. `parseLine` reports them later, with their line numbers.
  return hasPairs && fitsFormat(rows[0]) && fitting.length > rows.length / 2
}

async function firstRowsOfWords(packed: PackedSource): Promise<string[][]> {
  const head = await firstBytes(bytesOf(unpack(packed)), HEAD_BYTES)
  let text = textDecoder(encodingByMark(head)).decode(head)
  // The last word of a longer file may be cut short.
  if (head.length >= HEAD_BYTES)
    text = text.slice(0, Math.max(text.lastIndexOf(' '), text.lastIndexOf('\t'), 0))
  return text
    .split(/[\r\n]+/)
    .map((line) => line.split('#')[0].trim())
    .filter((line) => line !== '')
    .map((line) => line.split(/\s+/))
}

/** One line of the file. `values` has an item for each of the `indices`. */
interface SparseRow {
  line: number
  label: FileCell
  query: FileCell
  indices: number[]
  values: FileCell[]
}

interface Columns {
  firstIndex: number
  lastIndex: number
  hasQueries: boolean
}

/** The columns are `label`, `qid` if any line has one, and every index from the first to the last. */
export async function libsvmTable(grid: Grid, context: ReadContext): Promise<DeclaredTable> {
  const { firstIndex, lastIndex, hasQueries } = await findColumns(grid, context)
  const leadingNames = hasQueries ? ['label', 'qid'] : ['label']
  const indexNames = Array.from({ length: lastIndex - firstIndex + 1 }, (_, offset) =>
    String(firstIndex + offset)
  )
  const names = [...leadingNames, ...indexNames]

  function toDenseRow({ label, query, indices, values }: SparseRow): FileCell[] {
    const row = Array<FileCell>(names.length).fill(0)
    row[0] = label
    if (hasQueries) row[1] = query
    for (let at = 0; at < indices.length; at++)
      row[leadingNames.length + indices[at] - firstIndex] = values[at]
    return row
  }

  // Dense rows need far more memory than their text, so each batch of lines is yielded in smaller parts.
  async function* batches(work: Work): AsyncGenerator<RowBatch<FileCell>> {
    const partSize = rowsPerBatch(names.length)
    let fractionBefore = 0
    for await (const { rows, fraction } of sparseBatches(grid, work)) {
      for (let start = 0; start < rows.length; start += partSize) {
        const part = rows.slice(start, start + partSize)
        const share = (start + part.length) / rows.length
        yield {
          rows: part.map(toDenseRow),
          lines: part.map(({ line }) => line),
          ragged: [],
          fraction: share === 1 ? fraction : fractionBefore + share * (fraction - fractionBefore)
        }
        await work.checkpoint()
      }
      fractionBefore = fraction
    }
  }
  return { names, warnings: [], batches }
}

/** Reads the file to find the range of indices. Indices that a model needs are included even if no line has them. */
async function findColumns(grid: Grid, { work, headOnly, wanted = [] }: ReadContext): Promise<Columns> {
  const wantedIndices = wanted.filter((name) => INDEX_NAME.test(name)).map(Number)
  let firstIndex = wantedIndices.includes(0) ? 0 : 1
  let lastIndex = Math.max(0, ...wantedIndices)
  let hasQueries = false
  let rowCount = 0
  for await (const { rows } of sparseBatches(grid, work)) {
    for (const { query, indices } of rows) {
      if (query !== '') hasQueries = true
      for (const index of indices) {
        if (index < firstIndex) firstIndex = index
        if (index > lastIndex) lastIndex = index
      }
    }
    const indexCount = lastIndex - firstIndex + 1
    const width = indexCount + 1
    checkColumnCount(grid.name, hasQueries ? width + 1 : width, 'Keep fewer of its features')
    rowCount += rows.length
    // A `headOnly` pass can read past `rowsInHead` to finish its last batch, so scan two extra batches here.
    if (headOnly && rowCount > rowsInHead(width) + 2 * rowsPerBatch(width)) break
  }
  return { firstIndex, lastIndex, hasQueries }
}

async function* sparseBatches(
  grid: Grid,
  work: Work
): AsyncGenerator<{ rows: SparseRow[]; fraction: number }> {
  for await (const { rows, lines, fraction } of grid.read().batches) {
    const parsed = rows.map((words, index) => parseLine(grid.name, words.map(cellText), lines[index]))
    yield { rows: parsed.filter((row) => row !== null), fraction }
    await work.checkpoint()
  }
}

/** Keeps non-numeric text as it is. Column type detection handles it later. */
function parseCell(text: string): FileCell {
  const value = Number(text)
  return Number.isFinite(value) && text !== '' ? value : text
}

function withoutComment(words: string[]): string[] {
  const first = words.findIndex((word) => word.includes('#'))
  return first < 0 ? words : [...words.slice(0, first), words[first].split('#')[0]]
}

/** Returns null for a line that is blank, or only a comment. */
function parseLine(fileName: string, allWords: string[], line: number): SparseRow | null {
  const words = withoutComment(allWords).filter((word) => word !== '')
  if (words.length === 0) return null
  const hasLabel = !words[0].includes(':')
  const row: SparseRow = {
    line,
    label: hasLabel ? parseCell(words[0]) : '',
    query: '',
    indices: [],
    values: []
  }
  let isAscending = true
  let previousIndex = -1
  for (let at = hasLabel ? 1 : 0; at < words.length; at++) {
    const word = words[at]
    const colon = word.indexOf(':')
    const key = word.slice(0, Math.max(0, colon))
    const value = parseCell(word.slice(colon + 1))
    if (key === 'qid') {
      row.query = value
      continue
    }
    if (!/^\d+$/.test(key) || value === '')
      throw malformedLine(fileName, line, `has ${quoted(word)} where index:value should be`)
    const index = Number(key)
    if (index <= previousIndex) isAscending = false
    previousIndex = index
    row.indices.push(index)
    row.values.push(value)
  }
  // Ascending indices cannot repeat, so the Set is built only for lines that are out of order.
  if (!isAscending && new Set(row.indices).size < row.indices.length)
    throw malformedLine(fileName, line, 'gives an index twice')
  return row
}

function malformedLine(fileName: string, line: number, fault: string): MarginError {
  return new MarginError(
    'malformed-libsvm',
    `${quoted(fileName)} starts as a LIBSVM file, but line ${line} ${fault}. Correct that line, or choose a separator to read the file as plain text.`
  )
}
