// Draws the marker of one point on a canvas.
import type { ClassStyle, MarkerShape } from '#presentation/charts/styles'
import { mix, withAlpha } from '#presentation/colours'
import { theme } from '../theme'

export type CanvasContext = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D

export interface Marker extends ClassStyle {
  radius: number
  hollow?: boolean
  ringed?: boolean
  crossed?: boolean
  selected?: boolean
  /** A quiet ring or cross uses the marker's colour. Hundreds of them in the text colour would hide the classes. */
  quietRing?: boolean
  quietCross?: boolean
}

/** The size and colour of a ring or a cross. */
interface RingOrCrossStyle {
  radius: number
  colour?: string
}

/** The radius of a ring or a halo, and the arm length of a cross, as multiples of the marker's radius. */
const RING_RADII = 2.1
const CROSS_RADII = 1.48

/** Each shape's corners as x₀, y₀, x₁, y₁ and so on, in radii. They are sized so that the shapes look equally heavy. */
const CORNERS: Record<Exclude<MarkerShape, 'circle'>, number[]> = {
  triangle: [0, -1.35, 1.2, 0.85, -1.2, 0.85],
  rect: [-0.88, -0.88, 0.88, -0.88, 0.88, 0.88, -0.88, 0.88],
  rectRot: [0, -1.25, 1.25, 0, 0, 1.25, -1.25, 0]
}

function traceShape(
  ctx: CanvasContext,
  x: number,
  y: number,
  { shape, radius }: Pick<Marker, 'shape' | 'radius'>
): void {
  ctx.beginPath()
  if (shape === 'circle') {
    ctx.arc(x, y, radius, 0, 2 * Math.PI)
    return
  }
  const corners = CORNERS[shape]
  for (let at = 0; at < corners.length; at += 2)
    ctx.lineTo(x + radius * corners[at], y + radius * corners[at + 1])
  ctx.closePath()
}

function stroke(ctx: CanvasContext, colour: string, width: number): void {
  ctx.strokeStyle = colour
  ctx.lineWidth = width
  ctx.stroke()
}

function fill(ctx: CanvasContext, colour: string): void {
  ctx.fillStyle = colour
  ctx.fill()
}

export function drawCross(
  ctx: CanvasContext,
  x: number,
  y: number,
  { radius, colour }: RingOrCrossStyle
): void {
  ctx.beginPath()
  for (const slope of [1, -1]) {
    ctx.moveTo(x - radius, y - slope * radius)
    ctx.lineTo(x + radius, y + slope * radius)
  }
  stroke(ctx, colour ?? theme.value.text, radius > 4 ? 1.1 : 0.9)
}

export function drawRing(
  ctx: CanvasContext,
  x: number,
  y: number,
  { radius, colour }: RingOrCrossStyle
): void {
  traceShape(ctx, x, y, { shape: 'circle', radius })
  stroke(ctx, colour ?? withAlpha(theme.value.text, 0.6), radius > 5 ? 0.9 : 0.7)
}

export function drawMarker(ctx: CanvasContext, x: number, y: number, marker: Marker): void {
  const { colour, shape, radius } = marker
  const { surface, text } = theme.value
  if (marker.selected) {
    traceShape(ctx, x, y, { shape: 'circle', radius: RING_RADII * radius + 1 })
    fill(ctx, withAlpha(surface, 0.85))
    stroke(ctx, text, 1.8)
  } else if (marker.ringed) {
    const ringColour = marker.quietRing ? withAlpha(colour, 0.45) : undefined
    drawRing(ctx, x, y, { radius: RING_RADII * radius, colour: ringColour })
  }
  if (marker.crossed) {
    const crossColour = marker.quietCross ? mix(colour, text, 0.3) : text
    drawCross(ctx, x, y, { radius: CROSS_RADII * radius, colour: crossColour })
  }
  if (marker.hollow) {
    traceShape(ctx, x, y, { shape, radius: radius - 0.3 })
    fill(ctx, withAlpha(surface, 0.8))
    stroke(ctx, colour, radius > 2.5 ? 1.3 : 1)
  } else {
    traceShape(ctx, x, y, { shape, radius })
    fill(ctx, withAlpha(colour, marker.crossed ? 1 : 0.9))
  }
}

const MAX_CACHED_SPRITES = 2000
const spriteCache = new Map<string, ImageData>()

/** Says how many pixels a marker reaches from its centre, with its strokes. */
function markerReach({ radius, selected, ringed }: Marker): number {
  if (selected) return RING_RADII * radius + 2.5
  return (ringed ? RING_RADII : 1.5) * radius + 1
}

/** Returns a marker as the smallest square bitmap that holds it. Copying that is far quicker than drawing its paths. */
export function spriteOf(marker: Marker, pixelRatio: number): ImageData {
  const key = JSON.stringify([marker, pixelRatio, theme.value.surface])
  const cached = spriteCache.get(key)
  if (cached) return cached

  const half = Math.ceil(markerReach(marker) * pixelRatio)
  const ctx = new OffscreenCanvas(2 * half, 2 * half).getContext('2d', { willReadFrequently: true })
  if (!ctx) throw new Error('There is no memory for the chart.')
  ctx.scale(pixelRatio, pixelRatio)
  drawMarker(ctx, half / pixelRatio, half / pixelRatio, marker)
  const sprite = ctx.getImageData(0, 0, 2 * half, 2 * half)
  if (spriteCache.size >= MAX_CACHED_SPRITES) spriteCache.clear()
  spriteCache.set(key, sprite)
  return sprite
}
