import { formatNumber } from '#presentation/numbers'
import { sampleRows, seededRandom } from '../numeric/random'
import { quantile } from '../numeric/statistics'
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

export interface TrainingScope extends Scope {
  target: Target
}

/** What colours a chart: the classes, or the quarters of a numeric target. */
export interface Groups {
  names: string[]
  /** They are ranges, from low to high. */
  ordered: boolean
}

const ROWS_FOR_QUARTILES = 20_000

export function trainingScope(table: Table, settings: ScopeSettings): TrainingScope {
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

/** About `size` of the rows, in which no class has more than an even share, so that rare ones count. */
export function evenSample({ target, rows }: TrainingScope, size: number): Int32Array {
  const random = seededRandom(0, 'even sample')
  if (target.task === 'regress') return sampleRows(rows, size, random)
  const unseen = new Int32Array(target.classes.length)
  for (const row of rows) unseen[target.labels[row]]++
  const wanted = unseen.map(() => Math.max(10, size / unseen.length))
  return rows.filter((row) => {
    const label = target.labels[row]
    const taken = random() * unseen[label]-- < wanted[label]
    if (taken) wanted[label]--
    return taken
  })
}
