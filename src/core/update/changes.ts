// How a new file differs from a dataset.
import { fitPreparation, sourceColumns } from '../features/preparation'
import { lettersOf, likeness } from '../formulas/nearest-name'
import { findNamed, placeOf, without } from '../named'
import { type Drift, DriftMonitor } from '../predict/drift'
import { exclusionOf, identifiesRows } from '../defaults/exclusion'
import { allRows, type Column, hasLevels, type Table } from '../table/table'
import { type ColumnPair, respelt, sharedColumns } from './match-rows'
import { type RowChanges, rowChanges } from './row-changes'

const MOST_NAMED_LEVELS = 5

/** The first few, and how many in all. */
export interface SomeLevels {
  names: string[]
  count: number
}

export interface Changes {
  rows: RowChanges
  /** How many of the dataset's columns the file has. */
  sharedColumnCount: number
  addedColumns: string[]
  /** With the added column that each has probably become. */
  missingColumns: { name: string; likely: string | null }[]
  levels: { column: string; added: SomeLevels; gone: SomeLevels }[]
  /** The largest first. */
  drift: Drift[]
}

function driftOf({ rowCount }: Table, pairs: ColumnPair[]): Drift[] {
  const columns = pairs.map(([{ computed, ...column }]) => column)
  const settings = { features: columns.map(({ name }) => name), scale: 'none' as const, transforms: [] }
  const monitor = new DriftMonitor(
    sourceColumns(fitPreparation({ rowCount, columns }, allRows(rowCount), settings)),
    rowCount
  )
  monitor.add(pairs.map(([, after]) => after))
  return monitor.drift()
}

function levelChanges([before, after]: ColumnPair): Changes['levels'] {
  if (before.type !== 'category' || !hasLevels(after)) return []
  const only = (own: string[], others: Set<string>): SomeLevels => {
    const names = own.filter((level) => !others.has(level))
    return { names: names.slice(0, MOST_NAMED_LEVELS), count: names.length }
  }
  const added = only(after.levels, new Set(before.levels))
  const gone = only(before.levels, new Set(after.levels))
  return added.count + gone.count > 0 ? [{ column: before.name, added, gone }] : []
}

const MOST_PAIRS_JUDGED = 400
/** Beyond so many pairs, a missing column is set only beside those of the same letters or in the same place. */
const MOST_PAIRS_NAMED = 10_000
const ALIKE_VALUES = 0.45
const SAME_PLACE = 0.25
const LIKELY = 0.65

/** By the likeness of their names and of their values, and by their place among the columns. */
function likelyRenames(before: Table, after: Table, missing: Column[], added: Column[]): Map<string, string> {
  const judgesValues = missing.length * added.length <= MOST_PAIRS_JUDGED
  const neighbour = ({ columns }: Table, column: Column): string | undefined =>
    columns[placeOf(columns, column.name) - 1]?.name
  const byLetters = Map.groupBy(added, ({ name }) => lettersOf(name))
  const candidatesFor = (old: Column): Column[] => {
    if (missing.length * added.length <= MOST_PAIRS_NAMED) return added
    const places = [
      placeOf(before.columns, old.name),
      placeOf(after.columns, neighbour(before, old) ?? '') + 1
    ]
    const inPlace = places.flatMap((place) => findNamed(added, after.columns[place]?.name) ?? [])
    return [...(byLetters.get(lettersOf(old.name))?.slice(0, 1) ?? []), ...inPlace]
  }
  const score = (old: Column, fresh: Column): number => {
    if (hasLevels(old) !== hasLevels(fresh) || (old.type === 'date') !== (fresh.type === 'date'))
      return likeness(old.name, fresh.name) - 0.3
    // Dates and identifiers are expected to move on.
    const alike =
      judgesValues &&
      (!!exclusionOf(before, old) ||
        driftOf(before, [[old, respelt(fresh, hasLevels(old) ? old.levels : [])]]).every(
          ({ size }) => size < 0.25
        ))
    const inPlace =
      placeOf(before.columns, old.name) === placeOf(after.columns, fresh.name) ||
      neighbour(before, old) === neighbour(after, fresh)
    return likeness(old.name, fresh.name) + ALIKE_VALUES * Number(alike) + SAME_PLACE * Number(inPlace)
  }
  const candidates = missing
    .flatMap((old) =>
      candidatesFor(old).map((fresh) => ({ old: old.name, fresh: fresh.name, score: score(old, fresh) }))
    )
    .filter((candidate) => candidate.score >= LIKELY)
    .sort((a, b) => b.score - a.score)
  const renames = new Map<string, string>()
  const claimed = new Set<string>()
  for (const { old, fresh } of candidates) {
    if (renames.has(old) || claimed.has(fresh)) continue
    renames.set(old, fresh)
    claimed.add(fresh)
  }
  return renames
}

export function changesBetween(before: Table, after: Table): Changes {
  const only = (own: Table, other: Table): Column[] =>
    without(own.columns, other.columns).filter(({ computed }) => !computed)
  const missing = only(before, after)
  const added = only(after, before)
  const renames = likelyRenames(before, after, missing, added)
  const shared = sharedColumns(before, after)
  const telling = shared.filter(([column]) => column.type !== 'text' && !identifiesRows(before, column))
  return {
    rows: rowChanges(before, after),
    sharedColumnCount: shared.length,
    addedColumns: added.map(({ name }) => name),
    missingColumns: missing.map(({ name }) => ({ name, likely: renames.get(name) ?? null })),
    levels: telling.flatMap(levelChanges),
    drift: driftOf(
      before,
      telling.filter(([{ type }]) => type !== 'date')
    )
  }
}
