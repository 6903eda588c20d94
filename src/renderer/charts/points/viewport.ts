import type { Range, Viewport } from '#core/numeric/axis'

/** How far in and out a chart zooms, against its full extent. */
const CLOSEST = 1e-4
const WIDEST = 20

function zoomedRange([from, to]: Range, full: Range, factor: number, share: number): Range {
  const span = Math.min(
    Math.max((to - from) / factor, CLOSEST * (full[1] - full[0])),
    WIDEST * (full[1] - full[0])
  )
  const pivot = from + share * (to - from)
  return [pivot - share * span, pivot + (1 - share) * span]
}

/** Magnifies by `factor` about a point, given as shares of the width and height from the bottom left. */
export function zoomed(shown: Viewport, full: Viewport, factor: number, [across, up] = [0.5, 0.5]): Viewport {
  return { x: zoomedRange(shown.x, full.x, factor, across), y: zoomedRange(shown.y, full.y, factor, up) }
}

/** Moves the view by shares of its own width and height. */
export function panned({ x, y }: Viewport, across: number, up: number): Viewport {
  const moved = ([from, to]: Range, share: number): Range => [
    from + share * (to - from),
    to + share * (to - from)
  ]
  return { x: moved(x, across), y: moved(y, up) }
}
