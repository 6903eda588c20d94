// How the cells of new rows are matched with the levels that a model knows.
import { chosenAsMissing, MISSING_MARKERS, type MissingChoices, isMissingMarker } from './missing-markers'
import { cleanLevel, levelKey } from './level-column'

/** The ways in which files and databases write a truth value, as `levelKey` gives them. */
export const TRUTHS = [
  ['0', 'false', 'f'],
  ['1', 'true', 't']
]

/** The same for 2 and 2.0, which is how pandas writes whole numbers once their column has a gap. 2.000 may be thousands. */
function wholeKey(text: string): string {
  return levelKey(text).replace(/^(-?\d+)[.,](?:0|00|0{4,})$/, '$1')
}

/** The keys under which each level is recognised, where they fit no other level. */
function levelSpellings(levels: string[]): Map<string, string> {
  const truths = levels.map((level) => TRUTHS.find((words) => words.includes(wholeKey(level))))
  // Beside any other level, or alone, F is no truth value.
  const areTruths = !truths.includes(undefined) && (levels.length > 1 || !/^[tf]$/i.test(levels[0]))
  const pairs = levels.flatMap((level, place) =>
    ((areTruths && truths[place]) || [wholeKey(level)]).map((key) => [key, level] as const)
  )
  return new Map(
    [...Map.groupBy(pairs, ([key]) => key).values()].flatMap((alike) => (alike.length === 1 ? alike : []))
  )
}

/**
 * Reads a cell as one of a model's levels. Where only one level fits, it forgives case, padding, 2.0 for 2 and 1 for True.
 * Null is a gap. A cell that is neither comes back cleaned, as a level that training never saw.
 */
export function levelReader(levels: string[], choices: MissingChoices = {}): (text: string) => string | null {
  const exact = new Set(levels)
  const byKey = Map.groupBy(levels, levelKey)
  const spellings = levelSpellings(levels)
  return (text) => {
    if (exact.has(text)) return text
    const clean = cleanLevel(text)
    if (exact.has(clean)) return clean
    if (chosenAsMissing(clean, choices) ?? isMissingMarker(clean)) return null
    const alike = byKey.get(levelKey(clean))
    return alike?.length === 1 ? alike[0] : (spellings.get(wholeKey(clean)) ?? clean)
  }
}

/**
 * For an export, which can only look cells up: the usual ways to write these levels and a gap, each with what
 * `levelReader` makes of it. `variants` adds to a level's ways, as the export needs.
 */
export function usualSpellings(
  levels: string[],
  gaps: string[],
  variants: (text: string) => string[]
): Map<string, string | null> {
  const read = levelReader(levels, { gaps })
  const known = new Set(levels)
  const wholes = levels.map(wholeKey).filter((key) => /^-?\d+$/.test(key))
  const numerals = [...wholes, '0', '1'].flatMap((whole) => [whole, `${whole}.0`, `${whole}.00`])
  const spellings = [
    ...levels,
    ...[...levels, ...TRUTHS.flat()].flatMap(variants),
    ...numerals,
    ...TRUTHS.flat()
  ]
  return new Map(
    [...spellings, '', ...gaps, ...MISSING_MARKERS]
      .map((text) => [text, read(text)] as const)
      .filter(([, level]) => level === null || known.has(level))
  )
}
