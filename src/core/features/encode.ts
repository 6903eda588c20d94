import { MarginError } from '../errors'
import type { Matrix, OneHotBlock } from '../numeric/matrix'
import { counted, formatCount } from '../phrases'
import { allRows, type Column, columnNamed, MISSING, type Table } from '../table/table'
import { evaluatorFor } from './expression'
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
const MOST_CELLS = 260_000_000
/** Rows written together, few enough to stay in the processor's cache while each column visits them. */
const CELLS_AT_ONCE = 65_536

export function oneHotBlocks({ features }: Preparation): OneHotBlock[] {
  return features.flatMap(blocksOf).flatMap(({ oneHot, start, width }) => (oneHot ? [{ start, width }] : []))
}

function write(block: Block, values: Float64Array, into: Float64Array, columns: number): void {
  const { start, shift, scale } = block
  if (!block.oneHot)
    for (let row = 0; row < values.length; row++) into[row * columns + start] = (values[row] - shift) / scale
  else
    for (let row = 0; row < values.length; row++)
      if (values[row] >= 0) into[row * columns + start + (values[row] | 0)] = 1
}

/** Prepares rows of a table that has the features' columns. Make one encoder for many batches. */
export function encoderFor(preparation: Preparation, table: Table): (rows: Int32Array) => Matrix {
  const { columns, features } = preparation
  const blocks = features.flatMap(blocksOf)
  const columnOf = (name: string): Column => columnNamed(table, name)
  const evaluators = blocks.map(({ expression }) => evaluatorFor(expression, columnOf))
  const encodeTexts = sparseEncoder(features, columnOf)
  const step = Math.max(16, Math.floor(CELLS_AT_ONCE / columns))
  return (rows) => {
    if (rows.length * columns > MOST_CELLS) throw tooLarge(rows.length, columns)
    const values = new Float64Array(rows.length * columns)
    const scratch = new Float64Array(Math.min(step, rows.length))
    for (let first = 0; first < rows.length; first += step) {
      const some = rows.subarray(first, first + step)
      const evaluated = scratch.subarray(0, some.length)
      const into = values.subarray(first * columns)
      blocks.forEach((block, index) => {
        evaluators[index](some, evaluated)
        write(block, evaluated, into, columns)
      })
    }
    const dense = { rows: rows.length, columns, values, oneHotBlocks: oneHotBlocks(preparation) }
    return encodeTexts ? { ...dense, sparse: encodeTexts(rows) } : dense
  }
}

export function encodeRows(preparation: Preparation, table: Table, rows: Int32Array): Matrix {
  return encoderFor(preparation, table)(rows)
}

/** A value of the wrong type for a number is a gap. */
export function columnFrom({ name, type }: SourceColumn, cells: FeatureValue[]): Column {
  if (type === 'number' || type === 'date')
    return {
      name,
      type: 'number',
      values: Float64Array.from(cells, (cell) => (typeof cell === 'number' ? cell : NaN))
    }
  const levels: string[] = []
  const codes = Int32Array.from(cells, (cell) => (cell === null ? MISSING : levels.push(String(cell)) - 1))
  return { name, type, codes, levels }
}

/** Records list their values in the order of the features' columns. */
export function recordTable(preparation: Preparation, records: FeatureValue[][]): Table {
  const cellsAt = (index: number): FeatureValue[] => records.map((record) => record[index])
  const columns = featureColumns(preparation).map((source, index) => columnFrom(source, cellsAt(index)))
  return { rowCount: records.length, columns }
}

export function encodeRecords(preparation: Preparation, records: FeatureValue[][]): Matrix {
  return encodeRows(preparation, recordTable(preparation, records), allRows(records.length))
}

/** Prepares a point on a feature's axis, a value or a level's offset, into zeros from `at` on. */
export function axisEncoder(feature: Feature): (position: number, into: Float64Array, at: number) => void {
  const values = new Float64Array(1)
  const row = allRows(1)
  const evaluated = new Float64Array(1)
  const lanes = feature.type === 'category' ? [...feature.levels, ...feature.pooled.slice(0, 1)] : null
  const column: Column = lanes ? columnFrom(feature, lanes) : { name: feature.name, type: 'number', values }
  const blocks = blocksOf(feature)
  const evaluators = blocks.map(({ expression }) => evaluatorFor(expression, () => column))
  return (position, into, at) => {
    if (!lanes) values[0] = position
    else if (position > -0.5 && position < lanes.length - 0.5) row[0] = Math.round(position)
    else return
    blocks.forEach(({ start, oneHot, shift, scale }, index) => {
      const first = at + start - feature.start
      evaluators[index](row, evaluated)
      if (!oneHot) into[first] = (evaluated[0] - shift) / scale
      else if (evaluated[0] >= 0) into[first + evaluated[0]] = 1
    })
  }
}

function tooLarge(rows: number, columns: number): MarginError {
  const sampleRows = Number((MOST_CELLS / 2 / columns).toPrecision(1))
  return new MarginError(
    'too-large',
    `${counted(rows, 'row')} of ${counted(columns, 'prepared column')} are more than the ${formatCount(MOST_CELLS)} cells that one fit can hold. Fit on a sample, or choose fewer features.`,
    { remedies: [{ label: `Fit on ${formatCount(sampleRows)} rows`, change: { sampleRows } }] }
  )
}
