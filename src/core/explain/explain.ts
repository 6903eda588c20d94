// Why a record gets its score: by its columns, and by the terms of f(x) = Σ λᵢ yᵢ k(xᵢ, x) + θ₀.
import { MarginError } from '../errors'
import { encodeRecords } from '../features/encode'
import type { Scaled } from '../features/feature-kind'
import { decodedCell, type FeatureValue } from '../features/preparation'
import { distancesFrom, matrixRow, wholeRow } from '../numeric/matrix'
import { sumOf } from '../numeric/statistics'
import { counted } from '../phrases'
import { type Model, tableRowOfVector } from '../pipeline/model'
import { similaritiesTo } from '../svm/kernel'
import { decide } from '../svm/simd/decide'
import type { Machine } from '../svm/svm'
import { type Cell, cellAt, columnNamed, type Table } from '../table/table'
import { findsOutliers, hasClasses, isRegression, type TaskName } from '../tasks/by-task'
import { type FittedNumber, loggedName } from '../tasks/fitted-target'
import type { Predictions } from '../tasks/predictions'
import { interpret } from '../tasks/tasks'
import { classesOf, cutScore, machineOf, pairNamed } from '../view/decision'
import type { HeldFeature } from '../view/picture'
import { heldFeature } from '../view/slice'
import { type Breakdown, contrastOf, explainerOf, type Reason, strongest } from './reasons'

export interface Contribution {
  /** In the table that the model was fitted on. */
  row: number
  /** λᵢ yᵢ. */
  coefficient: number
  /** k(xᵢ, x). */
  similarity: number
  term: number
  /** Its class or, where the table is at hand, its value. */
  target: Cell
  /** One for each feature. */
  cells: Cell[]
}

/** The typical row's score, the reasons' parts and the others' add up to the score. */
export interface Shares {
  typical: number
  /** The largest either way, in that order. */
  reasons: Reason[]
  others: { features: number; sum: number }
  /** The few that push most towards the prediction. */
  leading: Reason[]
  score: number
  /** The classes that a lower and a higher score favour, null being all the others. Null for regression. */
  sides: [string | null, string] | null
}

/** For regression, the coefficients, terms and score are in the target's units, so that they add up to the prediction. */
export interface Explanation {
  task: TaskName
  target: string
  /** What a regression's terms add up to: the target, or its logarithm. */
  summed: string
  log?: FittedNumber['log']
  features: HeldFeature[]
  /** A class's name, or a value. */
  prediction: string | number
  /** Where the model gives ranges. */
  interval: { share: number; low: number; high: number } | null
  /** Of the predicted class. */
  probability: number | null
  /** The classes that a negative and a positive score of the explained machine stand for. Null for regression. */
  sides: [string, string] | null
  /** All the classes. */
  classes: string[]
  /** Two classes: the score at which the prediction changes. */
  cut: number
  /** The strongest each way, in descending order of their terms. None where the support vectors are withheld. */
  contributions: Contribution[]
  remainder: { vectors: number; sum: number }
  bias: number
  score: number
  shares: Shares
}

export interface ExplainOptions {
  /** The model's own table, for its vectors' cells as they were read. Without it they are decoded from the model. */
  table?: Table
  /** Among many classes, whose machine to explain. By default the predicted class and its closest rival, and for its reasons all rivals. */
  pair?: [string, string] | null
}

const LISTED_EACH_WAY = 5
const LISTED_REASONS = 10
const LEADING_REASONS = 3

function closestMachine(classCount: number, label: number, scores: Float64Array): number {
  const rivals = Array.from({ length: classCount }, (_, rival) => rival).filter((rival) => rival !== label)
  const lead = (rival: number): number =>
    Math.sign(label - rival) * scores[machineOf(classCount, label, rival)]
  return machineOf(
    classCount,
    label,
    rivals.reduce((closest, rival) => (lead(rival) < lead(closest) ? rival : closest))
  )
}

function termsOf(
  model: Model,
  machine: Machine,
  x: Float64Array,
  scale: number,
  table?: Table
): Pick<Explanation, 'contributions' | 'remainder'> {
  const { svm, preparation, fittedTarget } = model
  const similarities = Float64Array.from(machine.vectors, similaritiesTo(svm.kernel, svm.vectors, x))
  const terms = similarities.map((similarity, place) => scale * machine.coefficients[place] * similarity)
  const order = Int32Array.from(terms.keys()).sort((a, b) => terms[b] - terms[a])
  const listed = [
    ...order.subarray(0, LISTED_EACH_WAY).filter((place) => terms[place] > 0),
    ...order.subarray(-LISTED_EACH_WAY).filter((place) => terms[place] < 0)
  ]
  const columns = table && preparation.features.map(({ name }) => columnNamed(table, name))
  const contributions = listed.map((place): Contribution => {
    const vector = machine.vectors[place]
    const coefficient = scale * machine.coefficients[place]
    const row = tableRowOfVector(model, vector)
    const target = machine.pair
      ? classesOf(model)[machine.pair[Number(coefficient > 0)]]
      : table && isRegression(fittedTarget)
        ? cellAt(columnNamed(table, fittedTarget.name), row)
        : null
    const cells =
      columns?.map((column) => cellAt(column, row)) ??
      preparation.features.map((feature) => decodedCell(feature, matrixRow(svm.vectors, vector)))
    return { row, coefficient, similarity: similarities[place], term: terms[place], target, cells }
  })
  const sum = terms.reduce((total, term, place) => (listed.includes(place) ? total : total + term), 0)
  return { contributions, remainder: { vectors: terms.length - contributions.length, sum } }
}

/** In the units of the score that is shown. */
function sharesOf(
  { typical, score, parts, reason }: Breakdown,
  { shift, scale }: Scaled
): Omit<Shares, 'sides' | 'leading'> {
  const order = [...parts.keys()].sort((a, b) => Math.abs(parts[b]) - Math.abs(parts[a]))
  const listed = order.slice(0, LISTED_REASONS)
  const rest = order.slice(LISTED_REASONS)
  return {
    typical: shift + scale * typical,
    reasons: listed.map(reason).map(({ part, words, ...about }) => ({
      ...about,
      part: scale * part,
      words: words?.map(({ word, weight }) => ({ word, weight: scale * weight }))
    })),
    others: { features: rest.length, sum: scale * sumOf(rest.map((at) => parts[at])) },
    score: shift + scale * score
  }
}

function predictionIntervalOf(predictions: Predictions): Explanation['interval'] {
  const { low, high, promised } = isRegression(predictions) ? predictions : {}
  return low && high && promised ? { share: promised, low: low[0], high: high[0] } : null
}

/** A training row is judged as the ranked list judges it: without its own support. */
function withoutOwnVector(model: Model, x: Float64Array): Model {
  const { svm } = model
  const [machine] = model.svm.machines
  const distanceOf = distancesFrom(svm.vectors, x)
  const own = machine.vectors.findIndex((vector) => distanceOf(vector) < 1e-12)
  if (own < 0) return model
  const others = (_: number, place: number): boolean => place !== own
  const rest = { vectors: machine.vectors.filter(others), coefficients: machine.coefficients.filter(others) }
  return { ...model, svm: { ...svm, machines: [{ ...machine, ...rest }] } }
}

/** `record` has a value for each of the model's features, in their order. */
export function explain(
  fitted: Model,
  record: FeatureValue[],
  { table, pair: pairNames = null }: ExplainOptions = {}
): Explanation {
  const { preparation, fittedTarget } = fitted
  if (record.length !== preparation.features.length) {
    throw new MarginError(
      'bad-record',
      `The model has ${counted(preparation.features.length, 'feature')}, and this record has ${counted(record.length, 'value')}.`
    )
  }
  const matrix = encodeRecords(preparation, [record])
  const x = wholeRow(matrix, 0)
  const model = table && findsOutliers(fittedTarget) ? withoutOwnVector(fitted, x) : fitted
  const { svm } = model
  const scores = decide(svm, matrix)
  if (!scores.every(Number.isFinite))
    throw new MarginError(
      'bad-record',
      'These values are too large for the model to score. Try values nearer to the training rows.'
    )
  const predictions = interpret(model, scores, matrix)
  const classes = classesOf(model)
  const pair = pairNamed(model, pairNames)
  const label = hasClasses(predictions) ? predictions.labels[0] : 0
  const index = pair
    ? machineOf(classes.length, ...pair)
    : classes.length > 2
      ? closestMachine(classes.length, label, scores)
      : 0
  const machine = svm.machines[index]
  const { shift, scale } = isRegression(fittedTarget) ? fittedTarget : { shift: 0, scale: 1 }
  const [negative, positive] = machine.pair ?? [0, 1]
  const vectorTerms = svm.withheld
    ? {
        contributions: [],
        remainder: { vectors: svm.withheld.supportVectors, sum: scale * (scores[index] - machine.bias) }
      }
    : termsOf(model, machine, x, scale, table)
  const sides: Explanation['sides'] = classes.length > 0 ? [classes[negative], classes[positive]] : null
  const contrast = pair ? contrastOf(classes.length, pair[1], pair[0]) : contrastOf(classes.length, label)
  const breakdown = explainerOf(fitted).breakdown(matrix, 0, scores, contrast, (at) => record[at])
  // A pair that the user chose is explained by whichever of the two it favours.
  const favoured = pair
    ? Number(breakdown.score > 0)
    : hasClasses(predictions)
      ? Number(classes.length > 2 || label === 1)
      : null
  return {
    target: fittedTarget.name,
    summed: loggedName(fittedTarget),
    log: isRegression(fittedTarget) ? fittedTarget.log : undefined,
    features: preparation.features.map((feature, at) => heldFeature(feature, record[at])),
    prediction: hasClasses(predictions) ? classes[label] : predictions.values[0],
    probability: (hasClasses(predictions) ? predictions.probabilities?.[label] : null) ?? null,
    interval: predictionIntervalOf(predictions),
    task: model.fittedTarget.task,
    sides,
    classes,
    cut: classes.length === 2 ? cutScore(model) : 0,
    ...vectorTerms,
    bias: shift + scale * machine.bias,
    score: shift + scale * scores[index],
    shares: {
      ...sharesOf(breakdown, { shift, scale }),
      leading: strongest(breakdown, favoured, LEADING_REASONS),
      sides: classes.length > 2 && !pair ? [null, classes[label]] : sides
    }
  }
}
