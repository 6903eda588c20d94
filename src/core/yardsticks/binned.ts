// Discretises columns into at most 256 bins each, for histogram-based trees.
import { dateParts } from '../features/date-parts'
import { evaluatorFor } from '../features/evaluate'
import { valuesAt } from '../numeric/arrays'
import { quantile } from '../numeric/statistics'
import { type Column, hasLevels, type ValueColumn } from '../table/table'

export const MAX_BINS = 256
/** The bin of a numeric column's missing values, and of a category's rare or unknown levels. */
export const MISSING_BIN = 0
/** A numeric column gets one bin per this many rows. On a small table, finer bins are slower and no more accurate. */
const ROWS_PER_BIN = 12
const MIN_BINS = 32

export interface BinnedColumn {
  /** True for a numeric column, and false for a category. */
  isOrdered: boolean
  binCount: number
  /**
   * True for the indicator of a text term (a word, word pair or run of letters). Bin 1 has the few rows with the
   * term, and bin 0 the rest.
   */
  isTerm?: boolean
  /** Each training row's bin. */
  train: Uint8Array
  /** Each test row's bin. */
  test: Uint8Array
}

/** Places the bin edges midway between the distinct values if there are few, and otherwise at quantiles. */
function chooseEdges(values: Float64Array): Float64Array {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort()
  const distinct = sorted.filter((value, at) => value !== sorted[at - 1])
  const binCount = Math.min(MAX_BINS, Math.max(MIN_BINS, Math.round(values.length / ROWS_PER_BIN)))
  if (distinct.length < binCount) return distinct.subarray(1).map((value, at) => (value + distinct[at]) / 2)
  const valueBinCount = binCount - 1
  const quantiles = Array.from({ length: valueBinCount - 1 }, (_, at) =>
    quantile(sorted, (at + 1) / valueBinCount)
  )
  return Float64Array.from(new Set(quantiles))
}

function binValues(train: Float64Array, test: Float64Array): BinnedColumn {
  const edges = chooseEdges(train)
  const binOf = (value: number): number => {
    if (Number.isNaN(value)) return MISSING_BIN
    // A binary search counts the edges below the value.
    let low = 0
    let high = edges.length
    while (low < high) {
      const middle = (low + high) >> 1
      if (edges[middle] < value) low = middle + 1
      else high = middle
    }
    return low + 1
  }
  return {
    isOrdered: true,
    // n edges make n + 1 bins, and missing values need one more.
    binCount: edges.length + 2,
    train: Uint8Array.from(train, binOf),
    test: Uint8Array.from(test, binOf)
  }
}

/** Gives each of the most common levels a bin. Rarer levels, and levels that did not occur in training, share bin 0. */
function binLevels(codes: Int32Array, train: Int32Array, test: Int32Array): BinnedColumn {
  const commonest = [...Map.groupBy(train, (row) => codes[row])]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_BINS - 1)
  const binsByCode = new Map(commonest.map(([code], rank) => [code, rank + 1]))
  const binOf = (row: number): number => binsByCode.get(codes[row]) ?? MISSING_BIN
  return {
    isOrdered: false,
    binCount: binsByCode.size + 1,
    train: Uint8Array.from(train, binOf),
    test: Uint8Array.from(test, binOf)
  }
}

function binDateParts(column: ValueColumn, train: Int32Array, test: Int32Array): BinnedColumn[] {
  return Object.values(dateParts).map((part) => {
    const evaluate = evaluatorFor(part.indexOfDate({ op: 'value', source: column }), () => column)
    function partIn(rows: Int32Array): Float64Array {
      const values = new Float64Array(rows.length)
      evaluate(rows, values)
      return values
    }
    return binValues(partIn(train), partIn(test))
  })
}

/**
 * Bins a column. A date also gives one binned column for each of its parts, such as the weekday. Constant numeric
 * columns are dropped.
 */
export function binColumn(column: Column, train: Int32Array, test: Int32Array): BinnedColumn[] {
  if (hasLevels(column)) return [binLevels(column.codes, train, test)]
  const binned = [binValues(valuesAt(column.values, train), valuesAt(column.values, test))]
  if (column.type === 'date') binned.push(...binDateParts(column, train, test))
  return binned.filter(({ binCount }) => binCount > 2 || column.values.some(Number.isNaN))
}
