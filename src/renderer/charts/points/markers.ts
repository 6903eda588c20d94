import type { ClassStyle } from '../class-style'
import { mix, theme, withAlpha } from '../theme'

export type Pen = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D

export interface Marker extends ClassStyle {
  radius: number
  hollow?: boolean
  ringed?: boolean
  crossed?: boolean
  selected?: boolean
  /** Among hundreds of rings or crosses, ink would blot out the classes, so they take the marker's colour. */
  quietRing?: boolean
  quietCross?: boolean
}

/** Corners in radii, sized so that the shapes look equally heavy. */
const corners: Record<Exclude<ClassStyle['shape'], 'circle'>, number[]> = {
  triangle: [0, -1.35, 1.2, 0.85, -1.2, 0.85],
  rect: [-0.88, -0.88, 0.88, -0.88, 0.88, 0.88, -0.88, 0.88],
  rectRot: [0, -1.25, 1.25, 0, 0, 1.25, -1.25, 0]
}

function outline(pen: Pen, shape: ClassStyle['shape'], x: number, y: number, radius: number): void {
  pen.beginPath()
  if (shape === 'circle') return pen.arc(x, y, radius, 0, 2 * Math.PI)
  const steps = corners[shape]
  for (let at = 0; at < steps.length; at += 2) pen.lineTo(x + radius * steps[at], y + radius * steps[at + 1])
  pen.closePath()
}

function stroke(pen: Pen, colour: string, width: number): void {
  pen.strokeStyle = colour
  pen.lineWidth = width
  pen.stroke()
}

export function drawCross(pen: Pen, x: number, y: number, reach: number, colour = theme.value.text): void {
  pen.beginPath()
  for (const slope of [1, -1]) {
    pen.moveTo(x - reach, y - slope * reach)
    pen.lineTo(x + reach, y + slope * reach)
  }
  stroke(pen, colour, reach > 4 ? 1.1 : 0.9)
}

export function drawRing(
  pen: Pen,
  x: number,
  y: number,
  radius: number,
  colour = withAlpha(theme.value.text, 0.6)
): void {
  outline(pen, 'circle', x, y, radius)
  stroke(pen, colour, radius > 5 ? 0.9 : 0.7)
}

export function drawMarker(pen: Pen, x: number, y: number, marker: Marker): void {
  const { colour, shape, radius } = marker
  const { surface, text } = theme.value
  if (marker.selected) {
    outline(pen, 'circle', x, y, 2.1 * radius + 1)
    pen.fillStyle = withAlpha(surface, 0.85)
    pen.fill()
    stroke(pen, text, 1.8)
  } else if (marker.ringed)
    drawRing(pen, x, y, 2.1 * radius, marker.quietRing ? withAlpha(colour, 0.45) : undefined)
  if (marker.crossed) drawCross(pen, x, y, 1.48 * radius, marker.quietCross ? mix(colour, text, 0.3) : text)
  outline(pen, shape, x, y, marker.hollow ? radius - 0.3 : radius)
  pen.fillStyle = marker.hollow ? withAlpha(surface, 0.8) : withAlpha(colour, marker.crossed ? 1 : 0.9)
  pen.fill()
  if (marker.hollow) stroke(pen, colour, radius > 2.5 ? 1.3 : 1)
}

const MOST_STAMPS = 2000
const stamps = new Map<string, ImageData>()

/** A marker as a square bitmap, no larger than it needs. Stamping one is far quicker than drawing its paths. */
export function stampOf(marker: Marker, density: number): ImageData {
  const key = JSON.stringify([marker, density, theme.value.surface])
  let stamp = stamps.get(key)
  if (stamp) return stamp
  const reach = marker.selected ? 2.1 * marker.radius + 2.5 : (marker.ringed ? 2.1 : 1.5) * marker.radius + 1
  const half = Math.ceil(reach * density)
  const pen = new OffscreenCanvas(2 * half, 2 * half).getContext('2d', { willReadFrequently: true })
  if (!pen) throw new Error('There is no memory for the chart.')
  pen.scale(density, density)
  drawMarker(pen, half / density, half / density, marker)
  if (stamps.size >= MOST_STAMPS) stamps.clear()
  stamps.set(key, (stamp = pen.getImageData(0, 0, 2 * half, 2 * half)))
  return stamp
}
