import { type MetricName, metrics } from '#core/tasks/metrics'
import { formatNumber, formatPercent } from './numbers'

export function formatMetric(name: MetricName, value: number | null | undefined): string {
  if (value === null || value === undefined) return '–'
  const { unit } = metrics[name]
  if (unit === 'share') return formatPercent(value)
  if (unit === 'target') return formatNumber(value)
  // A value below 1 is never rounded up to 1.000.
  if (value > 0.9995 && value < 1) return '>0.999'
  const text = value.toFixed(3)
  return text === '-0.000' ? '0.000' : text.replace('-', '−')
}
