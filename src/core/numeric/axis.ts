export type Range = [number, number]

/** The part of a plane that is on show. */
export interface Viewport {
  x: Range
  y: Range
}

export interface Axis {
  title: string
  /** What it spans before any zoom. */
  range: Range
  /** A category: level i takes the stretch from i − ½ to i + ½. */
  levels?: string[]
  /** Its values are days since 1970. */
  dates?: boolean
}

/** The span of the finite values, with a little room at each end. */
export function paddedRange(values: Iterable<number>, room = 0.05): Range {
  let least = Infinity
  let most = -Infinity
  for (const value of values) {
    if (!Number.isFinite(value)) continue
    if (value < least) least = value
    if (value > most) most = value
  }
  if (least > most) return [0, 1]
  const padding = (most - least) * room || Math.max(0.5, Math.abs(least) * 1e-6)
  return [least - padding, most + padding]
}

export function categoryRange(levels: number): Range {
  return [-0.5, levels - 0.5]
}

export function laneAxis(title: string, levels: string[]): Axis {
  return { title, levels, range: categoryRange(levels.length) }
}
