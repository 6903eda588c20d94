import { z } from 'zod'
import { usage } from '../errors'
import { lettersOf } from '../formulas/nearest-name'
import { placeOf, without } from '../named'
import { quotedList } from '../phrases'
import { levelKey } from '../table/level-column'
import type { Rename } from '../table/read-options'

/** The user's own pairings of a model's column with one of the input's. Null means a gap in every row. */
export const columnMappingSchema = z.array(z.object({ name: z.string(), column: z.string().nullable() }))
export type ColumnMapping = z.infer<typeof columnMappingSchema>

/** A place among the input's columns, or "gaps" if the user chose to do without, or null if there is none. */
export type ColumnMatch = number | 'gaps' | null

/** Full-width letters and brackets, as East Asian keyboards type them, count as the plain ones. */
const nameKey = (name: string): string => levelKey(name.normalize('NFKC'))

/** Finds each wanted name among `names`: as it is, else by ignoring case and padding, if that leaves one pairing. */
function findNames(wanted: string[], names: string[]): (number | null)[] {
  const candidates = Map.groupBy(without(names, wanted), nameKey)
  const claimants = Map.groupBy(without(wanted, names), nameKey)
  return wanted.map((name) => {
    if (placeOf(names, name) >= 0) return placeOf(names, name)
    const alike = candidates.get(nameKey(name))
    const unambiguous = alike?.length === 1 && claimants.get(nameKey(name))?.length === 1
    return unambiguous ? placeOf(names, alike[0]) : null
  })
}

/** Gives a name that the user typed as the table spells it. One that fits no column, or several, is left as it is. */
export function spellerFor(names: string[]): (typed: string) => string {
  let byKey: Map<string, string[]> | undefined
  return (typed) => {
    if (placeOf(names, typed) >= 0) return typed
    const alike = (byKey ??= Map.groupBy(names, nameKey)).get(nameKey(typed))
    return alike?.length === 1 ? alike[0] : typed
  }
}

/** Gives the place of a name that the user typed, which `owner` must have. */
function finderFor(names: string[], owner: string): (typed: string) => number {
  const spelt = spellerFor(names)
  return (typed) => {
    const place = placeOf(names, spelt(typed))
    if (place >= 0) return place
    throw usage(
      `${owner} has no column named “${typed}”. Its columns are ${quotedList(names, 12)}.`,
      'unknown-column'
    )
  }
}

export function matchColumns(
  wanted: string[],
  names: string[],
  mapping: ColumnMapping,
  remembered: Rename[] = []
): ColumnMatch[] {
  const matches: ColumnMatch[] = findNames(wanted, names)
  const inModel = finderFor(wanted, 'The model')
  const inInput = finderFor(names, 'The input')
  for (const { name, column } of mapping) matches[inModel(name)] = column === null ? 'gaps' : inInput(column)
  const claimed = new Set(matches)
  for (const { from, to } of remembered) {
    const own = placeOf(wanted, to)
    const place = placeOf(names, from)
    if (matches[own] === null && place >= 0 && !claimed.has(place)) claimed.add((matches[own] = place))
  }
  return matches
}

/** Gives the unclaimed column that differs from a missing one only by its punctuation, as "Bill length" from "bill_length". */
export function likelyColumns(names: string[], matches: ColumnMatch[]): (missing: string) => string | null {
  const claimed = new Set(matches)
  const free = Map.groupBy(
    names.filter((_, place) => !claimed.has(place)),
    lettersOf
  )
  return (missing) => free.get(lettersOf(missing))?.[0] ?? null
}

/** One of the model's columns, and the input's that it reads. */
export interface Pairing {
  name: string
  isTarget: boolean
  column: string | null
  /** It needs a column and has none. */
  missing: boolean
  /** The column that a missing one probably is. */
  likely: string | null
}
