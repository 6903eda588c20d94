// Models the dependence between test rows that share a group or are close in time, for confidence intervals.
import { valuesAt } from '../numeric/arrays'
import { type Dependence, standardErrorOfMean, independent } from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'
import type { FitSettings } from '../settings/settings'
import { splitGroups, timesOf } from '../splits/split'
import { allRows, type Table } from '../table/table'
import { lossesOf } from '../tasks/tasks'
import type { TestPredictions } from '../tasks/test-predictions'

// A "stretch" is a block of rows that are consecutive in time. The "memory" is the autocorrelation time of the errors:
// the number of consecutive rows that carry as much information as one independent row.
const MIN_STRETCHES = 8
const MAX_STRETCHES = 20
/** The preferred length of a stretch, as a multiple of the memory. */
const MEMORIES_IN_A_STRETCH = 10

/**
 * Describes how the test rows depend on each other under this split. `predictions` come from one or more models on the
 * same rows, and the result is valid for all of them. `inflation` multiplies every variance.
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
 * Errors with a longer memory get longer stretches.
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

/** Cuts a series into `count` stretches of about equal length, and returns the stretch of each position. */
function equalStretches(length: number, count: number): Int32Array {
  return allRows(length).map((position) => Math.floor((position * count) / length))
}

/**
 * Estimates the memory of a series, as the larger of two estimates. The first is (1 + r) / (1 − r), where r is the
 * lag-1 autocorrelation. The second detects slower drift: it is the variance of the mean computed from stretches,
 * divided by the variance of the mean computed from single values.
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
