import type { PairedTest } from '#core/evaluate/paired-tests'
import { counted } from '#core/phrases'
import { metricInWords, metrics } from '#core/tasks/metrics'
import { formatDifference } from './evaluation'
import { formatMetric } from './metrics'
import { formatNumber } from './numbers'

export const SIGNIFICANT = 0.05

export function formatP(p: number): string {
  return p < 0.001 ? 'p < 0.001' : `p = ${formatNumber(p, 2)}`
}

/** Models' names are long and much alike, so the evidence calls the two by these. */
export const letters = ['A', 'B'] as const

const methodNames: Record<PairedTest['method'], string> = {
  mcnemar: 'Exact McNemar test',
  delong: 'DeLong’s test',
  bootstrap: 'Paired bootstrap',
  'corrected-t': 'Nadeau–Bengio corrected t-test'
}

const unitWords: Partial<Record<PairedTest['unit'], string>> = {
  group: ', by whole groups',
  stretch: ', by stretches of time'
}

export interface Verdict {
  /** Which model is better by more than chance explains, if either is. */
  winner: 0 | 1 | null
  headline: string
  evidence: string
  /** The test's name, its rows and its p-value. */
  method: string
}

export function verdictOf(test: PairedTest, names: [string, string]): Verdict {
  const { metric, scores, difference, p, method } = test
  const sign = metrics[metric].higherIsBetter ? 1 : -1
  const leader = sign * difference >= 0 ? 0 : 1
  const ahead = letters[leader]
  const [least, most] = test.interval.map((end) => (leader === 0 ? sign : -sign) * end).sort((a, b) => a - b)
  const size = (amount: number): string => formatDifference(metric, amount)
  const range =
    least >= 0
      ? `from ${size(least)} to ${size(most)} better`
      : `from ${size(least)} worse to ${size(most)} better`
  const measure = metricInWords(metric) + (method === 'corrected-t' ? ', averaged over the folds,' : '')
  const tied = Math.abs(difference) < 1e-12
  const standing = tied
    ? `Both have ${measure} ${formatMetric(metric, scores[0])}.`
    : `${ahead} is ahead by ${size(difference)}: ${measure} ${formatMetric(metric, scores[leader])} against ${formatMetric(metric, scores[1 - leader])}.`
  const reach =
    most > least ? ` On new rows ${tied ? ahead : 'it'} could be anything ${range} (95% interval).` : ''
  const real = p < SIGNIFICANT
  const rows =
    method === 'corrected-t'
      ? `the folds of ${counted(test.rows, 'training row')}`
      : counted(test.rows, 'held-out row')
  return {
    winner: real ? leader : null,
    headline: real
      ? `“${names[leader]}” is better in ${metricInWords(metric)}, by more than chance explains.`
      : tied
        ? 'Neither model is better on these rows.'
        : 'Too close to call: the difference could be chance.',
    evidence: standing + reach,
    method: `${methodNames[method]} on ${rows}${unitWords[test.unit] ?? ''}: ${formatP(p)}.`
  }
}
