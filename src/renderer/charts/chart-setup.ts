// Registers the parts of chart.js, keeps its defaults in step with the theme, and holds the options that charts share.
import { Chart, type ChartType, type LegendItem, type Plugin, type Scale, registerables } from 'chart.js'
import { MatrixController, MatrixElement } from 'chartjs-chart-matrix'
import { watchEffect } from 'vue'
import { shortened } from '#core/phrases'
import { theme } from './theme'

Chart.register(...registerables, MatrixController, MatrixElement)

const { defaults } = Chart
defaults.locale = 'en-US'
defaults.animation = false
defaults.maintainAspectRatio = false
defaults.font.family = "'Inter Variable', system-ui, sans-serif"
defaults.plugins.legend.position = 'bottom'
Object.assign(defaults.plugins.legend.labels, { usePointStyle: true, boxWidth: 8, boxHeight: 8, padding: 12 })
Object.assign(defaults.plugins.tooltip, { usePointStyle: true, boxPadding: 4, padding: 8 })

watchEffect(
  () => {
    const colours = theme.value
    defaults.color = colours.muted
    defaults.borderColor = colours.line
    Object.assign(defaults.plugins.tooltip, {
      backgroundColor: colours.text,
      titleColor: colours.surface,
      bodyColor: colours.surface,
      footerColor: colours.surface
    })
  },
  { flush: 'sync' }
)

/** The rough width of a letter, in pixels. */
const LETTER_WIDTH = 6.5
const MIN_TITLE_LENGTH = 24
/** A vertical axis has only about this share of the chart's height, since the legend takes the rest. */
const VERTICAL_AXIS_SHARE = 0.7

/** Returns the options for an axis title, shortened to fit. Every axis should have a title. */
export function axisTitle(name: string): { title: object } {
  function fittedText({ scale, chart }: { scale: Scale; chart: Chart }): string {
    const room = scale.isHorizontal() ? chart.width : VERTICAL_AXIS_SHARE * chart.height
    return shortened(name, Math.max(MIN_TITLE_LENGTH, Math.floor(room / LETTER_WIDTH)))
  }
  return { title: { display: true, text: fittedText, color: theme.value.text } }
}

/** Returns the options for a legend with fixed items. Clicking an item does not hide a dataset. */
export function fixedLegend(items: LegendItem[]): object {
  const styledItems = items.map((item) => ({ pointStyle: 'rect', fontColor: theme.value.muted, ...item }))
  return { onClick: () => undefined, labels: { generateLabels: () => styledItems } }
}

/** Makes a plugin that draws over the datasets. Any text that it draws is small, and centred on its position. */
export function overlayPlugin<Type extends ChartType>(draw: (chart: Chart<Type>) => void): Plugin<Type> {
  return {
    id: 'overlay',
    afterDatasetsDraw(chart) {
      chart.ctx.save()
      Object.assign(chart.ctx, {
        font: `11px ${defaults.font.family}`,
        textAlign: 'center',
        textBaseline: 'middle'
      })
      draw(chart)
      chart.ctx.restore()
    }
  }
}

/** Draws a bitmap of the canvas's own size, pixel for pixel. */
export function drawBitmap({ ctx }: Chart, bitmap: OffscreenCanvas): void {
  ctx.save()
  ctx.resetTransform()
  ctx.drawImage(bitmap, 0, 0)
  ctx.restore()
}

export { Chart }
