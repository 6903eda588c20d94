// LIBSVM and SVMlight files: on each line a label, then index:value for each value that is not zero.
import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import { cellText, type FileCell, type RowBatch } from '#core/table/batch'
import type { ReadOptions } from '#core/table/read-options'
import type { Work } from '#core/work'
import { textDecoder, unicodeEncodingOf } from '../bytes/encoding'
import { checkColumnCount } from '../bytes/limits'
import { firstBytes } from '../bytes/source'
import { bytesOf, type Packed, unpack } from '../bytes/unpack'
import { batchRows, type DeclaredTable, HEAD_CELLS } from '../grid/declared-reader'
import type { Grid } from '../grid/grid'
import type { Purpose } from '../grid/table-reader'

const HEAD_BYTES = 1 << 15
const LABEL = /^[-+]?[\d.][-+\d.,e]*$/i
const PAIR = /^(?:\d{1,9}|qid):(?:[-+]?(?:[\d.][-+\d.e]*|nan|inf)|\?)$/i
const CLOCK = /^[012]?\d:[0-5]\d$/

/** A file whose separator the user has chosen is delimited text. */
export async function isLibsvm(packed: Packed, options: ReadOptions): Promise<boolean> {
  if (typeof (options.separator ?? packed.recordedLayout?.separator) === 'string') return false
  const head = await firstBytes(bytesOf(unpack(packed)), HEAD_BYTES)
  const text = textDecoder(unicodeEncodingOf(head)).decode(head)
  const whole =
    head.length < HEAD_BYTES
      ? text
      : text.slice(0, Math.max(text.lastIndexOf(' '), text.lastIndexOf('\t'), 0))
  const lines = whole
    .split(/[\r\n]+/)
    .map((line) => line.split('#')[0].trim())
    .filter((line) => line !== '')
  const rows = lines.map((line) => line.split(/\s+/))
  const fitting = rows.filter((row) =>
    row.every((word, place) => PAIR.test(word) || (place === 0 && LABEL.test(word)))
  )
  // A line that is amiss further down is named later. Times of day and single scores such as 3:1 are no pairs.
  const hasPairs = fitting.some((row) => row.length > 1 && row.slice(1).some((word) => !CLOCK.test(word)))
  return hasPairs && fitting[0] === rows[0] && fitting.length > rows.length / 2
}

/** The columns are `label`, `qid` if any line has one, and every index from the first to the last. */
export async function libsvmTable(
  grid: Grid,
  { work, headOnly, wanted = [] }: Purpose
): Promise<DeclaredTable> {
  const indices = wanted.filter((name) => /^(?:0|[1-9]\d{0,3}|1\d{4})$/.test(name)).map(Number)
  let first = indices.includes(0) ? 0 : 1
  let last = Math.max(0, ...indices)
  let hasQueries = false
  let rowCount = 0
  for await (const { entries } of linesOf(grid, work)) {
    for (const { query, indices } of entries) {
      hasQueries ||= query !== ''
      for (const index of indices) {
        if (index < first) first = index
        if (index > last) last = index
      }
    }
    checkColumnCount(grid.name, last - first + 2 + Number(hasQueries), 'Keep fewer of its features')
    rowCount += entries.length
    if (
      headOnly &&
      rowCount > Math.max(HEAD_CELLS / (last - first + 2), 10) + 2 * batchRows(last - first + 2)
    )
      break
  }
  const leading = hasQueries ? ['label', 'qid'] : ['label']
  const names = [...leading, ...Array.from({ length: last - first + 1 }, (_, place) => String(first + place))]

  function rowOf({ label, query, indices, values }: Entry): FileCell[] {
    const row = Array<FileCell>(names.length).fill(0)
    row[0] = label
    if (hasQueries) row[1] = query
    indices.forEach((index, place) => (row[leading.length + index - first] = values[place]))
    return row
  }

  async function* batches(work: Work): AsyncGenerator<RowBatch<FileCell>> {
    const size = batchRows(names.length)
    let done = 0
    for await (const { entries, fraction } of linesOf(grid, work)) {
      for (let start = 0; start < entries.length; start += size) {
        const part = entries.slice(start, start + size)
        const share = (start + part.length) / entries.length
        yield {
          rows: part.map(rowOf),
          lines: part.map(({ line }) => line),
          ragged: [],
          fraction: share === 1 ? fraction : done + share * (fraction - done)
        }
        await work.checkpoint()
      }
      done = fraction
    }
  }
  return { names, warnings: [], batches }
}

interface Entry {
  line: number
  label: FileCell
  query: FileCell
  indices: number[]
  values: FileCell[]
}

async function* linesOf(grid: Grid, work: Work): AsyncGenerator<{ entries: Entry[]; fraction: number }> {
  for await (const { rows, lines, fraction } of grid.read().batches) {
    const entries = rows.map((words, index) => entryOf(grid.name, words.map(cellText), lines[index]))
    yield { entries: entries.filter((entry) => entry !== null), fraction }
    await work.checkpoint()
  }
}

/** What is no number stays text, for its column to judge as any file's would. */
function cellOf(text: string): FileCell {
  const value = Number(text)
  return Number.isFinite(value) && text !== '' ? value : text
}

/** Null for a line that is blank, or only a comment. */
function entryOf(name: string, words: string[], line: number): Entry | null {
  const amiss = (fault: string): MarginError =>
    new MarginError(
      'malformed-libsvm',
      `${quoted(name)} starts as a LIBSVM file, but line ${line} ${fault}. Mend that line, or choose a separator to read the file as plain text.`
    )
  const comment = words.findIndex((word) => word.includes('#'))
  const kept = comment < 0 ? words : [...words.slice(0, comment), words[comment].split('#')[0]]
  const parts = kept.filter((word) => word !== '')
  if (parts.length === 0) return null
  const labelled = !parts[0].includes(':')
  const entry: Entry = { line, label: labelled ? cellOf(parts[0]) : '', query: '', indices: [], values: [] }
  let ascends = true
  for (let place = Number(labelled); place < parts.length; place++) {
    const word = parts[place]
    const colon = word.indexOf(':')
    const key = word.slice(0, Math.max(0, colon))
    const value = cellOf(word.slice(colon + 1))
    if (key === 'qid') entry.query = value
    else if (!/^\d+$/.test(key) || value === '')
      throw amiss(`has ${quoted(word)} where index:value should be`)
    else {
      ascends &&= entry.indices.length === 0 || Number(key) > entry.indices[entry.indices.length - 1]
      entry.indices.push(Number(key))
      entry.values.push(value)
    }
  }
  if (!ascends && new Set(entry.indices).size < entry.indices.length) throw amiss('gives an index twice')
  return entry
}
