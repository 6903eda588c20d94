// The first half of a report's appendix: how good the model is in full, and what it rests on.
import { type Evaluation, testSets } from '#core/evaluate/evaluation'
import type { Importance } from '#core/explain/importance'
import { linearWeights } from '#core/explain/linear-weights'
import { counted, formatCount, quotedList } from '#core/phrases'
import { modelFacts, solverStatus } from '#core/pipeline/facts'
import type { Model } from '#core/pipeline/model'
import { hasClasses } from '#core/tasks/by-task'
import { positiveClassOf } from '#core/tasks/fitted-target'
import { metricInWords, type MetricName, metrics, metricsFor } from '#core/tasks/metrics'
import {
  describeContext,
  describeRows,
  formatDifference,
  formatInterval,
  scoreTitle,
  scoreWarnings
} from '#presentation/evaluation'
import { describeOutcome, goalNames } from '#presentation/goal'
import { segmentTable } from '#presentation/segments'
import { decileTable, describeWorthBasis } from '#presentation/worth'
import { describeYardstickInputs, yardstickTable } from '#presentation/yardsticks'
import { formatMetric } from '#presentation/metrics'
import { describeStatus, verdictNames } from '#presentation/model'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { describeTuning } from '#presentation/search'
import { leadingScores, type ReportContent } from './content'
import { type Content, markup, type Markup, paragraph, section, table, tile } from './html'
import { pictureChart } from './picture-chart'
import { FULL_WIDTH, HALF_WIDTH } from './plot'
import { barChart, confusionChart, curveCharts } from './score-charts'
import { describeReasons } from '#presentation/reasons'

const MOST_BARS = 12
const MOST_CLASSES_IN_MATRIX = 30

function verdictOn(scores: Evaluation, target: string): string {
  const { outcome, standing } = describeOutcome(scores, target)
  const rows = scores.folds
    ? 'Each of those rows was predicted by a fit without it.'
    : `Those rows were kept out of ${scores.beforeRefit ? 'an earlier fit with the same settings' : 'the fit'}.`
  return [
    `Its goal is “${goalNames[scores.goal].toLowerCase()}”.`,
    `It ${outcome.replace(/^./, (initial) => initial.toLowerCase())}. ${rows} ${standing}.`,
    ...(scores.estimate === 'optimistic'
      ? ['The score is optimistic, because the settings were tuned on the same rows.']
      : [])
  ].join(' ')
}

export function unusualSection({ evidence }: ReportContent): Content {
  const rows = evidence?.unusual?.map(({ row, score, reasons }) => [
    formatCount(row + 1),
    describeReasons(reasons),
    score.toFixed(3)
  ])
  return rows && section('The most unusual rows', table(['Row', 'What makes it unusual', 'Score'], rows, 2))
}

export function summary(content: ReportContent): Content {
  const { model, scores } = content
  const leading = leadingScores(content)
  const status = solverStatus(model.svm)
  const tiles = testSets.map((source) => {
    const own = scores?.[source]
    return (
      own &&
      tile(
        scoreTitle(source, own, metricInWords(own.goal)),
        formatMetric(own.goal, own[own.goal]),
        describeContext(own)
      )
    )
  })
  const warnings = [...model.warnings, ...(scores ? scoreWarnings(scores) : [])].map(
    ({ message }) => markup`<li>${message}</li>`
  )
  return [
    leading && paragraph(verdictOn(leading.scores, model.fittedTarget.name)),
    markup`<div class="tiles">${tiles}${tile('The solver', verdictNames[status.verdict], describeStatus({ status, settings: model.settings }))}</div>`,
    warnings.length > 0
      ? markup`<h3>Warnings</h3><ul class="warnings">${warnings}</ul>`
      : markup`<p class="muted">Neither the fit nor its tests raised a warning.</p>`
  ]
}

function scoreTable({ scores, model }: ReportContent): Markup {
  const tested = testSets.flatMap((source) => (scores?.[source] ? [{ source, scores: scores[source] }] : []))
  const cell = (own: Evaluation, name: MetricName): Content => {
    const interval = own.intervals[name]
    return [
      formatMetric(name, own[name]),
      interval && markup`<small>${formatInterval(name, interval)}</small>`
    ]
  }
  const rows = metricsFor(model.fittedTarget.task)
    .filter((name) => tested.some(({ scores: own }) => own[name] !== undefined))
    .map((name) => [
      markup`${metrics[name].label}<small>${metrics[name].meaning}</small>`,
      ...tested.map(({ scores: own }) => cell(own, name)),
      formatMetric(name, tested[0].scores.baseline[name])
    ])
  const counts = ['Rows', ...tested.map(({ scores: own }) => formatCount(own.rows)), '']
  return table(
    ['Measure', ...tested.map(({ source, scores: own }) => scoreTitle(source, own)), 'Baseline'],
    [...rows, counts],
    1
  )
}

function classTable({ classes }: Evaluation): Markup {
  const rows = classes.map(({ name, rows, predicted, precision, recall, recallInterval }) => [
    name,
    formatCount(rows),
    rows > 0 ? formatPercent(recall) : '–',
    rows > 0 ? formatInterval('accuracy', recallInterval) : '–',
    predicted > 0 ? formatPercent(precision) : '–'
  ])
  return table(
    ['Class', 'Rows', 'Found (recall)', '95% interval', 'Right when predicted (precision)'],
    rows,
    1
  )
}

function besideYardsticks({ model, yardsticks, scores }: ReportContent): Content {
  const own = yardsticks && scores?.[yardsticks.testSet]
  if (!own) return null
  const { metric, rows } = yardstickTable(own, yardsticks)
  const caveat = describeYardstickInputs(modelFacts(model), own)
  const cells = rows.map(({ name, score, interval, verdict }) => [name, verdict, score, interval])
  return markup`<div class="short"><h3>Is an SVM the right tool here?</h3>${table([`On ${describeRows(own)}`, 'Verdict', metric, '95% interval'], cells, 2)}<small>${caveat}</small></div>`
}

export function performance(content: ReportContent): Content {
  const leading = leadingScores(content)
  if (!leading) return null
  const { model, evidence } = content
  const { scores } = leading
  const curves = evidence?.curves
  const rows = describeRows(scores)
  const classCount = scores.classes.length
  const tuning = describeTuning(model.settings)
  const halves = [
    ...(classCount > 0 && classCount <= 4 ? [confusionChart(scores, rows, HALF_WIDTH)] : []),
    ...(hasClasses(curves) ? curveCharts(curves, rows) : [])
  ]
  return section(
    'How good is it?',
    markup`<div class="short">${scoreTable(content)}<small>Under a score is its 95% interval. The baseline is the best that one answer for every row can score on the ${rows}.</small></div>`,
    tuning && paragraph(tuning),
    besideYardsticks(content),
    classCount > 4 && classCount <= MOST_CLASSES_IN_MATRIX && confusionChart(scores, rows, FULL_WIDTH),
    [0, 2].map(
      (first) => first < halves.length && markup`<div class="pair">${halves.slice(first, first + 2)}</div>`
    ),
    classCount > 0 && classTable(scores)
  )
}

export function decisions({ model, worth, evidence }: ReportContent): Content {
  const positive = positiveClassOf(model.fittedTarget)
  const deciles = worth && positive !== null && decileTable(worth, positive)
  const segments = evidence?.segments && segmentTable(evidence.segments)
  return [
    deciles &&
      markup`<div class="short">${section('Gains and lift', table(deciles.headings, deciles.rows, 1), markup`<small>${describeWorthBasis(worth)}.</small>`)}</div>`,
    segments &&
      section(
        'For whom does it work?',
        table(
          segments.headings,
          segments.rows.map(({ cells }) => cells),
          1
        ),
        markup`<small>${segments.caption}</small>`
      )
  ]
}

function importanceChart({ metric, features, rows, shuffles, unmeasured }: Importance): Markup {
  const bars = features.slice(0, MOST_BARS).map(({ name, loss }) => ({
    name,
    value: loss,
    text: `${loss < 0 ? '−' : ''}${formatDifference(metric, loss)}`
  }))
  const part =
    bars.length < features.length + unmeasured
      ? `The top ${bars.length} of ${formatCount(features.length + unmeasured)}. `
      : ''
  const caption = `${part}The mean of ${shuffles} shuffles of ${counted(rows, 'row')}, each scored by a fit that had not seen it. Columns that carry the same news can stand in for each other, and so look small. This is not cause and effect.`
  return barChart(
    'Which columns it leans on',
    `How much worse ${metricInWords(metric)} gets when the column is shuffled`,
    bars,
    caption
  )
}

function weightsChart(model: Model): Content {
  const { fittedTarget, svm, preparation } = model
  const terms = svm.machines.length === 1 && linearWeights(model, svm.machines[0])?.terms
  if (!terms) return null
  const heaviest = terms.toSorted((a, b) => Math.abs(b.prepared) - Math.abs(a.prepared)).slice(0, MOST_BARS)
  const bars = heaviest.map(({ name, prepared }) => ({
    name,
    value: prepared,
    text: formatNumber(prepared, 3)
  }))
  const towards = hasClasses(fittedTarget)
    ? `points to ${quotedList([fittedTarget.classes[1]])}`
    : 'raises the prediction'
  const caption = `${bars.length < terms.length ? `The largest ${bars.length} of ${formatCount(terms.length)}. ` : ''}A positive weight ${towards}.${preparation.scaling === 'none' ? ' The columns are unscaled, so the sizes cannot be compared.' : ''}`
  return barChart('Weights', 'Weight of the prepared column', bars, caption)
}

export function workings({ model, evidence }: ReportContent): Content {
  const charts = [
    ...(evidence?.pictures.map(pictureChart) ?? []),
    evidence?.importance && model.preparation.features.length > 1 && importanceChart(evidence.importance),
    weightsChart(model)
  ].filter(Boolean)
  const without =
    !evidence &&
    markup`<p class="muted">This report was made without the training data, so it has no charts of rows.</p>`
  return charts.length > 0 ? section('What does it look like?', charts, without) : without
}
