// --transform COLUMN=KIND+KIND…, where “ramps:” takes a count, and “order:” and “merge:” take the rest as a list.
import { usage } from '#core/errors'
import { DEFAULT_KNOTS, type Transform, transformKinds } from '#core/features/transform'
import { readList, readNumber, writeList } from './flag-values'

const FLAG = '--transform'
const NO_TRANSFORMS = 'none'
/** A column's name may hold “=” too, so the one that counts is the first before a transform's name. */
const ASSIGNMENT = new RegExp(`^(.+?)=\\s*((?:${transformKinds.join('|')})\\s*(?:[+:].*)?)$`, 'is')

function readOne(column: string, text: string): Transform {
  const [name, ...rest] = text.split(':')
  const kind = transformKinds.find((known) => known === name.trim().toLowerCase())
  const given = rest.join(':')
  if (kind === 'ramps')
    return { column, kind, knots: given ? readNumber(FLAG, given, 'a number of knots') : DEFAULT_KNOTS }
  if (kind === 'order') return { column, kind, levels: readList(given) }
  if (kind === 'merge') return { column, kind, groups: [readList(given)] }
  if (kind && rest.length === 0) return { column, kind }
  throw usage(`“${text}” is not a transform. They are ${transformKinds.join(', ')}.`)
}

export function readTransforms(texts: string[]): Transform[] {
  const all: Transform[] = []
  const merges = new Map<string, string[][]>()
  for (const text of texts.filter((given) => given !== NO_TRANSFORMS)) {
    const [, column, kinds] = ASSIGNMENT.exec(text) ?? /^(.+)=(.+)$/s.exec(text) ?? []
    if (!kinds) throw usage(`${FLAG} takes a column and a transform, such as income=log, not “${text}”.`)
    for (const [part] of kinds.matchAll(/\s*(?:order|merge):.*|[^+]+/gis)) {
      const transform = readOne(column, part)
      if (transform.kind !== 'merge') all.push(transform)
      else if (merges.has(column)) merges.get(column)?.push(...transform.groups)
      else {
        merges.set(column, transform.groups)
        all.push(transform)
      }
    }
  }
  return all
}

/** One value for each column, and one more for each list. Read back, they come in the same order. */
export function writeTransforms(transforms: Transform[]): string[] {
  if (transforms.length === 0) return [NO_TRANSFORMS]
  const texts: string[] = []
  let open: string | null = null
  for (const transform of transforms) {
    const { column, kind } = transform
    const lists =
      transform.kind === 'merge' ? transform.groups : transform.kind === 'order' ? [transform.levels] : []
    const word = transform.kind === 'ramps' ? `${kind}:${transform.knots}` : kind
    if (lists.length > 0) texts.push(...lists.map((levels) => `${column}=${kind}:${writeList(levels)}`))
    else if (open === column) texts[texts.length - 1] += `+${word}`
    else texts.push(`${column}=${word}`)
    open = lists.length > 0 ? null : column
  }
  return texts
}
