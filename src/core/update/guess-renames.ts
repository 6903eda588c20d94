// Guesses which of a file's new columns are a dataset's missing columns under other names.
import { exclusionOf } from '../defaults/exclusion'
import { lettersOf, nameSimilarity } from '../formulas/nearest-name'
import { findNamed, indexOfName } from '../named'
import { type Column, hasLevels, type Table } from '../table/table'
import { findColumnDrift } from './column-drift'
import { type ColumnPair, withKnownSpellings } from './match-rows'

/** With more candidate pairs than this, column values are not compared. */
const MAX_PAIRS_FOR_VALUES = 400
/**
 * With more candidate pairs than this, a missing column is compared only with columns that have the same
 * position, or the same name apart from case and punctuation.
 */
const MAX_PAIRS_FOR_NAMES = 10_000

/** A pair's similarity is the similarity of its names, from 0 to 1, adjusted by these amounts. */
const SIMILAR_VALUES_BONUS = 0.45
const SAME_POSITION_BONUS = 0.25
const OTHER_TYPE_PENALTY = 0.3
const MIN_SIMILARITY = 0.65
/** Two columns have similar values if they have drifted less than this. */
const MAX_DRIFT = 0.25

interface Tables {
  before: Table
  after: Table
}

/** Maps the name of each `missing` column to the `added` column that it has probably become, if there is one. */
export function guessRenames(tables: Tables, missing: Column[], added: Column[]): Map<string, string> {
  const pairCount = missing.length * added.length
  const comparesValues = pairCount <= MAX_PAIRS_FOR_VALUES
  const addedByLetters = Map.groupBy(added, ({ name }) => lettersOf(name))

  function candidatesFor(column: Column): Column[] {
    if (pairCount <= MAX_PAIRS_FOR_NAMES) return added
    const withSameLetters = addedByLetters.get(lettersOf(column.name))?.slice(0, 1) ?? []
    return [...withSameLetters, ...inSamePosition(tables, column, added)]
  }

  const guesses: { from: string; to: string; similarity: number }[] = []
  for (const before of missing) {
    for (const after of candidatesFor(before)) {
      const similarity = similarityOf(tables, { before, after }, comparesValues)
      if (similarity >= MIN_SIMILARITY) guesses.push({ from: before.name, to: after.name, similarity })
    }
  }

  // The most similar pairs claim their columns first.
  guesses.sort((a, b) => b.similarity - a.similarity)
  const renames = new Map<string, string>()
  const claimed = new Set<string>()
  for (const { from, to } of guesses) {
    if (renames.has(from) || claimed.has(to)) continue
    renames.set(from, to)
    claimed.add(to)
  }
  return renames
}

function similarityOf(tables: Tables, pair: ColumnPair, comparesValues: boolean): number {
  const { before, after } = pair
  let similarity = nameSimilarity(before.name, after.name)
  const isSameKind =
    hasLevels(before) === hasLevels(after) && (before.type === 'date') === (after.type === 'date')
  if (!isSameKind) return similarity - OTHER_TYPE_PENALTY

  if (comparesValues && haveSimilarValues(tables.before, pair)) similarity += SIMILAR_VALUES_BONUS
  const hasSameIndex =
    indexOfName(tables.before.columns, before.name) === indexOfName(tables.after.columns, after.name)
  const hasSameNeighbour = previousName(tables.before, before) === previousName(tables.after, after)
  if (hasSameIndex || hasSameNeighbour) similarity += SAME_POSITION_BONUS
  return similarity
}

function haveSimilarValues(earlierTable: Table, { before, after }: ColumnPair): boolean {
  // Columns such as dates and identifiers are expected to have new values in each file.
  if (exclusionOf(earlierTable, before)) return true
  const respelt = withKnownSpellings(after, hasLevels(before) ? before.levels : [])
  return findColumnDrift(earlierTable, [{ before, after: respelt }]).every(({ size }) => size < MAX_DRIFT)
}

/** Finds the added columns that have the same index as the missing column, or the same preceding column. */
function inSamePosition({ before, after }: Tables, missing: Column, added: Column[]): Column[] {
  const sameIndex = indexOfName(before.columns, missing.name)
  const afterSameNeighbour = indexOfName(after.columns, previousName(before, missing) ?? '') + 1
  return [sameIndex, afterSameNeighbour].flatMap(
    (index) => findNamed(added, after.columns[index]?.name) ?? []
  )
}

function previousName({ columns }: Table, column: Column): string | undefined {
  return columns[indexOfName(columns, column.name) - 1]?.name
}
