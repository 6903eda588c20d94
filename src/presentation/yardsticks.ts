// Describes how a model compares with the yardsticks (a linear model and boosted trees). This tells the user whether an
// SVM suits the table.
import type { Evaluation } from '#core/evaluate/evaluation'
import { formatCount, listed } from '#core/phrases'
import type { ModelFacts } from '#core/pipeline/facts'
import type { TaskName } from '#core/tasks/by-task'
import { improvementIn, metricInWords } from '#core/tasks/metrics'
import { MAX_TREE_TERMS } from '#core/yardsticks/term-columns'
import {
  MAX_YARDSTICK_ROWS,
  type Yardstick,
  type YardstickName,
  yardstickNames,
  type Yardsticks
} from '#core/yardsticks/yardsticks'
import { describeBaseline, formatInterval } from './evaluation'
import { formatMetric } from './metrics'
import { formatP, SIGNIFICANCE_LEVEL } from './verdict'

const linearModelNames: Record<TaskName, string> = {
  classify: 'logistic regression',
  regress: 'ridge regression',
  outliers: 'a linear model'
}

export function yardstickWords(name: YardstickName, task: TaskName): string {
  return name === 'boostedTrees' ? 'boosted trees' : linearModelNames[task]
}

/** How the model compares with a yardstick, from worst to best. */
const outcomes = ['behind', 'level', 'ahead'] as const
type Outcome = (typeof outcomes)[number]

/** `phrase` describes the model relative to the yardstick. `cell` describes the yardstick relative to the model. */
const outcomeWords: Record<Outcome, { phrase: string; cell: string }> = {
  behind: { phrase: 'behind', cell: 'Better than this model' },
  level: { phrase: 'too close to call against', cell: 'Too close to call' },
  ahead: { phrase: 'ahead of', cell: 'Worse than this model' }
}

/** The stronger yardstick is named first. */
const displayOrder = yardstickNames.toReversed()

const capitalise = (text: string): string => text.replace(/^./, (initial) => initial.toUpperCase())

/** Returns 'level' unless the difference is statistically significant. */
function outcomeAgainst({ test }: Yardstick): Outcome {
  const lead = test && test.p < SIGNIFICANCE_LEVEL ? improvementIn(test.metric, ...test.scores) : 0
  if (lead === 0) return 'level'
  return lead > 0 ? 'ahead' : 'behind'
}

export function losesToYardstick(yardsticks: Yardsticks): boolean {
  return yardstickNames.some((name) => yardsticks[name] && outcomeAgainst(yardsticks[name]) === 'behind')
}

/** For example, "Behind boosted trees (0.912), and too close to call against logistic regression (0.880)". */
export function describeYardsticks(yardsticks: Yardsticks): string {
  const clauses: string[] = []
  for (const outcome of outcomes) {
    const names = displayOrder.flatMap((name) => {
      const yardstick = yardsticks[name]
      if (!yardstick || outcomeAgainst(yardstick) !== outcome) return []
      const { goal, task } = yardstick.scores
      return `${yardstickWords(name, task)} (${formatMetric(goal, yardstick.scores[goal])})`
    })
    if (names.length > 0) clauses.push(`${outcomeWords[outcome].phrase} ${listed(names)}`)
  }
  return capitalise(clauses.join(', and '))
}

export interface YardstickRow {
  name: string
  score: string
  interval: string
  /** How this row compares with the model. */
  comparison: string
  /** The comparison, followed by the test's p-value. */
  verdict: string
}

function metricCells(
  evaluation: Evaluation,
  goal: Evaluation['goal']
): Pick<YardstickRow, 'score' | 'interval'> {
  const interval = evaluation.intervals[goal]
  return {
    score: formatMetric(goal, evaluation[goal]),
    interval: interval ? formatInterval(goal, interval) : ''
  }
}

function comparisonCells(comparison: string, p?: number): Pick<YardstickRow, 'comparison' | 'verdict'> {
  return { comparison, verdict: p === undefined ? comparison : `${comparison} (${formatP(p)})` }
}

function yardstickRow(
  name: YardstickName,
  yardstick: Yardstick | null,
  { goal, task }: Evaluation
): YardstickRow {
  const label = capitalise(yardstickWords(name, task))
  if (!yardstick) return { name: label, score: '–', interval: '', ...comparisonCells('Not measured') }
  const { scores, test } = yardstick
  const standing = test ? outcomeWords[outcomeAgainst(yardstick)].cell : 'Too few rows to test'
  return { name: label, ...metricCells(scores, goal), ...comparisonCells(standing, test?.p) }
}

function baselineRow(evaluation: Evaluation): YardstickRow {
  const { goal, baseline, beatsBaseline } = evaluation
  return {
    name: capitalise(describeBaseline(evaluation)),
    score: formatMetric(goal, baseline[goal]),
    interval: '',
    ...comparisonCells(beatsBaseline ? outcomeWords.ahead.cell : 'Not clearly worse')
  }
}

/** A table of the model, the yardsticks and the baseline, all measured on the same rows. */
export function yardstickTable(
  evaluation: Evaluation,
  yardsticks?: Yardsticks
): { metric: string; rows: YardstickRow[] } {
  const { goal } = evaluation
  const modelRow = { name: 'This model', ...metricCells(evaluation, goal), ...comparisonCells('') }
  const yardstickRows = yardsticks
    ? displayOrder.map((name) => yardstickRow(name, yardsticks[name], evaluation))
    : []
  return { metric: metricInWords(goal), rows: [modelRow, ...yardstickRows, baselineRow(evaluation)] }
}

/** Says what the yardsticks learnt from, and anything that makes the comparison unfair. */
export function describeYardstickInputs(
  { features, trainingRows }: Pick<ModelFacts, 'features' | 'trainingRows'>,
  evaluation: Evaluation
): string {
  const inputs =
    trainingRows > MAX_YARDSTICK_ROWS
      ? `the same columns, and at most ${formatCount(MAX_YARDSTICK_ROWS)} of the same rows`
      : 'the same rows and columns'
  const sentences = [`Both other methods learnt from ${inputs}, and were lightly tuned.`]
  if (features.some(({ type }) => type === 'text'))
    sentences.push(
      `The trees used only the most useful terms of each text, up to ${formatCount(MAX_TREE_TERMS)}.`
    )
  if (evaluation.estimate === 'optimistic')
    sentences.push(
      'This model’s settings were chosen on the tested rows, which gives it an unfair advantage.'
    )
  return sentences.join(' ')
}
