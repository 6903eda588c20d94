// A paired test between two models, in words.
import type { PairedTest } from '#core/evaluate/paired-tests'
import { counted } from '#core/phrases'
import { metricInWords, metrics } from '#core/tasks/metrics'
import { formatDifference, NEGLIGIBLE_DIFFERENCE } from './evaluation'
import { formatMetric } from './metrics'
import { formatNumber } from './numbers'

/** A difference counts as more than chance if its p-value is below this. */
export const SIGNIFICANCE_LEVEL = 0.05

export function formatP(p: number): string {
  return p < 0.001 ? 'p < 0.001' : `p = ${formatNumber(p, 2)}`
}

/** Short labels for the two models, whose names are often long and similar. */
export const modelLetters = ['A', 'B'] as const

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
  /** The index of the significantly better model, or null if neither is. */
  winner: 0 | 1 | null
  headline: string
  evidence: string
  /** A sentence with the test's name, its rows and its p-value. */
  method: string
}

const isTie = ({ difference }: PairedTest): boolean => Math.abs(difference) < NEGLIGIBLE_DIFFERENCE

function describeLead(test: PairedTest, leader: 0 | 1): string {
  const { metric, scores, difference, method } = test
  const metricName =
    method === 'corrected-t' ? `${metricInWords(metric)}, averaged over the folds,` : metricInWords(metric)
  if (isTie(test)) return `Both have ${metricName} ${formatMetric(metric, scores[0])}.`
  const comparison = `${formatMetric(metric, scores[leader])} against ${formatMetric(metric, scores[1 - leader])}`
  return `${modelLetters[leader]} is ahead by ${formatDifference(metric, difference)}: ${metricName} ${comparison}.`
}

/**
 * Returns a sentence to append, with the interval of the leader's advantage. Returns '' if the interval has no width.
 */
function describeUncertainty(test: PairedTest, leader: 0 | 1): string {
  const { metric, interval } = test
  // The difference is first model minus second model. `sign` makes it positive when the leader is better.
  const sign = metrics[metric].higherIsBetter === (leader === 0) ? 1 : -1
  const [worst, best] = interval.map((end) => sign * end).sort((a, b) => a - b)
  if (!(best > worst)) return ''
  const from = worst >= 0 ? formatDifference(metric, worst) : `${formatDifference(metric, worst)} worse`
  const subject = isTie(test) ? modelLetters[leader] : 'it'
  return ` On new rows ${subject} could be anything from ${from} to ${formatDifference(metric, best)} better (95% interval).`
}

function describeMethod({ method, rows, unit, p }: PairedTest): string {
  const testedRows =
    method === 'corrected-t' ? `the folds of ${counted(rows, 'training row')}` : counted(rows, 'held-out row')
  return `${methodNames[method]} on ${testedRows}${unitWords[unit] ?? ''}: ${formatP(p)}.`
}

export function describeVerdict(test: PairedTest, names: [string, string]): Verdict {
  const { metric, difference, p } = test
  const firstModelsLead = metrics[metric].higherIsBetter ? difference : -difference
  const leader = firstModelsLead >= 0 ? 0 : 1
  const isSignificant = p < SIGNIFICANCE_LEVEL

  let headline = 'Too close to call: the difference could be chance.'
  if (isSignificant)
    headline = `“${names[leader]}” is better in ${metricInWords(metric)}, by more than chance explains.`
  else if (isTie(test)) headline = 'Neither model is better on these rows.'

  return {
    winner: isSignificant ? leader : null,
    headline,
    evidence: describeLead(test, leader) + describeUncertainty(test, leader),
    method: describeMethod(test)
  }
}
