// Partial dependence (Friedman 2001): the mean prediction as one feature alone varies, over the range that holds data.
import { binOf, binsOver, extentOf } from '../explore/bins'
import type { DatePart } from '../features/date-parts'
import { encoderFor } from '../features/encode'
import type { Feature } from '../features/preparation'
import { findNamed } from '../named'
import { tabulate, valuesAt } from '../numeric/arrays'
import { cellsPerRow, type Matrix, matrixRow } from '../numeric/matrix'
import { sampleRows, seededRandom } from '../numeric/random'
import { meanOf } from '../numeric/statistics'
import type { Model } from '../pipeline/model'
import { fitSigmoid } from '../pipeline/platt'
import { scoreMatrix, scoringCost } from '../svm/simd/decide'
import { type Column, columnNamed, hasLevels, type Table } from '../table/table'
import { byTask, hasClasses } from '../tasks/by-task'
import type { DecisionRule } from '../tasks/fitted-target'
import type { Predictions } from '../tasks/predictions'
import { noTarget, type Target } from '../tasks/target'
import { interpret } from '../tasks/tasks'
import type { TestPredictions } from '../tasks/test-predictions'
import { classesOf } from '../view/decision'
import { unreported, type Work } from '../work'
import { type EffectAxis, effectAxes } from './effect-axes'

/** The number predicted; a class's probability; or, where there is none, the share of rows that are given the class. */
export type EffectMeasure = 'value' | 'probability' | 'share'

/** One number for each of an effect's values. */
export interface EffectLine {
  /** Null for regression. */
  label: string | null
  /** The mean prediction, were every row to have the value. */
  predicted: number[]
  /** The mean target of the training rows that do have it, which their other columns sway too. */
  actual: number[]
}

export interface Effect {
  feature: Pick<Feature, 'name' | 'type'> & { hasTime?: boolean }
  datePart: DatePart | null
  target: string
  measure: EffectMeasure
  /** Ascending numbers or dates, or levels. */
  values: (number | string)[]
  /** The share of the training rows that each stands for. */
  shares: number[]
  /** Of many classes, those that move most, in that order. Of two, the positive one. */
  lines: EffectLine[]
  /** Of a number or a date, between its first value and its last. */
  histogram: { from: number; to: number; share: number }[]
  /** Features that hold much of what this one says of the target, so that the model can lean on them. The most first. */
  coveredBy: string[]
  /** How many training rows the predictions are a mean of. */
  rows: number
}

export interface EffectOptions {
  /** The features to measure. Free text has no effect, and a date has one for each part. */
  names: string[]
  /** Predictions for unseen rows. With them, two classes' scores are read as probabilities even if the model gives none. */
  tested: TestPredictions | null
}

/** Multiply-adds to spend on each value of a feature. */
const OPERATIONS = 1e8
const LEAST_ROWS = 60
const MOST_ROWS = 500
const MOST_COUNTED_ROWS = 20_000
const MOST_LINES = 4
const HISTOGRAM_BINS = 30
/** So many features are asked whether they cover for another. */
const MOST_CANDIDATES = 60
const MOST_COVERS = 2
/** Of the target's variance: a feature that explains less has nothing to be covered for. */
const LEAST_SIGNAL = 0.02
/** Of the variance of what a feature says. */
const LEAST_COVER = 1 / 3

/** The model's rule, with a sigmoid where two classes have none and unseen rows can give one. */
function ruleFor(model: Model, tested: TestPredictions | null): DecisionRule {
  if (model.calibration || !hasClasses(tested) || !tested.scores) return model
  const { scores, actual, weights } = tested
  const sides = [0, 1].map((label) => [...actual.keys()].filter((at) => actual[at] === label))
  const [negatives, positives] = sides.map((side) => side.map((at) => scores[at]))
  const sigmoid = fitSigmoid(negatives, positives, weights && sides.flat().map((at) => weights[at]))
  return sigmoid.slope > 0 ? { ...model, calibration: [sigmoid] } : model
}

/** For each class, or for the one number, a value for each row. */
function predictedOf(predictions: Predictions): Float64Array[] {
  return byTask(predictions, {
    regress: ({ values }) => [values],
    classify: ({ classes, labels, probabilities }) =>
      classes.map((_, label) =>
        tabulate(
          labels.length,
          (row) => probabilities?.[row * classes.length + label] ?? Number(labels[row] === label)
        )
      )
  })
}

/** Likewise. */
function actualOf(model: Model, target: Target, rows: Int32Array): Float64Array[] {
  return byTask(target, {
    regress: ({ values }) => [valuesAt(values, rows)],
    classify: ({ classes, labels }) =>
      classesOf(model).map((name) =>
        tabulate(rows.length, (at) => Number(classes[labels[rows[at]]] === name))
      ),
    outliers: noTarget
  })
}

function groupMeans({ points, groups }: EffectAxis, values: Float64Array, weights?: Float64Array): number[] {
  const sums = points.map(() => 0)
  const totals = points.map(() => 0)
  groups.forEach((group, at) => {
    if (group < 0) return
    sums[group] += (weights?.[at] ?? 1) * values[at]
    totals[group] += weights?.[at] ?? 1
  })
  return sums.map((sum, group) => (totals[group] > 0 ? sum / totals[group] : meanOf(values, weights)))
}

/** Each row's group's mean, and the share of the variance that these explain, less what chance would. */
function explainedBy(axis: EffectAxis, values: Float64Array): { fitted: Float64Array; share: number } {
  const means = groupMeans(axis, values)
  const mean = meanOf(values)
  const fitted = tabulate(values.length, (at) => means[axis.groups[at]] ?? mean)
  const squares = (own: Float64Array): number => own.reduce((sum, value) => sum + (value - mean) ** 2, 0)
  return { fitted, share: squares(fitted) / (squares(values) || 1) - (means.length - 1) / values.length }
}

function histogramOf(column: Column, rows: Int32Array, { points }: EffectAxis): Effect['histogram'] {
  const least = points[0].value
  const most = points[points.length - 1].value
  if (hasLevels(column) || typeof least !== 'number' || typeof most !== 'number') return []
  const within = valuesAt(column.values, rows).filter((value) => value >= least && value <= most)
  const bins = binsOver(extentOf(within) ?? { least, most, whole: false }, HISTOGRAM_BINS)
  const counts = Array<number>(bins.count).fill(0)
  for (const value of within) counts[binOf(bins, value)]++
  const edge = (bin: number): number => bins.start + bin * bins.width - (bins.whole ? 0.5 : 0)
  return counts.map((count, bin) => ({ from: edge(bin), to: edge(bin + 1), share: count / rows.length }))
}

export const spanOf = (values: number[]): number => Math.max(...values) - Math.min(...values)

/** In the order of `names`. A stop keeps those that are done. */
export async function featureEffects(
  { model, table, target }: { model: Model; table: Table; target: Target },
  { names, tested }: EffectOptions,
  work: Work
): Promise<Effect[]> {
  const { preparation, svm, settings, data } = model
  const rule = ruleFor(model, tested)
  const classes = classesOf(model)
  const encode = encoderFor(preparation, table)
  const counted = sampleRows(data.trainingRows, MOST_COUNTED_ROWS, seededRandom(settings.seed, 'effects'))
  const affordable = OPERATIONS / (scoringCost(svm) + 20 * (cellsPerRow(svm.vectors) + svm.machines.length))
  const size = Math.max(LEAST_ROWS, Math.min(MOST_ROWS, Math.floor(affordable)))
  const sample = sampleRows(counted, size, seededRandom(settings.seed, 'effects sample'))
  const matrix = encode(sample)
  const actual = actualOf(model, target, counted)
  const [weights, sampleWeights] = [counted, sample].map(
    (rows) => target.weights && valuesAt(target.weights, rows)
  )

  const axes: (EffectAxis & { feature: Feature })[] = []
  const others = preparation.features.slice(0, MOST_CANDIDATES).map(({ name }) => name)
  for (const name of [...new Set([...names, ...others])].slice(0, Math.max(names.length, MOST_CANDIDATES))) {
    await work.checkpoint()
    const feature = findNamed(preparation.features, name)
    if (feature)
      axes.push(
        ...effectAxes(feature, columnNamed(table, name), counted).map((axis) => ({ ...axis, feature }))
      )
  }

  /** For each of the axis's points, and each line. */
  const meansAlong = async ({ points, start, end }: EffectAxis): Promise<number[][]> => {
    const donors = encode(Int32Array.from(points, ({ row }) => row))
    const [moved, means]: [Matrix, number[][]] = [{ ...matrix, values: matrix.values.slice() }, []]
    for (const point of points.keys()) {
      const cells = matrixRow(donors, point).subarray(start, end)
      for (let row = 0; row < moved.rows; row++) moved.values.set(cells, row * moved.columns + start)
      const predictions = interpret(rule, await scoreMatrix(svm, moved, unreported(work)))
      means.push(predictedOf(predictions).map((values) => meanOf(values, sampleWeights)))
    }
    return means
  }

  const coversOf = (axis: (typeof axes)[number], values: Float64Array): string[] => {
    const { fitted, share } = explainedBy(axis, values)
    const covers = (share < LEAST_SIGNAL ? [] : axes.slice(0, MOST_CANDIDATES))
      .filter(({ feature }) => feature !== axis.feature)
      .map((other) => ({ name: other.feature.name, share: explainedBy(other, fitted).share }))
      .filter(({ share }) => share >= LEAST_COVER)
      .sort((a, b) => b.share - a.share)
    return [...new Set(covers.map(({ name }) => name))].slice(0, MOST_COVERS)
  }

  const measured = new Set(names)
  const wanted = axes.filter(({ feature, points }) => measured.has(feature.name) && points.length > 1)
  const effects: Effect[] = []
  for (const axis of wanted) {
    if (work.stopping) break
    work.report({ message: 'Measuring each feature’s effect', fraction: effects.length / wanted.length })
    const { feature, datePart, points, groups } = axis
    const means = await meansAlong(axis)
    const lines = [...actual.keys()]
      .slice(Number(classes.length === 2))
      .map((line) => ({ line, predicted: means.map((own) => own[line]) }))
      .sort((a, b) => spanOf(b.predicted) - spanOf(a.predicted))
      .slice(0, MOST_LINES)
    effects.push({
      feature: { name: feature.name, type: feature.type, hasTime: 'hasTime' in feature && feature.hasTime },
      datePart,
      target: target.name,
      measure: classes.length === 0 ? 'value' : rule.calibration ? 'probability' : 'share',
      values: points.map(({ value }) => value),
      shares: points.map((_, point) => groups.filter((group) => group === point).length / groups.length),
      lines: lines.map(({ line, predicted }) => ({
        label: classes[line] ?? null,
        predicted,
        actual: groupMeans(axis, actual[line], weights)
      })),
      histogram: histogramOf(columnNamed(table, feature.name), counted, axis),
      coveredBy: coversOf(axis, actual[lines[0].line]),
      rows: sample.length
    })
  }
  return effects
}

/** An effect's first line in brief. */
export interface Direction {
  /** The last three turn on the way: at one place, or at several. */
  shape: 'flat' | 'levels' | 'rises' | 'falls' | 'peaks' | 'dips' | 'wavers'
  /** The places among its values where the prediction is lowest, and highest. */
  lowest: number
  highest: number
}

/** A level with less of the rows is too rare to speak for its column. */
const LEAST_SHARE = 0.02
/** A turn counts once it undoes this much of the whole span. */
const LEAST_TURN = 0.3
/** Of the span of the actual values. */
const LEAST_SPAN = 0.02

/** It has levels, or only two values, and so no curve. */
export const isByLevel = ({ values }: Pick<Effect, 'values'>): boolean =>
  typeof values[0] === 'string' || values.length === 2

export function directionOf({ values, shares, lines: [{ predicted, actual }] }: Effect): Direction {
  const isLevels = isByLevel({ values })
  const common = [...values.keys()].filter((at) => !isLevels || shares[at] >= LEAST_SHARE)
  const order = (common.length > 1 ? common : [...values.keys()]).sort((a, b) => predicted[a] - predicted[b])
  const ends = { lowest: order[0], highest: order[order.length - 1] }
  const span = predicted[ends.highest] - predicted[ends.lowest]
  if (span <= LEAST_SPAN * spanOf(actual)) return { shape: 'flat', ...ends }
  if (isLevels) return { shape: 'levels', ...ends }
  const legs = legsOf(predicted, LEAST_TURN * span)
  const shapes = legs[0] > 0 ? (['rises', 'peaks'] as const) : (['falls', 'dips'] as const)
  return { shape: shapes[legs.length - 1] ?? 'wavers', ...ends }
}

/** 1 for each rise and −1 for each fall that is larger than `least`, in their order. */
function legsOf(values: number[], least: number): number[] {
  const legs: number[] = []
  let top = values[0]
  let bottom = values[0]
  for (const value of values) {
    const rises = legs.at(-1) !== 1 && value - bottom > least
    if (rises || (legs.at(-1) !== -1 && top - value > least)) {
      legs.push(rises ? 1 : -1)
      top = bottom = value
    }
    top = Math.max(top, value)
    bottom = Math.min(bottom, value)
  }
  return legs
}
