// A training row's target means are not those that the same row would get as a new one.
import { hashOf } from '../numeric/hash'
import type { Matrix } from '../numeric/matrix'
import { avalanche } from '../numeric/random'
import { splitGroups, type SplitRule } from '../splits/split'
import { columnNamed, hasLevels, type Table } from '../table/table'
import type { Response } from './feature-kind'
import { blocksOf, type Preparation } from './preparation'
import { MEANS_FOLDS, outOfFoldMeans, type TargetMeans } from './target-means'

interface MeansColumn {
  feature: string
  /** In the prepared matrix. */
  column: number
  scale: number
  response: number
  means: TargetMeans
}

export function meansColumns({ features }: Preparation): MeansColumn[] {
  return features.flatMap((feature) => {
    // They stand last among a category's transforms.
    const last = feature.transforms?.at(-1)
    if (last?.kind !== 'means') return []
    const blocks = blocksOf(feature).slice(-last.responses.length)
    return last.responses.map((means, response) => ({
      feature: feature.name,
      column: blocks[response].start,
      scale: blocks[response].scale,
      response,
      means
    }))
  })
}

/** What a preparation was fitted on. */
export interface TrainingRows {
  table: Table
  rows: Int32Array
  responses(): Response[]
  seed: number
  /** The rows that it keeps together stay in one fold. */
  split: SplitRule
}

/** Gives those rows of a prepared matrix that are training rows their out-of-fold means. `shown` are its table rows. */
export function writeOutOfFold(
  preparation: Preparation,
  training: TrainingRows,
  matrix: Matrix,
  shown: Int32Array
): Matrix {
  const { table, rows, seed, split } = training
  const columns = meansColumns(preparation)
  if (columns.length === 0) return matrix
  const keys = splitGroups(table, split, rows) ?? rows
  const folds = keys.map((key) => avalanche(hashOf(key) ^ seed) % MEANS_FOLDS)
  const places = new Int32Array(table.rowCount).fill(-1)
  rows.forEach((row, at) => (places[row] = at))
  const responses = training.responses()
  for (const { feature, column, scale, response, means } of columns) {
    const levels = columnNamed(table, feature)
    if (!hasLevels(levels)) continue
    const values = outOfFoldMeans(levels, rows, responses[response], means, folds)
    shown.forEach((row, at) => {
      if (places[row] >= 0)
        matrix.values[at * matrix.columns + column] = (values[places[row]] - means.shift) / scale
    })
  }
  return matrix
}
