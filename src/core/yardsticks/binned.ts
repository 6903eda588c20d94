// Columns as the few hundred bins that histogram trees split on.
import { dateParts } from '../features/date-parts'
import { evaluatorFor } from '../features/expression'
import { valuesAt } from '../numeric/arrays'
import { quantile } from '../numeric/statistics'
import { type Column, hasLevels, type ValueColumn } from '../table/table'

export const MAX_BINS = 256
const MISSING_BIN = 0
/** A number gets a bin for about this many rows, since finer bins cost time on a small table and find nothing more. */
const ROWS_PER_BIN = 12
const MIN_BINS = 32

export interface BinnedColumn {
  /** A number's bins are in order, and a category's are not. */
  isOrdered: boolean
  binCount: number
  /** A term of free text has two bins: 0 for the many rows without it, and 1 for the few with it. */
  isTerm?: boolean
  /** Each training row's bin. */
  train: Uint8Array
  /** Each test row's bin. */
  test: Uint8Array
}

/** The edges lie midway between the values if those are few, and else at quantiles. */
function chooseEdges(values: Float64Array): Float64Array {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort()
  const distinct = sorted.filter((value, at) => value !== sorted[at - 1])
  const bins = Math.min(MAX_BINS, Math.max(MIN_BINS, Math.round(values.length / ROWS_PER_BIN)))
  if (distinct.length < bins) return distinct.subarray(1).map((value, at) => (value + distinct[at]) / 2)
  const valueBins = bins - 1
  const quantiles = Array.from({ length: valueBins - 1 }, (_, at) => quantile(sorted, (at + 1) / valueBins))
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
    // The values have one bin more than they have edges, and the missing ones have another.
    binCount: edges.length + 2,
    train: Uint8Array.from(train, binOf),
    test: Uint8Array.from(test, binOf)
  }
}

/** The commonest levels get a bin each. The rest, and those that training never saw, share bin 0. */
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

/** A date gives its own value and each of its parts, as an analyst would give them to trees. Constants are left out. */
export function binColumn(column: Column, train: Int32Array, test: Int32Array): BinnedColumn[] {
  if (hasLevels(column)) return [binLevels(column.codes, train, test)]
  const binned = [binValues(valuesAt(column.values, train), valuesAt(column.values, test))]
  if (column.type === 'date') binned.push(...binDateParts(column, train, test))
  return binned.filter(({ binCount }) => binCount > 2 || column.values.some(Number.isNaN))
}
