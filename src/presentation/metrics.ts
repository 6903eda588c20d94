import { type MetricName, metrics } from '#core/tasks/metrics'
import { formatNumber, formatPercent } from './numbers'

export function formatMetric(name: MetricName, value: number | null | undefined): string {
  if (value === null || value === undefined) return '–'
  const { unit } = metrics[name]
  if (unit !== 'none') return unit === 'share' ? formatPercent(value) : formatNumber(value)
  return value > 0.9995 && value < 1
    ? '>0.999'
    : value
        .toFixed(3)
        .replace(/^-(?=0\.000)/, '')
        .replace('-', '−')
}
