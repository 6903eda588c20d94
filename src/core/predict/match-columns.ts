import { z } from 'zod'
import { usage } from '../errors'
import { lettersOf } from '../formulas/nearest-name'
import { indexOfName, without } from '../named'
import { quotedList } from '../phrases'
import { levelKey } from '../table/level-column'
import type { Rename } from '../table/read-options'

/** The user pairs a model's column `name` with an input's `column`. Null treats it as missing in every row. */
export const columnMappingSchema = z.array(z.object({ name: z.string(), column: z.string().nullable() }))
export type ColumnMapping = z.infer<typeof columnMappingSchema>

/**
 * A match is the index of an input column. It is "all-missing" if the user chose to do without the column, and
 * null if none was found.
 */
export type ColumnMatch = number | 'all-missing' | null

/** Full-width letters and brackets, as East Asian keyboards type them, count as the plain ones. */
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
 * Returns a function that respells a typed name as the table spells it. A name that fits no column, or several,
 * is left as it is.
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
 * Returns a function that finds the index of a typed name. `owner` is the subject of its refusal, such as "The
 * model".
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
 * Finds the input column for each wanted name. The user's `mapping` comes first, then a column of the same name,
 * and last a `remembered` pairing from an earlier file.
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
 * Returns a function that suggests an unclaimed column for a missing one. Their names differ only in punctuation
 * and case, as "Bill length" and "bill_length" do.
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
  /** This input column is probably the missing one under another name. */
  likely: string | null
}
