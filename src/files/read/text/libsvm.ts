// Reads LIBSVM and SVMlight files. Each line has a label, followed by index:value for each non-zero value.
import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import { cellText, type FileCell, type RowBatch } from '#core/table/batch'
import type { Declaration, ReadOptions, ReadWarning } from '#core/table/read-options'
import type { Work } from '#core/work'
import { checkColumnCount } from '../bytes/limits'
import type { PackedSource } from '../bytes/packed-source'
import { type DeclaredTable, rowsInHead, rowsPerBatch } from '../grid/declared-reader'
import type { Grid } from '../grid/grid'
import type { ReadContext } from '../grid/table-reader'
import { firstText } from './decode'

/** Matches a label, a list of labels such as 1,3, or label:weight. */
const LABEL = /^[-+]?[\d.][-+\d.,e]*(?::[\d.][-+\d.e]*)?$/i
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
  const { text: head, isWhole } = await firstText(packed)
  // The last word of a longer file may be cut short.
  const text = isWhole ? head : head.slice(0, Math.max(head.lastIndexOf(' '), head.lastIndexOf('\t'), 0))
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
  hasLabels: boolean
  /** Some line has several labels, as in 1,3. */
  hasLabelLists: boolean
}

/** The columns are `label`, `qid` if any line has one, and every index from the first to the last. */
export async function libsvmTable(grid: Grid, context: ReadContext): Promise<DeclaredTable> {
  const hasWeights = await startsWithWeights(grid)
  const readLines = (work: Work): SparseBatches => sparseBatches(grid, hasWeights, work)
  const { firstIndex, lastIndex, hasQueries, hasLabels, hasLabelLists } = await findColumns(
    grid.name,
    readLines(context.work),
    context
  )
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
    for await (const { rows, fraction } of readLines(work)) {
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

  function declarationOf(column: number): Declaration {
    if (column >= leadingNames.length) return { isSparse: true }
    return column === 0 && hasLabelLists ? { declared: 'levels' } : {}
  }
  const warnings = hasWeights ? [WEIGHTS_WARNING] : []
  if (!hasLabels && !context.wanted) warnings.push(NO_LABELS_WARNING)
  return { names, declarationOf, warnings, batches }
}

const WEIGHTS_WARNING: ReadWarning = {
  code: 'row-weights',
  message: 'The lines start with label:weight. The weights were left out, so every row counts the same.'
}
const NO_LABELS_WARNING: ReadWarning = {
  code: 'row-weights',
  message:
    'No line has a label, so each line’s first pair was read as index:value. If it is label:weight, remove the weights.'
}

/**
 * Whether the lines start with label:weight, and not with a feature as a line without a label does. Indices are whole
 * numbers that ascend, so a first pair that breaks this rule is no feature.
 */
async function startsWithWeights(grid: Grid): Promise<boolean> {
  for await (const { rows } of grid.read().batches) {
    const lines = rows.map((words) => wordsOfLine(words.map(cellText))).filter((words) => words.length > 0)
    if (lines.length === 0) continue
    const keysOf = (words: string[]): string[] => words.slice(0, 2).map((word) => word.split(':')[0])
    return lines.some((words) => {
      const [first, second] = keysOf(words)
      if (!words[0].includes(':') || first === 'qid') return false
      return !/^\d+$/.test(first) || second === 'qid' || Number(first) >= Number(second)
    })
  }
  return false
}

/** Reads the file to find the range of indices. Indices that a model needs are included even if no line has them. */
async function findColumns(
  fileName: string,
  batches: SparseBatches,
  { headOnly, wanted = [] }: ReadContext
): Promise<Columns> {
  const wantedIndices = wanted.filter((name) => INDEX_NAME.test(name)).map(Number)
  let firstIndex = wantedIndices.includes(0) ? 0 : 1
  let lastIndex = Math.max(0, ...wantedIndices)
  let hasQueries = false
  let hasLabels = false
  let hasLabelLists = false
  let rowCount = 0
  for await (const { rows } of batches) {
    for (const { label, query, indices } of rows) {
      if (label !== '') hasLabels = true
      if (typeof label === 'string' && label.includes(',')) hasLabelLists = true
      if (query !== '') hasQueries = true
      for (const index of indices) {
        if (index < firstIndex) firstIndex = index
        if (index > lastIndex) lastIndex = index
      }
    }
    const indexCount = lastIndex - firstIndex + 1
    const width = indexCount + 1
    checkColumnCount(fileName, hasQueries ? width + 1 : width, 'Keep fewer of its features')
    rowCount += rows.length
    // A `headOnly` pass can read past `rowsInHead` to finish its last batch, so scan two extra batches here.
    if (headOnly && rowCount > rowsInHead(width) + 2 * rowsPerBatch(width)) break
  }
  return { firstIndex, lastIndex, hasQueries, hasLabels, hasLabelLists }
}

type SparseBatches = AsyncGenerator<{ rows: SparseRow[]; fraction: number }>

async function* sparseBatches(grid: Grid, hasWeights: boolean, work: Work): SparseBatches {
  for await (const { rows, lines, fraction } of grid.read().batches) {
    const parsed = rows.map((words, index) =>
      parseLine(grid.name, wordsOfLine(words.map(cellText)), lines[index], hasWeights)
    )
    yield { rows: parsed.filter((row) => row !== null), fraction }
    await work.checkpoint()
  }
}

/** Keeps non-numeric text as it is. Column type detection handles it later. */
function parseCell(text: string): FileCell {
  const value = Number(text)
  return Number.isFinite(value) && text !== '' ? value : text
}

/** Returns a line's words, up to any comment. */
function wordsOfLine(words: string[]): string[] {
  const first = words.findIndex((word) => word.includes('#'))
  const beforeComment = first < 0 ? words : [...words.slice(0, first), words[first].split('#')[0]]
  return beforeComment.filter((word) => word !== '')
}

/** Returns null for a line without words. */
function parseLine(fileName: string, words: string[], line: number, hasWeights: boolean): SparseRow | null {
  if (words.length === 0) return null
  const hasLabel = hasWeights || !words[0].includes(':')
  const row: SparseRow = {
    line,
    label: hasLabel ? parseCell(words[0].split(':')[0]) : '',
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
