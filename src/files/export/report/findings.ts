// The first half of a report's appendix: the model's charts and its full evaluation.
import { type Evaluation, testSets } from '#core/evaluate/evaluation'
import { linearWeights } from '#core/explain/linear-weights'
import { formatCount } from '#core/phrases'
import { modelFacts, solverStatus } from '#core/pipeline/facts'
import type { Model } from '#core/pipeline/model'
import { hasClasses } from '#core/tasks/by-task'
import { positiveClassOf } from '#core/tasks/fitted-target'
import { metricInWords, type MetricName, metrics, metricsFor } from '#core/tasks/metrics'
import { curveCharts } from '#presentation/charts/curves'
import type { BarChartDescription } from '#presentation/charts/description'
import { importanceChart, weightsChart } from '#presentation/charts/features'
import { mix } from '#presentation/colours'
import {
  describeContext,
  describeRows,
  formatInterval,
  scoreTitle,
  scoreWarnings
} from '#presentation/evaluation'
import { describeOutcome, goalNames } from '#presentation/goal'
import { formatMetric } from '#presentation/metrics'
import { describeStatus, verdictNames } from '#presentation/model'
import { formatPercent } from '#presentation/numbers'
import { describeReasons } from '#presentation/reasons'
import { describeTuning } from '#presentation/search'
import { segmentTable } from '#presentation/segments'
import { decileTable, describeWorthBasis } from '#presentation/worth'
import { describeYardstickInputs, yardstickTable } from '#presentation/yardsticks'
import { barChartFigure } from './bar-chart'
import { confusionFigure } from './confusion-chart'
import { leadingEvaluation, type ReportContent } from './content'
import {
  type Content,
  keepTogether,
  lowerFirst,
  markup,
  type Markup,
  paragraph,
  section,
  table,
  tile
} from './html'
import { lineChartFigure } from './line-chart'
import { pictureFigure } from './picture-chart'
import { FULL_WIDTH, HALF_WIDTH } from './plot'
import { BLUE, INK, PALETTE, WHITE } from './style'

const MAX_BARS = 12
/** The most classes for a half-width and for a full-width confusion matrix. With more, the matrix is left out. */
const MAX_MATRIX_CLASSES = { halfWidth: 4, fullWidth: 30 }
const CURVE_SIZE = { width: HALF_WIDTH, height: 280 }
/** The bars are pale, so that the whiskers show on them. */
const IMPORTANCE_COLOURS = { bar: mix(WHITE, BLUE, 0.6), whisker: INK }

export function findings(content: ReportContent): Content {
  return [
    summary(content),
    unusualRowsSection(content),
    modelChartsSection(content),
    performanceSection(content),
    liftSection(content),
    segmentsSection(content)
  ]
}

function describeVerdict(evaluation: Evaluation, target: string): string {
  const { outcome, standing } = describeOutcome(evaluation, target)
  const sentences = [
    `Its goal is “${goalNames[evaluation.goal].toLowerCase()}”.`,
    `It ${lowerFirst(outcome)}.`
  ]
  if (evaluation.folds) sentences.push('Each of those rows was predicted by a fit without it.')
  else if (evaluation.beforeRefit)
    sentences.push('Those rows were kept out of an earlier fit with the same settings.')
  else sentences.push('Those rows were kept out of the fit.')
  sentences.push(`${standing}.`)
  if (evaluation.estimate === 'optimistic')
    sentences.push('The score is optimistic, because the settings were tuned on the same rows.')
  return sentences.join(' ')
}

function summary(content: ReportContent): Content {
  const { model, scores } = content
  const tiles: Markup[] = []
  for (const testSet of testSets) {
    const evaluation = scores?.[testSet]
    if (!evaluation) continue
    const { goal } = evaluation
    const title = scoreTitle(testSet, evaluation, metricInWords(goal))
    tiles.push(tile(title, formatMetric(goal, evaluation[goal]), describeContext(evaluation)))
  }
  const status = solverStatus(model.svm)
  tiles.push(
    tile('The solver', verdictNames[status.verdict], describeStatus({ status, settings: model.settings }))
  )

  const leading = leadingEvaluation(content)
  const warnings = [...model.warnings, ...(scores ? scoreWarnings(scores) : [])]
  const warningItems = warnings.map(({ message }) => markup`<li>${message}</li>`)
  return [
    leading && paragraph(describeVerdict(leading.scores, model.fittedTarget.name)),
    markup`<div class="tiles">${tiles}</div>`,
    warnings.length > 0
      ? markup`<h3>Warnings</h3><ul class="warnings">${warningItems}</ul>`
      : markup`<p class="muted">Neither the fit nor its tests raised a warning.</p>`
  ]
}

function unusualRowsSection({ evidence }: ReportContent): Content {
  if (!evidence?.unusual) return null
  const rows = evidence.unusual.map(({ row, score, reasons }) => [
    formatCount(row + 1),
    describeReasons(reasons),
    score.toFixed(3)
  ])
  return section(
    'The most unusual rows',
    table(['Row', 'What makes it unusual', 'Score'], rows, { numbersFrom: 2 })
  )
}

/** Paints a chart's first bars. If fewer than `total` are shown, the caption says so. */
function topBarsFigure(chart: BarChartDescription, total: number): Markup {
  const bars = chart.bars.slice(0, MAX_BARS)
  const truncationNote = bars.length < total ? `The top ${bars.length} of ${formatCount(total)}. ` : ''
  return barChartFigure({ ...chart, bars, caption: truncationNote + chart.caption })
}

function importanceFigure({ model, evidence }: ReportContent): Markup | null {
  if (!evidence?.importance || model.preparation.features.length < 2) return null
  const { features, unmeasured } = evidence.importance
  const chart = importanceChart(evidence.importance, IMPORTANCE_COLOURS)
  const caption = `${chart.caption} Columns that hold the same information can stand in for each other, and so look small. Importance does not show cause and effect.`
  return topBarsFigure({ ...chart, caption }, features.length + unmeasured)
}

function weightsFigure(model: Model): Markup | null {
  const { fittedTarget, svm, preparation } = model
  if (svm.machines.length !== 1) return null
  const [machine] = svm.machines
  const weights = linearWeights(model, machine)
  if (!weights) return null
  const context = { fittedTarget, scaling: preparation.scaling, pair: machine.pair, palette: PALETTE }
  return topBarsFigure(weightsChart(weights.terms, context), weights.terms.length)
}

function modelChartsSection(content: ReportContent): Content {
  const { model, evidence } = content
  const pictures = evidence?.pictures.map(pictureFigure) ?? []
  const figures = [...pictures, importanceFigure(content), weightsFigure(model)].filter(
    (figure) => figure !== null
  )
  const noDataNote =
    !evidence &&
    markup`<p class="muted">This report was made without the training data, so it has no charts of rows.</p>`
  return figures.length > 0 ? section('What does it look like?', figures, noDataNote) : noDataNote
}

function metricCell(evaluation: Evaluation, name: MetricName): Content {
  const interval = evaluation.intervals[name]
  return [
    formatMetric(name, evaluation[name]),
    interval && markup`<small>${formatInterval(name, interval)}</small>`
  ]
}

function metricTable({ scores, model }: ReportContent): Markup {
  const headings = ['Measure']
  const evaluations: Evaluation[] = []
  for (const testSet of testSets) {
    const evaluation = scores?.[testSet]
    if (!evaluation) continue
    headings.push(scoreTitle(testSet, evaluation))
    evaluations.push(evaluation)
  }
  headings.push('Baseline')

  const rows = metricsFor(model.fittedTarget.task)
    .filter((name) => evaluations.some((evaluation) => evaluation[name] !== undefined))
    .map((name) => [
      markup`${metrics[name].label}<small>${metrics[name].meaning}</small>`,
      ...evaluations.map((evaluation) => metricCell(evaluation, name)),
      formatMetric(name, evaluations[0].baseline[name])
    ])
  rows.push(['Rows', ...evaluations.map((evaluation) => formatCount(evaluation.rows)), ''])
  return table(headings, rows, { numbersFrom: 1 })
}

function classTable({ classes }: Evaluation): Markup {
  const headings = ['Class', 'Rows', 'Found (recall)', '95% interval', 'Right when predicted (precision)']
  const cells = classes.map(({ name, rows, predicted, precision, recall, recallInterval }) => [
    name,
    formatCount(rows),
    rows > 0 ? formatPercent(recall) : '–',
    rows > 0 ? formatInterval('accuracy', recallInterval) : '–',
    predicted > 0 ? formatPercent(precision) : '–'
  ])
  return table(headings, cells, { numbersFrom: 1 })
}

/** Compares the model with the yardsticks: other kinds of model, tested on the same rows. */
function yardstickComparison({ model, yardsticks, scores }: ReportContent): Content {
  const evaluation = yardsticks && scores?.[yardsticks.testSet]
  if (!evaluation) return null
  const { metric, rows } = yardstickTable(evaluation, yardsticks)
  const headings = [`On ${describeRows(evaluation)}`, 'Verdict', metric, '95% interval']
  const cells = rows.map(({ name, score, interval, verdict }) => [name, verdict, score, interval])
  return keepTogether(
    markup`<h3>Is an SVM the right tool here?</h3>`,
    table(headings, cells, { numbersFrom: 2 }),
    markup`<small>${describeYardstickInputs(modelFacts(model), evaluation)}</small>`
  )
}

/** Lays out the confusion matrix and the curves, two to a row where they fit. */
function classFigures({ model, evidence }: ReportContent, evaluation: Evaluation): Markup[] {
  const rows = describeRows(evaluation)
  const classes = evaluation.classes.map(({ name }) => name)
  const figures: Markup[] = []
  const halves: Markup[] = []
  if (classes.length <= MAX_MATRIX_CLASSES.halfWidth)
    halves.push(confusionFigure(evaluation, rows, HALF_WIDTH))
  else if (classes.length <= MAX_MATRIX_CLASSES.fullWidth)
    figures.push(confusionFigure(evaluation, rows, FULL_WIDTH))

  const curves = evidence?.curves
  if (hasClasses(curves)) {
    const charts = curveCharts([{ curves }], {
      target: model.fittedTarget.name,
      classes,
      rows,
      palette: PALETTE
    })
    halves.push(...charts.map((chart) => lineChartFigure(chart, CURVE_SIZE)))
  }
  for (let first = 0; first < halves.length; first += 2)
    figures.push(markup`<div class="pair">${halves.slice(first, first + 2)}</div>`)
  return figures
}

function performanceSection(content: ReportContent): Content {
  const evaluation = leadingEvaluation(content)?.scores
  if (!evaluation) return null
  const tuning = describeTuning(content.model.settings)
  return section(
    'How good is it?',
    keepTogether(
      metricTable(content),
      markup`<small>Under a score is its 95% interval. The baseline is the best score that the ${describeRows(evaluation)} get if every row is given the same answer.</small>`
    ),
    tuning && paragraph(tuning),
    yardstickComparison(content),
    evaluation.classes.length > 0 && [classFigures(content, evaluation), classTable(evaluation)]
  )
}

function liftSection({ model, worth }: ReportContent): Content {
  const positive = positiveClassOf(model.fittedTarget)
  if (!worth || positive === null) return null
  const { headings, rows } = decileTable(worth, positive)
  const basis = markup`<small>${describeWorthBasis(worth)}.</small>`
  return keepTogether(section('Gains and lift', table(headings, rows, { numbersFrom: 1 }), basis))
}

function segmentsSection({ evidence }: ReportContent): Content {
  if (!evidence?.segments) return null
  const { headings, rows, caption } = segmentTable(evidence.segments)
  const cells = rows.map((row) => row.cells)
  return section(
    'For whom does it work?',
    table(headings, cells, { numbersFrom: 1 }),
    markup`<small>${caption}</small>`
  )
}
