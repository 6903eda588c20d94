import { Chart } from './chart-setup'
import { theme } from './theme'

/** The image is a 16:9 slide, with two device pixels for each pixel of its layout. */
const SLIDE = { width: 960, height: 540, density: 2, padding: 20 }
const TITLE_HEIGHT = 26
const CAPTION_LINE_HEIGHT = 16
const SPACE_ABOVE_CHART = 8

/** Draws a chart again at a slide's size, with its title and caption, on an opaque background. Returns the PNG. */
export async function chartImage(
  chart: Chart,
  title: string,
  caption: string
): Promise<Uint8Array<ArrayBuffer>> {
  const { width, height, density, padding } = SLIDE
  const slide = new OffscreenCanvas(width * density, height * density)
  const context = slide.getContext('2d')
  if (!context) throw new Error('There is no memory for the image.')
  context.scale(density, density)
  context.fillStyle = theme.value.surface
  context.fillRect(0, 0, width, height)
  context.textBaseline = 'top'
  context.fillStyle = theme.value.text
  context.font = `600 18px ${Chart.defaults.font.family}`
  context.fillText(title, padding, padding, width - 2 * padding)
  context.fillStyle = theme.value.muted
  context.font = `12px ${Chart.defaults.font.family}`
  const lines = wrapText(context, caption, width - 2 * padding)
  const captionTop = padding + TITLE_HEIGHT
  lines.forEach((line, index) => context.fillText(line, padding, captionTop + CAPTION_LINE_HEIGHT * index))

  // The chart on screen is resized for a moment, so that its own canvas can be copied.
  const top = captionTop + CAPTION_LINE_HEIGHT * lines.length + SPACE_ABOVE_CHART
  const area = { width: width - 2 * padding, height: height - top - padding / 2 }
  const options = chart.config.options ?? {}
  const { devicePixelRatio } = options
  const onScreen = { width: chart.width, height: chart.height }
  try {
    options.devicePixelRatio = density
    chart.resize(area.width, area.height)
    context.drawImage(chart.canvas, padding, top, area.width, area.height)
  } finally {
    options.devicePixelRatio = devicePixelRatio
    chart.resize(onScreen.width, onScreen.height)
  }
  const png = await slide.convertToBlob()
  return new Uint8Array(await png.arrayBuffer())
}

function wrapText(context: OffscreenCanvasRenderingContext2D, text: string, width: number): string[] {
  const lines: string[] = []
  for (const word of text.split(' ').filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`
    if (lines.length > 0 && context.measureText(longer).width <= width) lines[lines.length - 1] = longer
    else lines.push(word)
  }
  return lines
}
