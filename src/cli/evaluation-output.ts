// A model's scores as `train` and `tune` print them. docs/scores.md describes the JSON.
import { type Evaluation, type Evaluations, testSets } from '#core/evaluate/evaluation'
import { formatCount } from '#core/phrases'
import { metricInWords, metricsFor } from '#core/tasks/metrics'
import { describeContext, describeRows, describeSpread, scoreTitle } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { formatPercent } from '#presentation/numbers'
import type { Line } from './model-output'

const MOST_CLASSES_SHOWN = 30

export function scoresJson({ holdout, crossValidation }: Evaluations): object {
  const plain = (scores: Evaluation | null): object | null =>
    scores && { ...scores, notes: scores.notes.map(({ code, message }) => ({ code, message })) }
  return { holdout: plain(holdout), crossValidation: plain(crossValidation) }
}

export function scoreLines(all: Evaluations): Line[] {
  const lines = testSets.flatMap((source): Line[] => {
    const scores = all[source]
    if (!scores) return []
    const name = scores.goal
    const others = metricsFor(scores.task).filter((other) => other !== name && scores[other] !== undefined)
    return [
      [
        scoreTitle(source, scores),
        `${metricInWords(name)} ${formatMetric(name, scores[name])} · ${describeContext(scores)}`
      ],
      ['', [describeRows(scores), describeSpread(scores)].filter(Boolean).join(' · ')],
      ['', others.map((other) => `${metricInWords(other)} ${formatMetric(other, scores[other])}`).join(' · ')]
    ]
  })
  const detailed = all.holdout ?? all.crossValidation
  return detailed
    ? [...lines, ...classLines(detailed)]
    : [['Scores', 'none: no rows were set aside to test on']]
}

function classLines({ classes, folds }: Evaluation): Line[] {
  if (classes.length === 0 || classes.length > MOST_CLASSES_SHOWN) return []
  const line = (cells: string[], name: string): string =>
    `${cells.map((cell) => cell.padStart(9)).join('  ')}  ${name}`
  return [
    [
      `By class, ${folds ? 'in folds' : 'held out'}`,
      line(['precision', 'recall', 'F1', 'rows'], '').trimEnd()
    ],
    ...classes.map(({ name, precision, recall, f1, rows }): Line => [
      '',
      line([...[precision, recall, f1].map((share) => formatPercent(share)), formatCount(rows)], name)
    ])
  ]
}
