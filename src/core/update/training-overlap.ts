// Finds the rows of a later table that were in an older model's training data, so that a test can exclude
// them.
import { withCodesAsLevels } from '../features/codes'
import { sourceColumns } from '../features/preparation'
import { knownLevels } from '../features/source-column'
import { MarginError } from '../errors'
import type { TestSet } from '../evaluate/evaluation'
import type { Disputes, PairedTest } from '../evaluate/paired-tests'
import { withComputedFeatures } from '../formulas/compute'
import { findNamed } from '../named'
import { quoted, quotedList } from '../phrases'
import type { Model } from '../pipeline/model'
import { trainingRowMarker } from '../predict/training-rows'
import { fingerprint } from '../table/fingerprint'
import { type Column, hasLevels, type Table } from '../table/table'
import { type ColumnPair, matchRows, NO_MATCH, withKnownSpellings } from './match-rows'
import { rowIdentity } from './row-identity'

/**
 * A comparison of an older model with a newer one. It uses the newer model's test rows, excluding any that
 * the older model was trained on.
 */
export interface OldAndNewComparison {
  testSet: TestSet
  /** The number of the newer model's test rows, before any were excluded. */
  testedRows: number
  /** The rows of the newer model's data that the comparison used. */
  rows: Int32Array
  by: TrainingOverlap['by']
  /** The paired test, with the older model first. Null if there are too few rows. */
  test: PairedTest | null
  disputes: Disputes | null
}

interface TrainingOverlap {
  /**
   * One flag for each requested row: 1 if the model was trained on that row, or on a row of the same record
   * or group.
   */
  trainedOn: Uint8Array
  /** The identifier and group columns that were used to match rows, in addition to comparing their cells. */
  by: string[]
}

/**
 * Finds which of the `rows` of `later` the model was trained on, given the table that it was fitted on. It
 * also flags rows with a corrected target, and rows from the same group, since they are not independent test
 * data.
 */
export function findTrainingOverlap(
  model: Model,
  earlier: Table,
  later: Table,
  rows: Int32Array
): TrainingOverlap {
  const { split, target } = model.settings
  const { pairs, key, equalRowsAreSameRecord } = rowIdentity(earlier, later)
  const group = pairs.find(({ before }) => split.by === 'group' && before.name === split.column)
  const identifiers: ColumnPair[] = []
  if (key) identifiers.push(key)
  if (group && group !== key) identifiers.push(group)
  const comparedPairs = equalRowsAreSameRecord ? pairs.filter(({ before }) => before.name !== target) : pairs

  const trainedOn = new Uint8Array(rows.length)
  const waysToMatch = [comparedPairs, ...identifiers.map((identifier) => [identifier])]
  for (const columns of waysToMatch) {
    const matches = matchRows(columns, model.data.trainingRows, rows)
    for (let index = 0; index < rows.length; index++) if (matches[index] !== NO_MATCH) trainedOn[index] = 1
  }
  return { trainedOn, by: identifiers.map(({ before }) => before.name) }
}

/**
 * Like `findTrainingOverlap`, for a model whose table is not available. It uses the model's stored hashes of
 * its training rows. `asRead` is the later table as the model reads it. Returns null if the model keeps no
 * hashes.
 */
export function findOverlapByHashes(
  model: Model,
  later: Table,
  asRead: Table,
  rows: Int32Array
): TrainingOverlap | null {
  if (fingerprint(later) === model.data.fingerprint) {
    const trainingRows = new Set(model.data.trainingRows)
    return { trainedOn: Uint8Array.from(rows, (row) => (trainingRows.has(row) ? 1 : 0)), by: [] }
  }
  const markTrainingRows = trainingRowMarker(model)
  if (!markTrainingRows) return null
  const flags = markTrainingRows(asRead)
  return { trainedOn: Uint8Array.from(rows, (row) => flags[row]), by: [] }
}

/** Reads a later table as a model reads new rows: it takes the source columns, and computes the model's formulas. */
export function readForModel({ preparation, settings }: Model, table: Table, modelName: string): Table {
  const later = withCodesAsLevels(table, settings)
  const columns: Column[] = []
  const unusable: string[] = []
  for (const source of sourceColumns(preparation)) {
    const column = findNamed(later.columns, source.name)
    const needsLevels = !('deciles' in source)
    if (!column || hasLevels(column) !== needsLevels) unusable.push(source.name)
    else if (source.type === 'category') columns.push(withKnownSpellings(column, knownLevels(source)))
    else columns.push(column)
  }
  if (unusable.length === 0) return withComputedFeatures(preparation, { rowCount: later.rowCount, columns })
  throw new MarginError(
    'missing-columns',
    `${quoted(modelName)} cannot predict the newer rows. It needs ${quotedList(unusable)}, which the newer data lacks or reads as another type.`
  )
}
