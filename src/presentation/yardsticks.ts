// "Is an SVM the right tool here?"
import type { Evaluation } from '#core/evaluate/evaluation'
import { formatCount, listed } from '#core/phrases'
import type { ModelFacts } from '#core/pipeline/facts'
import { hasClasses, type TaskName } from '#core/tasks/by-task'
import { leadIn, metricInWords } from '#core/tasks/metrics'
import { MOST_TREE_TERMS } from '#core/yardsticks/telling-terms'
import {
  MOST_YARDSTICK_ROWS,
  type Yardstick,
  type YardstickName,
  yardstickNames,
  type Yardsticks
} from '#core/yardsticks/yardsticks'
import { describeBaseline, formatInterval } from './evaluation'
import { formatMetric } from './metrics'
import { formatP, SIGNIFICANT } from './verdict'

export function yardstickWords(name: YardstickName, task: TaskName): string {
  return name === 'boostedTrees'
    ? 'boosted trees'
    : hasClasses({ task })
      ? 'logistic regression'
      : 'ridge regression'
}

/** 1 where the model is better by more than chance explains, −1 where the yardstick is, else 0. */
function standingOf({ test }: Yardstick): number {
  return test && test.p < SIGNIFICANT ? Math.sign(leadIn(test.metric, ...test.scores)) : 0
}

export function losesToYardstick(yardsticks: Yardsticks): boolean {
  return yardstickNames.some((name) => yardsticks[name] && standingOf(yardsticks[name]) < 0)
}

/** "Behind boosted trees (0.912), and too close to call against logistic regression (0.880)". The worst news comes first. */
export function describeYardsticks(yardsticks: Yardsticks): string {
  const text = ['behind', 'too close to call against', 'ahead of']
    .flatMap((verb, place) => {
      const names = yardstickNames.toReversed().flatMap((name) => {
        const own = yardsticks[name]
        if (!own || standingOf(own) !== place - 1) return []
        const { goal, task } = own.scores
        return `${yardstickWords(name, task)} (${formatMetric(goal, own.scores[goal])})`
      })
      return names.length > 0 ? `${verb} ${listed(names)}` : []
    })
    .join(', and ')
  return text.replace(/^./, (initial) => initial.toUpperCase())
}

export interface YardstickRow {
  name: string
  score: string
  interval: string
  standing: string
  /** Its standing, with the test's p. */
  verdict: string
}

/** The model, the yardsticks and the baseline, on the same rows. */
export function yardstickTable(
  own: Evaluation,
  yardsticks?: Yardsticks
): { metric: string; rows: YardstickRow[] } {
  const { goal, task } = own
  const row = (name: string, scores: Evaluation, standing: string, p?: number): YardstickRow => {
    const interval = scores.intervals[goal]
    return {
      name: name.replace(/^./, (initial) => initial.toUpperCase()),
      score: formatMetric(goal, scores[goal]),
      interval: interval ? formatInterval(goal, interval) : '',
      standing,
      verdict: p === undefined ? standing : `${standing} (${formatP(p)})`
    }
  }
  const others = (yardsticks ? yardstickNames : []).toReversed().map((name): YardstickRow => {
    const yardstick = yardsticks?.[name]
    if (!yardstick)
      return {
        ...row(yardstickWords(name, task), own, 'Not measured'),
        score: '–',
        interval: ''
      }
    const verdict = ['Better than this model', 'Too close to call', 'Worse than this model'][
      standingOf(yardstick) + 1
    ]
    return row(
      yardstickWords(name, task),
      yardstick.scores,
      yardstick.test ? verdict : 'Too few rows to test',
      yardstick.test?.p
    )
  })
  const baseline = {
    ...row(describeBaseline(own), own, own.beatsBaseline ? 'Worse than this model' : 'Not clearly worse'),
    score: formatMetric(goal, own.baseline[goal]),
    interval: ''
  }
  return {
    metric: metricInWords(goal),
    rows: [row('this model', own, ''), ...others, baseline]
  }
}

/** What the yardsticks learnt from, and whatever makes the contest uneven. */
export function describeYardstickInputs(
  { features, trainingRows }: Pick<ModelFacts, 'features' | 'trainingRows'>,
  own: Evaluation
): string {
  const rows =
    trainingRows > MOST_YARDSTICK_ROWS
      ? `the same columns, and at most ${formatCount(MOST_YARDSTICK_ROWS)} of the same rows`
      : 'the same rows and columns'
  const sentences = [`Both other methods learnt from ${rows}, and were lightly tuned.`]
  if (features.some(({ type }) => type === 'text'))
    sentences.push(
      `Of a text, the trees had only the most telling terms, up to ${formatCount(MOST_TREE_TERMS)}.`
    )
  if (own.estimate === 'optimistic')
    sentences.push(
      'This model’s settings were chosen on the tested rows, which gives it an unfair advantage.'
    )
  return sentences.join(' ')
}
