// Compares each figure on show with the same figure of the model that the window names.
import type { ModelSummary } from '#contract/models'
import { type Evaluation, type TestSet, testSets } from '#core/evaluate/evaluation'
import { formatCount } from '#core/phrases'
import { predictedClasses } from '#core/tasks/fitted-target'
import { metricInWords, metricNames } from '#core/tasks/metrics'
import { testSetNames } from '#presentation/evaluation'
import { describeOutcome } from '#presentation/goal'
import { formatMetric } from '#presentation/metrics'
import { vectorName } from '#presentation/model'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { describePlan } from '#presentation/worth'
import { expect } from '../harness'
import type { Figures, FitFigures, PredictFigures } from './figures'
import { type Reference, unlessGone } from './reference'
import type { Tally } from './tally'

const everyMetric = (scores: Evaluation): string[] =>
  metricNames.map((name) => formatMetric(name, scores[name]))

/** A cell of the predictions as the window writes it. */
function asListed(heading: string, cell: string): string {
  if (heading.startsWith('prob')) return formatPercent(Number(cell))
  return heading.startsWith('score') ? Number(cell).toFixed(3).replace('-', '−') : cell
}

export class FigureChecks {
  constructor(
    private readonly reference: Reference,
    private readonly tally: Tally
  ) {}

  async check({ fit, predict, compare }: Figures): Promise<void> {
    if (fit) await unlessGone(this.checkFit(fit))
    if (predict) await unlessGone(this.checkPredict(predict))
    for (const line of compare) await unlessGone(this.checkCompare(line))
  }

  private async checkFit(shown: FitFigures): Promise<void> {
    const { modelId } = shown
    const model = await this.reference.model(modelId)
    if (shown.savedAs !== null) this.compare('name', shown.savedAs, model.name)
    if (shown.pictureOf !== null) this.compare('picture', shown.pictureOf, modelId)
    await this.checkScores(shown, model)
    await this.checkDetails(shown)
    await this.checkThreshold(shown, model)
    if (shown.plan !== null) {
      const worth = await this.reference.result('scores.worth', { modelId })
      const positive = predictedClasses(model.fittedTarget)[1]
      this.compare('plan', shown.plan, worth?.plan && describePlan(worth.plan, worth, positive))
    }
    if (shown.primalValue !== null) {
      const { machine } = await this.reference.result('solver.report', { modelId, machine: null })
      this.compare('primal value', shown.primalValue, formatNumber(machine.certificate.primalObjective, 7))
    }
  }

  private async checkScores({ headline, scoreTiles }: FitFigures, model: ModelSummary): Promise<void> {
    if (headline !== null) {
      const { outcome } = describeOutcome(await this.scores(model.id, 'holdout'), model.fittedTarget.name)
      this.compare('headline', headline, outcome)
    }
    for (const [label, value] of Object.entries(scoreTiles)) {
      const source = testSets.find((name) => label.startsWith(testSetNames[name]))
      if (source) {
        const scores = await this.scores(model.id, source)
        const expected = `${testSetNames[source]} ${metricInWords(scores.goal)} ${formatMetric(scores.goal, scores[scores.goal])}`
        this.compare('score', `${label} ${value}`, expected)
      } else {
        const expected = `${vectorName(model.status).heading} ${formatCount(model.supportVectors)}`
        this.compare('support vectors', `${label} ${value}`, expected)
      }
    }
  }

  private async checkDetails({ modelId, detailsFrom, confusion, allScores }: FitFigures): Promise<void> {
    const source = testSets.find((name) => testSetNames[name] === detailsFrom)
    if (!source || confusion.length + allScores.length === 0) return
    const scores = await this.scores(modelId, source)
    const counts = scores.confusion?.flat().map((count) => formatCount(count))
    this.compare('confusion matrix', confusion, counts)
    this.compare('table of scores', everyMetric(scores), expect.arrayContaining(allScores))
  }

  private async checkThreshold({ thresholdTiles }: FitFigures, model: ModelSummary): Promise<void> {
    if (Object.keys(thresholdTiles).length === 0) return
    const tradeOff = await this.reference.result('scores.tradeOff', { modelId: model.id })
    const step = tradeOff?.steps.find(({ threshold }) => threshold === model.threshold)
    const expected = step && [step.recall, step.precision, step.accuracy].map((share) => formatPercent(share))
    this.compare('threshold', Object.values(thresholdTiles), expected)
  }

  private async checkPredict(shown: PredictFigures): Promise<void> {
    const model = await this.reference.model(shown.modelId)
    // A draft may have been saved since, under a name that is not taken.
    if (shown.label !== null && !shown.label.includes(' fit: ')) {
      const remark = model.status.verdict === 'unfinished' ? ' (unfinished)' : ''
      this.compare('name', shown.label, model.name + remark)
    }
    if (shown.card.includes(`${testSetNames.holdout} `)) {
      const scores = await this.scores(model.id, 'holdout')
      const score = `: ${formatMetric(scores.goal, scores[scores.goal])}`
      this.compare('score', shown.card, expect.stringContaining(score))
    }
    for (const [place, row] of shown.rows.entries()) {
      // The cells are empty until their page arrives.
      if (!Object.values(row).some(Boolean)) continue
      const answers = (await this.reference.predictions(shown))[place]
      // A list with reasons leaves out some of the model's columns.
      const cells = Object.entries(answers).filter(([heading]) => heading === 'prediction' || heading in row)
      const expected = Object.fromEntries(cells.map(([heading, cell]) => [heading, asListed(heading, cell)]))
      this.compare('predicted row', row, expect.objectContaining(expected))
    }
  }

  private async checkCompare({ modelId, cells }: Figures['compare'][number]): Promise<void> {
    for (const [heading, text] of Object.entries(cells)) {
      const source = testSets.find((name) => heading.startsWith(testSetNames[name]))
      if (source && /\d/.test(text))
        this.compare(
          'score in Compare',
          everyMetric(await this.scores(modelId, source)),
          expect.arrayContaining([text])
        )
    }
  }

  private async scores(modelId: number, source: TestSet): Promise<Evaluation> {
    return (await this.reference.result('scores.source', { modelId, source }))!
  }

  private compare(figure: string, found: unknown, expected: unknown): void {
    expect(found, `The ${figure} must be the named model’s`).toEqual(expected)
    this.tally.add(`checked: ${figure}`)
  }
}
