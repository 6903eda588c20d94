import { Chart, registerables } from 'chart.js'
import { MatrixController, MatrixElement } from 'chartjs-chart-matrix'

import { watchEffect } from 'vue'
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
export function axisTitle(text: string): { title: { display: true; text: string; color: string } } {
  return {
    title: { display: true, text: text.length > 70 ? `${text.slice(0, 69)}…` : text, color: theme.value.text }
  }
}

export { Chart }
