import { z } from 'zod'
import { usage } from '../errors'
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
  const places = new Map(names.map((name, place) => [name, place]))
  const exact = new Set(wanted.filter((name) => places.has(name)))
  const candidates = Map.groupBy(
    names.filter((name) => !exact.has(name)),
    nameKey
  )
  const claimants = Map.groupBy(
    wanted.filter((name) => !exact.has(name)),
    nameKey
  )
  return wanted.map((name) => {
    const alike = candidates.get(nameKey(name))
    const unambiguous = alike?.length === 1 && claimants.get(nameKey(name))?.length === 1
    return places.get(unambiguous && !exact.has(name) ? alike[0] : name) ?? null
  })
}

/** A name that the user typed, as the table spells it. One that fits no column, or several, is left as it is. */
export function speltAs(names: string[], typed: string): string {
  return names.includes(typed) ? typed : (names[findNames([typed], names)[0] ?? -1] ?? typed)
}

function placeOf(name: string, names: string[], owner: string): number {
  const [place] = findNames([name], names)
  if (place !== null) return place
  throw usage(
    `${owner} has no column named “${name}”. Its columns are ${quotedList(names, 12)}.`,
    'unknown-column'
  )
}

export function matchColumns(
  wanted: string[],
  names: string[],
  mapping: ColumnMapping,
  remembered: Rename[] = []
): ColumnMatch[] {
  const matches: ColumnMatch[] = findNames(wanted, names)
  for (const { name, column } of mapping)
    matches[placeOf(name, wanted, 'The model')] =
      column === null ? 'gaps' : placeOf(column, names, 'The input')
  for (const { from, to } of remembered) {
    const [own, place] = [wanted.indexOf(to), names.indexOf(from)]
    if (matches[own] === null && place >= 0 && !matches.includes(place)) matches[own] = place
  }
  return matches
}

/** The unclaimed column that differs from a missing one only by its punctuation, as "Bill length" from "bill_length". */
export function likelyColumn(name: string, names: string[], matches: ColumnMatch[]): string | null {
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
  const claimed = new Set(matches)
  const wanted = letters(name)
  return names.find((other, place) => !claimed.has(place) && letters(other) === wanted) ?? null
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
