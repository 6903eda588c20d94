import { MarginError } from '../errors'
import { valuesAt } from '../numeric/arrays'
import { meanOf } from '../numeric/statistics'
import { counted } from '../phrases'
import { columnNamed, type Table } from '../table/table'
import type { Target } from './target'

function refusal(message: string, rows?: number[]): MarginError {
  return new MarginError('bad-weights', message, {
    rows,
    remedies: [{ label: 'Count every row alike', change: { weightBy: null } }]
  })
}

/** By table row. Only the target's rows need one. */
export function readWeights(table: Table, name: string, target: Target): Float64Array {
  const column = columnNamed(table, name)
  if (name === target.name) throw refusal(`“${name}” is the target, so it cannot weight the rows too.`)
  if (column.type !== 'number')
    throw refusal(`Row weights must be numbers, and “${name}” is a ${column.type} column.`)
  const { values } = column
  const flaws: [string, (value: number) => boolean][] = [
    ['gap', Number.isNaN],
    ['negative weight', (value) => value < 0]
  ]
  for (const [flaw, has] of flaws) {
    const rows = [...target.rows.filter((row) => has(values[row]))]
    if (rows.length === 0) continue
    const where = `${rows.length > 1 ? 'the first ' : ''}in row ${rows[0] + 1}`
    throw refusal(
      `“${name}” has ${counted(rows.length, flaw)}, ${where}. Every row needs a weight of 0 or more.`,
      rows.slice(0, 1000)
    )
  }
  return values
}

/** The weights of some training rows, divided by their mean, so that C means what it does without them. */
export function trainingWeights({ weights }: Target, rows: Int32Array): Float64Array | undefined {
  if (!weights) return undefined
  const own = valuesAt(weights, rows)
  const mean = meanOf(own)
  if (mean === 0) throw refusal('Every training row has a weight of 0, so there is nothing to learn from.')
  if (!Number.isFinite(mean))
    throw refusal('The row weights are too large to compute with. Divide them by a constant.')
  return own.map((weight) => weight / mean)
}
