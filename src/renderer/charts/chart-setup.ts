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

/** The options that give an axis its title. Every axis has one. */
const LETTER_PIXELS = 6.5

export function axisTitle(name: string): { title: object } {
  // An upright axis has only what the legend leaves of the height.
  const text = ({ scale, chart }: { scale: Scale; chart: Chart }): string =>
    shortened(
      name,
      Math.max(24, Math.floor((scale.isHorizontal() ? chart.width : 0.7 * chart.height) / LETTER_PIXELS))
    )
  return { title: { display: true, text, color: theme.value.text } }
}

/** A legend of given items, which hide nothing when they are clicked. */
export function fixedLegend(items: LegendItem[]): object {
  const labelled = items.map((item) => ({ pointStyle: 'rect', fontColor: theme.value.muted, ...item }))
  return { onClick: () => undefined, labels: { generateLabels: () => labelled } }
}

/** A plugin that draws over the datasets. Its text is small, and centred on its place. */
export function overlay<Type extends ChartType>(draw: (chart: Chart<Type>) => void): Plugin<Type> {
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
