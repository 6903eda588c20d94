// The row that others are explained against. It comes from what every model remembers of its training rows.
import { columnFrom } from '../features/encode'
import { evaluatorFor } from '../features/expression'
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

/** By prepared dense column. */
export interface TypicalRow {
  means: Float64Array
  variances: Float64Array
  /** Runs of columns that stand for levels, between which there are no values. */
  choices: Choice[]
}

export interface Choice {
  start: number
  end: number
  /** Of the training rows, at each level. */
  shares: number[]
}

/** Enough to meet every weekday, month and hour about equally often. */
const DATES = 2000
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2

/** Such a column is a yes or a no, and its value is neither high nor low. */
export const hasTwoValues = ({ deciles }: ValueSource): boolean =>
  deciles.every((value) => value === deciles[0] || value === deciles[10]) && deciles[10] - deciles[0] === 1

/** Values that stand for the training rows, each with its share. A number's are its nine deciles, which no outlier moves. */
function standIns(source: ValueSource | LevelSource): { values: FeatureValue[]; shares: number[] } {
  if (source.type === 'category')
    return { values: [...source.levels, ...source.pooled.slice(0, 1)], shares: source.shares }
  const { deciles, gapShare: gapShare } = source
  const sorted = Float64Array.from(deciles)
  const values =
    source.type === 'date'
      ? Array.from({ length: DATES }, (_, at) => quantile(sorted, (at * GOLDEN_RATIO) % 1))
      : deciles.slice(1, 10)
  return {
    values: [...values, null],
    shares: [...values.map(() => (1 - gapShare) / values.length), gapShare]
  }
}

function choicesOf(feature: Exclude<Feature, { type: 'text' }>): Choice[] {
  const whole = { start: feature.start, end: feature.start + featureWidth(feature) }
  if (feature.type === 'category') return [{ ...whole, shares: feature.shares }]
  const high = meanOf(feature.deciles.slice(1, 10)) - feature.deciles[0]
  if (hasTwoValues(feature)) return [{ ...whole, shares: [1 - high, high] }]
  return valueSpans(feature).flatMap(({ datePart, start, end }) =>
    datePart ? { start, end, shares: Array<number>(end - start).fill(1 / (end - start)) } : []
  )
}

export function typicalRow({ features, columns }: Preparation): TypicalRow {
  const means = new Float64Array(columns)
  const variances = new Float64Array(columns)
  for (const feature of features) {
    if (feature.type === 'text') continue
    const { values, shares } = standIns(feature)
    const column = columnFrom(feature, values)
    const evaluated = new Float64Array(values.length)
    for (const { expression, start, width, oneHot, shift, scale } of blocksOf(feature)) {
      evaluatorFor(expression, () => column)(allRows(values.length), evaluated)
      for (let offset = 0, at = start; offset < width; offset++, at++) {
        const cells = evaluated.map((value) => (oneHot ? Number(value === offset) : (value - shift) / scale))
        means[at] = cells.reduce((sum, cell, place) => sum + shares[place] * cell, 0)
        variances[at] = cells.reduce((sum, cell, place) => sum + shares[place] * (cell - means[at]) ** 2, 0)
      }
    }
  }
  return {
    means,
    variances,
    choices: features.flatMap((feature) => (feature.type === 'text' ? [] : choicesOf(feature)))
  }
}
