// Paints the description of a bar chart as SVG.
import { shortenedApart } from '#core/short-names'
import type { BarChartDescription, ChartBar } from '#presentation/charts/description'
import { figure, markup, type Markup } from './html'
import { LEGEND_STROKE } from './line-chart'
import { FULL_WIDTH, legend, type LegendEntry, roundPixel, svg, textWidth } from './plot'
import { INK, MUTED } from './style'

const ROW_HEIGHT = 21
/** The pixels to the right of the longest bar, where its value is written. */
const VALUE_WIDTH = 110
const MAX_NAME_LENGTH = 40

/** A bar chart without tooltips, which a report does not show. */
type PrintedBarChart = Omit<BarChartDescription, 'bars'> & { bars: Omit<ChartBar, 'tooltip'>[] }

function legendEntry({ text, colour, line }: BarChartDescription['legend'][number]): LegendEntry {
  const symbol = line
    ? markup`<path d="${LEGEND_STROKE}" stroke="${colour}"/>`
    : markup`<rect x="-5" y="-5" width="10" height="10" fill="${colour}"/>`
  return { symbol, label: text }
}

export function barChartFigure(chart: PrintedBarChart): Markup {
  const { title, caption, axisTitle, bars } = chart
  const names = shortenedApart(
    bars.map(({ name }) => name),
    MAX_NAME_LENGTH
  )
  const left = 20 + textWidth(names)
  const areaWidth = FULL_WIDTH - left - VALUE_WIDTH
  const min = Math.min(0, ...bars.map(({ value, spread }) => value - spread))
  const max = Math.max(0, ...bars.map(({ value, spread }) => value + spread))
  const toPixel = (value: number): number => roundPixel(left + (areaWidth * (value - min)) / (max - min || 1))

  const rows = bars.map(({ value, spread, colour, valueText }, index) => {
    const top = index * ROW_HEIGHT
    const barStart = toPixel(Math.min(0, value))
    const barWidth = roundPixel(toPixel(Math.max(0, value)) - barStart)
    const textStart = toPixel(Math.max(0, value + spread)) + 6
    return [
      markup`<text x="${left - 8}" y="${top + 14}" text-anchor="end">${names[index]}</text>`,
      markup`<rect x="${barStart}" y="${top + 3}" width="${barWidth}" height="14" fill="${colour}"/>`,
      spread > 0 &&
        markup`<path d="M${toPixel(value - spread)} ${top + 10}H${toPixel(value + spread)}" stroke="${INK}"/>`,
      markup`<text x="${textStart}" y="${top + 14}" fill="${MUTED}">${valueText}</text>\n`
    ]
  })
  const bottom = bars.length * ROW_HEIGHT
  const axis = [
    markup`<path d="M${toPixel(0)} 0V${bottom}" stroke="${MUTED}"/>`,
    markup`<text x="${left + areaWidth / 2}" y="${bottom + 18}" text-anchor="middle">${axisTitle}</text>`
  ]
  const drawing = svg(title, FULL_WIDTH, bottom + 24, [rows, axis])
  return figure(title, [drawing, chart.legend.length > 0 && legend(chart.legend.map(legendEntry))], caption)
}
