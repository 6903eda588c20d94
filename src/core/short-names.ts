// Shortens the names from a user's data. Among its neighbours, a name is shortened only so far that it still differs.

/** The share of a shortened text that is taken from the end of the original. */
const TAIL_SHARE = 0.4

/** Shortens a text to `maxLength` characters. Removes the middle, because long names often differ only at the ends. */
export function shortened(text: string, maxLength: number): string {
  const characters = [...text]
  if (characters.length <= maxLength) return text
  const tailLength = Math.floor(TAIL_SHARE * maxLength)
  const head = characters.slice(0, maxLength - 1 - tailLength).join('')
  const tail = characters.slice(characters.length - tailLength).join('')
  return `${head}…${tail}`
}

/**
 * Names that start with this many equal characters are a family, such as "Satisfaction: low" and "Satisfaction: high".
 */
const FAMILY_PREFIX_LENGTH = 8
/** A shared start or end counts only if it has more characters than this. */
const MIN_PREFIX_LENGTH = 4
/** In a family, a name's own part is never shortened to fewer characters than this, since it is all that is left. */
const MIN_OWN_LENGTH = 12
/** The factor by which names get more room, for as long as two of them would read the same. */
const GROWTH = 1.25
const WORD_SEPARATOR = /[^\p{L}\p{N}\p{M}]/u

/** A name in three parts. Only `own` tells it from its family, and it is the whole of a name that has no family. */
export interface NameParts {
  prefix: string
  own: string
  suffix: string
}

/** Counts the characters at the start that all the names share, up to the last separator of words among them. */
function sharedLength(names: string[][]): number {
  const [first] = names
  // Each name keeps at least one character of its own.
  const isShared = (at: number): boolean =>
    names.every((name) => at < name.length - 1 && name[at] === first[at])
  let length = 0
  while (isShared(length)) length++
  const lastSeparator = first.slice(0, length).findLastIndex((character) => WORD_SEPARATOR.test(character))
  return lastSeparator < MIN_PREFIX_LENGTH ? length : lastSeparator + 1
}

function splitFamily(family: string[]): NameParts[] {
  if (family.length === 1) return [{ prefix: '', own: family[0], suffix: '' }]
  const names = family.map((name) => [...name])
  const prefixLength = sharedLength(names)
  const sharedEnd = sharedLength(names.map((name) => name.slice(prefixLength).reverse()))
  const suffixLength = sharedEnd > MIN_PREFIX_LENGTH ? sharedEnd : 0
  return names.map((name) => ({
    prefix: name.slice(0, prefixLength).join(''),
    own: name.slice(prefixLength, name.length - suffixLength).join(''),
    suffix: name.slice(name.length - suffixLength).join('')
  }))
}

/** Splits each name into the start and the end that it shares with its family, and the part that is its own. */
export function splitNames(names: readonly string[]): Map<string, NameParts> {
  const families = Map.groupBy(new Set(names), (name) => name.slice(0, FAMILY_PREFIX_LENGTH))
  const parts = [...families.values()].flatMap(splitFamily)
  return new Map(parts.map((name) => [name.prefix + name.own + name.suffix, name]))
}

const lengthOf = (text: string): number => [...text].length

function cutAtEnd(text: string, maxLength: number): string {
  if (lengthOf(text) <= maxLength) return text
  return `${[...text]
    .slice(0, maxLength - 1)
    .join('')
    .trimEnd()}…`
}

/** Shortens the shared end first, then the shared start, and the name's own part last. */
function shortenedByParts({ prefix, own, suffix }: NameParts, maxLength: number): string {
  if (prefix === '') return shortened(own, maxLength)
  const end = cutAtEnd(suffix, Math.max(1, maxLength - lengthOf(prefix + own)))
  const prefixRoom = maxLength - lengthOf(own + end)
  // A few letters of the shared start would say nothing, so it is then left out.
  const start = cutAtEnd(prefix, prefixRoom > MIN_PREFIX_LENGTH ? prefixRoom : 1)
  return start + shortened(own, Math.max(MIN_OWN_LENGTH, maxLength - lengthOf(start + end))) + end
}

/**
 * Shortens names that are shown together to `maxLength` characters each. If two different names would then read the
 * same, all get as much more room as it takes to tell them apart.
 */
export function shortenedApart(names: readonly string[], maxLength: number): string[] {
  const partsByName = splitNames(names)
  const parts = names.flatMap((name) => partsByName.get(name) ?? [])
  for (let length = Math.max(2, Math.floor(maxLength)); ; length = Math.ceil(GROWTH * length)) {
    const short = parts.map((name) => shortenedByParts(name, length))
    if (new Set(short).size === partsByName.size) return short
  }
}

/** Makes a function that shortens these names wherever they stand in a sentence. */
export function nameShortener(names: readonly string[], maxLength: number): (sentence: string) => string {
  const shortNames = shortenedApart(names, maxLength)
  const pairs = names.map((name, at) => [name, shortNames[at]]).filter(([name, short]) => name !== short)
  // A longer name may hold a shorter one, so it is replaced first.
  pairs.sort(([a], [b]) => b.length - a.length)
  return (sentence) => pairs.reduce((text, [name, short]) => text.split(name).join(short), sentence)
}

/** A name is long from this many characters, and the start that it shares from this many. */
const LONG_LENGTH = { name: 48, prefix: 20 }

/** Cuts only the long start that long names share, for a control that shows only the start of a name. */
export function withoutLongPrefixes(names: readonly string[]): string[] {
  const parts = splitNames(names)
  return names.map((name) => {
    const prefix = parts.get(name)?.prefix ?? ''
    const isLong = name.length > LONG_LENGTH.name && prefix.length >= LONG_LENGTH.prefix
    return isLong ? cutAtEnd(prefix, FAMILY_PREFIX_LENGTH + 1) + name.slice(prefix.length) : name
  })
}
