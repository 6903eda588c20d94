/*
 * The values that a search tries: … 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10 …, four rungs to a power of ten.
 * The grid takes every second rung, and refinement those in between.
 */
const MANTISSAS = [1, 2, 3, 5]

export const GRID_STEP = 2

export function valueAt(rung: number): number {
  const power = Math.floor(rung / MANTISSAS.length)
  return Number(`${MANTISSAS[rung - power * MANTISSAS.length]}e${power}`)
}

export function rungOf(value: number): number {
  return Math.round(MANTISSAS.length * Math.log10(value))
}

/** The values that lie these numbers of rungs from a value. */
export function rungsFrom(value: number, offsets: number[]): number[] {
  return offsets.map((offset) => valueAt(rungOf(value) + offset))
}

/** Seven values of the grid, of which `below` come before the one nearest to `anchor`. */
export function gridAround(anchor: number, below: number): number[] {
  const nearest = GRID_STEP * Math.round((MANTISSAS.length * Math.log10(anchor)) / GRID_STEP)
  return Array.from({ length: 7 }, (_, place) => valueAt(nearest + GRID_STEP * (place - below)))
}
