// Turns rows into the prepared matrix, by evaluating the features' expressions.
import { MarginError } from '../errors'
import type { Matrix, OneHotBlock } from '../numeric/matrix'
import { counted, formatCount } from '../phrases'
import { allRows, type Column, columnNamed, MISSING, type Table } from '../table/table'
import { evaluatorFor } from './evaluate'
import {
  type Block,
  blocksOf,
  type Feature,
  type FeatureValue,
  type Preparation,
  featureColumns
} from './preparation'
import type { SourceColumn } from './source-column'
import { sparseEncoder } from './text-feature'

/** One ArrayBuffer holds a little under 2 GiB. */
const MAX_CELLS = 260_000_000
/** The number of cells in a chunk of rows. A chunk stays in the processor's cache while each column is filled. */
const CELLS_AT_ONCE = 65_536

export function oneHotBlocks({ features }: Preparation): OneHotBlock[] {
  return features.flatMap(blocksOf).flatMap(({ oneHot, start, width }) => (oneHot ? [{ start, width }] : []))
}

/** Writes a block's evaluated `values` into consecutive rows of a matrix, which starts as zeros. */
function writeBlock(block: Block, values: Float64Array, matrix: Float64Array, columns: number): void {
  const { start, shift, scale } = block
  if (block.oneHot) {
    for (let row = 0; row < values.length; row++) {
      // An unseen level has a negative offset, and sets no column.
      if (values[row] >= 0) matrix[row * columns + start + (values[row] | 0)] = 1
    }
  } else {
    for (let row = 0; row < values.length; row++)
      matrix[row * columns + start] = (values[row] - shift) / scale
  }
}

/** Prepares rows of a table that has the features' columns. Make one encoder for many batches. */
export function encoderFor(preparation: Preparation, table: Table): (rows: Int32Array) => Matrix {
  const { columns, features } = preparation
  const blocks = features.flatMap(blocksOf)
  const columnOf = (name: string): Column => columnNamed(table, name)
  const evaluators = blocks.map(({ expression }) => evaluatorFor(expression, columnOf))
  const encodeTexts = sparseEncoder(features, columnOf)
  const chunkSize = Math.max(16, Math.floor(CELLS_AT_ONCE / columns))
  return (rows) => {
    if (rows.length * columns > MAX_CELLS) throw tooLargeError(rows.length, columns)
    const values = new Float64Array(rows.length * columns)
    const scratch = new Float64Array(Math.min(chunkSize, rows.length))
    for (let first = 0; first < rows.length; first += chunkSize) {
      const chunkRows = rows.subarray(first, first + chunkSize)
      const evaluated = scratch.subarray(0, chunkRows.length)
      const chunkValues = values.subarray(first * columns)
      blocks.forEach((block, index) => {
        evaluators[index](chunkRows, evaluated)
        writeBlock(block, evaluated, chunkValues, columns)
      })
    }
    const dense = { rows: rows.length, columns, values, oneHotBlocks: oneHotBlocks(preparation) }
    return encodeTexts ? { ...dense, sparse: encodeTexts(rows) } : dense
  }
}

export function encodeRows(preparation: Preparation, table: Table, rows: Int32Array): Matrix {
  return encoderFor(preparation, table)(rows)
}

/** Makes a column out of cells. Among numbers and dates, a cell of any other type is missing. */
export function columnFrom({ name, type }: SourceColumn, cells: FeatureValue[]): Column {
  if (type === 'number' || type === 'date') {
    const values = Float64Array.from(cells, (cell) => (typeof cell === 'number' ? cell : NaN))
    return { name, type: 'number', values }
  }
  // Each cell gets a level of its own, even if it repeats another.
  const levels: string[] = []
  const codes = new Int32Array(cells.length).fill(MISSING)
  for (const [row, cell] of cells.entries()) {
    if (cell === null) continue
    codes[row] = levels.length
    levels.push(String(cell))
  }
  return { name, type, codes, levels }
}

/** Makes a table out of records, each of which lists its values in the order of the features' columns. */
export function recordTable(preparation: Preparation, records: FeatureValue[][]): Table {
  const cellsAt = (index: number): FeatureValue[] => records.map((record) => record[index])
  const columns = featureColumns(preparation).map((source, index) => columnFrom(source, cellsAt(index)))
  return { rowCount: records.length, columns }
}

export function encodeRecords(preparation: Preparation, records: FeatureValue[][]): Matrix {
  return encodeRows(preparation, recordTable(preparation, records), allRows(records.length))
}

/**
 * Makes a function that prepares one point on a feature's axis in a picture. The position is a value, or a level's
 * offset. The feature's prepared columns are written from `into[offset]` on, which must hold zeros.
 */
export function axisEncoder(
  feature: Feature
): (position: number, into: Float64Array, offset: number) => void {
  // The expressions are evaluated on a small temporary column. For a number it has one row. For a category it has one
  // row for each level, and one for all the pooled levels.
  const value = new Float64Array(1)
  const levels = feature.type === 'category' ? [...feature.levels, ...feature.pooled.slice(0, 1)] : null
  const column: Column = levels
    ? columnFrom(feature, levels)
    : { name: feature.name, type: 'number', values: value }
  const row = allRows(1)
  const evaluated = new Float64Array(1)
  const blocks = blocksOf(feature)
  const evaluators = blocks.map(({ expression }) => evaluatorFor(expression, () => column))
  return (position, into, offset) => {
    if (levels) {
      const isNearLevel = position > -0.5 && position < levels.length - 0.5
      if (!isNearLevel) return
      row[0] = Math.round(position)
    } else {
      value[0] = position
    }
    blocks.forEach(({ start, oneHot, shift, scale }, index) => {
      const first = offset + start - feature.start
      evaluators[index](row, evaluated)
      if (!oneHot) into[first] = (evaluated[0] - shift) / scale
      else if (evaluated[0] >= 0) into[first + evaluated[0]] = 1
    })
  }
}

function tooLargeError(rowCount: number, columnCount: number): MarginError {
  // The suggested sample aims at half the limit, so that it still fits after rounding to one digit.
  const sampleRows = Number((MAX_CELLS / 2 / columnCount).toPrecision(1))
  return new MarginError(
    'too-large',
    `${counted(rowCount, 'row')} of ${counted(columnCount, 'prepared column')} are more than the ${formatCount(MAX_CELLS)} cells that one fit can hold. Fit on a sample, or choose fewer features.`,
    { remedies: [{ label: `Fit on ${formatCount(sampleRows)} rows`, change: { sampleRows } }] }
  )
}
