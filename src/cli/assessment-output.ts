// A model's assessment as `train`, `tune` and `auto` print it. docs/reference/json.md describes the JSON.
import type { Warning } from '#core/errors'
import { type Evaluation, type Evaluations, type TestSet, testSets } from '#core/evaluate/evaluation'
import { formatCount } from '#core/phrases'
import { needsTarget } from '#core/tasks/by-task'
import { positiveClassOf } from '#core/tasks/fitted-target'
import { metricInWords, type MetricName, metricsFor } from '#core/tasks/metrics'
import { yardstickNames, type Yardsticks } from '#core/yardsticks/yardsticks'
import type { Assessment } from '#operations/assess'
import {
  describeContext,
  describeRows,
  describeSpread,
  scoreTitle,
  testSetNames
} from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { formatPercent } from '#presentation/numbers'
import { describeCoverage, describeCoverageContext } from '#presentation/prediction-intervals'
import { describeEvenSegments, segmentTable, segmentWarnings } from '#presentation/segments'
import {
  decileTable,
  describePlan,
  describeStakes,
  describeWorthBasis,
  planRemarks,
  worthTiles
} from '#presentation/worth'
import { yardstickTable } from '#presentation/yardsticks'
import { labelFirst, type Line } from './model-output'

const MAX_CLASSES_SHOWN = 30
const CLASS_CELL_WIDTH = 9

/** The JSON leaves out a warning's remedies. */
export function warningsJson(warnings: Warning[]): object[] {
  return warnings.map(({ code, message }) => ({ code, message }))
}

function evaluationJson(evaluation: Evaluation | null): object | null {
  return evaluation && { ...evaluation, notes: warningsJson(evaluation.notes) }
}

function yardsticksJson(yardsticks: Yardsticks): object {
  const json: Record<string, object | null> = {}
  for (const name of yardstickNames) {
    const yardstick = yardsticks[name]
    json[name] = yardstick && { ...evaluationJson(yardstick.scores), test: yardstick.test }
  }
  return json
}

/** `yardsticks` is null if they were requested but could not be measured. Any other absent part is left out. */
export function assessmentJson(assessment: Assessment, { askedForYardsticks = false }): object {
  const { scores, yardsticks, segments, worth } = assessment
  const noYardsticks = askedForYardsticks ? null : undefined
  return {
    holdout: evaluationJson(scores.holdout),
    crossValidation: evaluationJson(scores.crossValidation),
    yardsticks: yardsticks ? yardsticksJson(yardsticks) : noYardsticks,
    segments,
    worth
  }
}

export function assessmentLines(assessment: Assessment): Line[] {
  const { model, scores } = assessment
  return [
    ...(needsTarget(model.fittedTarget) ? scoreLines(scores) : []),
    ...yardstickLines(assessment),
    ...segmentLines(assessment),
    ...worthLines(assessment)
  ]
}

function scoreLines(scores: Evaluations): Line[] {
  const leading = scores.holdout ?? scores.crossValidation
  if (!leading) return [['Scores', 'none: no rows were set aside to test on']]
  const lines: Line[] = []
  for (const testSet of testSets) {
    const evaluation = scores[testSet]
    if (evaluation) lines.push(...evaluationLines(testSet, evaluation))
  }
  return [...lines, ...classLines(leading)]
}

function evaluationLines(testSet: TestSet, evaluation: Evaluation): Line[] {
  const { goal, coverage, task } = evaluation
  const describeMetric = (name: MetricName): string =>
    `${metricInWords(name)} ${formatMetric(name, evaluation[name])}`
  const otherMetrics = metricsFor(task).filter((name) => name !== goal && evaluation[name] !== undefined)
  const spread = describeSpread(evaluation)
  const texts = [
    `${describeMetric(goal)} · ${describeContext(evaluation)}`,
    spread ? `${describeRows(evaluation)} · ${spread}` : describeRows(evaluation),
    otherMetrics.map(describeMetric).join(' · ')
  ]
  if (coverage) texts.push(`${describeCoverage(coverage)} · ${describeCoverageContext(coverage)}`)
  return labelFirst(scoreTitle(testSet, evaluation), texts)
}

function classLines({ classes, folds }: Evaluation): Line[] {
  if (classes.length === 0 || classes.length > MAX_CLASSES_SHOWN) return []
  const align = (cells: string[]): string => cells.map((cell) => cell.padStart(CLASS_CELL_WIDTH)).join('  ')
  const classRows = classes.map(({ name, precision, recall, f1, rows }) => {
    const cells = [formatPercent(precision), formatPercent(recall), formatPercent(f1), formatCount(rows)]
    return `${align(cells)}  ${name}`
  })
  const headings = align(['precision', 'recall', 'F1', 'rows'])
  return labelFirst(folds ? 'By class, in folds' : 'By class, held out', [headings, ...classRows])
}

function yardstickLines({ scores, yardsticks }: Assessment): Line[] {
  const modelEvaluation = yardsticks && scores[yardsticks.testSet]
  if (!modelEvaluation) return []
  const { metric, rows } = yardstickTable(modelEvaluation, yardsticks)
  // Skips the first row (the model) and the last (the baseline), which the lines above already show.
  const texts = rows
    .slice(1, -1)
    .map(({ name, score, verdict }) => `${name}: ${metric} ${score} · ${verdict.toLowerCase()}`)
  return labelFirst('Yardsticks', texts)
}

/** Left-aligns the first column, which holds names, and right-aligns the numeric columns. */
function alignTable(rows: string[][]): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)))
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column])
  return rows.map((row) => row.map(pad).join('  '))
}

function segmentLines({ segments }: Assessment): Line[] {
  if (!segments) return []
  const { headings, rows } = segmentTable(segments)
  const texts = alignTable([headings, ...rows.map(({ cells }) => cells)])
  if (segmentWarnings(segments).length === 0) texts.push(describeEvenSegments(segments))
  return labelFirst(`${testSetNames[segments.testSet]} segments`, texts)
}

function worthLines({ worth, model }: Assessment): Line[] {
  if (!worth?.plan) return []
  const { plan } = worth
  const positive = positiveClassOf(model.fittedTarget) ?? ''
  const texts = [describePlan(plan, worth, positive)]
  const stakes = describeStakes(model.settings, positive)
  if (stakes !== null) texts.push(stakes)
  if (plan.rows > 0)
    for (const { label, value, context } of worthTiles(plan, positive))
      texts.push(`${label}: ${value} (${context})`)
  texts.push(...planRemarks(plan, worth, model.settings))
  if (plan.threshold !== null) texts.push(`A threshold of ${plan.threshold} takes that share of the rows.`)

  const { headings, rows } = decileTable(worth, positive)
  const gains = [describeWorthBasis(worth), ...alignTable([headings, ...rows])]
  return [...labelFirst('Worth', texts), ...labelFirst('Gains', gains)]
}
