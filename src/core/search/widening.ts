// The widening rule of both searches: while the best candidates lie on an edge of the grid, try more values past that
// edge.
import type { Work } from '../work'

export const MAX_WIDENINGS = 3

export type Axis = 'cost' | 'gamma'
/** −1 is towards smaller values, and 1 towards larger ones. */
export type Direction = -1 | 1

/** Only the order along each axis matters here, so the coordinates may be values or grid indexes. */
export type GridPoint = Record<Axis, number | null>

export function otherAxis(axis: Axis): Axis {
  return axis === 'cost' ? 'gamma' : 'cost'
}

/**
 * Returns the directions along `axis` in which nothing has been tried beyond any of the `best` points. If one of
 * several tied points is not on the edge, the metric is flat there, so the grid is not widened.
 */
export function directionsToWiden(axis: Axis, best: GridPoint[], tried: GridPoint[]): Direction[] {
  if (best.length === 0) return []
  const across = otherAxis(axis)
  function hasTriedBeyond(point: GridPoint, direction: Direction): boolean {
    const line = tried.filter((other) => other[across] === point[across])
    return line.some((other) => direction * ((other[axis] ?? 0) - (point[axis] ?? 0)) > 0)
  }
  const directions: Direction[] = [-1, 1]
  return directions.filter((direction) => !best.some((point) => hasTriedBeyond(point, direction)))
}

/** Evaluates the extensions that `propose` returns, until it returns none or `MAX_WIDENINGS` rounds have run. */
export async function widenGrid<Extension>(
  work: Work,
  propose: () => Extension[],
  evaluate: (extensions: Extension[], round: number) => Promise<void>
): Promise<void> {
  for (let round = 0; round < MAX_WIDENINGS && !work.stopping; round++) {
    const extensions = propose()
    if (extensions.length === 0) return
    await evaluate(extensions, round)
  }
}
