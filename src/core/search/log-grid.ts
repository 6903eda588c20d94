/*
 * The values that a search tries: … 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10 …, four steps to a power of ten.
 * The grid takes every second step, and refinement those in between.
 */
const MANTISSAS = [1, 2, 3, 5]

export const GRID_STEP = 2

export function gridValue(index: number): number {
  const power = Math.floor(index / MANTISSAS.length)
  return Number(`${MANTISSAS[index - power * MANTISSAS.length]}e${power}`)
}

export function gridIndexOf(value: number): number {
  return Math.round(MANTISSAS.length * Math.log10(value))
}

/** The values that lie these numbers of steps from a value. */
export function valuesAround(value: number, offsets: number[]): number[] {
  return offsets.map((offset) => gridValue(gridIndexOf(value) + offset))
}

/** Seven values of the grid, of which `below` come before the one nearest to `anchor`. */
export function gridAround(anchor: number, below: number): number[] {
  const nearest = GRID_STEP * Math.round((MANTISSAS.length * Math.log10(anchor)) / GRID_STEP)
  return Array.from({ length: 7 }, (_, place) => gridValue(nearest + GRID_STEP * (place - below)))
}
