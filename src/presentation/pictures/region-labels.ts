// Places the names of a picture's regions, for the window and the report alike.
import { shortenedApart } from '#core/short-names'
import type { Shapes } from '#core/view/picture'

const MAX_NAME_LENGTH = 20
/** The height of a label, in pixels. */
export const LABEL_HEIGHT = 18

/** A label, with its centre and its width in pixels. */
export interface RegionLabel {
  group: number
  text: string
  x: number
  y: number
  width: number
}

/** How a chart turns the axes' units and texts into pixels, and where its plotting area lies. */
export interface LabelFrame {
  toPixels(x: number, y: number): [number, number]
  widthOf(text: string): number
  area: { left: number; right: number; top: number; bottom: number }
}

function overlap(a: RegionLabel, b: RegionLabel): boolean {
  return Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < LABEL_HEIGHT
}

/** Each label is moved to lie within the plotting area. One that would cover another is left to the legend. */
export function placeRegionLabels(
  spots: Shapes['names'],
  groupNames: string[],
  frame: LabelFrame
): RegionLabel[] {
  if (spots.length === 0) return []
  const { left, right, top, bottom } = frame.area
  const texts = shortenedApart(groupNames, MAX_NAME_LENGTH)
  const placed: RegionLabel[] = []
  for (const spot of spots) {
    const text = texts[spot.group]
    const width = frame.widthOf(text)
    const [x, y] = frame.toPixels(spot.x, spot.y)
    const label = {
      group: spot.group,
      text,
      width,
      x: Math.max(left + width / 2, Math.min(right - width / 2, x)),
      y: Math.max(top + LABEL_HEIGHT / 2, Math.min(bottom - LABEL_HEIGHT / 2, y))
    }
    const isInView = x >= left && x <= right && y >= top && y <= bottom
    if (isInView && !placed.some((other) => overlap(label, other))) placed.push(label)
  }
  return placed
}
