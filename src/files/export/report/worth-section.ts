// The section of the first page that gives the expected gain from acting on the model's top-ranked rows.
import type { Plan, Worth } from '#core/evaluate/worth'
import { categoryAxis } from '#core/numeric/axis'
import { counted, quoted } from '#core/phrases'
import type { Stakes } from '#core/settings/settings'
import { positiveClassOf } from '#core/tasks/fitted-target'
import { gainChart } from '#presentation/charts/gain'
import { formatPercent } from '#presentation/numbers'
import { describePlan, describeStakes, planRemarks, worthTiles } from '#presentation/worth'
import type { ReportContent } from './content'
import { type Content, markup, type Markup, paragraph, section, tile } from './html'
import { LEGEND_STROKE, lineChartBody, referenceStroke } from './line-chart'
import { HALF_WIDTH, legend, pathData, plot, type PlotAxis, roundPixel, type Scales } from './plot'
import { BLUE, PALETTE } from './style'

const CHART_SIZE = { width: HALF_WIDTH, height: 160 }
/** The width of a bar, as a share of the space for its decile. */
const BAR_WIDTH = 0.8

export function worthSection({ model, worth }: ReportContent): Content {
  const positive = positiveClassOf(model.fittedTarget)
  if (!worth || positive === null) return null
  return worth.plan
    ? planSection(worth.plan, worth, model.settings, positive)
    : rankingSection(worth, positive)
}

function textBesideChart(text: Content, smallPrint: string[], chart: Content): Markup {
  return markup`<div class="pair"><div>${text}<small>${smallPrint.join(' ')}</small></div><figure>${chart}</figure></div>`
}

function planSection(plan: Plan, worth: Worth, stakes: Stakes, positive: string): Markup {
  const tiles = worthTiles(plan, positive).map(({ label, value, context }) =>
    tile(label, value, context.replace('95%:', 'likely'))
  )
  const assumptions = describeStakes(stakes, positive)
  const remarks = planRemarks(plan, worth, stakes)
  const paragraphs: Markup[] = []
  if (assumptions) paragraphs.push(paragraph(assumptions))
  if (remarks.length > 0) paragraphs.push(paragraph(remarks.join(' ')))

  const alsoTuned = worth.optimistic ? ', which also served to tune the model' : ''
  const smallPrint = [`The estimate is from ${counted(worth.rows, 'past row')}${alsoTuned}.`]
  if (plan.heldOut) smallPrint.push('The held-out rows were set aside at the start, and only check it.')
  smallPrint.push('“Likely” is a 95% interval.')

  const chart = gainChart(worth, { positive, capacity: stakes.capacity, palette: PALETTE })
  return section(
    'What is it worth?',
    markup`<p class="lead"><b>${describePlan(plan, worth, positive)}</b></p>`,
    plan.rows > 0 && markup`<div class="tiles">${tiles}</div>`,
    textBesideChart(paragraphs, smallPrint, lineChartBody(chart, CHART_SIZE))
  )
}

/**
 * The section used when no benefit or capacity is set. It says only how well the top of the ranking finds the positive
 * class.
 */
function rankingSection(worth: Worth, positive: string): Markup {
  const [first, , third] = worth.deciles
  const sentences = [
    `In the top tenth of its ranking, ${formatPercent(first.rate, 0)} of the rows are ${quoted(positive)}: ${first.lift.toFixed(1)} times their share of all rows.`,
    `The top three tenths hold ${formatPercent(third.found, 0)} of them.`
  ]
  const beatsChance = first.interval[0] > worth.rate
  if (!beatsChance) sentences.push('That is not clearly better than picking rows at random.')

  const smallPrint = [
    `From ${counted(worth.rows, 'row')}, each ranked by a model that had not learnt from it.`
  ]
  if (worth.optimistic)
    smallPrint.push('They also served to choose its settings, which flatters it a little.')
  smallPrint.push('No costs were given, so there is no gain in money.')
  return section(
    'What does its ranking give?',
    textBesideChart(paragraph(sentences.join(' ')), smallPrint, decileChart(worth, positive))
  )
}

function decileChart({ deciles, rate }: Worth, positive: string): Content {
  const decileNames = deciles.map((_, index) => String(index + 1))
  const x = categoryAxis('Tenths of the ranking, from the top', decileNames)
  const maxRate = Math.max(...deciles.map((decile) => decile.rate)) || 1
  const y: PlotAxis = { title: `Are “${positive}”`, range: [0, 1.05 * maxRate], share: true }

  function draw(scales: Scales): Content {
    const width = roundPixel(scales.x(BAR_WIDTH) - scales.x(0))
    const bars = deciles.map((decile, index) => {
      const top = scales.y(decile.rate)
      const height = roundPixel(scales.y(0) - top)
      return markup`<rect x="${scales.x(index - BAR_WIDTH / 2)}" y="${top}" width="${width}" height="${height}" fill="${BLUE}"/>`
    })
    return [bars, referenceStroke(pathData([x.range[0], rate, x.range[1], rate], scales))]
  }
  return [
    plot({ label: 'Lift by decile', x, y, ...CHART_SIZE }, draw),
    legend([{ symbol: referenceStroke(LEGEND_STROKE), label: 'among all rows' }])
  ]
}
