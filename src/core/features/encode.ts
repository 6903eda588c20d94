import { MarginError } from '../errors'
import type { Matrix, OneHotBlock } from '../numeric/matrix'
import { columnNamed, hasLevels, type Table } from '../table/table'
import { counted, formatCount } from '../phrases'
import {
  type Feature,
  type FeatureValue,
  featureWidth,
  levelOffset,
  type Preparation,
  type ValueFeature
} from './preparation'

/** One ArrayBuffer holds a little under 2 GiB. */
const MOST_CELLS = 260_000_000
/** Rows written together, few enough to stay in the processor's cache while each column visits them. */
const CELLS_PER_BLOCK = 65_536

type ColumnWriter = (rows: Int32Array, matrix: Float64Array) => void

export function scaleValue(feature: ValueFeature, value: number): number {
  return ((Number.isNaN(value) ? feature.median : value) - feature.shift) / feature.scale
}

export function oneHotBlocks(preparation: Preparation): OneHotBlock[] {
  return preparation.features
    .filter((feature) => feature.type === 'category')
    .map((feature) => ({ start: feature.start, width: featureWidth(feature) }))
}

/** Prepares rows of a table that has the features' columns. Make one encoder for many batches. */
export function encoderFor(preparation: Preparation, table: Table): (rows: Int32Array) => Matrix {
  const { columns } = preparation
  const writers = preparation.features.map((feature) => writerFor(feature, table, columns))
  const blockRows = Math.max(16, Math.floor(CELLS_PER_BLOCK / columns))
  return (rows) => {
    if (rows.length * columns > MOST_CELLS) throw tooLarge(rows.length, columns)
    const values = new Float64Array(rows.length * columns)
    for (let first = 0; first < rows.length; first += blockRows) {
      const [block, into] = [rows.subarray(first, first + blockRows), values.subarray(first * columns)]
      for (const write of writers) write(block, into)
    }
    return { rows: rows.length, columns, values, oneHotBlocks: oneHotBlocks(preparation) }
  }
}

export function encodeRows(preparation: Preparation, table: Table, rows: Int32Array): Matrix {
  return encoderFor(preparation, table)(rows)
}

/** Prepares records that list their values in the order of the features. */
export function encodeRecords(preparation: Preparation, records: FeatureValue[][]): Matrix {
  const { columns, features } = preparation
  const values = new Float64Array(records.length * columns)
  records.forEach((record, row) =>
    features.forEach((feature, index) => {
      const [value, at] = [record[index], row * columns + feature.start]
      if (feature.type !== 'category')
        values[at] = scaleValue(feature, typeof value === 'number' ? value : NaN)
      else {
        const offset = levelOffset(feature, value === null ? null : String(value))
        if (offset >= 0) values[at + offset] = 1
      }
    })
  )
  return { rows: records.length, columns, values, oneHotBlocks: oneHotBlocks(preparation) }
}

function writerFor(feature: Feature, table: Table, columns: number): ColumnWriter {
  const column = columnNamed(table, feature.name)
  const { start } = feature
  if (feature.type === 'category' && hasLevels(column)) {
    // Indexed by code + 1, which puts the gap first.
    const offsets = Int32Array.from([null, ...column.levels], (level) => levelOffset(feature, level))
    const { codes } = column
    return (rows, matrix) => {
      for (let index = 0; index < rows.length; index++) {
        const offset = offsets[codes[rows[index]] + 1]
        if (offset >= 0) matrix[index * columns + start + offset] = 1
      }
    }
  }
  if (feature.type !== 'category' && !hasLevels(column)) {
    const { values } = column
    return (rows, matrix) => {
      for (let index = 0; index < rows.length; index++)
        matrix[index * columns + start] = scaleValue(feature, values[rows[index]])
    }
  }
  throw new MarginError(
    'wrong-type',
    `The model reads “${feature.name}” as a ${feature.type}, but here it is a ${column.type} column.`
  )
}

function tooLarge(rows: number, columns: number): MarginError {
  const sampleRows = Number((MOST_CELLS / 2 / columns).toPrecision(1))
  return new MarginError(
    'too-large',
    `${counted(rows, 'row')} of ${counted(columns, 'prepared column')} are more than the ${formatCount(MOST_CELLS)} cells that one fit can hold. Fit on a sample, or choose fewer features.`,
    { remedies: [{ label: `Fit on ${formatCount(sampleRows)} rows`, change: { sampleRows } }] }
  )
}
