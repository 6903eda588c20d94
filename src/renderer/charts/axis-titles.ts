// Draws the titles of a chart's axes. chart.js would clip a long one, and knows its room only after the layout.
import type { Chart, Plugin, Scale } from 'chart.js'
import { shortenedApart } from '#core/short-names'
import { FONT_SIZE, textWidth } from './labels'

const MIN_LENGTH = 12
/** The distance from the outer edge of an axis to the middle of its title, in pixels. */
const INSET = 10

interface TitleOptions {
  name?: string
  color?: string
}

const titleOf = (scale: Scale): TitleOptions => (scale.options as { title?: TitleOptions }).title ?? {}

/** `names` has the titles of all the axes, so that they are shortened to differ. */
function fitTitle(chart: Chart, names: string[], index: number, room: number): string {
  let text = names[index]
  for (
    let length = text.length;
    length > MIN_LENGTH && textWidth(chart, text) > room;
    length = Math.floor(0.95 * length)
  )
    text = shortenedApart(names, length)[index]
  return text
}

function drawTitle(chart: Chart, scale: Scale, names: string[], index: number): void {
  const { ctx } = chart
  const isHorizontal = scale.isHorizontal()
  // A title may reach beyond its axis, to the chart's edges, but not down into the legend.
  const room = isHorizontal ? chart.width : scale.bottom + FONT_SIZE
  const text = fitTitle(chart, names, index, room - 4)
  const halfWidth = textWidth(chart, text) / 2 + 2
  const middle = isHorizontal ? (scale.left + scale.right) / 2 : (scale.top + scale.bottom) / 2
  const position = Math.max(halfWidth, Math.min(room - halfWidth, middle))

  ctx.save()
  if (isHorizontal) {
    ctx.translate(position, scale.bottom - INSET)
  } else {
    ctx.translate(scale.position === 'right' ? scale.right - INSET : scale.left + INSET, position)
    ctx.rotate(-Math.PI / 2)
  }
  const font = `${FONT_SIZE}px ${chart.options.font?.family}`
  Object.assign(ctx, { font, fillStyle: titleOf(scale).color, textAlign: 'center', textBaseline: 'middle' })
  ctx.fillText(text, 0, 0)
  ctx.restore()
}

export const axisTitles: Plugin = {
  id: 'axisTitles',
  afterDatasetsDraw(chart) {
    const titled = Object.values(chart.scales).filter((scale) => scale.options.display && titleOf(scale).name)
    const names = titled.map((scale) => titleOf(scale).name ?? '')
    titled.forEach((scale, index) => drawTitle(chart, scale, names, index))
  }
}
