// Why a row gets its prediction, in the user's own columns and values.
import { dateParts } from '../features/date-parts'
import { encoderFor } from '../features/encode'
import { type Feature, type FeatureValue, featureWidth } from '../features/preparation'
import { levelOffset } from '../features/source-column'
import { type ValueFeature, valueSpans } from '../features/value-feature'
import { type Matrix, matrixRow } from '../numeric/matrix'
import { sumOf } from '../numeric/statistics'
import type { Predictor } from '../pipeline/model'
import { kernelValueCost } from '../svm/kernel'
import { decide } from '../svm/simd/decide'
import { columnNamed, type Table } from '../table/table'
import { findsOutliers, hasClasses } from '../tasks/by-task'
import { interpret } from '../tasks/tasks'
import { classesOf, machineOf } from '../view/decision'
import { valueAt } from '../view/slice'
import type { Work } from '../work'
import { type Attribution, Attributor, type Contrast, type Explained } from './attribution'
import { hasTwoValues } from './typical-row'
import { type WeightedWord, wordParts } from './words'

/** What one feature adds to a row's score, beyond the typical row's. */
export interface Reason {
  feature: Pick<Feature, 'name' | 'type'> & { hasTime?: boolean }
  value: FeatureValue
  part: number
  /** How the value stands among the training rows'. "odd" is neither far out nor rare, but makes its row unusual. */
  way: 'high' | 'low' | 'rare' | 'odd' | null
  /** A date's weekday, month or hour, where that counts for more than its trend. */
  datePart?: string
  /** A text's words with their own parts, the largest first. */
  words?: WeightedWord[]
}

/** The typical score and the features' parts add up to the row's score. */
export interface Breakdown {
  typical: number
  score: number
  /** One for each feature, in their order. */
  parts: number[]
  /** Describes one of them. */
  reason(feature: number): Reason
}

/** Of the strongest reason's part. A column that adds less is no reason. */
const LEAST_PART = 0.1
const RARE_SHARE = 0.05
/** Few enough that the widest model explains them between two checkpoints. */
const CELLS_AT_ONCE = 2e7

/** Of many classes: one's score against a rival or, with none, its mean score against all the others. */
export function contrastOf(classCount: number, label: number, rival: number | null = null): Contrast {
  if (classCount <= 2) return [{ machine: 0, share: 1 }]
  const rivals = rival === null ? [...Array(classCount).keys()].filter((other) => other !== label) : [rival]
  return rivals.map((other) => ({
    machine: machineOf(classCount, label, other),
    share: Math.sign(label - other) / rivals.length
  }))
}

function wayOf(feature: Feature, value: FeatureValue, unusual: boolean): Reason['way'] {
  if (feature.type === 'text') return unusual ? 'rare' : null
  if (feature.type === 'category') {
    const share = feature.shares[levelOffset(feature, value === null ? null : String(value))] ?? 0
    return !unusual ? null : share < RARE_SHARE ? 'rare' : 'odd'
  }
  if (typeof value !== 'number' || (!unusual && hasTwoValues(feature))) return null
  const { deciles, median } = feature
  if (unusual) return value > deciles[9] ? 'high' : value < deciles[1] ? 'low' : 'odd'
  return value >= deciles[7] && value > median ? 'high' : value <= deciles[3] && value < median ? 'low' : null
}

/** `cells` and `parts` are by prepared column. */
function leadingDatePart(feature: ValueFeature, cells: Float64Array, parts: number[]): string | undefined {
  const spans = valueSpans(feature).map((span) => ({
    ...span,
    part: sumOf(parts.slice(span.start, span.end))
  }))
  const sign = Math.sign(sumOf(spans.map(({ part }) => part)))
  const [{ datePart, start, end }] = spans.sort((a, b) => sign * (b.part - a.part))
  return datePart
    ? dateParts[datePart].names[cells.subarray(start, end).findIndex((cell) => cell !== 0)]
    : undefined
}

class Explainer {
  private readonly attributor: Attributor
  private readonly explained = new Map<string, Explained>()
  /** For each feature, where its parts start and end among an attribution's. */
  private readonly spans: [number, number][]

  constructor(private readonly predictor: Predictor) {
    const { features, columns } = predictor.preparation
    let texts = columns
    this.attributor = new Attributor(predictor)
    this.spans = features.map((feature) =>
      feature.type === 'text' ? [texts, ++texts] : [feature.start, feature.start + featureWidth(feature)]
    )
  }

  /** `scores` are the machines' for this row, and `valueOf` gives its features' values. */
  breakdown(
    matrix: Matrix,
    row: number,
    scores: Float64Array,
    contrast: Contrast,
    valueOf: (feature: number) => FeatureValue
  ): Breakdown {
    const key = contrast.map(({ machine, share }) => (machine + 1) * Math.sign(share)).join()
    const explained = this.explained.get(key) ?? this.attributor.explained(contrast)
    this.explained.set(key, explained)
    const score = sumOf(contrast.map(({ machine, share }) => share * scores[machine]))
    const attribution = this.attributor.attribute(explained, matrix, row, score)
    const parts = this.spans.map(([start, end]) => {
      let sum = 0
      for (let at = start; at < end; at++) sum += attribution.parts[at]
      return sum
    })
    const reason = (at: number): Reason => {
      const { fittedTarget, preparation } = this.predictor
      const feature = preparation.features[at]
      const value = valueOf(at)
      const { name, type } = feature
      return {
        feature: { name, type, hasTime: 'hasTime' in feature && feature.hasTime },
        value,
        part: parts[at],
        way: wayOf(feature, value, findsOutliers(fittedTarget) && parts[at] > 0),
        ...(value !== null && this.detail(at, value, matrix, row, attribution))
      }
    }
    return { typical: explained.typical, score, parts, reason }
  }

  private detail(
    at: number,
    value: FeatureValue,
    matrix: Matrix,
    row: number,
    { parts, entries }: Attribution
  ): Pick<Reason, 'words' | 'datePart'> {
    const { features } = this.predictor.preparation
    const feature = features[at]
    if (feature.type === 'date') return { datePart: leadingDatePart(feature, matrixRow(matrix, row), parts) }
    if (feature.type !== 'text' || !matrix.sparse) return {}
    const { indexes, starts } = matrix.sparse
    return { words: wordParts(features, feature, String(value), indexes.subarray(starts[row]), entries) }
  }
}

const explainers = new WeakMap<Predictor['svm'], Explainer>()

export function explainerOf(predictor: Predictor): Explainer {
  const explainer = explainers.get(predictor.svm) ?? new Explainer(predictor)
  explainers.set(predictor.svm, explainer)
  return explainer
}

/** The features that push the score up, for `side` 1, or down, for 0, or else away from the typical one. The strongest come first. */
export function strongest(
  { parts, reason, score, typical }: Breakdown,
  side: number | null,
  most: number
): Reason[] {
  const sign = (side === null ? score >= typical : side === 1) ? 1 : -1
  const least = Math.max(1e-12, LEAST_PART * parts.reduce((top, part) => Math.max(top, sign * part), 0))
  return [...parts.keys()]
    .filter((at) => sign * parts[at] >= least)
    .sort((a, b) => sign * (parts[b] - parts[a]))
    .slice(0, most)
    .map(reason)
}

export interface ReasonOptions {
  most: number
  /** The class that each row is to be explained as, by its place in `rows`. By default it is the predicted one. */
  labelOf?: (at: number) => number
}

/**
 * For each of `rows` of a table that has the model's features, the columns that push it towards its prediction.
 * For a number, that is away from the typical row's.
 */
export async function reasonsFor(
  predictor: Predictor,
  table: Table,
  rows: Int32Array,
  { most, labelOf }: ReasonOptions,
  work: Work
): Promise<Reason[][]> {
  const { svm, preparation } = predictor
  const explainer = explainerOf(predictor)
  const encode = encoderFor(preparation, table)
  const columns = preparation.features.map(({ name }) => columnNamed(table, name))
  const machines = svm.machines.length
  const classes = classesOf(predictor).length
  const size = Math.ceil(CELLS_AT_ONCE / ((svm.vectors.rows + 100) * (kernelValueCost(svm.vectors) + 20)))
  const found: Reason[][] = []
  for (let first = 0; first < rows.length; first += size) {
    work.report({ message: 'Finding each row’s reasons', fraction: first / rows.length })
    await work.checkpoint()
    const matrix = encode(rows.subarray(first, first + size))
    const scores = decide(svm, matrix)
    const predictions = interpret(predictor, scores)
    for (let at = 0; at < matrix.rows; at++) {
      const label = hasClasses(predictions) ? (labelOf?.(first + at) ?? predictions.labels[at]) : null
      const breakdown = explainer.breakdown(
        matrix,
        at,
        scores.subarray(at * machines),
        contrastOf(classes, label ?? 0),
        (feature) => valueAt(columns[feature], rows[first + at])
      )
      found.push(strongest(breakdown, classes > 2 ? 1 : label, most))
    }
  }
  return found
}
