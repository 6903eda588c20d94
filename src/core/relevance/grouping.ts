import type { LevelColumn, ValueColumn } from '../table/table'

/** Rows are put in at most this many groups, and one more for the rest: gaps, or the rarest levels. */
export const MOST_GROUPS = 256
export const REST = MOST_GROUPS
/** Enough values to place the finest groups' edges. */
const VALUES_FOR_EDGES = 4 * MOST_GROUPS

/**
 * Groups rows by the quantile of their value, so that halving a group's number joins neighbours.
 * Equal values stay together, at the middle of their ranks.
 */
export function groupByQuantile({ values }: ValueColumn, rows: Int32Array, groups: Uint16Array): void {
  const present = new Float64Array(rows.length)
  let count = 0
  for (let index = 0; index < rows.length; index++) {
    const value = values[rows[index]]
    if (!Number.isNaN(value)) present[count++] = value
  }
  const size = Math.min(count, VALUES_FOR_EDGES)
  const sample = new Float64Array(size)
  for (let index = 0; index < size; index++) sample[index] = present[Math.floor((index * count) / size)]
  const { edges, groupBelow, groupAt } = edgesOf(sample.sort())

  for (let index = 0; index < rows.length; index++) {
    const value = values[rows[index]]
    let low = 0
    let high = edges.length - 1
    while (low < high) {
      const middle = (low + high) >> 1
      if (edges[middle] < value) low = middle + 1
      else high = middle
    }
    groups[index] = Number.isNaN(value) ? REST : edges[low] === value ? groupAt[low] : groupBelow[low]
  }
}

/** The distinct values and then infinity, each with its own group and that of the values just below it. */
function edgesOf(sorted: Float64Array): { edges: Float64Array; groupBelow: number[]; groupAt: number[] } {
  const groupOf = (rank: number): number =>
    Math.min(MOST_GROUPS - 1, Math.floor((MOST_GROUPS * rank) / sorted.length))
  const [edges, groupBelow, groupAt]: number[][] = [[], [], []]
  for (let first = 0, end = 0; first < sorted.length; first = end) {
    while (sorted[end] === sorted[first]) end++
    edges.push(sorted[first])
    groupBelow.push(groupOf(first))
    groupAt.push(groupOf((first + end) / 2))
  }
  return {
    edges: Float64Array.from([...edges, Infinity]),
    groupBelow: [...groupBelow, MOST_GROUPS - 1],
    groupAt: [...groupAt, MOST_GROUPS - 1]
  }
}

/**
 * Gives each of the commonest levels a group, the gap too. A level met once says nothing of any other
 * row, so it joins the rest. Ties go by the rows' order, since the codes depend on rows outside `rows`.
 */
export function groupByLevel({ codes, levels }: LevelColumn, rows: Int32Array, groups: Uint16Array): void {
  // Indexed by code + 1, which puts the gap first.
  const counts = new Int32Array(levels.length + 1)
  const repeated: number[] = []
  for (let index = 0; index < rows.length; index++) {
    const level = codes[rows[index]] + 1
    if (++counts[level] === 2) repeated.push(level)
  }
  const groupOf = new Uint16Array(counts.length).fill(REST)
  repeated
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, MOST_GROUPS)
    .forEach((level, group) => (groupOf[level] = group))
  for (let index = 0; index < rows.length; index++) groups[index] = groupOf[codes[rows[index]] + 1]
}
