// Matches the cells of new rows to the levels that a model knows.
import { cleanLevel, levelKey } from './level-column'
import { chosenAsMissing, isMissingMarker, MISSING_MARKERS, type MissingChoices } from './missing-markers'

/** The common spellings of false (first list) and true (second list), normalised by `levelKey`. */
export const BOOLEAN_SPELLINGS = [
  ['0', 'false', 'f'],
  ['1', 'true', 't']
]

/**
 * Like `levelKey`, but gives 2 and 2.0 the same key. pandas writes integers as 2.0 if their column has a missing value.
 * 2.000 is not changed, since it may mean two thousand.
 */
function lenientKey(text: string): string {
  return levelKey(text).replace(/^(-?\d+)[.,](?:0|00|0{4,})$/, '$1')
}

function booleanSpellingsOf(level: string): string[] | undefined {
  return BOOLEAN_SPELLINGS.find((spellings) => spellings.includes(lenientKey(level)))
}

/** Whether all the levels are spellings of false or true. A single level "F" or "T" does not count as a boolean. */
function areBooleans(levels: string[]): boolean {
  if (levels.length === 1 && /^[tf]$/i.test(levels[0])) return false
  return levels.every(booleanSpellingsOf)
}

/** For each lenient key, the levels that it could stand for. */
function levelsByLenientKey(levels: string[]): Map<string, string[]> {
  if (!areBooleans(levels)) return Map.groupBy(levels, lenientKey)
  const byKey = new Map<string, string[]>()
  for (const spellings of BOOLEAN_SPELLINGS) {
    const matching = levels.filter((level) => spellings.includes(lenientKey(level)))
    for (const spelling of spellings) byKey.set(spelling, matching)
  }
  return byKey
}

function onlyItem(items: string[] | undefined): string | undefined {
  return items?.length === 1 ? items[0] : undefined
}

/**
 * Returns a function that maps a cell to one of a model's levels. If exactly one level fits, it accepts differences in
 * case and padding, 2.0 for 2, and 1 for True. It returns null for a missing value, and the cleaned text for a level
 * that did not occur in training.
 */
export function levelReader(levels: string[], choices: MissingChoices = {}): (text: string) => string | null {
  const exact = new Set(levels)
  const byKey = Map.groupBy(levels, levelKey)
  const byLenientKey = levelsByLenientKey(levels)
  return (text) => {
    if (exact.has(text)) return text
    const cleaned = cleanLevel(text)
    if (exact.has(cleaned)) return cleaned
    if (chosenAsMissing(cleaned, choices) ?? isMissingMarker(cleaned)) return null
    return (
      onlyItem(byKey.get(levelKey(cleaned))) ?? onlyItem(byLenientKey.get(lenientKey(cleaned))) ?? cleaned
    )
  }
}

/**
 * Builds a lookup table for exported models, which cannot run `levelReader`. It maps the usual spellings of the levels
 * and of missing values to the result of `levelReader`. `variantsOf` returns any extra spellings that the export needs.
 */
export function usualSpellings(
  levels: string[],
  missingMarkers: string[],
  variantsOf: (text: string) => string[]
): Map<string, string | null> {
  const booleans = BOOLEAN_SPELLINGS.flat()
  const wholeNumbers = levels.map(lenientKey).filter((key) => /^-?\d+$/.test(key))
  const numerals = [...wholeNumbers, '0', '1'].flatMap((whole) => [whole, `${whole}.0`, `${whole}.00`])
  const candidates = [
    ...levels,
    ...levels.concat(booleans).flatMap(variantsOf),
    ...numerals,
    ...booleans,
    '',
    ...missingMarkers,
    ...MISSING_MARKERS
  ]
  const readLevel = levelReader(levels, { gaps: missingMarkers })
  const known = new Set(levels)
  const spellings = new Map<string, string | null>()
  for (const text of candidates) {
    const level = readLevel(text)
    if (level === null || known.has(level)) spellings.set(text, level)
  }
  return spellings
}
