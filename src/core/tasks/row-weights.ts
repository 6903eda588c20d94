// Reads, checks and normalises the weights of rows.
import { MarginError } from '../errors'
import { valuesAt } from '../numeric/arrays'
import { meanOf } from '../numeric/statistics'
import { counted } from '../phrases'
import { columnNamed, type Table } from '../table/table'
import type { Target } from './target'

/** The maximum number of invalid rows that an error lists. */
const MAX_LISTED_ROWS = 1000

function weightsError(message: string, rows?: number[]): MarginError {
  return new MarginError('bad-weights', message, {
    rows,
    remedies: [{ label: 'Count every row alike', change: { weightBy: null } }]
  })
}

/** Reads a weight for each table row. Only the rows that have a target need a valid one. */
export function readWeights(table: Table, name: string, target: Target): Float64Array {
  const column = columnNamed(table, name)
  if (name === target.name) throw weightsError(`“${name}” is the target, so it cannot weight the rows too.`)
  if (column.type !== 'number')
    throw weightsError(`Row weights must be numbers, and “${name}” is a ${column.type} column.`)
  const { values } = column
  const refuseRows = (fault: string, hasFault: (weight: number) => boolean): void => {
    const rows = [...target.rows.filter((row) => hasFault(values[row]))]
    if (rows.length === 0) return
    const where = rows.length > 1 ? `the first in row ${rows[0] + 1}` : `in row ${rows[0] + 1}`
    throw weightsError(
      `“${name}” has ${counted(rows.length, fault)}, ${where}. Every row needs a weight of 0 or more.`,
      rows.slice(0, MAX_LISTED_ROWS)
    )
  }
  refuseRows('missing value', Number.isNaN)
  refuseRows('negative weight', (weight) => weight < 0)
  return values
}

/** Divides the training rows' weights by their mean, so that C means the same as it does without weights. */
export function trainingWeights({ weights }: Target, rows: Int32Array): Float64Array | undefined {
  if (!weights) return undefined
  const rowWeights = valuesAt(weights, rows)
  const mean = meanOf(rowWeights)
  if (mean === 0)
    throw weightsError('Every training row has a weight of 0, so there is nothing to learn from.')
  if (!Number.isFinite(mean))
    throw weightsError('The row weights are too large to compute with. Divide them by a constant.')
  return rowWeights.map((weight) => weight / mean)
}
