// Columns as the few hundred bins that histogram trees split on.
import { valuesAt } from '../numeric/arrays'
import { quantile } from '../numeric/statistics'
import { dateParts } from '../features/date-parts'
import { evaluatorFor } from '../features/expression'
import { type Column, hasLevels } from '../table/table'

/** Bin 0 is the gap. */
export const BINS = 256
/** Finer bins than these cost time on a small table, and find nothing more. */
const FEWEST_BINS = 32
const ROWS_IN_A_BIN = 12

export interface Binned {
  /** Numbers' bins are in order. Levels' are not. */
  ordered: boolean
  count: number
  /** Set for a term, which has two bins: 0 for the many rows without it, and 1 for the few with it. */
  isTerm?: boolean
  train: Uint8Array
  test: Uint8Array
}

function byQuantiles(train: Float64Array, test: Float64Array): Binned {
  const sorted = train.filter((value) => !Number.isNaN(value)).sort()
  const distinct = sorted.filter((value, at) => value !== sorted[at - 1])
  const bins = Math.min(BINS, Math.max(FEWEST_BINS, Math.round(train.length / ROWS_IN_A_BIN)))
  const edges =
    distinct.length < bins
      ? distinct.subarray(1).map((value, at) => (value + distinct[at]) / 2)
      : Float64Array.from(
          new Set(Array.from({ length: bins - 2 }, (_, at) => quantile(sorted, (at + 1) / (bins - 1))))
        )
  const binOf = (value: number): number => {
    if (Number.isNaN(value)) return 0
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
    ordered: true,
    count: edges.length + 2,
    train: Uint8Array.from(train, binOf),
    test: Uint8Array.from(test, binOf)
  }
}

/** The commonest levels get a bin each. The rest, and those that training never saw, share the gap's. */
function byLevels(codes: Int32Array, train: Int32Array, test: Int32Array): Binned {
  const commonest = [...Map.groupBy(train, (row) => codes[row])]
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, BINS - 1)
  const bins = new Map(commonest.map(([code], place) => [code, place + 1]))
  const binOf = (row: number): number => bins.get(codes[row]) ?? 0
  return {
    ordered: false,
    count: bins.size + 1,
    train: Uint8Array.from(train, binOf),
    test: Uint8Array.from(test, binOf)
  }
}

/** A date gives its own value and each of its parts, as an analyst would give them to trees. */
export function binColumn(column: Column, train: Int32Array, test: Int32Array): Binned[] {
  if (hasLevels(column)) return [byLevels(column.codes, train, test)]
  const parts = column.type === 'date' ? Object.values(dateParts) : []
  const partBins = parts.map(({ of }) => {
    const evaluate = evaluatorFor(of({ op: 'value', source: column }), () => column)
    const [own, others] = [train, test].map((rows) => {
      const values = new Float64Array(rows.length)
      evaluate(rows, values)
      return values
    })
    return byQuantiles(own, others)
  })
  return [byQuantiles(valuesAt(column.values, train), valuesAt(column.values, test)), ...partBins].filter(
    ({ count }) => count > 2 || column.values.some(Number.isNaN)
  )
}
