// Why a row gets its prediction, in the user's own columns and values.
import type { CategoryFeature } from '../features/category-feature'
import { dateParts } from '../features/date-parts'
import { encoderFor } from '../features/encode'
import { type Feature, type FeatureValue, featureWidth } from '../features/preparation'
import { levelOffset, notationOf, type ValueNotation } from '../features/source-column'
import { type ValueFeature, valueSpans } from '../features/value-feature'
import { type Matrix, matrixRow } from '../numeric/matrix'
import { sumOf } from '../numeric/statistics'
import type { Predictor } from '../pipeline/model'
import { kernelValueCost } from '../svm/kernel'
import { computeScores } from '../svm/simd/scoring'
import { columnNamed, type Table } from '../table/table'
import { findsOutliers, hasClasses } from '../tasks/by-task'
import { predictFromScores } from '../tasks/tasks'
import { classesOf, machineIndexOf } from '../view/decision'
import { featureValueAt } from '../view/slice'
import type { Work } from '../work'
import { attributorFor, type ContrastExplainer } from './attribution'
import type { Attribution, Contrast } from './path-integral'
import { isBinary } from './typical-row'
import { type WeightedWord, wordParts } from './words'

/** One feature's contribution to the difference between a row's score and the typical row's score. */
export interface Reason {
  feature: ValueNotation
  value: FeatureValue
  part: number
  /**
   * How the value compares with the training values. An "odd" value is neither extreme nor rare, but makes its row
   * unusual.
   */
  way: 'high' | 'low' | 'rare' | 'odd' | null
  /** A date's weekday, month or hour, if it contributes more than the date's trend. */
  datePart?: string
  /** A text's words with their own parts, the largest first. */
  words?: WeightedWord[]
}

/** A row's score split by feature: `typical` plus the sum of `parts` equals `score`. */
export interface Breakdown {
  typical: number
  score: number
  /** One part for each feature, in the features' order. */
  parts: number[]
  /** Describes the part of the feature with this index. */
  reason(feature: number): Reason
}

/** A feature is listed as a reason only if its part is at least this share of the strongest reason's part. */
const MIN_PART_SHARE = 0.1
/** A part below this is only rounding error. */
const MIN_PART = 1e-12
/** A level with a smaller share of the training rows is rare. */
const RARE_SHARE = 0.05
/** The budget in multiply-adds for a batch of rows. It keeps checkpoints frequent even for a very wide model. */
const OPERATIONS_PER_BATCH = 2e7

/**
 * Returns the quantity to explain. With more than two classes, it is the score of `label` against `rival`, or its mean
 * score against all other classes if `rival` is null. Otherwise it is the score of the only machine.
 */
export function contrastOf(classCount: number, label: number, rival: number | null = null): Contrast {
  if (classCount <= 2) return [{ machine: 0, share: 1 }]
  const rivals = rival === null ? [...Array(classCount).keys()].filter((other) => other !== label) : [rival]
  return rivals.map((other) => ({
    machine: machineIndexOf(classCount, label, other),
    share: Math.sign(label - other) / rivals.length
  }))
}

function isRareLevel(feature: CategoryFeature, value: FeatureValue): boolean {
  const level = levelOffset(feature, value === null ? null : String(value))
  return (feature.shares[level] ?? 0) < RARE_SHARE
}

/**
 * Classifies a value that makes its row unusual. A number is high or low if it is in the top or bottom 10% of the
 * training values.
 */
function classifyUnusualValue(feature: Feature, value: FeatureValue): Reason['way'] {
  if (feature.type === 'text') return 'rare'
  if (feature.type === 'category') return isRareLevel(feature, value) ? 'rare' : 'odd'
  if (typeof value !== 'number') return null
  if (value > feature.deciles[9]) return 'high'
  return value < feature.deciles[1] ? 'low' : 'odd'
}

/** Classifies a number as high or low if it is in the top or bottom 30% of the training values. */
function classifyOrdinaryValue(feature: Feature, value: FeatureValue): Reason['way'] {
  if (feature.type === 'text' || feature.type === 'category') return null
  if (typeof value !== 'number' || isBinary(feature)) return null
  const { deciles, median } = feature
  if (value >= deciles[7] && value > median) return 'high'
  if (value <= deciles[3] && value < median) return 'low'
  return null
}

/**
 * Names the weekday, month or hour of a date, if that adds more than its trend. `cells` and `parts` are by prepared
 * column.
 */
function leadingDatePart(feature: ValueFeature, cells: Float64Array, parts: number[]): string | undefined {
  const spans = valueSpans(feature).map((span) => ({
    ...span,
    part: sumOf(parts.slice(span.start, span.end))
  }))
  const sign = Math.sign(sumOf(spans.map(({ part }) => part)))
  const [leading] = spans.sort((a, b) => sign * (b.part - a.part))
  if (!leading.datePart) return undefined
  const level = cells.subarray(leading.start, leading.end).findIndex((cell) => cell !== 0)
  return dateParts[leading.datePart].names[level]
}

/** A prepared row that is to be explained. */
export interface ScoredRow {
  matrix: Matrix
  row: number
  /** The row's score in each machine. */
  scores: Float64Array
  /** Returns the row's value of the feature with this index. */
  featureValue: (feature: number) => FeatureValue
}

/** Adds up the parts of a row's prepared columns by feature, and describes them. */
class Explainer {
  private readonly attributor: (contrast: Contrast) => ContrastExplainer
  private readonly contrastExplainers = new Map<string, ContrastExplainer>()
  /** For each feature, the range of its entries in `Attribution.parts`. */
  private readonly spans: { start: number; end: number }[] = []

  constructor(private readonly predictor: Predictor) {
    this.attributor = attributorFor(predictor)
    const { features, columns } = predictor.preparation
    // Each text has one part. The text parts follow the parts of the dense columns.
    let textPart = columns
    for (const feature of features) {
      if (feature.type === 'text') {
        this.spans.push({ start: textPart, end: textPart + 1 })
        textPart++
      } else {
        this.spans.push({ start: feature.start, end: feature.start + featureWidth(feature) })
      }
    }
  }

  breakdown(scoredRow: ScoredRow, contrast: Contrast): Breakdown {
    const { matrix, row, scores } = scoredRow
    const contrastExplainer = this.explainerFor(contrast)
    const score = sumOf(contrast.map(({ machine, share }) => share * scores[machine]))
    const attribution = contrastExplainer.attribute(matrix, row, score)
    const parts = this.spans.map(({ start, end }) => {
      let sum = 0
      for (let at = start; at < end; at++) sum += attribution.parts[at]
      return sum
    })
    return {
      typical: contrastExplainer.typicalScore,
      score,
      parts,
      reason: (feature) => this.reason(scoredRow, attribution, feature, parts[feature])
    }
  }

  /**
   * Returns the contrast's explainer, from a cache. The key is the machines and their signs, which determine
   * the shares.
   */
  private explainerFor(contrast: Contrast): ContrastExplainer {
    const key = contrast.map(({ machine, share }) => (machine + 1) * Math.sign(share)).join()
    const contrastExplainer = this.contrastExplainers.get(key) ?? this.attributor(contrast)
    this.contrastExplainers.set(key, contrastExplainer)
    return contrastExplainer
  }

  private reason(
    { matrix, row, featureValue }: ScoredRow,
    attribution: Attribution,
    index: number,
    part: number
  ): Reason {
    const { features } = this.predictor.preparation
    const feature = features[index]
    const value = featureValue(index)
    const makesUnusual = findsOutliers(this.predictor.fittedTarget) && part > 0
    const reason: Reason = {
      feature: notationOf(feature),
      value,
      part,
      way: makesUnusual ? classifyUnusualValue(feature, value) : classifyOrdinaryValue(feature, value)
    }
    if (value === null) return reason
    if (feature.type === 'date')
      reason.datePart = leadingDatePart(feature, matrixRow(matrix, row), attribution.parts)
    if (feature.type === 'text' && matrix.sparse) {
      const columns = matrix.sparse.indexes.subarray(matrix.sparse.starts[row])
      reason.words = wordParts(features, feature, String(value), { columns, parts: attribution.entries })
    }
    return reason
  }
}

const explainers = new WeakMap<Predictor['svm'], Explainer>()

/** Returns the model's explainer. It is cached, because building it reads every support vector. */
export function explainerOf(predictor: Predictor): Explainer {
  const explainer = explainers.get(predictor.svm) ?? new Explainer(predictor)
  explainers.set(predictor.svm, explainer)
  return explainer
}

/**
 * Returns the features that push the score most in one direction, the strongest first. The direction is up for `side` 1
 * and down for 0. For null it is away from the typical score.
 */
export function strongestReasons(
  { parts, reason, score, typical }: Breakdown,
  side: number | null,
  limit: number
): Reason[] {
  const isUpwards = side === null ? score >= typical : side === 1
  const sign = isUpwards ? 1 : -1
  const strongestPush = parts.reduce((max, part) => Math.max(max, sign * part), 0)
  const minPush = Math.max(MIN_PART, MIN_PART_SHARE * strongestPush)
  return [...parts.keys()]
    .filter((feature) => sign * parts[feature] >= minPush)
    .sort((a, b) => sign * (parts[b] - parts[a]))
    .slice(0, limit)
    .map(reason)
}

export interface ReasonOptions {
  /** How many reasons a row may get. */
  maxReasons: number
  /**
   * Returns the class that a row is to be explained as, from its index in `rows`. By default that is the predicted
   * class.
   */
  labelOf?: (index: number) => number
}

/**
 * Finds, for each of `rows`, the columns that push it towards its prediction. For regression, that direction is away
 * from the typical row's prediction. The table must have the model's features.
 */
export async function reasonsFor(
  predictor: Predictor,
  { table, rows }: { table: Table; rows: Int32Array },
  { maxReasons, labelOf }: ReasonOptions,
  work: Work
): Promise<Reason[][]> {
  const { svm, preparation } = predictor
  const explainer = explainerOf(predictor)
  const encode = encoderFor(preparation, table)
  const columns = preparation.features.map(({ name }) => columnNamed(table, name))
  const classCount = classesOf(predictor).length
  const costPerRow = (svm.vectors.rows + 100) * (kernelValueCost(svm.kernel, svm.vectors) + 20)
  const batchSize = Math.ceil(OPERATIONS_PER_BATCH / costPerRow)
  const reasons: Reason[][] = []
  for (let first = 0; first < rows.length; first += batchSize) {
    work.report({ message: 'Finding each row’s reasons', fraction: first / rows.length })
    await work.checkpoint()
    const matrix = encode(rows.subarray(first, first + batchSize))
    const scores = computeScores(svm, matrix)
    const predictions = predictFromScores(predictor, scores)
    for (let row = 0; row < matrix.rows; row++) {
      const label = hasClasses(predictions) ? (labelOf?.(first + row) ?? predictions.labels[row]) : null
      const scoredRow: ScoredRow = {
        matrix,
        row,
        scores: scores.subarray(row * svm.machines.length),
        featureValue: (feature) => featureValueAt(columns[feature], rows[first + row])
      }
      const breakdown = explainer.breakdown(scoredRow, contrastOf(classCount, label ?? 0))
      // Among many classes, a higher contrast always favours the class that is explained.
      const side = classCount > 2 ? 1 : label
      reasons.push(strongestReasons(breakdown, side, maxReasons))
    }
  }
  return reasons
}
