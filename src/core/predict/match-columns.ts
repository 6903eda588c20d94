// Matches the columns that a model needs with the columns of an input file.
import { z } from 'zod'
import { usage } from '../errors'
import { lettersOf } from '../formulas/nearest-name'
import { indexOfName, without } from '../named'
import { quotedList } from '../phrases'
import { levelKey } from '../table/level-column'
import type { Rename } from '../table/read-options'

/**
 * The user's pairings of a model column (`name`) with an input column. A null `column` means missing in every
 * row.
 */
export const columnMappingSchema = z.array(z.object({ name: z.string(), column: z.string().nullable() }))
export type ColumnMapping = z.infer<typeof columnMappingSchema>

/**
 * The index of the matching input column, "all-missing" if the user chose to omit the column, or null if no
 * match was found.
 */
export type ColumnMatch = number | 'all-missing' | null

/**
 * Normalises a name for comparison. NFKC turns the full-width characters of East Asian keyboards into ASCII.
 */
const nameKey = (name: string): string => levelKey(name.normalize('NFKC'))

/**
 * Finds the index of each wanted name among `names`. Where there is no exact match it ignores case and padding,
 * as long as that leaves only one possible pairing.
 */
function findNames(wanted: string[], names: string[]): (number | null)[] {
  const namesByKey = Map.groupBy(without(names, wanted), nameKey)
  const wantedByKey = Map.groupBy(without(wanted, names), nameKey)
  return wanted.map((name) => {
    if (indexOfName(names, name) >= 0) return indexOfName(names, name)
    const similar = namesByKey.get(nameKey(name))
    const unambiguous = similar?.length === 1 && wantedByKey.get(nameKey(name))?.length === 1
    return unambiguous ? indexOfName(names, similar[0]) : null
  })
}

/**
 * Returns a function that maps a name typed by the user to the table's spelling of it. A name that matches no
 * column, or several, is returned unchanged.
 */
export function columnNameResolver(names: string[]): (typed: string) => string {
  let byKey: Map<string, string[]> | undefined
  return (typed) => {
    if (indexOfName(names, typed) >= 0) return typed
    byKey ??= Map.groupBy(names, nameKey)
    const similar = byKey.get(nameKey(typed))
    return similar?.length === 1 ? similar[0] : typed
  }
}

/**
 * Returns a function that finds the index of a typed name. It throws if there is no match. `owner` is the
 * subject of the error message, such as "The model".
 */
function columnFinder(names: string[], owner: string): (typed: string) => number {
  const respell = columnNameResolver(names)
  return (typed) => {
    const index = indexOfName(names, respell(typed))
    if (index >= 0) return index
    throw usage(
      `${owner} has no column named “${typed}”. Its columns are ${quotedList(names, 12)}.`,
      'unknown-column'
    )
  }
}

/**
 * Finds the input column for each wanted name. In order of priority, it uses the user's `mapping`, a column
 * of the same name, or a `remembered` pairing from an earlier file.
 */
export function matchColumns(
  wanted: string[],
  names: string[],
  mapping: ColumnMapping,
  remembered: Rename[] = []
): ColumnMatch[] {
  const matches: ColumnMatch[] = findNames(wanted, names)
  const findInModel = columnFinder(wanted, 'The model')
  const findInInput = columnFinder(names, 'The input')
  for (const { name, column } of mapping)
    matches[findInModel(name)] = column === null ? 'all-missing' : findInInput(column)
  const claimed = new Set(matches)
  for (const { from, to } of remembered) {
    const wantedIndex = indexOfName(wanted, to)
    const inputIndex = indexOfName(names, from)
    if (matches[wantedIndex] !== null || inputIndex < 0 || claimed.has(inputIndex)) continue
    matches[wantedIndex] = inputIndex
    claimed.add(inputIndex)
  }
  return matches
}

/**
 * Returns a function that suggests an unmatched input column for a missing one, if their names differ only in
 * punctuation and case, like "Bill length" and "bill_length".
 */
export function columnSuggester(names: string[], matches: ColumnMatch[]): (missing: string) => string | null {
  const claimed = new Set(matches)
  const unclaimedByLetters = Map.groupBy(
    names.filter((_, index) => !claimed.has(index)),
    lettersOf
  )
  return (missing) => unclaimedByLetters.get(lettersOf(missing))?.[0] ?? null
}

/** A pairing says which input column one of the model's columns reads. */
export interface Pairing {
  name: string
  isTarget: boolean
  column: string | null
  /** True if the model needs this column, and the input lacks it. */
  missing: boolean
  /** An input column that is probably the missing column under another name. */
  likely: string | null
}
