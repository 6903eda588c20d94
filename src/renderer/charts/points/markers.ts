import { mix, withAlpha } from '#presentation/colours'
import type { ClassStyle } from '../class-style'
import { theme } from '../theme'

export type CanvasContext = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D

export interface Marker extends ClassStyle {
  radius: number
  hollow?: boolean
  ringed?: boolean
  crossed?: boolean
  selected?: boolean
  /** Hundreds of rings or crosses in the text’s colour would hide the classes, so they take the marker's colour. */
  quietRing?: boolean
  quietCross?: boolean
}

/** Corners in radii, sized so that the shapes look equally heavy. */
const corners: Record<Exclude<ClassStyle['shape'], 'circle'>, number[]> = {
  triangle: [0, -1.35, 1.2, 0.85, -1.2, 0.85],
  rect: [-0.88, -0.88, 0.88, -0.88, 0.88, 0.88, -0.88, 0.88],
  rectRot: [0, -1.25, 1.25, 0, 0, 1.25, -1.25, 0]
}

function outline(ctx: CanvasContext, shape: ClassStyle['shape'], x: number, y: number, radius: number): void {
  ctx.beginPath()
  if (shape === 'circle') return ctx.arc(x, y, radius, 0, 2 * Math.PI)
  const steps = corners[shape]
  for (let at = 0; at < steps.length; at += 2) ctx.lineTo(x + radius * steps[at], y + radius * steps[at + 1])
  ctx.closePath()
}

function stroke(ctx: CanvasContext, colour: string, width: number): void {
  ctx.strokeStyle = colour
  ctx.lineWidth = width
  ctx.stroke()
}

export function drawCross(
  ctx: CanvasContext,
  x: number,
  y: number,
  reach: number,
  colour = theme.value.text
): void {
  ctx.beginPath()
  for (const slope of [1, -1]) {
    ctx.moveTo(x - reach, y - slope * reach)
    ctx.lineTo(x + reach, y + slope * reach)
  }
  stroke(ctx, colour, reach > 4 ? 1.1 : 0.9)
}

export function drawRing(
  ctx: CanvasContext,
  x: number,
  y: number,
  radius: number,
  colour = withAlpha(theme.value.text, 0.6)
): void {
  outline(ctx, 'circle', x, y, radius)
  stroke(ctx, colour, radius > 5 ? 0.9 : 0.7)
}

export function drawMarker(ctx: CanvasContext, x: number, y: number, marker: Marker): void {
  const { colour, shape, radius } = marker
  const { surface, text } = theme.value
  if (marker.selected) {
    outline(ctx, 'circle', x, y, 2.1 * radius + 1)
    ctx.fillStyle = withAlpha(surface, 0.85)
    ctx.fill()
    stroke(ctx, text, 1.8)
  } else if (marker.ringed)
    drawRing(ctx, x, y, 2.1 * radius, marker.quietRing ? withAlpha(colour, 0.45) : undefined)
  if (marker.crossed) drawCross(ctx, x, y, 1.48 * radius, marker.quietCross ? mix(colour, text, 0.3) : text)
  outline(ctx, shape, x, y, marker.hollow ? radius - 0.3 : radius)
  ctx.fillStyle = marker.hollow ? withAlpha(surface, 0.8) : withAlpha(colour, marker.crossed ? 1 : 0.9)
  ctx.fill()
  if (marker.hollow) stroke(ctx, colour, radius > 2.5 ? 1.3 : 1)
}

const MOST_SPRITES = 2000
const sprites = new Map<string, ImageData>()

/** A marker as a square bitmap, no larger than it needs. Copying one is far quicker than drawing its paths. */
export function spriteOf(marker: Marker, density: number): ImageData {
  const key = JSON.stringify([marker, density, theme.value.surface])
  let sprite = sprites.get(key)
  if (sprite) return sprite
  const reach = marker.selected ? 2.1 * marker.radius + 2.5 : (marker.ringed ? 2.1 : 1.5) * marker.radius + 1
  const half = Math.ceil(reach * density)
  const ctx = new OffscreenCanvas(2 * half, 2 * half).getContext('2d', { willReadFrequently: true })
  if (!ctx) throw new Error('There is no memory for the chart.')
  ctx.scale(density, density)
  drawMarker(ctx, half / density, half / density, marker)
  if (sprites.size >= MOST_SPRITES) sprites.clear()
  sprites.set(key, (sprite = ctx.getImageData(0, 0, 2 * half, 2 * half)))
  return sprite
}
