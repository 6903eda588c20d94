export type Range = [number, number]

/** The part of a plane that is visible. */
export interface Viewport {
  x: Range
  y: Range
}

export interface Axis {
  title: string
  /** The range of the axis before any zoom. */
  range: Range
  /** The level names, on a category axis. Level i covers the range from i − ½ to i + ½. */
  levels?: string[]
  /** If true, the values are days since 1970. */
  dates?: boolean
}

/** Returns the span of the finite values, with a little room at each end. */
export function paddedRange(values: Iterable<number>, paddingShare = 0.05): Range {
  let min = Infinity
  let max = -Infinity
  for (const value of values) {
    if (!Number.isFinite(value)) continue
    if (value < min) min = value
    if (value > max) max = value
  }
  if (min > max) return [0, 1]
  // Values that are all equal still need some width.
  const padding = (max - min) * paddingShare || Math.max(0.5, Math.abs(min) * 1e-6)
  return [min - padding, max + padding]
}

export function categoryRange(levelCount: number): Range {
  return [-0.5, levelCount - 0.5]
}

/** Makes an axis with one lane for each level of a category. */
export function categoryAxis(title: string, levels: string[]): Axis {
  return { title, levels, range: categoryRange(levels.length) }
}
