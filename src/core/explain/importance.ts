// Permutation importance (Breiman, 2001): how much worse the score gets when one feature is shuffled among unseen rows.
import { MarginError } from '../errors'
import { encodeRows } from '../features/encode'
import { type Feature, featureWidth } from '../features/preparation'
import { cellsPerRow, type Matrix } from '../numeric/matrix'
import { type Random, seededRandom, shuffle } from '../numeric/random'
import { meanOf } from '../numeric/statistics'
import type { Predictor } from '../pipeline/model'
import { stratifiedSample } from '../splits/split'
import { kernelValueCost } from '../svm/kernel'
import { scoreMatrix } from '../svm/simd/decide'
import { allRows, hasLevels, type Table } from '../table/table'
import { metricInWords, type MetricName, metrics } from '../tasks/metrics'
import { joinPredictions } from '../tasks/predictions'
import type { Target } from '../tasks/target'
import { interpret, testPredictionsOf } from '../tasks/tasks'
import type { TestPredictions } from '../tasks/test-predictions'
import { unreported, type Work } from '../work'

/** A predictor, and rows that it has not seen. */
export interface HeldOutFit {
  predictor: Predictor
  rows: Int32Array
}

export interface FeatureImportance {
  name: string
  /** How much worse the metric gets, in its own units: the mean over the shuffles, and their standard deviation. */
  loss: number
  spread: number
}

export interface Importance {
  metric: MetricName
  /** The metric with nothing shuffled. */
  score: number
  /** How many rows were scored, of how many unseen ones. */
  rows: number
  unseenRows: number
  shuffles: number
  /** The most important first. */
  features: FeatureImportance[]
  /** Left out to save time, or by a stop. */
  unmeasured: number
}

export interface ImportanceOptions {
  metric: MetricName
  seed: number
  /** The features to measure, the most promising first. */
  names: string[]
  /** Measure them all, however long it takes. */
  everyFeature: boolean
}

/** Multiply-adds to spend: a few seconds. */
const OPERATIONS = 4e10
const LEAST_ROWS = 300
const MOST_ROWS = 5000
const LEAST_SHUFFLES = 3
const MOST_SHUFFLES = 10
const LEAST_FEATURES = 20
const MILLISECONDS_BETWEEN_UPDATES = 300

/** Gives up shuffles first, then rows, and only then the least promising features. */
function effortFor(
  fits: HeldOutFit[],
  unseenRows: number,
  { names, everyFeature }: ImportanceOptions
): { rows: number; shuffles: number; features: number } {
  const { svm } = fits[0].predictor
  const terms = svm.kernel.kind === 'linear' ? 8 * svm.machines.length : svm.vectors.rows
  const width = svm.kernel.kind === 'linear' ? cellsPerRow(svm.vectors) : kernelValueCost(svm.vectors)
  const scorings = OPERATIONS / (terms * (width + 30) + 100 * svm.machines.length)
  const within = (value: number, least: number, most: number): number =>
    Math.floor(Math.min(most, Math.max(least, value)))
  const rows = within(scorings / (names.length * LEAST_SHUFFLES), LEAST_ROWS, Math.min(unseenRows, MOST_ROWS))
  const shuffles = within(scorings / (names.length * rows), LEAST_SHUFFLES, MOST_SHUFFLES)
  return {
    rows,
    shuffles,
    features: everyFeature
      ? names.length
      : within(Math.ceil(scorings / (rows * shuffles)), LEAST_FEATURES, names.length)
  }
}

/** One fit's unseen rows, prepared once and scored many times. */
class PermutationScorer {
  private readonly matrix: Matrix
  private readonly features: Map<string, Feature>
  private unshuffled: TestPredictions | null = null

  constructor(
    private readonly table: Table,
    private readonly target: Target,
    private readonly predictor: Predictor,
    private readonly rows: Int32Array
  ) {
    this.matrix = encodeRows(predictor.preparation, table, rows)
    this.features = new Map(predictor.preparation.features.map((feature) => [feature.name, feature]))
  }

  async plain(work: Work): Promise<TestPredictions> {
    return (this.unshuffled ??= await this.test(work))
  }

  /** A category's columns move together. A feature that this predictor's selection dropped changes nothing. */
  async shuffled(name: string, random: Random, work: Work): Promise<TestPredictions> {
    const feature = this.features.get(name)
    if (!feature) return this.plain(work)
    if (feature.type === 'text') return this.test(work, this.withTextsShuffled(name, random))
    const { rows, columns, values } = this.matrix
    const width = featureWidth(feature)
    const cellAt = (cell: number): number =>
      Math.floor(cell / width) * columns + feature.start + (cell % width)
    const own = new Float64Array(rows * width).map((_, cell) => values[cellAt(cell)])
    const donors = shuffle(allRows(rows), random)
    own.forEach(
      (_, cell) => (values[cellAt(cell)] = own[donors[Math.floor(cell / width)] * width + (cell % width)])
    )
    const tested = await this.test(work)
    own.forEach((value, cell) => (values[cellAt(cell)] = value))
    return tested
  }

  /** Sparse columns cannot be moved in place, so the rows are prepared again. */
  private withTextsShuffled(name: string, random: Random): Matrix {
    const { table, rows } = this
    const donors = shuffle(rows.slice(), random)
    const columns = table.columns.map((column) => {
      if (column.name !== name || !hasLevels(column)) return column
      const codes = column.codes.slice()
      rows.forEach((row, at) => (codes[row] = column.codes[donors[at]]))
      return { ...column, codes }
    })
    return encodeRows(this.predictor.preparation, { ...table, columns }, rows)
  }

  private async test(work: Work, matrix = this.matrix): Promise<TestPredictions> {
    const scores = await scoreMatrix(this.predictor.svm, matrix, unreported(work))
    return testPredictionsOf(this.target, this.rows, interpret(this.predictor, scores))
  }
}

/** With several fits, as from folds, each shuffle is scored over all their rows together. */
export async function permutationImportance(
  table: Table,
  target: Target,
  fits: HeldOutFit[],
  options: ImportanceOptions,
  work: Work,
  onUpdate?: (importance: Importance) => void
): Promise<Importance> {
  const { metric, seed, names } = options
  const unseenRows = fits.reduce((sum, { rows }) => sum + rows.length, 0)
  const effort = effortFor(fits, unseenRows, options)
  const scorers = fits.map(({ predictor, rows }) => {
    const sample = stratifiedSample(target, rows, (rows.length * effort.rows) / unseenRows, seed)
    return new PermutationScorer(table, target, predictor, sample)
  })
  const judge = async (
    test: (scorer: PermutationScorer) => Promise<TestPredictions>
  ): Promise<{ score: number; rows: number }> => {
    const parts: TestPredictions[] = []
    for (const scorer of scorers) parts.push(await test(scorer))
    const tested = joinPredictions(parts)
    const score = metrics[metric].of(tested)
    if (score !== null) return { score, rows: tested.rows.length }
    throw new MarginError(
      'no-metric',
      `These rows cannot be judged by ${metricInWords(metric)}. Choose another goal.`
    )
  }

  const plain = await judge((scorer) => scorer.plain(work))
  const sign = metrics[metric].higherIsBetter ? 1 : -1
  const features: FeatureImportance[] = []
  const soFar = (): Importance => ({
    metric,
    ...plain,
    unseenRows,
    shuffles: effort.shuffles,
    features: features.toSorted((a, b) => b.loss - a.loss),
    unmeasured: names.length - features.length
  })
  let updated = Date.now()
  for (const name of names.slice(0, effort.features)) {
    if (work.stopping) break
    work.report({ message: 'Shuffling each feature', fraction: features.length / effort.features })
    const random = seededRandom(seed, `importance ${name}`)
    const losses = new Float64Array(effort.shuffles)
    for (const index of losses.keys())
      losses[index] =
        sign * (plain.score - (await judge((scorer) => scorer.shuffled(name, random, work))).score)
    const loss = meanOf(losses)
    features.push({
      name,
      loss,
      spread: Math.sqrt(losses.reduce((sum, value) => sum + (value - loss) ** 2, 0) / (losses.length - 1))
    })
    if (Date.now() - updated < MILLISECONDS_BETWEEN_UPDATES) continue
    onUpdate?.(soFar())
    updated = Date.now()
  }
  return soFar()
}
