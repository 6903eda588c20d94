// The rows of a later table that a model of an earlier one has not learnt from.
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
import { hasLevels, type Table } from '../table/table'
import { matchRows, NO_MATCH, respelt } from './match-rows'
import { rowIdentity } from './row-identity'

/** An older model and a newer one, on the newer one's tested rows less those that the older has learnt from. */
export interface OldAndNewComparison {
  testSet: TestSet
  testedRows: number
  /** Those that are left, in the newer model's data. */
  rows: Int32Array
  by: UnseenRows['by']
  /** The older model is the first. Null with too few rows. */
  test: PairedTest | null
  disputes: Disputes | null
}

interface UnseenRows {
  /** For each of the rows asked about, 1 if the model has learnt from it, or from its like. */
  learnt: Uint8Array
  /** Rows were recognised by their cells, and by these columns if they name a row or its group. */
  by: string[]
}

/** Errs on the side of leaving a row out: a corrected target, or another row of the same group, is no fresh test. */
export function learntRows(
  { data, settings }: Model,
  own: Table,
  later: Table,
  rows: Int32Array
): UnseenRows {
  const { pairs, key, telling } = rowIdentity(own, later)
  const { split, target } = settings
  const group = pairs.find(([{ name }]) => split.by === 'group' && name === split.column)
  const named = [...new Set([key, group])].filter((pair) => !!pair)
  const cells = pairs.filter(([{ name }]) => !telling || name !== target)
  const found = [cells, ...named.map((pair) => [pair])].map((columns) =>
    matchRows(columns, data.trainingRows, rows)
  )
  return {
    learnt: Uint8Array.from(rows, (_, at) => (found.some((matches) => matches[at] !== NO_MATCH) ? 1 : 0)),
    by: named.map(([{ name }]) => name)
  }
}

/** For a model that came without its table, by the keys that it keeps of its training rows. Null if it has none. */
export function recognisedRows(model: Model, later: Table, read: Table, rows: Int32Array): UnseenRows | null {
  const own = fingerprint(later) === model.data.fingerprint ? new Set(model.data.trainingRows) : null
  const marks = own ? null : trainingRowMarker(model)?.(read)
  return own || marks
    ? { learnt: Uint8Array.from(rows, (row) => Number(own?.has(row) ?? marks?.[row])), by: [] }
    : null
}

/** A later table as a model reads new rows: its source columns, and its own formulas. */
export function asReadBy({ preparation, settings }: Model, read: Table, modelName: string): Table {
  const later = withCodesAsLevels(read, settings)
  const lacking: string[] = []
  const columns = sourceColumns(preparation).flatMap((source) => {
    const column = findNamed(later.columns, source.name)
    if (column && hasLevels(column) !== 'deciles' in source)
      return [source.type === 'category' ? respelt(column, knownLevels(source)) : column]
    lacking.push(source.name)
    return []
  })
  if (lacking.length === 0) return withComputedFeatures(preparation, { rowCount: later.rowCount, columns })
  throw new MarginError(
    'missing-columns',
    `${quoted(modelName)} needs ${quotedList(lacking)}, which the newer data lacks or reads as another type, so it cannot predict those rows.`
  )
}
