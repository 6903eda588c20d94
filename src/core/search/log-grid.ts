/*
 * The values that a search tries: … 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10 …, four to each power of ten. A value's grid
 * index is its position in this series, where 1 has the index 0. A search starts with every second value, and may
 * refine its result with those in between.
 */
const MANTISSAS = [1, 2, 3, 5]

export const INDEXES_PER_DECADE = MANTISSAS.length
/** The distance in grid indexes between neighbours in an unrefined grid. */
export const GRID_STEP = 2

export function gridValue(index: number): number {
  const power = Math.floor(index / INDEXES_PER_DECADE)
  const mantissa = MANTISSAS[index - power * INDEXES_PER_DECADE]
  // Parsing gives exactly 0.03, where multiplying would leave a rounding error.
  return Number(`${mantissa}e${power}`)
}

/** The index of the grid value that is nearest to `value`. */
export function gridIndexOf(value: number): number {
  return Math.round(INDEXES_PER_DECADE * Math.log10(value))
}

/** The grid indexes from `first` to `last` inclusive, one grid step apart. */
export function gridIndexRange(first: number, last: number): number[] {
  const length = Math.floor((last - first) / GRID_STEP) + 1
  return Array.from({ length }, (_, step) => first + step * GRID_STEP)
}

/** The grid values whose indexes differ from that of `value` by these offsets. */
export function valuesAround(value: number, offsets: number[]): number[] {
  return offsets.map((offset) => gridValue(gridIndexOf(value) + offset))
}

/**
 * Returns an unrefined axis: the grid value nearest to `anchor`, with `below` smaller values and `above` larger
 * values.
 */
export function axisAround(anchor: number, { below, above }: { below: number; above: number }): number[] {
  const nearest = GRID_STEP * Math.round((INDEXES_PER_DECADE * Math.log10(anchor)) / GRID_STEP)
  return gridIndexRange(nearest - below * GRID_STEP, nearest + above * GRID_STEP).map(gridValue)
}
