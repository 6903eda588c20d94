// Registers the parts of chart.js, keeps its defaults in step with the theme, and holds the options that charts share.
import { Chart, type ChartType, type LegendItem, type Plugin, registerables } from 'chart.js'
import { MatrixController, MatrixElement } from 'chartjs-chart-matrix'
import { watchEffect } from 'vue'
import { axisTitles } from './axis-titles'
import { fitLegend } from './labels'
import { theme } from './theme'

Chart.register(...registerables, MatrixController, MatrixElement, axisTitles)

const { defaults } = Chart
defaults.locale = 'en-US'
defaults.animation = false
defaults.maintainAspectRatio = false
defaults.font.family = "'Inter Variable', system-ui, sans-serif"
defaults.plugins.legend.position = 'bottom'
Object.assign(defaults.plugins.legend.labels, { usePointStyle: true, boxWidth: 8, boxHeight: 8, padding: 12 })
Object.assign(defaults.plugins.tooltip, { usePointStyle: true, boxPadding: 4, padding: 8 })

/** Returns one entry of a legend for each dataset, with its whole name. */
export const datasetLegend = defaults.plugins.legend.labels.generateLabels
defaults.plugins.legend.labels.generateLabels = (chart) =>
  fitLegend(
    chart,
    datasetLegend(chart).filter(({ text }) => text)
  )
// The entry that counts the unlisted names has no dataset to hide.
const toggleDataset = defaults.plugins.legend.onClick
defaults.plugins.legend.onClick = (event, item, legend) => {
  if (item.datasetIndex !== undefined) toggleDataset.call(legend, event, item, legend)
}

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

/**
 * Returns the options for an axis title. chart.js leaves a blank line, which `axisTitles` fills. Every axis should have
 * a title.
 */
export function axisTitle(name: string): { title: object } {
  return { title: { display: true, text: ' ', name, color: theme.value.text } }
}

/** Returns the options for a legend with fixed items. Clicking an item does not hide a dataset. */
export function fixedLegend(items: LegendItem[]): object {
  const styledItems = items.map((item): LegendItem => ({
    pointStyle: 'rect',
    fontColor: theme.value.muted,
    ...item
  }))
  return {
    onClick: () => undefined,
    labels: { generateLabels: (chart: Chart) => fitLegend(chart, styledItems) }
  }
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
