// Tested rows that are not independent: those of one group, or near each other in time.
import { valuesAt } from '../numeric/arrays'
import { type Dependence, standardErrorOfMean, independent } from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'
import type { FitSettings } from '../settings/settings'
import { splitGroups, timesOf } from '../splits/split'
import { allRows, type Table } from '../table/table'
import { lossesOf } from '../tasks/tasks'
import type { TestPredictions } from '../tasks/test-predictions'

const MIN_STRETCHES = 8
const MAX_STRETCHES = 20
/** A stretch should be this many times as long as the memory, which is how long errors stay alike. */
const MEMORIES_IN_A_STRETCH = 10

/**
 * Says how the tested rows depend on each other under this split. `predictions` are those of one or more models for
 * the same rows, and the answer suits them all. `inflation` is a further factor on every variance.
 */
export function dependenceOf(
  table: Table,
  { split }: Pick<FitSettings, 'split'>,
  predictions: TestPredictions[],
  inflation = 1
): Dependence {
  const { rows } = predictions[0]
  if (split.by !== 'time') return { groups: splitGroups(table, split, rows), inflation }
  const times = valuesAt(timesOf(table, split.column), rows)
  return { ...dependenceOverTime(times, predictions), inflation }
}

/**
 * Groups the rows into consecutive stretches of time, which then count as independent (the method of batch means).
 * The longer errors stay alike, the longer the stretches are.
 */
export function dependenceOverTime(times: Float64Array, predictions: TestPredictions[]): Dependence {
  const order = allRows(times.length).sort((a, b) => times[a] - times[b] || a - b)
  const memory = Math.max(...predictions.map((tested) => memoryOf(valuesAt(lossesOf(tested), order))))
  const wantedCount = Math.floor(times.length / (MEMORIES_IN_A_STRETCH * memory))
  const count = Math.min(MAX_STRETCHES, Math.max(MIN_STRETCHES, wantedCount))
  const stretches = equalStretches(times.length, count)
  const groups = new Int32Array(times.length)
  for (let at = 0; at < order.length; at++) groups[order[at]] = stretches[at]
  return { groups, memory, inflation: 1 }
}

/** Cuts a series into `count` stretches of about equal length, and gives the stretch of each position. */
function equalStretches(length: number, count: number): Int32Array {
  return allRows(length).map((position) => Math.floor((position * count) / length))
}

/**
 * Estimates how many consecutive values are worth one independent one. It takes the larger of two estimates. One is
 * (1 + r) / (1 − r), where r is the correlation of neighbours. The other catches a slower drift: it is the variance of
 * the mean by stretches, over that by single values.
 */
function memoryOf(series: Float64Array): number {
  const mean = meanOf(series)
  function autocovariance(lag: number): number {
    let sum = 0
    for (let at = lag; at < series.length; at++) sum += (series[at] - mean) * (series[at - lag] - mean)
    return sum
  }
  const correlation = autocovariance(1) / autocovariance(0)
  const byNeighbours = (1 + correlation) / (1 - correlation)

  const stretches = { groups: equalStretches(series.length, MAX_STRETCHES), inflation: 1 }
  const stretchError = standardErrorOfMean(series, stretches)?.error ?? 0
  const plainError = standardErrorOfMean(series, independent)?.error ?? 0
  const byDrift = (stretchError / plainError) ** 2
  // Both are NaN for a constant series.
  return Math.max(1, byNeighbours || 1, byDrift || 1)
}
