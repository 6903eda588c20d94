import type { Rectangle, Size } from 'electron'

const MIN_SIZE = { width: 1100, height: 700 }
const DEFAULT_SIZE = { width: 1440, height: 900 }

export type Placement = Partial<Rectangle> & { minWidth: number; minHeight: number }

/**
 * Puts the window where it was last, but moves and shrinks it to fit into `area`. The minimum size is reduced
 * to fit the smallest screen.
 */
export function placeWindow(last: Rectangle | null, area: Rectangle, screens: Size[]): Placement {
  const wanted = last ?? DEFAULT_SIZE
  const size = {
    width: Math.min(wanted.width, area.width),
    height: Math.min(wanted.height, area.height),
    minWidth: Math.min(MIN_SIZE.width, ...screens.map(({ width }) => width)),
    minHeight: Math.min(MIN_SIZE.height, ...screens.map(({ height }) => height))
  }
  if (!last) return size
  const clamp = (value: number, min: number, max: number): number => Math.max(min, Math.min(value, max))
  return {
    ...size,
    x: clamp(last.x, area.x, area.x + area.width - size.width),
    y: clamp(last.y, area.y, area.y + area.height - size.height)
  }
}
