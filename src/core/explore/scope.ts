import { formatNumber } from '#presentation/numbers'
import { sampleRows, seededRandom } from '../numeric/random'
import { quantile } from '../numeric/statistics'
import type { TrainingRows } from '../relevance/training-rows'
import type { FitSettings } from '../settings/settings'
import { holdoutSplit } from '../splits/split'
import { allRows, type Table } from '../table/table'
import { readTarget, type Target } from '../tasks/target'

export type ScopeSettings = Pick<FitSettings, 'target' | 'task' | 'holdout' | 'seed' | 'split'>

/** The rows that a view may look at. Beside a target these are its training rows, never the holdout. */
export interface Scope {
  table: Table
  target: Target | null
  rows: Int32Array
}

/** What colours a chart: the classes, or the quarters of a numeric target. */
export interface Groups {
  names: string[]
  /** They are ranges, from low to high. */
  ordered: boolean
}

const ROWS_FOR_QUARTILES = 20_000

export function trainingScope(table: Table, settings: ScopeSettings): TrainingRows {
  const target = readTarget(table, { ...settings, positive: null })
  return { table, target, rows: holdoutSplit(table, target, settings).train }
}

export function wholeScope(table: Table): Scope {
  return { table, target: null, rows: allRows(table.rowCount) }
}

export function groupsOf({ target, rows }: Scope): { groups: Groups; groupOf: (row: number) => number } {
  if (!target) return { groups: { names: ['All rows'], ordered: false }, groupOf: () => 0 }
  if (target.task === 'classify')
    return { groups: { names: target.classes, ordered: false }, groupOf: (row) => target.labels[row] }
  const sorted = valuesAt(
    target.values,
    sampleRows(rows, ROWS_FOR_QUARTILES, seededRandom(0, 'quartiles'))
  ).sort()
  const quartiles = [0.25, 0.5, 0.75].map((share) => Number(quantile(sorted, share).toPrecision(4)))
  const cuts = [...new Set(quartiles)].filter((cut) => cut >= sorted[0] && cut < sorted[sorted.length - 1])
  const words = cuts.map((cut) => formatNumber(cut, 6))
  const names = [
    ...words.map((cut, index) => (index === 0 ? `up to ${cut}` : `${words[index - 1]} to ${cut}`)),
    cuts.length > 0 ? `over ${words.at(-1)}` : 'any'
  ]
  return {
    groups: { names: names, ordered: true },
    groupOf(row) {
      let group = 0
      while (target.values[row] > cuts[group]) group++
      return group
    }
  }
}

export function valuesAt(values: ArrayLike<number>, rows: Int32Array): Float64Array {
  const taken = new Float64Array(rows.length)
  for (let at = 0; at < rows.length; at++) taken[at] = values[rows[at]]
  return taken
}
