// Permutation importance (Breiman, 2001): how much worse the metric gets when one feature is shuffled among unseen
// rows.
import { MarginError } from '../errors'
import { encodeRows } from '../features/encode'
import { type Feature, featureWidth } from '../features/preparation'
import { cellsPerRow, type Matrix } from '../numeric/matrix'
import { type Random, seededRandom, shuffle } from '../numeric/random'
import { meanOf } from '../numeric/statistics'
import type { Predictor } from '../pipeline/model'
import { stratifiedSample } from '../splits/split'
import { kernelValueCost } from '../svm/kernel'
import { scoreMatrix } from '../svm/simd/scoring'
import { allRows, hasLevels, type Table } from '../table/table'
import { metricInWords, type MetricName, metrics } from '../tasks/metrics'
import { joinPredictions } from '../tasks/predictions'
import type { Target } from '../tasks/target'
import { predictFromScores, testPredictionsOf } from '../tasks/tasks'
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
  /** The metric's value when nothing is shuffled. */
  score: number
  /** The number of rows that were scored. */
  rows: number
  /** The number of unseen rows that the scored rows were sampled from. */
  unseenRows: number
  shuffles: number
  /** The most important feature comes first. */
  features: FeatureImportance[]
  /** The number of features that were skipped, to save time or because the work was stopped. */
  unmeasured: number
}

export interface ImportanceOptions {
  metric: MetricName
  seed: number
  /** The features to measure, the most promising first. */
  names: string[]
  /** If true, all of them are measured, however long it takes. */
  everyFeature: boolean
  /** Gets the result so far, a few times a second. */
  onUpdate?: (importance: Importance) => void
}

/** The budget in multiply-adds for the whole measurement, which is a few seconds of work. */
const MAX_OPERATIONS = 1.5e10
const MIN_ROWS = 300
const MAX_ROWS = 5000
const MIN_SHUFFLES = 3
const MAX_SHUFFLES = 10
const MIN_FEATURES = 20
const MILLISECONDS_BETWEEN_UPDATES = 300

/** Estimates the multiply-adds that it takes to predict one row. */
function costPerRow({ svm }: Predictor): number {
  const isLinear = svm.kernel.kind === 'linear'
  const terms = isLinear ? 8 * svm.machines.length : svm.vectors.rows
  const width = isLinear ? cellsPerRow(svm.vectors) : kernelValueCost(svm.kernel, svm.vectors)
  return terms * (width + 30) + 100 * svm.machines.length
}

/** Clamps `value` to the limits and rounds it down. If `min` exceeds `max`, `max` is used. */
function wholeNumberWithin(value: number, min: number, max: number): number {
  return Math.floor(Math.min(max, Math.max(min, value)))
}

/**
 * Scales the work to the budget. Reduces the shuffles first, then the rows, and only then skips the least promising
 * features.
 */
function chooseEffort(
  predictor: Predictor,
  unseenRowCount: number,
  { names, everyFeature }: ImportanceOptions
): { rowCount: number; shuffleCount: number; featureCount: number } {
  const affordablePredictions = MAX_OPERATIONS / costPerRow(predictor)
  const rowCount = wholeNumberWithin(
    affordablePredictions / (names.length * MIN_SHUFFLES),
    MIN_ROWS,
    Math.min(unseenRowCount, MAX_ROWS)
  )
  const shuffleCount = wholeNumberWithin(
    affordablePredictions / (names.length * rowCount),
    MIN_SHUFFLES,
    MAX_SHUFFLES
  )
  const affordableFeatures = wholeNumberWithin(
    Math.ceil(affordablePredictions / (rowCount * shuffleCount)),
    MIN_FEATURES,
    names.length
  )
  return { rowCount, shuffleCount, featureCount: everyFeature ? names.length : affordableFeatures }
}

/** Prepares one fit's unseen rows once, and predicts them many times. */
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

  async predictUnshuffled(work: Work): Promise<TestPredictions> {
    this.unshuffled ??= await this.predict(this.matrix, work)
    return this.unshuffled
  }

  /**
   * Predicts with one feature shuffled. A category's columns are shuffled together. If feature selection dropped the
   * feature from this predictor, returns the unshuffled predictions.
   */
  async predictShuffled(name: string, random: Random, work: Work): Promise<TestPredictions> {
    const feature = this.features.get(name)
    if (!feature) return this.predictUnshuffled(work)
    if (feature.type === 'text') return this.predict(this.withTextsShuffled(name, random), work)

    // The feature's cells are shuffled in place and then put back, since a copy of a wide matrix would be slow.
    const { rows, columns, values } = this.matrix
    const { start } = feature
    const width = featureWidth(feature)
    const original = new Float64Array(rows * width)
    for (let row = 0; row < rows; row++) {
      for (let offset = 0; offset < width; offset++)
        original[row * width + offset] = values[row * columns + start + offset]
    }
    function copyCellsFrom(sourceRows: Int32Array): void {
      for (let row = 0; row < rows; row++) {
        for (let offset = 0; offset < width; offset++)
          values[row * columns + start + offset] = original[sourceRows[row] * width + offset]
      }
    }
    copyCellsFrom(shuffle(allRows(rows), random))
    const predictions = await this.predict(this.matrix, work)
    copyCellsFrom(allRows(rows))
    return predictions
  }

  /** Sparse columns cannot be moved in place, so the rows are prepared again. */
  private withTextsShuffled(name: string, random: Random): Matrix {
    const { table, rows } = this
    const sourceRows = shuffle(rows.slice(), random)
    const columns = table.columns.map((column) => {
      if (column.name !== name || !hasLevels(column)) return column
      const codes = column.codes.slice()
      for (let at = 0; at < rows.length; at++) codes[rows[at]] = column.codes[sourceRows[at]]
      return { ...column, codes }
    })
    return encodeRows(this.predictor.preparation, { ...table, columns }, rows)
  }

  private async predict(matrix: Matrix, work: Work): Promise<TestPredictions> {
    const scores = await scoreMatrix(this.predictor.svm, matrix, unreported(work))
    return testPredictionsOf(this.target, this.rows, predictFromScores(this.predictor, scores))
  }
}

function summariseLosses(name: string, losses: Float64Array): FeatureImportance {
  const loss = meanOf(losses)
  const variance = losses.reduce((sum, value) => sum + (value - loss) ** 2, 0) / (losses.length - 1)
  return { name, loss, spread: Math.sqrt(variance) }
}

/**
 * Measures each feature's importance. With several fits, such as one for each fold, the metric is computed on their
 * combined rows.
 */
export async function permutationImportance(
  { table, target }: { table: Table; target: Target },
  fits: HeldOutFit[],
  options: ImportanceOptions,
  work: Work
): Promise<Importance> {
  const { metric, seed, names, onUpdate } = options
  const unseenRows = fits.reduce((sum, { rows }) => sum + rows.length, 0)
  const effort = chooseEffort(fits[0].predictor, unseenRows, options)
  const scorers = fits.map(({ predictor, rows }) => {
    const sample = stratifiedSample(target, rows, (rows.length * effort.rowCount) / unseenRows, seed)
    return new PermutationScorer(table, target, predictor, sample)
  })

  async function evaluate(
    predict: (scorer: PermutationScorer) => Promise<TestPredictions>
  ): Promise<{ metricValue: number; rowCount: number }> {
    const parts: TestPredictions[] = []
    for (const scorer of scorers) parts.push(await predict(scorer))
    const predictions = joinPredictions(parts)
    const metricValue = metrics[metric].compute(predictions)
    if (metricValue === null)
      throw new MarginError(
        'no-metric',
        `These rows cannot be judged by ${metricInWords(metric)}. Choose another goal.`
      )
    return { metricValue, rowCount: predictions.rows.length }
  }

  const unshuffled = await evaluate((scorer) => scorer.predictUnshuffled(work))
  const sign = metrics[metric].higherIsBetter ? 1 : -1
  const features: FeatureImportance[] = []
  const resultSoFar = (): Importance => ({
    metric,
    score: unshuffled.metricValue,
    rows: unshuffled.rowCount,
    unseenRows,
    shuffles: effort.shuffleCount,
    features: features.toSorted((a, b) => b.loss - a.loss),
    unmeasured: names.length - features.length
  })

  let lastUpdate = Date.now()
  for (const name of names.slice(0, effort.featureCount)) {
    if (work.stopping) break
    work.report({ message: 'Shuffling each feature', fraction: features.length / effort.featureCount })
    const random = seededRandom(seed, `importance ${name}`)
    const losses = new Float64Array(effort.shuffleCount)
    for (const index of losses.keys()) {
      const shuffled = await evaluate((scorer) => scorer.predictShuffled(name, random, work))
      losses[index] = sign * (unshuffled.metricValue - shuffled.metricValue)
    }
    features.push(summariseLosses(name, losses))
    if (Date.now() - lastUpdate >= MILLISECONDS_BETWEEN_UPDATES) {
      onUpdate?.(resultSoFar())
      lastUpdate = Date.now()
    }
  }
  return resultSoFar()
}
