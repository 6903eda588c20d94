// Tested rows that are not independent: those of one group, or near each other in time.
import { valuesAt } from '../numeric/arrays'
import { type Dependence, errorOfMean, independent } from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'
import type { FitSettings } from '../settings/settings'
import { splitGroups, timesOf } from '../splits/split'
import { allRows, type Table } from '../table/table'
import { lossesOf } from '../tasks/tasks'
import type { TestPredictions } from '../tasks/test-predictions'

const FEWEST_STRETCHES = 8
const MOST_STRETCHES = 20
/** A stretch should be this many times as long as errors stay alike. */
const MEMORIES_IN_A_STRETCH = 10

/** Of rows that were tested in this way. Several models' predictions for the same rows get one that suits them all. */
export function dependenceOf(
  table: Table,
  { split }: Pick<FitSettings, 'split'>,
  tested: TestPredictions[],
  inflation = 1
): Dependence {
  const { rows } = tested[0]
  if (split.by === 'time')
    return { ...inStretches(valuesAt(timesOf(table, split.column), rows), tested), inflation }
  return { groups: splitGroups(table, split, rows), inflation }
}

/** Consecutive stretches of time count as the units (batch means), and are longer the longer errors stay alike. */
export function inStretches(times: Float64Array, tested: TestPredictions[]): Dependence {
  const order = allRows(times.length).sort((a, b) => times[a] - times[b] || a - b)
  const memory = Math.max(...tested.map((own) => memoryOf(valuesAt(lossesOf(own), order))))
  const count = Math.floor(times.length / (MEMORIES_IN_A_STRETCH * memory))
  const groups = new Int32Array(times.length)
  cut(times.length, Math.min(MOST_STRETCHES, Math.max(FEWEST_STRETCHES, count))).forEach(
    (group, place) => (groups[order[place]] = group)
  )
  return { groups, memory, inflation: 1 }
}

const cut = (length: number, count: number): Int32Array =>
  allRows(length).map((place) => Math.floor((place * count) / length))

/** How many consecutive values are worth one independent one: by the correlation r of neighbours, (1 + r) / (1 − r), or by a slower drift. */
function memoryOf(series: Float64Array): number {
  const mean = meanOf(series)
  const moment = (lag: number): number =>
    series.reduce((sum, value, at) => (at < lag ? sum : sum + (value - mean) * (series[at - lag] - mean)), 0)
  const correlation = moment(1) / moment(0)
  const batched = errorOfMean(series, { groups: cut(series.length, MOST_STRETCHES), inflation: 1 })
  const drift = ((batched?.error ?? 0) / (errorOfMean(series, independent)?.error ?? 0)) ** 2
  return Math.max(1, (1 + correlation) / (1 - correlation) || 1, drift || 1)
}
