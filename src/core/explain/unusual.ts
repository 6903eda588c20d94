// Which columns make a row unusual.
import { encodeRecords } from '../features/encode'
import { type Feature, type FeatureValue, featureWidth } from '../features/preparation'
import { levelOffset } from '../features/source-column'
import { distancesFrom, type Matrix, sparseVariance, wholeRow } from '../numeric/matrix'
import type { Model, Predictor } from '../pipeline/model'
import { flaggedVectors } from '../pipeline/outliers'
import { columnNamed, type Table } from '../table/table'
import { typicalValue, valueAt } from '../view/slice'
import type { Work } from '../work'

export interface Reason {
  feature: Pick<Feature, 'name' | 'type'> & { hasTime?: boolean }
  value: FeatureValue
  /** How the value departs from the training rows'. "odd" is neither far out nor rare, but does not go with the rest of its row. */
  way: 'high' | 'low' | 'rare' | 'odd'
}

const MOST_REASONS = 3
/** Of the strongest reason's gain. */
const LEAST_GAIN = 0.25
const RARE_SHARE = 0.05
/** Rows are compared with this many support vectors at most, evenly spaced. */
const MOST_VECTORS = 500

function wayOf(feature: Feature, value: FeatureValue): Reason['way'] {
  if (feature.type === 'text') return 'rare'
  if (feature.type === 'category')
    return (feature.shares[levelOffset(feature, value === null ? null : String(value))] ?? 0) < RARE_SHARE
      ? 'rare'
      : 'odd'
  if (typeof value !== 'number') return 'rare'
  return value > feature.deciles[9] ? 'high' : value < feature.deciles[1] ? 'low' : 'odd'
}

/**
 * A feature's gain is how much ln Σ λᵢ k(xᵢ, x) would rise if it alone had its typical value. The logarithm keeps
 * the reasons of a row so far out that no one change brings its score down.
 */
export function reasonFinder({
  svm,
  preparation
}: Predictor): (record: FeatureValue[], row: Float64Array) => Reason[] {
  const { features } = preparation
  const [{ vectors: all, kernel }, [machine]] = [svm, svm.machines]
  const stride = Math.ceil(machine.vectors.length / MOST_VECTORS)
  const places = [...machine.vectors.keys()].filter((place) => place % stride === 0)
  const typical = wholeRow(encodeRecords(preparation, [features.map(typicalValue)]), 0)
  const gamma = 'gamma' in kernel ? kernel.gamma : 1
  const logWeights = places.map((place) => Math.log(-machine.coefficients[place]))
  const logSupport = (squares: number[]): number => {
    const logs = squares.map(
      (square, at) =>
        logWeights[at] - gamma * (kernel.kind === 'laplace' ? Math.sqrt(Math.max(0, square)) : square)
    )
    const largest = Math.max(...logs)
    return largest + Math.log(logs.reduce((sum, log) => sum + Math.exp(log - largest), 0))
  }
  const usualTextSquare = 2 * sparseVariance(all)

  return (record, row) => {
    const distanceOf = distancesFrom(all, row)
    // A row is no support for itself.
    const squares = places
      .map((place) => distanceOf(machine.vectors[place]))
      .map((square) => (square < 1e-12 ? Infinity : square))
    const before = logSupport(squares)
    const gains = features.map((feature) => {
      const changed = places.map((place, at) => {
        const vector = machine.vectors[place]
        if (feature.type === 'text')
          return (
            squares[at] +
            usualTextSquare -
            (distanceOf(vector) - squareOver(all, vector, row, 0, all.columns))
          )
        const [from, to] = [feature.start, feature.start + featureWidth(feature)]
        return (
          squares[at] + squareOver(all, vector, typical, from, to) - squareOver(all, vector, row, from, to)
        )
      })
      return logSupport(changed) - before
    })
    const least = Math.max(1e-9, LEAST_GAIN * Math.max(...gains))
    return [...features.keys()]
      .filter((at) => gains[at] >= least)
      .sort((a, b) => gains[b] - gains[a])
      .slice(0, MOST_REASONS)
      .map((at) => {
        const { name, type, ...rest } = features[at]
        const feature = { name, type, hasTime: 'hasTime' in rest && rest.hasTime }
        return { feature, value: record[at], way: wayOf(features[at], record[at]) }
      })
  }
}

/** The squared distance between a row and a point, over some dense columns. */
function squareOver(
  { values, columns }: Matrix,
  row: number,
  point: Float64Array,
  from: number,
  to: number
): number {
  let sum = 0
  for (let column = from; column < to; column++) sum += (values[row * columns + column] - point[column]) ** 2
  return sum
}

export interface UnusualRow {
  row: number
  /** As if the row were new. */
  score: number
  reasons: Reason[]
}

/** The flagged rows of a model's own table, the most unusual first. */
export async function unusualRows(
  model: Model,
  table: Table,
  work: Work,
  most = Infinity
): Promise<UnusualRow[]> {
  const ranked = (await flaggedVectors(model, table, work)).slice(0, most)
  const [reasonsOf, columns] = [
    reasonFinder(model),
    model.preparation.features.map(({ name }) => columnNamed(table, name))
  ]
  const found: UnusualRow[] = []
  for (const { vector, row, score } of ranked) {
    work.report({ message: 'Finding what makes each row unusual', fraction: found.length / ranked.length })
    await work.checkpoint()
    const record = columns.map((column) => valueAt(column, row))
    found.push({
      row,
      score,
      reasons: reasonsOf(record, wholeRow(model.svm.vectors, vector))
    })
  }
  return found
}
