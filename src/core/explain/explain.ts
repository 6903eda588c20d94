// Explains a record's score in two ways: by its columns, and by the terms of f(x) = Σ λᵢ yᵢ k(xᵢ, x) + θ₀.
import { MarginError } from '../errors'
import { encodeRecords } from '../features/encode'
import type { ShiftAndScale } from '../features/feature-kind'
import { decodeCell, type FeatureValue } from '../features/preparation'
import { squaredDistancesFrom, matrixRow, wholeRow } from '../numeric/matrix'
import { sumOf } from '../numeric/statistics'
import { counted } from '../phrases'
import { type Model, tableRowOfVector } from '../pipeline/model'
import { similaritiesTo } from '../svm/kernel'
import { computeScores } from '../svm/simd/scoring'
import type { Machine } from '../svm/svm'
import { type Cell, cellAt, columnNamed, type Table } from '../table/table'
import { byTask, findsOutliers, hasClasses, isRegression, type TaskName } from '../tasks/by-task'
import { type FittedNumber, loggedName } from '../tasks/fitted-target'
import type { Predictions } from '../tasks/predictions'
import { predictFromScores } from '../tasks/tasks'
import { classesOf, cutScore, machineIndexOf, pairNamed } from '../view/decision'
import type { HeldFeature } from '../view/picture'
import { heldFeature } from '../view/slice'
import { type Breakdown, contrastOf, explainerOf, type Reason, strongestReasons } from './reasons'

/** One support vector's term of the score. */
export interface Contribution {
  /** The vector's row in the table that the model was fitted on. */
  row: number
  /** λᵢ yᵢ. */
  coefficient: number
  /** k(xᵢ, x). */
  similarity: number
  term: number
  /** The vector's class or, for regression, its target value. The value is null if the training table was not given. */
  target: Cell
  /** The vector's value of each feature. */
  cells: Cell[]
}

/** A score split by feature: `typical`, the parts of `reasons` and `others.sum` add up to `score`. */
export interface FeatureParts {
  typical: number
  /** The reasons with the largest parts by absolute value, largest first. */
  reasons: Reason[]
  others: { features: number; sum: number }
  /** The few reasons that push most towards the prediction. */
  leading: Reason[]
  score: number
  /**
   * The classes favoured by a lower and by a higher score. A null class means all other classes. Null for regression.
   */
  sides: [string | null, string] | null
}

/**
 * For regression, the coefficients, terms and score are in the target's units, so that they add up to the prediction.
 */
export interface Explanation {
  task: TaskName
  target: string
  /** What a regression's terms add up to: the target, or its logarithm. */
  scoreName: string
  log?: FittedNumber['log']
  features: HeldFeature[]
  /** A class's name, or a value. */
  prediction: string | number
  /** The prediction interval, if the model gives one. */
  interval: { share: number; low: number; high: number } | null
  /** The probability of the predicted class. */
  probability: number | null
  /** The classes that a negative and a positive score of the explained machine stand for. A regression has none. */
  sides: [string, string] | null
  classes: string[]
  /** With two classes, the score at which the prediction changes. */
  cut: number
  /**
   * The largest positive and negative terms, in descending order. Empty if the model was saved without its support
   * vectors.
   */
  contributions: Contribution[]
  remainder: { vectors: number; sum: number }
  bias: number
  score: number
  shares: FeatureParts
}

export interface ExplainOptions {
  /**
   * The training table, used to show the support vectors' original cells. Without it, the cells are decoded from the
   * model.
   */
  table?: Table
  /**
   * With more than two classes, the pair whose machine is explained. By default, the terms compare the predicted class
   * with its closest rival, and the reasons compare it with all other classes.
   */
  pair?: [string, string] | null
}

type VectorTerms = Pick<Explanation, 'contributions' | 'remainder'>

/** The number of positive terms to list, and also the number of negative terms. */
const LISTED_TERMS = 5
const LISTED_REASONS = 10
const LEADING_REASONS = 3
/** A vector within this squared distance of a record is the record itself. */
const SAME_ROW_DISTANCE = 1e-12

/** Returns the shift and scale that convert a score to display units. They are the identity except for regression. */
function scoreUnits({ fittedTarget }: Model): ShiftAndScale {
  return isRegression(fittedTarget) ? fittedTarget : { shift: 0, scale: 1 }
}

/** Returns the index of the machine that is explained. */
function chooseMachine(
  classCount: number,
  pair: [number, number] | null,
  label: number,
  scores: Float64Array
): number {
  if (pair) return machineIndexOf(classCount, ...pair)
  if (classCount <= 2) return 0
  const rivals = [...Array(classCount).keys()].filter((rival) => rival !== label)
  const leadOver = (rival: number): number =>
    Math.sign(label - rival) * scores[machineIndexOf(classCount, label, rival)]
  const closestRival = rivals.reduce((closest, rival) =>
    leadOver(rival) < leadOver(closest) ? rival : closest
  )
  return machineIndexOf(classCount, label, closestRival)
}

/** Splits a machine's score of the prepared row x into its largest terms and the rest. */
function vectorTerms(model: Model, machine: Machine, x: Float64Array, table?: Table): VectorTerms {
  const { svm, preparation, fittedTarget } = model
  const { scale } = scoreUnits(model)
  const similarities = Float64Array.from(machine.vectors, similaritiesTo(svm.kernel, svm.vectors, x))
  const terms = similarities.map((similarity, index) => scale * machine.coefficients[index] * similarity)
  const descending = Int32Array.from(terms.keys()).sort((a, b) => terms[b] - terms[a])
  const listed = [
    ...descending.subarray(0, LISTED_TERMS).filter((index) => terms[index] > 0),
    ...descending.subarray(-LISTED_TERMS).filter((index) => terms[index] < 0)
  ]

  function targetCell(row: number, coefficient: number): Cell {
    if (machine.pair) {
      const [negative, positive] = machine.pair
      return classesOf(model)[coefficient > 0 ? positive : negative]
    }
    return table && isRegression(fittedTarget) ? cellAt(columnNamed(table, fittedTarget.name), row) : null
  }

  const columns = table && preparation.features.map(({ name }) => columnNamed(table, name))
  const contributions = listed.map((index): Contribution => {
    const vector = machine.vectors[index]
    const coefficient = scale * machine.coefficients[index]
    const row = tableRowOfVector(model, vector)
    const cells = columns
      ? columns.map((column) => cellAt(column, row))
      : preparation.features.map((feature) => decodeCell(feature, matrixRow(svm.vectors, vector)))
    const target = targetCell(row, coefficient)
    return { row, coefficient, similarity: similarities[index], term: terms[index], target, cells }
  })
  const sum = sumOf(terms.filter((_, index) => !listed.includes(index)))
  return { contributions, remainder: { vectors: terms.length - contributions.length, sum } }
}

/** Lists a breakdown's largest parts and sums the rest, in the units of the score that is shown. */
function listFeatureParts(
  breakdown: Breakdown,
  { shift, scale }: ShiftAndScale
): Omit<FeatureParts, 'sides' | 'leading'> {
  const { typical, score, parts } = breakdown
  const largestFirst = [...parts.keys()].sort((a, b) => Math.abs(parts[b]) - Math.abs(parts[a]))
  const reasons = largestFirst.slice(0, LISTED_REASONS).map((feature) => {
    const reason = breakdown.reason(feature)
    const words = reason.words?.map(({ word, weight }) => ({ word, weight: scale * weight }))
    return { ...reason, part: scale * reason.part, words }
  })
  const otherParts = largestFirst.slice(LISTED_REASONS).map((feature) => parts[feature])
  return {
    typical: shift + scale * typical,
    reasons,
    others: { features: otherParts.length, sum: scale * sumOf(otherParts) },
    score: shift + scale * score
  }
}

/** Returns the direction of the leading reasons: 1 is up, 0 is down, and null is away from the typical score. */
function favouredSide(
  predictions: Predictions,
  pair: [number, number] | null,
  { score }: Breakdown
): number | null {
  // If the user chose a pair, explain the class that the pair's score favours.
  if (pair) return score > 0 ? 1 : 0
  return byTask<Predictions, number | null>(predictions, {
    classify: ({ classes, labels }) => (classes.length > 2 ? 1 : labels[0]),
    regress: () => null
  })
}

type PredictionFields = Pick<Explanation, 'prediction' | 'probability' | 'interval'>

function predictionFields(predictions: Predictions): PredictionFields {
  return byTask<Predictions, PredictionFields>(predictions, {
    classify: ({ classes, labels, probabilities }) => ({
      prediction: classes[labels[0]],
      probability: probabilities?.[labels[0]] ?? null,
      interval: null
    }),
    regress: ({ values, low, high, promised }) => ({
      prediction: values[0],
      probability: null,
      interval: low && high && promised ? { share: promised, low: low[0], high: high[0] } : null
    })
  })
}

/**
 * Removes the support vector that equals x, if any. A training row then gets the same score as in the list of unusual
 * rows.
 */
function withoutSelfSupport(model: Model, x: Float64Array): Model {
  const { svm } = model
  const [machine] = svm.machines
  const squaredDistanceTo = squaredDistancesFrom(svm.vectors, x)
  const self = machine.vectors.findIndex((vector) => squaredDistanceTo(vector) < SAME_ROW_DISTANCE)
  if (self < 0) return model
  const isOther = (_: number, index: number): boolean => index !== self
  const vectors = machine.vectors.filter(isOther)
  const coefficients = machine.coefficients.filter(isOther)
  return { ...model, svm: { ...svm, machines: [{ ...machine, vectors, coefficients }] } }
}

/** Explains the prediction for one record, which has a value for each of the model's features, in their order. */
export function explain(
  wholeModel: Model,
  record: FeatureValue[],
  options: ExplainOptions = {}
): Explanation {
  const { preparation, fittedTarget } = wholeModel
  if (record.length !== preparation.features.length) {
    throw new MarginError(
      'bad-record',
      `The model has ${counted(preparation.features.length, 'feature')}, and this record has ${counted(record.length, 'value')}.`
    )
  }
  const matrix = encodeRecords(preparation, [record])
  const x = wholeRow(matrix, 0)
  const model = options.table && findsOutliers(fittedTarget) ? withoutSelfSupport(wholeModel, x) : wholeModel
  const { svm } = model
  const scores = computeScores(svm, matrix)
  if (!scores.every(Number.isFinite)) {
    throw new MarginError(
      'bad-record',
      'These values are too large for the model to score. Try values nearer to the training rows.'
    )
  }
  const predictions = predictFromScores(model, scores, matrix)
  const classes = classesOf(model)
  const pair = pairNamed(model, options.pair ?? null)
  const label = hasClasses(predictions) ? predictions.labels[0] : 0
  const { shift, scale } = scoreUnits(model)

  // First, split the score by the support vectors of one machine.
  const machineIndex = chooseMachine(classes.length, pair, label, scores)
  const machine = svm.machines[machineIndex]
  const score = scores[machineIndex]
  const [negative, positive] = machine.pair ?? [0, 1]
  const sides: Explanation['sides'] = classes.length > 0 ? [classes[negative], classes[positive]] : null
  const terms: VectorTerms = svm.withheld
    ? {
        contributions: [],
        remainder: { vectors: svm.withheld.supportVectors, sum: scale * (score - machine.bias) }
      }
    : vectorTerms(model, machine, x, options.table)

  // Then split it by feature.
  const contrast = pair ? contrastOf(classes.length, pair[1], pair[0]) : contrastOf(classes.length, label)
  const scoredRow = { matrix, row: 0, scores, featureValue: (feature: number) => record[feature] }
  const breakdown = explainerOf(wholeModel).breakdown(scoredRow, contrast)
  const shares: FeatureParts = {
    ...listFeatureParts(breakdown, { shift, scale }),
    leading: strongestReasons(breakdown, favouredSide(predictions, pair, breakdown), LEADING_REASONS),
    sides: classes.length > 2 && !pair ? [null, classes[label]] : sides
  }

  return {
    task: fittedTarget.task,
    target: fittedTarget.name,
    scoreName: loggedName(fittedTarget),
    log: isRegression(fittedTarget) ? fittedTarget.log : undefined,
    features: preparation.features.map((feature, index) => heldFeature(feature, record[index])),
    ...predictionFields(predictions),
    sides,
    classes,
    cut: classes.length === 2 ? cutScore(model) : 0,
    ...terms,
    bias: shift + scale * machine.bias,
    score: shift + scale * score,
    shares
  }
}
