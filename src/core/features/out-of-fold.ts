// Out-of-fold target encoding. A new row is encoded as its level's mean target over all training rows. For a training
// row, that mean would include the row's own target and so leak it. A training row therefore gets the mean over the
// other folds.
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
  /** The column's index in the prepared matrix. */
  column: number
  scale: number
  response: number
  means: TargetMeans
}

/** Lists the prepared columns that hold target means. */
export function meansColumns({ features }: Preparation): MeansColumn[] {
  return features.flatMap((feature) => {
    // The means come last among a category's transforms.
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
  /** Rows that this rule keeps together stay in one fold. */
  split: SplitRule
}

/** Overwrites the target means of the training rows in a prepared matrix. Its row k is table row `matrixRows[k]`. */
export function writeOutOfFoldMeans(
  preparation: Preparation,
  training: TrainingRows,
  matrix: Matrix,
  matrixRows: Int32Array
): void {
  const { table, rows, seed, split } = training
  const columns = meansColumns(preparation)
  if (columns.length === 0) return
  const groups = splitGroups(table, split, rows) ?? rows
  const folds = groups.map((group) => avalanche(hashOf(group) ^ seed) % MEANS_FOLDS)
  const trainingPositions = new Int32Array(table.rowCount).fill(-1)
  for (let at = 0; at < rows.length; at++) trainingPositions[rows[at]] = at
  const responses = training.responses()
  for (const { feature, column, scale, response, means } of columns) {
    const levels = columnNamed(table, feature)
    if (!hasLevels(levels)) continue
    const values = outOfFoldMeans({ column: levels, rows, response: responses[response] }, means, folds)
    for (let at = 0; at < matrixRows.length; at++) {
      const position = trainingPositions[matrixRows[at]]
      if (position >= 0)
        matrix.values[at * matrix.columns + column] = (values[position] - means.shift) / scale
    }
  }
}
