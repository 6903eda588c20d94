import { listed, quoted } from '#core/phrases'
import { cleanLevel } from '#core/table/level-column'
import type { ReadWarning } from '#core/table/read-options'

/** Names that are unique and never empty. */
export function nameColumns(header: string[]): { names: string[]; warnings: ReadWarning[] } {
  const typed = header.map((cell) => cleanLevel(cell).replace(/\s*\n\s*/g, ' '))
  const reserved = new Set(typed)
  const copies = new Map<string, number>()
  const renamed: string[] = []
  const names = typed.map((name, column) => {
    const base = name || `column ${column + 1}`
    let copy = copies.get(base) ?? (name === '' && reserved.has(base) ? 1 : 0)
    let unique = base
    if (copy++ > 0) while (reserved.has((unique = `${base} (${copy})`))) copy++
    copies.set(base, copy)
    reserved.add(unique)
    if (name !== '' && unique !== name)
      renamed.push(`${quoted(name)} in column ${column + 1} became ${quoted(unique)}`)
    return unique
  })
  const message = `Some columns share a name, so ${listed(renamed.slice(0, 5), renamed.length)}.`
  return { names, warnings: renamed.length > 0 ? [{ code: 'repeated-names', message }] : [] }
}
