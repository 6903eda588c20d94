// Partial dependence (Friedman 2001): the mean prediction as one feature alone varies, over the range that holds data.
import { binOf, binsOver, extentOf } from '../explore/bins'
import type { DatePart } from '../features/date-parts'
import { encoderFor } from '../features/encode'
import type { Feature } from '../features/preparation'
import { notationOf, type ValueNotation } from '../features/source-column'
import { findNamed } from '../named'
import { tabulate, valuesAt } from '../numeric/arrays'
import { cellsPerRow, matrixRow } from '../numeric/matrix'
import { sampleRows, seededRandom } from '../numeric/random'
import { meanOf } from '../numeric/statistics'
import type { Model } from '../pipeline/model'
import { fitSigmoid } from '../pipeline/platt'
import { scoreMatrix, scoringCost } from '../svm/simd/scoring'
import { type Column, columnNamed, hasLevels, type Table } from '../table/table'
import { byTask, hasClasses } from '../tasks/by-task'
import type { DecisionRule } from '../tasks/fitted-target'
import type { Predictions } from '../tasks/predictions'
import { refuseWithoutTarget, type Target } from '../tasks/target'
import { predictFromScores } from '../tasks/tasks'
import type { TestPredictions } from '../tasks/test-predictions'
import { classesOf } from '../view/decision'
import { unreported, type Work } from '../work'
import { type EffectAxis, effectAxes } from './effect-axes'

/**
 * What an effect measures: the predicted number, a class's probability, or the share of rows predicted as the class.
 */
export type EffectMeasure = 'value' | 'probability' | 'share'

/** Each array has one number for each of the effect's values. */
export interface EffectLine {
  /** The name of the class, or null for regression. */
  label: string | null
  /** The mean prediction if every row had the value. */
  predicted: number[]
  /** The mean target of the training rows that do have the value. Their other columns affect it too. */
  actual: number[]
}

export interface Effect {
  feature: ValueNotation
  datePart: DatePart | null
  target: string
  measure: EffectMeasure
  /** The feature's levels, or its numbers or dates in ascending order. */
  values: (number | string)[]
  /** The share of the training rows that each value stands for. */
  shares: number[]
  /**
   * One line for each of the classes that change most, largest change first. With two classes, only the positive class
   * has a line.
   */
  lines: EffectLine[]
  /** The distribution of a number or a date, between the first value and the last. */
  histogram: { from: number; to: number; share: number }[]
  /**
   * Features with much of the same information about the target, which the model can use instead. The closest comes
   * first.
   */
  proxies: string[]
  /** The number of training rows that the predictions are averaged over. */
  rows: number
}

export interface EffectOptions {
  /** The features to measure. Free text has no effect, and a date has one for each part. */
  names: string[]
  /** Predictions for unseen rows. Used to convert two-class scores to probabilities if the model has no calibration. */
  tested: TestPredictions | null
}

/** A model with the table and the target that it was fitted on. */
interface EffectSource {
  model: Model
  table: Table
  target: Target
}

type FeatureAxis = EffectAxis & { feature: Feature }

/** The budget in multiply-adds for one value of a feature. It limits how many rows are predicted. */
const OPERATIONS_PER_VALUE = 1e8
const MIN_PREDICTED_ROWS = 60
const MAX_PREDICTED_ROWS = 500
/** The actual means, shares and histograms come from at most this many training rows. */
const MAX_COUNTED_ROWS = 20_000
const MAX_LINES = 4
const HISTOGRAM_BINS = 30
/** At most this many features are tested as proxies. */
const MAX_PROXY_CANDIDATES = 60
const MAX_PROXIES = 2
/** Proxies are sought only for a feature that explains at least this share of the target's variance. */
const MIN_EXPLAINED_SHARE = 0.02
/** A feature is a proxy for another if it explains this share of the variance of the other's group means. */
const MIN_PROXY_SHARE = 1 / 3

export const spanOf = (values: number[]): number => Math.max(...values) - Math.min(...values)

/** True if the effect has levels, or only two values, and so no curve. */
export const isByLevel = ({ values }: Pick<Effect, 'values'>): boolean =>
  typeof values[0] === 'string' || values.length === 2

/** Returns the model's decision rule. For an uncalibrated two-class model, adds a sigmoid fitted to the unseen rows. */
function calibratedRule(model: Model, tested: TestPredictions | null): DecisionRule {
  if (model.calibration || !hasClasses(tested) || !tested.scores) return model
  const { scores, actual, weights } = tested
  const negatives = [...actual.keys()].filter((at) => actual[at] === 0)
  const positives = [...actual.keys()].filter((at) => actual[at] === 1)
  const sigmoid = fitSigmoid(
    negatives.map((at) => scores[at]),
    positives.map((at) => scores[at]),
    weights && [...negatives, ...positives].map((at) => weights[at])
  )
  return sigmoid.slope > 0 ? { ...model, calibration: [sigmoid] } : model
}

// Regression has one outcome, the target's value. Classification has one outcome for each class: the probability that
// a row belongs to it.

/**
 * Returns each outcome's prediction for each row. Without probabilities, the predicted class has 1 and the others 0.
 */
function predictedOutcomes(predictions: Predictions): Float64Array[] {
  return byTask(predictions, {
    regress: ({ values }) => [values],
    classify: ({ classes, labels, probabilities }) =>
      classes.map((_, label) =>
        tabulate(labels.length, (row) => {
          if (probabilities) return probabilities[row * classes.length + label]
          return labels[row] === label ? 1 : 0
        })
      )
  })
}

/** Returns each outcome's actual value for each row. The row's class has 1 and the others 0. */
function actualOutcomes(model: Model, target: Target, rows: Int32Array): Float64Array[] {
  return byTask(target, {
    regress: ({ values }) => [valuesAt(values, rows)],
    classify: ({ classes, labels }) =>
      classesOf(model).map((name) =>
        tabulate(rows.length, (at) => (classes[labels[rows[at]]] === name ? 1 : 0))
      ),
    outliers: refuseWithoutTarget
  })
}

/** Returns the mean of the values in each of an axis's groups. A group without weight gets the overall mean. */
function groupMeans({ points, groups }: EffectAxis, values: Float64Array, weights?: Float64Array): number[] {
  const sums = points.map(() => 0)
  const totals = points.map(() => 0)
  groups.forEach((group, at) => {
    if (group < 0) return
    const weight = weights?.[at] ?? 1
    sums[group] += weight * values[at]
    totals[group] += weight
  })
  return sums.map((sum, group) => (totals[group] > 0 ? sum / totals[group] : meanOf(values, weights)))
}

/**
 * A one-way analysis of variance. `fitted` is each row's group mean. `share` is the share of the variance that the
 * group means explain, minus the share expected by chance.
 */
function analyseVariance(axis: EffectAxis, values: Float64Array): { fitted: Float64Array; share: number } {
  const means = groupMeans(axis, values)
  const mean = meanOf(values)
  const fitted = tabulate(values.length, (at) => means[axis.groups[at]] ?? mean)
  const sumOfSquares = (series: Float64Array): number =>
    series.reduce((sum, value) => sum + (value - mean) ** 2, 0)
  const chanceShare = (means.length - 1) / values.length
  return { fitted, share: sumOfSquares(fitted) / (sumOfSquares(values) || 1) - chanceShare }
}

/** Names the features that carry much of the same information about `outcome` as the axis's feature. */
function findProxies(axis: FeatureAxis, allAxes: FeatureAxis[], outcome: Float64Array): string[] {
  const { fitted, share } = analyseVariance(axis, outcome)
  if (share < MIN_EXPLAINED_SHARE) return []
  const proxies = allAxes
    .slice(0, MAX_PROXY_CANDIDATES)
    .filter(({ feature }) => feature !== axis.feature)
    .map((other) => ({ name: other.feature.name, share: analyseVariance(other, fitted).share }))
    .filter((candidate) => candidate.share >= MIN_PROXY_SHARE)
    .sort((a, b) => b.share - a.share)
  return [...new Set(proxies.map(({ name }) => name))].slice(0, MAX_PROXIES)
}

function histogramOf(column: Column, rows: Int32Array, { points }: EffectAxis): Effect['histogram'] {
  const min = points[0].value
  const max = points[points.length - 1].value
  if (hasLevels(column) || typeof min !== 'number' || typeof max !== 'number') return []
  const values = valuesAt(column.values, rows).filter((value) => value >= min && value <= max)
  const bins = binsOver(extentOf(values) ?? { min, max, whole: false }, HISTOGRAM_BINS)
  const counts = Array<number>(bins.count).fill(0)
  for (const value of values) counts[binOf(bins, value)]++
  // The bin of a whole number is centred on it.
  const edge = (bin: number): number => bins.start + bin * bins.width - (bins.whole ? 0.5 : 0)
  return counts.map((count, bin) => ({ from: edge(bin), to: edge(bin + 1), share: count / rows.length }))
}

/** Returns the axes of the named features, followed by the axes of possible proxies. */
async function candidateAxes(
  { model, table }: EffectSource,
  names: string[],
  rows: Int32Array,
  work: Work
): Promise<FeatureAxis[]> {
  const { features } = model.preparation
  const otherNames = features.slice(0, MAX_PROXY_CANDIDATES).map(({ name }) => name)
  const allNames = [...new Set([...names, ...otherNames])].slice(
    0,
    Math.max(names.length, MAX_PROXY_CANDIDATES)
  )
  const axes: FeatureAxis[] = []
  for (const name of allNames) {
    await work.checkpoint()
    const feature = findNamed(features, name)
    if (!feature) continue
    for (const axis of effectAxes(feature, columnNamed(table, name), rows)) axes.push({ ...axis, feature })
  }
  return axes
}

/** Takes as large a sample of the rows as the model can predict quickly. */
function affordableSample({ svm, settings }: Model, rows: Int32Array): Int32Array {
  const costPerRow = scoringCost(svm) + 20 * (cellsPerRow(svm.vectors) + svm.machines.length)
  const affordableRowCount = Math.floor(OPERATIONS_PER_VALUE / costPerRow)
  const size = Math.max(MIN_PREDICTED_ROWS, Math.min(MAX_PREDICTED_ROWS, affordableRowCount))
  return sampleRows(rows, size, seededRandom(settings.seed, 'effects sample'))
}

/**
 * Returns a function that gives, for each point of an axis, each outcome's mean if all of the rows had the point's
 * value.
 */
function partialDependence(
  { model, table, target }: EffectSource,
  rule: DecisionRule,
  rows: Int32Array,
  work: Work
): (axis: EffectAxis) => Promise<number[][]> {
  const encode = encoderFor(model.preparation, table)
  const matrix = encode(rows)
  const weights = target.weights && valuesAt(target.weights, rows)
  return async ({ points, start, end }) => {
    // A point's prepared cells are copied from a row that has its value.
    const pointRows = encode(Int32Array.from(points, ({ row }) => row))
    const altered = { ...matrix, values: matrix.values.slice() }
    const means: number[][] = []
    for (const point of points.keys()) {
      const cells = matrixRow(pointRows, point).subarray(start, end)
      for (let row = 0; row < altered.rows; row++) altered.values.set(cells, row * altered.columns + start)
      const predictions = predictFromScores(rule, await scoreMatrix(model.svm, altered, unreported(work)))
      means.push(predictedOutcomes(predictions).map((values) => meanOf(values, weights)))
    }
    return means
  }
}

/**
 * Chooses the outcomes that change most, largest change first. With two classes, returns only the positive class,
 * since the negative class mirrors it.
 */
function widestLines(meansByPoint: number[][]): { outcome: number; predicted: number[] }[] {
  const outcomeCount = meansByPoint[0].length
  const outcomes = outcomeCount === 2 ? [1] : [...meansByPoint[0].keys()]
  return outcomes
    .map((outcome) => ({ outcome, predicted: meansByPoint.map((means) => means[outcome]) }))
    .sort((a, b) => spanOf(b.predicted) - spanOf(a.predicted))
    .slice(0, MAX_LINES)
}

function measureOf(rule: DecisionRule): EffectMeasure {
  if (classesOf(rule).length === 0) return 'value'
  return rule.calibration ? 'probability' : 'share'
}

/** Measures the effects in the order of `names`. If the work is stopped, returns the effects finished so far. */
export async function measureEffects(
  source: EffectSource,
  { names, tested }: EffectOptions,
  work: Work
): Promise<Effect[]> {
  const { model, table, target } = source
  const rule = calibratedRule(model, tested)
  const classes = classesOf(model)
  const random = seededRandom(model.settings.seed, 'effects')
  const countedRows = sampleRows(model.data.trainingRows, MAX_COUNTED_ROWS, random)
  const predictedRows = affordableSample(model, countedRows)
  const meansAlong = partialDependence(source, rule, predictedRows, work)
  const actual = actualOutcomes(model, target, countedRows)
  const weights = target.weights && valuesAt(target.weights, countedRows)

  const allAxes = await candidateAxes(source, names, countedRows, work)
  const requestedNames = new Set(names)
  const axes = allAxes.filter(({ feature, points }) => requestedNames.has(feature.name) && points.length > 1)
  const effects: Effect[] = []
  for (const axis of axes) {
    if (work.stopping) break
    work.report({ message: 'Measuring each feature’s effect', fraction: effects.length / axes.length })
    const { feature, datePart, points, groups } = axis
    const lines = widestLines(await meansAlong(axis))
    effects.push({
      feature: notationOf(feature),
      datePart,
      target: target.name,
      measure: measureOf(rule),
      values: points.map(({ value }) => value),
      shares: points.map((_, point) => groups.filter((group) => group === point).length / groups.length),
      lines: lines.map(({ outcome, predicted }) => ({
        label: classes[outcome] ?? null,
        predicted,
        actual: groupMeans(axis, actual[outcome], weights)
      })),
      histogram: histogramOf(columnNamed(table, feature.name), countedRows, axis),
      proxies: findProxies(axis, allAxes, actual[lines[0].outcome]),
      rows: predictedRows.length
    })
  }
  return effects
}
