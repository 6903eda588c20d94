// A report's first page. It is written for decision makers, so it avoids technical terms.
import type { Evaluation } from '#core/evaluate/evaluation'
import { counted, formatCount, quoted } from '#core/phrases'
import { shortened } from '#core/short-names'
import { modelFacts } from '#core/pipeline/facts'
import type { Model } from '#core/pipeline/model'
import { byTask, isRegression, needsTarget } from '#core/tasks/by-task'
import { metrics } from '#core/tasks/metrics'
import { curveCharts } from '#presentation/charts/curves'
import { isFair } from '#presentation/evaluation'
import { describeOutcome } from '#presentation/goal'
import { formatPercent } from '#presentation/numbers'
import { describeFlagged, describeJudgement } from '#presentation/outliers'
import { describeCoverage } from '#presentation/prediction-intervals'
import { describeReasons } from '#presentation/reasons'
import { describeYardstickInputs, yardstickTable } from '#presentation/yardsticks'
import { barChartFigure } from './bar-chart'
import { chooseCautions } from './cautions'
import { leadingEvaluation, type ReportContent } from './content'
import { driversSection } from './drivers'
import { type Content, lowerFirst, markup, type Markup, paragraph, section, table } from './html'
import { lineChartFigure } from './line-chart'
import { FULL_WIDTH } from './plot'
import { BLUE, PALETTE } from './style'
import { worthSection } from './worth-section'

const MAX_CLASSES = 8
const MAX_UNUSUAL_ROWS = 20
const MAX_REASONS_LENGTH = 200
const ERROR_CHART_SIZE = { width: FULL_WIDTH, height: 200 }

export function firstPage(content: ReportContent): Content {
  const { grave, specific, general } = chooseCautions(content)
  const cautions = [
    ...specific.map((text) => markup`<li><b>${text}</b></li>`),
    ...general.map((text) => markup`<li>${text}</li>`)
  ]
  return [
    markup`<p class="lead">${describePurpose(content.model)}</p>`,
    grave.length > 0 && markup`<div class="warnings">${grave.map(paragraph)}</div>`,
    worthSection(content),
    qualitySection(content),
    driversSection(content),
    unusualRowsSection(content),
    cautions.length > 0 && section('Cautions', markup`<ul>${cautions}</ul>`)
  ]
}

function describePurpose({ fittedTarget, preparation, data }: Model): string {
  const rowCount = data.trainingRows.length
  const rows = counted(rowCount, 'row')
  const otherColumns = counted(preparation.features.length, 'other column')
  return byTask(fittedTarget, {
    classify({ name, classes, counts }) {
      if (classes.length !== 2)
        return `This model predicts ${quoted(name)}, which is one of ${classes.length} classes, from ${otherColumns}. It learnt from ${rows}.`
      const decimals = counts[1] < rowCount / 10 ? 1 : 0
      const share = formatPercent(counts[1] / rowCount, decimals)
      return `This model predicts whether ${quoted(name)} is ${quoted(classes[1])}, from ${otherColumns}. That was so for ${share} of the ${rows} that it learnt from.`
    },
    regress: ({ name }) =>
      `This model predicts ${quoted(name)} from ${otherColumns}. It learnt from ${rows}.`,
    outliers(outliers) {
      const columns = counted(preparation.features.length, 'column')
      const flagsRows = lowerFirst(describeFlagged(outliers, rowCount))
      return `This model finds unusual rows by ${columns} of ${data.name}. It ${flagsRows}. ${describeJudgement(outliers)}`
    }
  })
}

function qualitySection(content: ReportContent): Content {
  const { fittedTarget } = content.model
  if (!needsTarget(fittedTarget)) return null
  const evaluation = leadingEvaluation(content)?.scores
  if (!evaluation)
    return paragraph('No rows were set aside to test it on, so nothing here says how well it predicts.')

  const sentences = [describeTestResult(evaluation, fittedTarget.name)]
  if (evaluation.coverage) sentences.push(`Its ${describeCoverage(evaluation.coverage)}.`)
  if (evaluation.beforeRefit)
    sentences.push('That test came before the model was fitted again on all the rows.')
  return section(
    'How well does it predict?',
    paragraph(sentences.join(' ')),
    methodsTable(content, evaluation),
    errorFigure(content, evaluation),
    !content.worth && weakestClassesFigure(evaluation)
  )
}

function describeTestResult(evaluation: Evaluation, target: string): string {
  const { goal, classes, rocAuc = 0, rows } = evaluation
  if (goal === 'rocAuc' && classes.length === 2) {
    const testedRows = counted(rows, isFair(evaluation) ? 'unseen row' : 'row')
    return `Given one row that is ${quoted(classes[1].name)} and one that is not, it puts the right one first ${formatPercent(rocAuc, 0)} of the time, in a test on ${testedRows}.`
  }
  return `It ${lowerFirst(describeOutcome(evaluation, target).outcome)}.`
}

/** Compares the model with the baseline and, if they were fitted, with other kinds of model (the yardsticks). */
function methodsTable({ model, yardsticks }: ReportContent, evaluation: Evaluation): Content {
  const metric = metrics[evaluation.goal]
  const { rows } = yardstickTable(evaluation, yardsticks)
  const cells = rows.map(({ name, comparison, score, interval }) => [name, comparison, score, interval])
  const meaning = evaluation.goal === 'rocAuc' ? 'how well it ranks, where 1 is perfect' : metric.meaning
  const caveat = yardsticks
    ? describeYardstickInputs(modelFacts(model), evaluation)
    : 'It has not been compared with other methods.'
  return [
    table(['Method', 'Beside this model', metric.label, 'Likely range'], cells, { numbersFrom: 2 }),
    markup`<small>${metric.label}: ${meaning}. ${caveat}</small>`
  ]
}

function errorFigure({ model, evidence }: ReportContent, evaluation: Evaluation): Content {
  const curves = evidence?.curves
  if (!isRegression(curves)) return null
  const rows = counted(evaluation.rows, 'tested row')
  const [chart] = curveCharts([{ curves }], {
    target: model.fittedTarget.name,
    classes: [],
    rows,
    palette: PALETTE
  })
  return lineChartFigure(chart, ERROR_CHART_SIZE)
}

function weakestClassesFigure({ classes }: Evaluation): Markup | null {
  const weakestFirst = classes.filter(({ rows }) => rows > 0).sort((a, b) => a.recall - b.recall)
  if (weakestFirst.length === 0) return null
  const bars = weakestFirst.slice(0, MAX_CLASSES).map(({ name, recall, rows }) => ({
    name,
    value: recall,
    spread: 0,
    colour: BLUE,
    valueText: `${formatPercent(recall, 0)} of ${formatCount(rows)}`
  }))
  return barChartFigure({
    title: 'Class by class',
    caption:
      bars.length < weakestFirst.length
        ? `The ${bars.length} weakest of ${weakestFirst.length} classes.`
        : '',
    axisTitle: 'Share of the class’s tested rows that were found',
    bars,
    legend: []
  })
}

function unusualRowsSection({ evidence }: ReportContent): Content {
  if (!evidence?.unusual) return null
  const rows = evidence.unusual
    .slice(0, MAX_UNUSUAL_ROWS)
    .map(({ row, reasons }) => [
      formatCount(row + 1),
      shortened(describeReasons(reasons), MAX_REASONS_LENGTH)
    ])
  return section('Where to look first', table(['Row', 'What makes it unusual'], rows))
}
