import type { Rectangle, Size } from 'electron'

const SMALLEST = { width: 1100, height: 700 }
const USUAL = { width: 1440, height: 900 }

export type Placement = Partial<Rectangle> & { minWidth: number; minHeight: number }

/** Where the window was last, moved and shrunk into `area`. Its least size fits every screen that it may be dragged to. */
export function placeWindow(last: Rectangle | null, area: Rectangle, screens: Size[]): Placement {
  const wanted = last ?? USUAL
  const size = {
    width: Math.min(wanted.width, area.width),
    height: Math.min(wanted.height, area.height),
    minWidth: Math.min(SMALLEST.width, ...screens.map(({ width }) => width)),
    minHeight: Math.min(SMALLEST.height, ...screens.map(({ height }) => height))
  }
  if (!last) return size
  const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most))
  return {
    ...size,
    x: clamp(last.x, area.x, area.x + area.width - size.width),
    y: clamp(last.y, area.y, area.y + area.height - size.height)
  }
}
