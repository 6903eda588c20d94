// Puts rows into groups by one column: a number by its quantile, and a category by its level.
import { valuesAt, withoutMissing } from '../numeric/arrays'
import type { LevelColumn, ValueColumn } from '../table/table'

export const MAX_GROUPS = 256
/** An extra group for a numeric column's missing values, or a category's rarest levels. */
export const REST_GROUP = MAX_GROUPS
/** The size of the sample from which the quantile edges are estimated. */
const VALUES_FOR_EDGES = 4 * MAX_GROUPS

interface Edges {
  /** The distinct values in ascending order, and then infinity. */
  edges: Float64Array
  /** For each edge, the group of the values between it and the edge before. */
  groupBelow: number[]
  /** For each edge, the group of the values that equal it. */
  groupAt: number[]
}

/**
 * Writes each row's group to `groups`. The groups are quantiles in ascending order, so adjacent groups can be merged.
 * Equal values all get the group of their middle rank.
 */
export function groupByQuantile({ values }: ValueColumn, rows: Int32Array, groups: Uint16Array): void {
  const { edges, groupBelow, groupAt } = findEdges(sortedSample(values, rows))
  for (let index = 0; index < rows.length; index++) {
    const value = values[rows[index]]
    if (Number.isNaN(value)) {
      groups[index] = REST_GROUP
      continue
    }
    // A binary search finds the first edge that is not below the value.
    let low = 0
    let high = edges.length - 1
    while (low < high) {
      const middle = (low + high) >> 1
      if (edges[middle] < value) low = middle + 1
      else high = middle
    }
    groups[index] = edges[low] === value ? groupAt[low] : groupBelow[low]
  }
}

/** An evenly spaced sample of the rows' values, without the missing ones, in ascending order. */
function sortedSample(values: Float64Array, rows: Int32Array): Float64Array {
  const present = withoutMissing(valuesAt(values, rows))
  const count = present.length
  const size = Math.min(count, VALUES_FOR_EDGES)
  const sample = new Float64Array(size)
  for (let index = 0; index < size; index++) sample[index] = present[Math.floor((index * count) / size)]
  return sample.sort()
}

function findEdges(sorted: Float64Array): Edges {
  const lastGroup = MAX_GROUPS - 1
  const groupOfRank = (rank: number): number =>
    Math.min(lastGroup, Math.floor((MAX_GROUPS * rank) / sorted.length))
  const edges: number[] = []
  const groupBelow: number[] = []
  const groupAt: number[] = []
  // Each run of equal values starts at `first` and ends before `end`.
  for (let first = 0, end = 0; first < sorted.length; first = end) {
    while (sorted[end] === sorted[first]) end++
    edges.push(sorted[first])
    groupBelow.push(groupOfRank(first))
    groupAt.push(groupOfRank((first + end) / 2))
  }
  edges.push(Infinity)
  groupBelow.push(lastGroup)
  groupAt.push(lastGroup)
  return { edges: Float64Array.from(edges), groupBelow, groupAt }
}

/**
 * Writes each row's group to `groups`. Each of the most common levels gets a group, and "missing" counts as a level.
 * A level that occurs once cannot predict another row, so it goes to `REST_GROUP`. Ties are broken by row order and
 * not by code, because the codes depend on rows outside `rows`.
 */
export function groupByLevel({ codes, levels }: LevelColumn, rows: Int32Array, groups: Uint16Array): void {
  // These arrays are indexed by code + 1, because a missing value has the code −1.
  const counts = new Int32Array(levels.length + 1)
  const groupOfLevel = new Uint16Array(levels.length + 1).fill(REST_GROUP)
  const repeatedLevels: number[] = []
  for (let index = 0; index < rows.length; index++) {
    const level = codes[rows[index]] + 1
    counts[level]++
    if (counts[level] === 2) repeatedLevels.push(level)
  }
  const commonest = repeatedLevels.sort((a, b) => counts[b] - counts[a]).slice(0, MAX_GROUPS)
  for (const [group, level] of commonest.entries()) groupOfLevel[level] = group
  for (let index = 0; index < rows.length; index++) groups[index] = groupOfLevel[codes[rows[index]] + 1]
}
