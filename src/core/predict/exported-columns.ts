// The user's choice of which columns an export of predictions has, in which order and under which names.
import { z } from 'zod'
import { usage } from '../errors'
import { quoted, quotedList } from '../phrases'
import { MAX_NAMES_LISTED } from '../table/table'
import { columnNameResolver } from './match-columns'

/** `from` is the column's name in a full export. */
export const exportedColumnsSchema = z.array(z.object({ name: z.string().max(1000), from: z.string() }))
export type ExportedColumn = z.infer<typeof exportedColumnsSchema>[number]

/** Says what is wrong with the names that the chosen columns are to have, or returns null. */
export function describeBadNames(chosen: ExportedColumn[]): string | null {
  if (chosen.length === 0) return 'Choose at least one column.'
  const seen = new Set<string>()
  for (const { name, from } of chosen) {
    if (name.trim() === '') return `${quoted(from)} needs a name.`
    if (seen.has(name)) return `Two columns are named ${quoted(name)}.`
    seen.add(name)
  }
  return null
}

/** Returns the index of each chosen column among `names`. Throws if one is not there. */
export function indexesOfExported(chosen: ExportedColumn[], names: string[]): number[] {
  const fault = describeBadNames(chosen)
  if (fault) throw usage(fault)
  const spell = columnNameResolver(names)
  const indexByName = new Map(names.map((name, index) => [name, index]))
  return chosen.map(({ from }) => {
    const index = indexByName.get(spell(from))
    if (index !== undefined) return index
    const last = names.slice(-MAX_NAMES_LISTED)
    const which = last.length < names.length ? 'last columns' : 'columns'
    throw usage(
      `The predictions have no column named ${quoted(from)}. Their ${which} are ${quotedList(last)}.`,
      'unknown-column'
    )
  })
}
