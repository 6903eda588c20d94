// From a table's columns to the machines' scores. A category stays one column, holding its level's number.
import type { CategoryFeature } from '#core/features/category-feature'
import { type Feature, featureWidth } from '#core/features/preparation'
import type { ValueFeature } from '#core/features/value-feature'
import { matrixRow } from '#core/numeric/matrix'
import type { Predictor } from '#core/pipeline/model'
import { gapNumbers, levelOffsets, vectorGroups } from '#core/predict/export-layout'
import type { Kernel } from '#core/svm/kernel'
import type { Machine } from '#core/svm/svm'
import type { Dialect, Layer, Named } from './dialect'
import { lookUp, sum } from './expressions'

const UNSEEN = -1
/** PostgreSQL fails on an underflow, where others give 0. e⁻²⁰⁰ is as good as 0, and safe to multiply. */
const LEAST_EXPONENT = -200
/** PostgreSQL allows a query 1,664 columns. */
const MOST_COLUMNS = 1600

/** The layers to compute first, and each machine's score in terms of the last. */
export interface Evaluation {
  layers: Layer[]
  scores: string[]
}

const prepared = (index: number): string => `prepared.x${index}`

function scaledValue(sql: Dialect, feature: ValueFeature, column: string): string {
  const { type, median, shift, scale } = feature
  const given = type === 'date' ? sql.asDays(column) : sql.asNumber(column)
  const present = gapNumbers(feature).reduce(
    (value, marker) => `nullif(${value}, ${sql.number(marker)})`,
    given
  )
  const filled = `coalesce(${present}, ${sql.number(median)})`
  return shift === 0 && scale === 1 ? filled : `(${filled} - ${sql.number(shift)}) / ${sql.number(scale)}`
}

/** Forgives case and padding, unless these are all that tells two levels apart. */
function levelNumber(sql: Dialect, feature: CategoryFeature, column: string): string {
  const { levels, pooled } = feature
  const offsets = levelOffsets(feature)
  const all = [...offsets.map(([text]) => text), ...pooled]
  const forgiving = new Set(all.map((level) => level.trim().toLowerCase())).size === all.length
  const cell = `coalesce(${sql.asText(column)}, '')`
  const key = forgiving ? `lower(trim(${cell}))` : cell
  // What lower() does beyond ASCII depends on the database, so it is left to treat both sides alike.
  const keyOf = (level: string): string => (forgiving ? `lower(${sql.text(level.trim())})` : sql.text(level))
  const rest =
    pooled.length > 0
      ? `CASE WHEN ${key} IN (${pooled.map(keyOf).join(', ')}) THEN ${levels.length} ELSE ${UNSEEN} END`
      : UNSEEN
  return lookUp(
    key,
    offsets.map(([text, offset]) => [keyOf(text), offset]),
    rest
  )
}

function preparedLayer(sql: Dialect, features: Feature[]): Layer {
  const columns = features.map((feature, index): Named => {
    const column = `source.${sql.identifier(feature.name)}`
    return [
      `x${index}`,
      feature.type === 'category' ? levelNumber(sql, feature, column) : scaledValue(sql, feature, column)
    ]
  })
  return { alias: 'prepared', columns }
}

function linearScore(sql: Dialect, features: Feature[], { weights, bias }: Machine): string {
  if (!weights) return sql.number(bias)
  const terms = features.map((feature, index) => {
    const own = Array.from(weights.subarray(feature.start, feature.start + featureWidth(feature)), (weight) =>
      sql.number(weight)
    )
    return feature.type === 'category'
      ? lookUp(prepared(index), [...own.entries()], 0)
      : `${own[0]} * ${prepared(index)}`
  })
  return sum([sql.number(bias), ...terms])
}

function kernelValue(sql: Dialect, features: Feature[], kernel: Exclude<Kernel, { kind: 'linear' }>): string {
  const terms = features.map(({ type }, index) => {
    const [x, z] = [prepared(index), sql.vectorCell(index)]
    if (kernel.kind !== 'rbf') return type === 'category' ? lookUp(x, [[z, 1]], 0) : `${x} * ${z}`
    // Two levels differ in two of the 0/1 columns, and an unseen level in one.
    return type === 'category'
      ? lookUp(
          x,
          [
            [z, 0],
            [UNSEEN, 1]
          ],
          2
        )
      : `(${x} - ${z}) * (${x} - ${z})`
  })
  if (kernel.kind === 'rbf')
    return `exp(${sql.greatest}(${sql.number(LEAST_EXPONENT)}, ${sql.number(-kernel.gamma)} * ${sum(terms)}))`
  const inner = `${sql.number(kernel.gamma)} * ${sum(terms)} + ${sql.number(kernel.coef0)}`
  return kernel.kind === 'polynomial' ? `power(${inner}, ${kernel.degree})` : `tanh(${inner})`
}

function kernelScores(
  sql: Dialect,
  predictor: Predictor,
  kernel: Exclude<Kernel, { kind: 'linear' }>
): Evaluation {
  const { features } = predictor.preparation
  const { vectors, machines } = predictor.svm
  const groups = vectorGroups(predictor)
  const valuesOf = (row: Float64Array): number[] =>
    features.map((feature) =>
      feature.type === 'category' ? row.indexOf(1, feature.start) - feature.start : row[feature.start]
    )
  const carried = [...groups.map((_, rival) => `a${rival}`), ...(groups.length > 1 ? ['side'] : [])]
  const rows = groups.flatMap((group, side) =>
    group.map(({ vector, coefficients }) => [
      ...valuesOf(matrixRow(vectors, vector)),
      ...coefficients,
      ...(groups.length > 1 ? [side] : [])
    ])
  )
  const columns = carried.map((name, index): Named => [name, sql.vectorCell(features.length + index)])
  const scores = machines.map(({ pair, bias }) => {
    const total = sql.sumOverVectors((column) => {
      const coefficient =
        pair && groups.length > 1
          ? lookUp(
              column('side'),
              pair.map((side, place) => [side, column(`a${pair[1 - place]}`)]),
              0
            )
          : column('a0')
      return `${column('k')} * ${coefficient}`
    })
    return `${sql.number(bias)} + ${total}`
  })
  return {
    layers: [sql.forEachVector(rows, [['k', kernelValue(sql, features, kernel)], ...columns])],
    scores
  }
}

export function machineScores(sql: Dialect, predictor: Predictor): Evaluation {
  const { features } = predictor.preparation
  const { kernel, vectors, machines } = predictor.svm
  const { layers, scores } =
    kernel.kind === 'linear' || vectors.rows === 0
      ? { layers: [], scores: machines.map((machine) => linearScore(sql, features, machine)) }
      : kernelScores(sql, predictor, kernel)
  const before = [preparedLayer(sql, features), ...layers]
  // With more linear machines than a query has columns, each is written out where it is used.
  if (scores.length > MOST_COLUMNS) return { layers: before, scores }
  return {
    layers: [...before, { alias: 'machines', columns: scores.map((score, index) => [`s${index}`, score]) }],
    scores: scores.map((_, index) => `machines.s${index}`)
  }
}
