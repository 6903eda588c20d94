// Blends thousands of markers into one bitmap in JavaScript. Without a graphics card, this is several times faster
// than one canvas call for each marker.
import type { Chart } from 'chart.js'
import { drawBitmap } from '../chart-setup'

export interface SpriteLayer {
  /** Centres a square sprite on a device pixel. */
  draw(sprite: ImageData, x: number, y: number, opacity: number): void
  /** Puts all the sprites on the chart. */
  finish(): void
}

/** Only one chart draws at a time, so they all share one bitmap. */
let shared: { canvas: OffscreenCanvas; pixels: ImageData } | undefined

/** Lays a sprite over the bitmap by "source over" compositing. Each pixel is four bytes: red, green, blue and alpha. */
// eslint-disable-next-line max-params -- It runs for every point of every frame, so it allocates no object.
function blend(bitmap: ImageData, sprite: ImageData, left: number, top: number, opacity: number): void {
  const { data: into, width, height } = bitmap
  const { data: from, width: size } = sprite
  const firstColumn = Math.max(0, -left)
  const endColumn = Math.min(size, width - left)
  for (let row = Math.max(0, -top); row < Math.min(size, height - top); row++) {
    for (let column = firstColumn; column < endColumn; column++) {
      const source = 4 * (row * size + column)
      if (from[source + 3] === 0) continue
      const target = 4 * ((top + row) * width + left + column)
      const spriteAlpha = opacity * from[source + 3]
      const blendedAlpha = spriteAlpha + into[target + 3] * (1 - spriteAlpha / 255)
      const spriteShare = spriteAlpha / blendedAlpha
      for (let channel = 0; channel < 3; channel++)
        into[target + channel] += spriteShare * (from[source + channel] - into[target + channel])
      into[target + 3] = blendedAlpha
    }
  }
}

export function spriteLayer(chart: Chart): SpriteLayer {
  const width = Math.max(1, chart.canvas.width)
  const height = Math.max(1, chart.canvas.height)
  if (shared?.canvas.width === width && shared.canvas.height === height) shared.pixels.data.fill(0)
  else shared = { canvas: new OffscreenCanvas(width, height), pixels: new ImageData(width, height) }
  const { canvas, pixels } = shared
  return {
    draw(sprite, x, y, opacity) {
      const half = sprite.width / 2
      blend(pixels, sprite, Math.round(x) - half, Math.round(y) - half, opacity)
    },
    finish() {
      canvas.getContext('2d')?.putImageData(pixels, 0, 0)
      drawBitmap(chart, canvas)
    }
  }
}
