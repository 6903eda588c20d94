// Finds how a new file differs from a dataset. In this folder, `before` is the dataset and `after` is the file.
import { identifiesRows } from '../defaults/exclusion'
import { without } from '../named'
import type { Drift } from '../predict/drift'
import { type Column, hasLevels, type Table } from '../table/table'
import { findColumnDrift } from './column-drift'
import { guessRenames } from './guess-renames'
import { type ColumnPair, sharedColumns } from './match-rows'
import { type RowChanges, rowChanges } from './row-changes'

const MAX_NAMED_LEVELS = 5

/** The names of the first few levels, and the total number of levels. */
export interface LevelExamples {
  names: string[]
  count: number
}

export interface LevelChanges {
  column: string
  added: LevelExamples
  removed: LevelExamples
}

export interface Changes {
  rows: RowChanges
  /** The number of columns that are in both the dataset and the file. */
  sharedColumnCount: number
  addedColumns: string[]
  /**
   * The dataset's columns that the file lacks. `likely` is an added column that is probably the same one,
   * renamed.
   */
  missingColumns: { name: string; likely: string | null }[]
  levels: LevelChanges[]
  /** The largest drift comes first. */
  drift: Drift[]
}

export function changesBetween(before: Table, after: Table): Changes {
  const missing = columnsOnlyIn(before, after)
  const added = columnsOnlyIn(after, before)
  const renames = guessRenames({ before, after }, missing, added)
  const shared = sharedColumns(before, after)
  // Free text, identifiers and dates are expected to differ from file to file.
  const comparable = shared.filter(
    (pair) => pair.before.type !== 'text' && !identifiesRows(before, pair.before)
  )
  const withoutDates = comparable.filter((pair) => pair.before.type !== 'date')
  return {
    rows: rowChanges(before, after),
    sharedColumnCount: shared.length,
    addedColumns: added.map(({ name }) => name),
    missingColumns: missing.map(({ name }) => ({ name, likely: renames.get(name) ?? null })),
    levels: comparable.flatMap(levelChanges),
    drift: findColumnDrift(before, withoutDates)
  }
}

function columnsOnlyIn(table: Table, other: Table): Column[] {
  return without(table.columns, other.columns).filter(({ computed }) => !computed)
}

function levelChanges({ before, after }: ColumnPair): LevelChanges[] {
  if (before.type !== 'category' || !hasLevels(after)) return []
  const added = levelsOnlyIn(after.levels, before.levels)
  const removed = levelsOnlyIn(before.levels, after.levels)
  return added.count + removed.count > 0 ? [{ column: before.name, added, removed }] : []
}

function levelsOnlyIn(levels: string[], otherLevels: string[]): LevelExamples {
  const others = new Set(otherLevels)
  const names = levels.filter((level) => !others.has(level))
  return { names: names.slice(0, MAX_NAMED_LEVELS), count: names.length }
}
