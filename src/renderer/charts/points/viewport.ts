// Zooms and pans the visible ranges of a chart.
import type { Range, Viewport } from '#core/numeric/axis'

/** The narrowest and the widest span that a chart zooms to, as multiples of its full span. */
const MIN_SPAN = 1e-4
const MAX_SPAN = 20

/** The value that lies `centre` of the way along the range stays where it is. */
function zoomRange([from, to]: Range, full: Range, factor: number, centre: number): Range {
  const fullSpan = full[1] - full[0]
  const span = Math.min(Math.max((to - from) / factor, MIN_SPAN * fullSpan), MAX_SPAN * fullSpan)
  const pivot = from + centre * (to - from)
  return [pivot - centre * span, pivot + (1 - centre) * span]
}

/** Magnifies the view by `factor`. The centre is given as shares of the width and height, from the bottom left. */
export function zoom(current: Viewport, full: Viewport, factor: number, centre = [0.5, 0.5]): Viewport {
  return {
    x: zoomRange(current.x, full.x, factor, centre[0]),
    y: zoomRange(current.y, full.y, factor, centre[1])
  }
}

function shiftRange([from, to]: Range, share: number): Range {
  const shift = share * (to - from)
  return [from + shift, to + shift]
}

/** Moves the view by shares of its own width and height. */
export function pan({ x, y }: Viewport, right: number, up: number): Viewport {
  return { x: shiftRange(x, right), y: shiftRange(y, up) }
}
