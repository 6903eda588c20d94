import { listed, quoted } from '#core/phrases'
import { cleanLevel } from '#core/table/level-column'
import type { ReadWarning } from '#core/table/read-options'

const RENAMES_SHOWN = 5

/** Makes names that are unique and never empty. A blank becomes "column 3", and a second "size" becomes "size (2)". */
export function nameColumns(header: string[]): { names: string[]; warnings: ReadWarning[] } {
  const typedNames = header.map((cell) => cleanLevel(cell).replace(/\s*\n\s*/g, ' '))
  const taken = new Set(typedNames)
  /** The copy number that was last used for each name. */
  const lastCopies = new Map<string, number>()
  const renames: string[] = []

  const names = typedNames.map((typed, column) => {
    const base = typed || `column ${column + 1}`
    // If the file itself has a column named "column 3", that column keeps the name and the generated one gets a suffix.
    const isTypedElsewhere = typed === '' && taken.has(base)
    const lastCopy = lastCopies.get(base) ?? (isTypedElsewhere ? 1 : 0)
    let copy = lastCopy + 1
    while (copy > 1 && taken.has(`${base} (${copy})`)) copy++
    const name = copy === 1 ? base : `${base} (${copy})`
    lastCopies.set(base, copy)
    taken.add(name)
    if (typed !== '' && name !== typed)
      renames.push(`${quoted(typed)} in column ${column + 1} became ${quoted(name)}`)
    return name
  })

  if (renames.length === 0) return { names, warnings: [] }
  const message = `Some columns share a name, so ${listed(renames.slice(0, RENAMES_SHOWN), renames.length)}.`
  return { names, warnings: [{ code: 'repeated-names', message }] }
}
