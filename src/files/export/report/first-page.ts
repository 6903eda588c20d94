// A report's first page, for someone who decides and does not fit. It has no term of the solver's.
import type { Evaluation } from '#core/evaluate/evaluation'
import type { Worth } from '#core/evaluate/worth'
import { counted, formatCount, quoted, shortened } from '#core/phrases'
import { modelFacts } from '#core/pipeline/facts'
import type { Model } from '#core/pipeline/model'
import { byTask, findsOutliers, isRegression } from '#core/tasks/by-task'
import { positiveClassOf } from '#core/tasks/fitted-target'
import { metrics } from '#core/tasks/metrics'
import { isFair } from '#presentation/evaluation'
import { describeOutcome } from '#presentation/goal'
import { formatPercent } from '#presentation/numbers'
import { describeFlagged, describeJudgement } from '#presentation/outliers'
import { describeCoverage } from '#presentation/prediction-intervals'
import { describeReasons } from '#presentation/reasons'
import { describePlan, describeStakes, planRemarks, worthTiles } from '#presentation/worth'
import { describeYardstickInputs, yardstickTable } from '#presentation/yardsticks'
import { cautionsOf } from './cautions'
import { leadingScores, type ReportContent } from './content'
import { driversSection } from './drivers'
import { type Content, markup, type Markup, paragraph, section, table, tile } from './html'
import { barChart, errorChart } from './score-charts'
import { decileChart, gainChart } from './worth-charts'

const MOST_CLASSES = 8
const MOST_UNUSUAL = 20

function purpose({ fittedTarget, preparation, data }: Model): string {
  const { length: rows } = data.trainingRows
  const from = `from ${counted(preparation.features.length, 'other column')}`
  const learnt = counted(rows, 'row')
  return byTask(fittedTarget, {
    classify: ({ name, classes, counts }) =>
      classes.length === 2
        ? `This model predicts whether ${quoted(name)} is ${quoted(classes[1])}, ${from}. That was so for ${formatPercent(counts[1] / rows, counts[1] < rows / 10 ? 1 : 0)} of the ${learnt} that it learnt from.`
        : `This model predicts ${quoted(name)}, which is one of ${classes.length} classes, ${from}. It learnt from ${learnt}.`,
    regress: ({ name }) => `This model predicts ${quoted(name)} ${from}. It learnt from ${learnt}.`,
    outliers: (fitted) =>
      `This model finds unusual rows by ${counted(preparation.features.length, 'column')} of ${data.name}. It ${describeFlagged(fitted, rows).replace('Flags', 'flags')}. ${describeJudgement(fitted)}`
  })
}

function ranking(worth: Worth, positive: string): Markup {
  const [first, , third] = worth.deciles
  const words = `In the top tenth of its ranking, ${formatPercent(first.rate, 0)} of the rows are ${quoted(positive)}: ${first.lift.toFixed(1)} times their share of all rows. The top three tenths hold ${formatPercent(third.found, 0)} of them.`
  const doubt =
    first.interval[0] > worth.rate ? '' : ' That is not clearly better than picking rows at random.'
  const caveat = `From ${counted(worth.rows, 'row')}, each ranked by a model that had not learnt from it. ${worth.optimistic ? 'They also served to choose its settings, which flatters it a little. ' : ''}No costs were given, so there is no gain in money.`
  return section(
    'What does its ranking give?',
    markup`<div class="pair"><div>${paragraph(words + doubt)}<small>${caveat}</small></div>${decileChart(worth, positive)}</div>`
  )
}

function gain({ model: { settings, fittedTarget }, worth }: ReportContent): Content {
  const positive = positiveClassOf(fittedTarget)
  if (!worth || positive === null) return null
  const { plan } = worth
  if (!plan) return ranking(worth, positive)
  const tiles = worthTiles(plan, positive).map(({ label, value, context }) =>
    tile(label, value, context.replace('95%:', 'likely'))
  )
  const basis = `The estimate is from ${counted(worth.rows, 'past row')}${worth.optimistic ? ', which also served to tune the model' : ''}${plan.heldOut ? '. The held-out rows were set aside at the start, and only check it' : ''}. “Likely” is a 95% interval.`
  const words = [describeStakes(settings, positive), planRemarks(plan, worth, settings).join(' ')]
  return section(
    'What is it worth?',
    markup`<p class="lead"><b>${describePlan(plan, worth, positive)}</b></p>`,
    plan.rows > 0 && markup`<div class="tiles">${tiles}</div>`,
    markup`<div class="pair"><div>${words.map((text) => !!text && paragraph(text))}<small>${basis}</small></div>${gainChart(worth, positive)}</div>`
  )
}

function besideOthers({ model, yardsticks }: ReportContent, scores: Evaluation): Markup {
  const { rows } = yardstickTable(scores, yardsticks)
  return markup`${table(
    ['Method', 'Beside this model', metrics[scores.goal].label, 'Likely range'],
    rows.map(({ name, standing, score, interval }) => [name, standing, score, interval]),
    2
  )}<small>${metrics[scores.goal].label}: ${scores.goal === 'rocAuc' ? 'how well it ranks, where 1 is perfect' : metrics[scores.goal].meaning}. ${yardsticks ? describeYardstickInputs(modelFacts(model), scores) : 'It has not been set beside other methods.'}</small>`
}

function outcomeOf(scores: Evaluation, target: string): string {
  const { goal, classes, rocAuc = 0, rows } = scores
  if (goal === 'rocAuc' && classes.length === 2)
    return `Of two rows, one ${quoted(classes[1].name)} and one not, it puts the right one first ${formatPercent(rocAuc, 0)} of the time, in a test on ${counted(rows, isFair(scores) ? 'unseen row' : 'row')}.`
  return `It ${describeOutcome(scores, target).outcome.replace(/^./, (initial) => initial.toLowerCase())}.`
}

function weakestClasses({ classes }: Evaluation): Content {
  const tested = classes.filter(({ rows }) => rows > 0).sort((a, b) => a.recall - b.recall)
  const bars = tested.slice(0, MOST_CLASSES).map(({ name, recall, rows }) => ({
    name,
    value: recall,
    text: `${formatPercent(recall, 0)} of ${formatCount(rows)}`
  }))
  const caption = bars.length < tested.length ? `The ${bars.length} weakest of ${tested.length} classes.` : ''
  return (
    bars.length > 0 && barChart('Class by class', 'Share of its tested rows that are found', bars, caption)
  )
}

function quality(content: ReportContent): Content {
  const { fittedTarget } = content.model
  if (findsOutliers(fittedTarget)) return null
  const scores = leadingScores(content)?.scores
  if (!scores)
    return paragraph('No rows were set aside to test it on, so nothing here says how well it predicts.')
  const curves = content.evidence?.curves
  const ranges = scores.coverage ? ` Its ${describeCoverage(scores.coverage)}.` : ''
  const refitted = scores.beforeRefit
    ? ' That test came before the model was fitted again on all the rows.'
    : ''
  return section(
    'How well does it predict?',
    paragraph(`${outcomeOf(scores, fittedTarget.name)}${ranges}${refitted}`),
    besideOthers(content, scores),
    isRegression(curves) && errorChart(curves, fittedTarget.name, counted(scores.rows, 'tested row')),
    !content.worth && weakestClasses(scores)
  )
}

function unusual({ evidence }: ReportContent): Content {
  const rows = evidence?.unusual
    ?.slice(0, MOST_UNUSUAL)
    .map(({ row, reasons }) => [formatCount(row + 1), shortened(describeReasons(reasons), 200)])
  return rows && section('Where to look first', table(['Row', 'What makes it unusual'], rows))
}

export function firstPage(content: ReportContent): Content {
  const { grave, own, general } = cautionsOf(content)
  const cautions = [
    ...own.map((text) => markup`<li><b>${text}</b></li>`),
    ...general.map((text) => markup`<li>${text}</li>`)
  ]
  return [
    markup`<p class="lead">${purpose(content.model)}</p>`,
    grave.length > 0 && markup`<div class="warnings">${grave.map(paragraph)}</div>`,
    [gain, quality, driversSection, unusual].map((part) => part(content)),
    cautions.length > 0 && section('Cautions', markup`<ul>${cautions}</ul>`)
  ]
}
