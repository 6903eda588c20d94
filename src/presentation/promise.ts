import type { Verdict } from '#core/evaluate/verdict'
import { metricInWords, metrics } from '#core/tasks/metrics'
import { formatMetric } from './metrics'
import { formatPercent } from './numbers'
import { intervalName } from './prediction-intervals'

const outcomeSentences: Record<Verdict['outcome'], string> = {
  worse: 'That is worse than chance explains.',
  better: 'That is better than chance explains.',
  'within-chance': 'Chance can explain the difference.',
  unclear: 'These rows are too few to tell whether that is chance.'
}

/** Returns sentences such as "Promised an error (RMSE) of 606, got 1,096. That is worse than chance explains." */
export function describePromiseAndResult({ metric, promised, got, outcome, coverage }: Verdict): string {
  const name = metricInWords(metric)
  const promise = metrics[metric].unit === 'target' ? `an error (${name}) of` : name
  const sentences = [
    `Promised ${promise} ${formatMetric(metric, promised)}, got ${formatMetric(metric, got)}.`,
    outcomeSentences[outcome]
  ]
  if (coverage)
    sentences.push(`The ${intervalName(coverage.promised)}s held ${formatPercent(coverage.covered, 0)}.`)
  return sentences.join(' ')
}
