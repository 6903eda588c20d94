// The typical row: the baseline that explanations compare a row with. It is computed from the summary statistics
// stored in the model, so it needs no training data.
import { columnFrom } from '../features/encode'
import { evaluatorFor } from '../features/evaluate'
import {
  blocksOf,
  type Feature,
  type FeatureValue,
  featureWidth,
  type Preparation
} from '../features/preparation'
import type { LevelSource, ValueSource } from '../features/source-column'
import { valueSpans } from '../features/value-feature'
import { meanOf, quantile } from '../numeric/statistics'
import { allRows } from '../table/table'

export interface TypicalRow {
  /** The mean and the variance of each dense prepared column. */
  means: Float64Array
  variances: Float64Array
  discreteSpans: DiscreteSpan[]
}

/** A range of prepared columns that encodes discrete levels, which cannot be interpolated. */
export interface DiscreteSpan {
  start: number
  end: number
  /** The share of the training rows at each level. */
  shares: number[]
}

/** The number of sample dates. It is enough to cover every weekday, month and hour about equally. */
const DATE_COUNT = 2000
/** The fractional parts of this number's multiples are spread evenly from 0 to 1, and match no calendar cycle. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2

/**
 * True if a column has exactly two values, 1 apart. Such a column is a yes/no flag, so its value is neither high nor
 * low.
 */
export function isBinary({ deciles }: ValueSource): boolean {
  const min = deciles[0]
  const max = deciles[10]
  return max - min === 1 && deciles.every((value) => value === min || value === max)
}

/** The nine deciles without the minimum and the maximum, so that no outlier moves them. */
const innerDeciles = ({ deciles }: ValueSource): number[] => deciles.slice(1, 10)

function spreadDates({ deciles }: ValueSource): number[] {
  const sorted = Float64Array.from(deciles)
  return Array.from({ length: DATE_COUNT }, (_, index) => quantile(sorted, (index * GOLDEN_RATIO) % 1))
}

/** Returns values that stand for a column's training rows, each with its share of them. */
function representativeValues(source: ValueSource | LevelSource): {
  values: FeatureValue[]
  shares: number[]
} {
  if (source.type === 'category') {
    // All pooled (rare) levels have the same encoding, so the first one represents them.
    return { values: [...source.levels, ...source.pooled.slice(0, 1)], shares: source.shares }
  }
  const values = source.type === 'date' ? spreadDates(source) : innerDeciles(source)
  const missingShare = source.gapShare
  const shares = values.map(() => (1 - missingShare) / values.length)
  return { values: [...values, null], shares: [...shares, missingShare] }
}

function discreteSpansOf(feature: Feature): DiscreteSpan[] {
  if (feature.type === 'text') return []
  const allColumns = { start: feature.start, end: feature.start + featureWidth(feature) }
  if (feature.type === 'category') return [{ ...allColumns, shares: feature.shares }]
  if (isBinary(feature)) {
    const upperShare = meanOf(innerDeciles(feature)) - feature.deciles[0]
    return [{ ...allColumns, shares: [1 - upperShare, upperShare] }]
  }
  // Each weekday, month or hour of a date is taken to be equally common.
  return valueSpans(feature)
    .filter(({ datePart }) => datePart)
    .map(({ start, end }) => ({ start, end, shares: Array<number>(end - start).fill(1 / (end - start)) }))
}

export function typicalRow({ features, columns }: Preparation): TypicalRow {
  const means = new Float64Array(columns)
  const variances = new Float64Array(columns)
  for (const feature of features) {
    if (feature.type === 'text') continue
    const { values, shares } = representativeValues(feature)
    const sourceColumn = columnFrom(feature, values)
    const evaluated = new Float64Array(values.length)
    for (const { expression, start, width, oneHot, shift, scale } of blocksOf(feature)) {
      const evaluate = evaluatorFor(expression, () => sourceColumn)
      evaluate(allRows(values.length), evaluated)
      for (let offset = 0; offset < width; offset++) {
        const cells = oneHot
          ? evaluated.map((level) => (level === offset ? 1 : 0))
          : evaluated.map((value) => (value - shift) / scale)
        const mean = cells.reduce((sum, cell, at) => sum + shares[at] * cell, 0)
        means[start + offset] = mean
        variances[start + offset] = cells.reduce((sum, cell, at) => sum + shares[at] * (cell - mean) ** 2, 0)
      }
    }
  }
  return { means, variances, discreteSpans: features.flatMap(discreteSpansOf) }
}
