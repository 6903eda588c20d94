// A report's first page, for someone who decides and does not fit. It has no term of the solver's.
import type { Evaluation } from '#core/evaluate/evaluation'
import type { Worth } from '#core/evaluate/worth'
import { directionOf, type Effect, spanOf } from '#core/explain/effects'
import { tellingWords } from '#core/explain/words'
import { counted, formatCount, listed, quoted, shortened } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import { byTask, findsOutliers, isRegression } from '#core/tasks/by-task'
import { positiveClassOf } from '#core/tasks/fitted-target'
import { metrics } from '#core/tasks/metrics'
import { describeCover, describeDirection, effectName, effectSubject } from '#presentation/effects'
import { isFair } from '#presentation/evaluation'
import { describeOutcome } from '#presentation/goal'
import { formatPercent } from '#presentation/numbers'
import { describeFlagged, describeJudgement } from '#presentation/outliers'
import { describeCoverage } from '#presentation/ranges'
import { describeReasons } from '#presentation/reasons'
import { sideNames } from '#presentation/words'
import { describePlan, describeStakes, planRemarks, worthTiles } from '#presentation/worth'
import { yardstickTable } from '#presentation/yardsticks'
import { cautionsOf } from './cautions'
import { leadingScores, type ReportContent } from './content'
import { type Content, markup, type Markup, paragraph, section, table, tile } from './html'
import { pixel } from './plot'
import { barChart, errorChart } from './score-charts'
import { classColours } from './style'
import { decileChart, gainChart } from './worth-charts'

const MOST_DRIVERS = 5
/** Of the first one's importance. */
const LEAST_DRIVER = 0.04
const MOST_CLASSES = 8
const MOST_UNUSUAL = 20
const MOST_SIDES = 3
const LONGEST_NAME = 32

function purpose({ fittedTarget, preparation, data }: Model): string {
  const { length: rows } = data.trainingRows
  const [from, learnt] = [
    `from ${counted(preparation.features.length, 'other column')}`,
    counted(rows, 'row')
  ]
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
  const caveat = `From ${counted(worth.rows, 'row')}, each ranked by a model that had not learnt from it. ${worth.optimistic ? 'They also served to choose its settings, which flatters it a little. ' : ''}No costs were given, so there is no gain in money.`
  return section(
    'What does its ranking give?',
    markup`<div class="pair"><div>${paragraph(words)}<small>${caveat}</small></div>${decileChart(worth, positive)}</div>`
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

function besideOthers({ yardsticks }: ReportContent, scores: Evaluation): Markup {
  const { rows } = yardstickTable(scores, yardsticks)
  return markup`${table(
    ['Method', 'Beside this model', metrics[scores.goal].label, 'Likely range'],
    rows.map(({ name, standing, score, interval }) => [name, standing, score, interval]),
    2
  )}<small>${metrics[scores.goal].label}: ${scores.goal === 'rocAuc' ? 'how well it ranks, where 1 is perfect' : metrics[scores.goal].meaning}. ${yardsticks ? 'The two standard methods had the same rows.' : 'It has not been set beside other methods.'}</small>`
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
  return section(
    'How well does it predict?',
    paragraph(`${outcomeOf(scores, fittedTarget.name)}${ranges}`),
    besideOthers(content, scores),
    isRegression(curves) && errorChart(curves, fittedTarget.name, counted(scores.rows, 'tested row')),
    !content.worth && weakestClasses(scores)
  )
}

function bar(share: number): Markup {
  return markup`<svg class="bar" viewBox="0 0 120 10" role="img" aria-label="${formatPercent(share, 0)} of the first"><rect width="${pixel(Math.max(2, 120 * share))}" height="10" rx="2" fill="${classColours[0]}"/></svg>`
}

function drivers({ model, evidence }: ReportContent): Content {
  const effects = evidence?.effects.filter((effect) => directionOf(effect).shape !== 'flat') ?? []
  const subjects = new Set(effects.map((effect) => effectSubject(effect)))
  const phrase = (effect: Effect): string =>
    `${subjects.size > 1 ? `the ${effectSubject(effect)} ` : ''}${describeDirection(effect)}`
  const sides = sideNames(model.fittedTarget)
  const texts = tellingWords(model, 3, MOST_SIDES).map(({ feature, sides: words }) => ({
    feature,
    name: feature,
    words: words
      .map((own, side) => `${listed(own.map(({ word }) => quoted(word)))} point to ${sides[side]}`)
      .join('; ')
  }))
  // Without held-out rows to shuffle, a column matters by how far it moves the prediction.
  const lossOf = new Map(
    evidence?.importance?.features.map(({ name, loss }) => [name, Math.max(0, loss)]) ??
      effects.map(({ feature, lines }) => [feature.name, spanOf(lines[0].predicted)])
  )
  const unmeasured = evidence?.importance ? 0 : Math.max(0, ...lossOf.values())
  const shown = [
    ...texts,
    ...effects.map((effect) => ({
      feature: effect.feature.name,
      name: effectName(effect),
      words: phrase(effect)
    }))
  ]
    .map((driver) => ({ ...driver, loss: lossOf.get(driver.feature) ?? unmeasured }))
    .sort((a, b) => b.loss - a.loss)
    .filter(({ loss }, place, [first]) => place < MOST_DRIVERS && loss >= LEAST_DRIVER * first.loss)
  if (shown.length === 0) return null
  const most = shown[0].loss
  const measured = most > 0 && shown.every(({ feature }) => lossOf.has(feature))
  const [covered] = effects.flatMap((effect) => {
    const words = shown.some(({ name }) => name === effectName(effect)) ? null : describeCover(effect)
    return words ? [`${effectName(effect)} is not among these. ${words}`] : []
  })
  return section(
    'What drives it?',
    table(
      [
        'Column',
        measured ? 'Importance' : '',
        subjects.size === 1 && texts.length === 0 ? `The ${[...subjects][0]} …` : 'Its effect'
      ],
      shown.map(({ name, loss, words }) => [
        shortened(name, LONGEST_NAME),
        measured && bar(loss / most),
        shortened(words, 200)
      ])
    ),
    !!covered && markup`<small>${shortened(covered, 300)}</small>`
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
    [gain, quality, drivers, unusual].map((part) => part(content)),
    cautions.length > 0 && section('Cautions', markup`<ul>${cautions}</ul>`)
  ]
}
