import type { Verdict } from '#core/evaluate/verdict'
import { metricInWords, metrics } from '#core/tasks/metrics'
import { formatMetric } from './metrics'
import { formatPercent } from './numbers'
import { intervalName } from './prediction-intervals'

const outcomeSentences: Record<Verdict['outcome'], string> = {
  worse: 'That is worse, by more than chance explains.',
  better: 'That is better, by more than chance explains.',
  'within-chance': 'Chance can explain the difference.',
  unclear: 'These rows are too few to tell whether that is chance.'
}

/** Compares a model's tested score with its score on new rows, and says whether chance explains the difference. */
export function describePromiseAndResult({ metric, promised, got, outcome, coverage }: Verdict): string {
  const name = metricInWords(metric)
  const promise = metrics[metric].unit === 'target' ? `an error (${name})` : name
  const sentences = [
    `The model promised ${promise} of ${formatMetric(metric, promised)}, and got ${formatMetric(metric, got)}.`,
    outcomeSentences[outcome]
  ]
  if (coverage) {
    const share = formatPercent(coverage.covered, 0)
    sentences.push(`The ${intervalName(coverage.promised)}s held ${share} of the true values.`)
  }
  return sentences.join(' ')
}
