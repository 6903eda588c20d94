// A model's scores as `train` and `tune` print them. docs/reference/json.md describes the JSON.
import { type Evaluation, type Evaluations, testSets } from '#core/evaluate/evaluation'
import { formatCount } from '#core/phrases'
import { metricInWords, metricsFor } from '#core/tasks/metrics'
import { yardstickNames, type Yardsticks } from '#core/yardsticks/yardsticks'
import { describeContext, describeRows, describeSpread, scoreTitle } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { formatPercent } from '#presentation/numbers'
import { describeCoverage, describeCoverageContext } from '#presentation/prediction-intervals'
import { yardstickTable } from '#presentation/yardsticks'
import type { Line } from './model-output'

const MOST_CLASSES_SHOWN = 30

function plain(scores: Evaluation | null): object | null {
  return scores && { ...scores, notes: scores.notes.map(({ code, message }) => ({ code, message })) }
}

export function scoresJson({ holdout, crossValidation }: Evaluations): object {
  return { holdout: plain(holdout), crossValidation: plain(crossValidation) }
}

export function scoreLines(all: Evaluations): Line[] {
  const lines = testSets.flatMap((source): Line[] => {
    const scores = all[source]
    if (!scores) return []
    const { goal: name, coverage } = scores
    const others = metricsFor(scores.task).filter((other) => other !== name && scores[other] !== undefined)
    return [
      [
        scoreTitle(source, scores),
        `${metricInWords(name)} ${formatMetric(name, scores[name])} · ${describeContext(scores)}`
      ],
      ['', [describeRows(scores), describeSpread(scores)].filter(Boolean).join(' · ')],
      [
        '',
        others.map((other) => `${metricInWords(other)} ${formatMetric(other, scores[other])}`).join(' · ')
      ],
      ...(coverage
        ? [['', `${describeCoverage(coverage)} · ${describeCoverageContext(coverage)}`] as Line]
        : [])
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

export function yardsticksJson(yardsticks: Yardsticks | null): object | null {
  return (
    yardsticks &&
    Object.fromEntries(
      yardstickNames.map((name) => [
        name,
        yardsticks[name] && { ...plain(yardsticks[name].scores), test: yardsticks[name].test }
      ])
    )
  )
}

export function yardstickLines(all: Evaluations, yardsticks: Yardsticks | null): Line[] {
  const own = yardsticks && all[yardsticks.testSet]
  if (!own) return []
  const { metric, rows } = yardstickTable(own, yardsticks)
  return rows
    .slice(1, -1)
    .map(({ name, score, verdict }, at) => [
      at === 0 ? 'Yardsticks' : '',
      `${name}: ${metric} ${score} · ${verdict.toLowerCase()}`
    ])
}
