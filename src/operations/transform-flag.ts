// --transform COLUMN=KIND+KIND…, where “ramps:” takes a count, and “order:” and “merge:” take the rest as a list.
import { usage } from '#core/errors'
import { DEFAULT_KNOTS, type Transform, transformKinds } from '#core/features/transform'
import { readList, readNumber, writeList } from './flag-values'

const FLAG = '--transform'
const NO_TRANSFORMS = 'none'
/** A column name may contain “=”, so this splits at the first “=” that is followed by a transform's name. */
const ASSIGNMENT = new RegExp(`^(.+?)=\\s*((?:${transformKinds.join('|')})\\s*(?:[+:].*)?)$`, 'is')
/** A fallback that also matches a misspelt transform, so that the error can name it. */
const ANY_ASSIGNMENT = /^(.+)=(.+)$/s
/** A transform ends at the next “+”. A list of levels runs to the end of the text, because a level may contain “+”. */
const ONE_TRANSFORM = /\s*(?:order|merge):.*|[^+]+/gis

function readTransform(column: string, text: string): Transform {
  const [name, ...rest] = text.split(':')
  const kind = transformKinds.find((known) => known === name.trim().toLowerCase())
  const argument = rest.join(':')
  if (kind === 'ramps')
    return { column, kind, knots: argument ? readNumber(FLAG, argument, 'a number of knots') : DEFAULT_KNOTS }
  if (kind === 'order') return { column, kind, levels: readList(argument) }
  if (kind === 'merge') return { column, kind, groups: [readList(argument)] }
  if (kind && rest.length === 0) return { column, kind }
  throw usage(`“${text}” is not a transform. They are ${transformKinds.join(', ')}.`)
}

/** Reads every value of the flag. All the merges of one column become one transform, with a group for each. */
export function readTransforms(texts: string[]): Transform[] {
  const transforms: Transform[] = []
  const mergeGroups = new Map<string, string[][]>()
  for (const text of texts) {
    if (text === NO_TRANSFORMS) continue
    const match = ASSIGNMENT.exec(text) ?? ANY_ASSIGNMENT.exec(text)
    if (!match) throw usage(`${FLAG} takes a column and a transform, such as income=log, not “${text}”.`)
    const [, column, kinds] = match
    for (const [part] of kinds.matchAll(ONE_TRANSFORM)) {
      const transform = readTransform(column, part)
      if (transform.kind === 'merge') {
        const earlierGroups = mergeGroups.get(column)
        if (earlierGroups) {
          earlierGroups.push(...transform.groups)
          continue
        }
        mergeGroups.set(column, transform.groups)
      }
      transforms.push(transform)
    }
  }
  return transforms
}

function levelLists(transform: Transform): string[][] {
  if (transform.kind === 'merge') return transform.groups
  return transform.kind === 'order' ? [transform.levels] : []
}

/** Returns the flag's values: one per column, plus one per list of levels. Reading them back preserves the order. */
export function writeTransforms(transforms: Transform[]): string[] {
  if (transforms.length === 0) return [NO_TRANSFORMS]
  const texts: string[] = []
  /** The column of the last text, if another transform can be appended to that text with “+”. */
  let openColumn: string | null = null
  for (const transform of transforms) {
    const { column, kind } = transform
    const lists = levelLists(transform)
    const word = transform.kind === 'ramps' ? `${kind}:${transform.knots}` : kind
    if (lists.length > 0) texts.push(...lists.map((levels) => `${column}=${kind}:${writeList(levels)}`))
    else if (openColumn === column) texts[texts.length - 1] += `+${word}`
    else texts.push(`${column}=${word}`)
    openColumn = lists.length > 0 ? null : column
  }
  return texts
}
