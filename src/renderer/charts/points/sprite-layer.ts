// Thousands of markers are blended into one bitmap by hand. Without a graphics card that is several
// times quicker than a canvas call for each.
import type { Chart } from 'chart.js'
import { drawBitmap } from '../chart-setup'

export interface SpriteLayer {
  /** Centres a square sprite on a device pixel. */
  draw(image: ImageData, x: number, y: number, opacity: number): void
  /** Puts all the sprites on the chart. */
  finish(): void
}

/** One at a time is in use, so all charts share it. */
let shared: { canvas: OffscreenCanvas; pixels: ImageData } | undefined

function blend(
  { data: into, width, height }: ImageData,
  { data: from, width: size }: ImageData,
  left: number,
  top: number,
  opacity: number
): void {
  const firstColumn = Math.max(0, -left)
  const endColumn = Math.min(size, width - left)
  for (let row = Math.max(0, -top); row < Math.min(size, height - top); row++) {
    for (let column = firstColumn; column < endColumn; column++) {
      const source = 4 * (row * size + column)
      if (from[source + 3] === 0) continue
      const target = 4 * ((top + row) * width + left + column)
      const cover = opacity * from[source + 3]
      const total = cover + into[target + 3] * (1 - cover / 255)
      const share = cover / total
      for (let channel = 0; channel < 3; channel++)
        into[target + channel] += share * (from[source + channel] - into[target + channel])
      into[target + 3] = total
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
    draw: (image, x, y, opacity) =>
      blend(pixels, image, Math.round(x) - image.width / 2, Math.round(y) - image.width / 2, opacity),
    finish() {
      canvas.getContext('2d')?.putImageData(pixels, 0, 0)
      drawBitmap(chart, canvas)
    }
  }
}
