// Builds a category or text column from the distinct cells that were collected.
import { counted, listed, quoted } from '../phrases'
import { compareNames } from './compare-names'
import type { FileConventions } from './conventions'
import type { InferredColumn } from './inferred-column'
import { levelTypeByCounts, MAX_SORTED_LEVELS } from './levels'
import type { MarkerFinding } from './marker-warnings'
import { arePlaceCodes, chosenAsMissing, isMissingMarker } from './missing-markers'
import { columnRemedy, type ReadWarning } from './read-options'
import { type LevelColumn, MISSING } from './table'
import type { TextCollector } from './text-collector'

/** Spellings with the same key differ only by case, padding or the encoding of their accents. */
export function levelKey(text: string): string {
  return cleanLevel(text).replace(/\s+/g, ' ').toLowerCase()
}

/** Converts a cell to a level. Removes padding, and the ="007" wrapper that stops Excel from dropping leading zeros. */
export function cleanLevel(text: string): string {
  const trimmed = text.trim()
  if (trimmed.startsWith('="') && /^="[^"]*"$/.test(trimmed)) return trimmed.slice(2, -1)
  // Only text outside Latin-1 can have zero-width spaces or combining accents.
  if (!/[^\0-\xff]/.test(trimmed)) return trimmed
  return trimmed.replace(/^[\u200b\ufeff]+|\u200b$/g, '').normalize()
}

/** With more distinct cells than this, each one counts as a level without comparing spellings. */
const MAX_CELLS_COMPARED = 5000

/** The input of `textLevels` and `categoryLevels`. */
interface DistinctCells {
  collector: TextCollector
  /** The result of `cleanLevel` for each distinct cell, indexed by code. */
  cleaned: string[]
  /** The codes of the cells that are not missing. */
  presentCodes: number[]
}

interface Levels {
  levels: string[]
  /** For each of the collector's codes, the index of its level, or MISSING. */
  levelCodes: Int32Array
  merges: Merge[]
}

interface Merge {
  level: string
  otherSpellings: string[]
}

/** Reuses the collector's `codes` array, so the collector cannot be used afterwards. */
export function buildLevelColumn(
  collector: TextCollector,
  conventions: FileConventions
): InferredColumn<LevelColumn> {
  collector.resize(collector.length)
  const { texts, codes, choices } = collector
  const { name } = choices
  const cleaned = texts.map(cleanLevel)
  const missing = findMissingMarkers(collector, cleaned, conventions)
  const presentCodes = texts.map((_, code) => code).filter((code) => !missing.isMissing(cleaned[code]))
  const cells = { collector, cleaned, presentCodes }

  const type = levelTypeOf(cells)
  const { levels, levelCodes, merges } = type === 'text' ? textLevels(cells) : categoryLevels(cells)
  for (let row = 0; row < codes.length; row++) codes[row] = levelCodes[codes[row]]

  const warnings = [
    missing.warning,
    mergeWarning(name, merges),
    type === 'category' ? lookalikeWarning(name, levels) : null
  ]
  return {
    column: { name, type, codes, levels },
    warnings: warnings.filter((warning) => warning !== null),
    markers: missing.findings
  }
}

/** Unless the user chose a type, the numbers of levels and rows decide it. */
function levelTypeOf({ collector, presentCodes }: DistinctCells): LevelColumn['type'] {
  const { texts, counts, choices } = collector
  if (choices.type === 'text' || choices.type === 'category') return choices.type
  const filledRows = presentCodes.reduce((sum, code) => sum + counts[code], 0)
  const levelCount =
    presentCodes.length > MAX_CELLS_COMPARED
      ? presentCodes.length
      : new Set(presentCodes.map((code) => levelKey(texts[code]))).size
  return levelTypeByCounts(levelCount, filledRows)
}

/** The levels of a text column. Case is preserved, because identifiers such as aB3 and Ab3 may be different. */
function textLevels({ collector, cleaned, presentCodes }: DistinctCells): Levels {
  const { texts } = collector
  // If cleaning changed no cell, the cells are still distinct, and the map does not need to be filled.
  const mayCoincide = presentCodes.some((code) => cleaned[code] !== texts[code])
  const indexOfLevel = new Map<string, number>()
  const levels: string[] = []
  const levelCodes = new Int32Array(texts.length).fill(MISSING)
  for (const code of presentCodes) {
    const level = cleaned[code]
    const index = indexOfLevel.get(level) ?? levels.length
    if (index === levels.length) levels.push(level)
    if (mayCoincide) indexOfLevel.set(level, index)
    levelCodes[code] = index
  }
  return { levels, levelCodes, merges: [] }
}

/** Spellings that differ only by case or padding become one level, unless the user keeps them apart. */
function categoryLevels(cells: DistinctCells): Levels {
  const { texts, choices } = cells.collector
  const groups: { level: string; codes: number[] }[] = []
  for (const codes of Map.groupBy(cells.presentCodes, (code) => levelKey(texts[code])).values()) {
    if (choices.mergeLevels === false && codes.length > 1)
      for (const code of codes) groups.push({ level: texts[code], codes: [code] })
    else groups.push({ level: commonestSpelling(cells, codes), codes })
  }
  if (groups.length <= MAX_SORTED_LEVELS) groups.sort((one, other) => compareNames(one.level, other.level))

  const levelCodes = new Int32Array(texts.length).fill(MISSING)
  const merges: Merge[] = []
  for (const [index, { level, codes }] of groups.entries()) {
    for (const code of codes) levelCodes[code] = index
    if (codes.length === 1) continue
    const otherSpellings = codes.map((code) => texts[code]).filter((text) => text !== level)
    merges.push({ level, otherSpellings })
  }
  return { levels: groups.map(({ level }) => level), levelCodes, merges }
}

function commonestSpelling({ collector, cleaned }: DistinctCells, codes: number[]): string {
  const uses = new Map<string, number>()
  for (const code of codes) uses.set(cleaned[code], (uses.get(cleaned[code]) ?? 0) + collector.counts[code])
  let commonest = { spelling: '', count: 0 }
  for (const [spelling, count] of uses) if (count > commonest.count) commonest = { spelling, count }
  return commonest.spelling
}

const MERGES_SHOWN = 4
const EXAMPLES_SHOWN = 3

function mergeWarning(name: string, merges: Merge[]): ReadWarning | null {
  if (merges.length === 0) return null
  const examples = merges.slice(0, MERGES_SHOWN).map(({ level, otherSpellings }) => {
    const spellings = listed(otherSpellings.slice(0, EXAMPLES_SHOWN).map(quoted), otherSpellings.length)
    return `${spellings} became ${quoted(level)}`
  })
  if (merges.length > MERGES_SHOWN)
    examples.push(`and so on for ${counted(merges.length - MERGES_SHOWN, 'more level')}`)
  return {
    code: 'merged-levels',
    message: `In ${quoted(name)}, spellings that differ only by case or padding were merged: ${examples.join('; ')}.`,
    remedies: [columnRemedy('Keep them apart', { name, mergeLevels: false })]
  }
}

/**
 * Warns about similar levels, such as “>50K.” and “>50K”. They are not merged, since the difference may be intended.
 */
function lookalikeWarning(name: string, levels: string[]): ReadWarning | null {
  const simplify = (level: string): string => level.normalize('NFKC').replace(/(?<=[\p{L}\d])\.$/u, '')
  if (levels.length > MAX_SORTED_LEVELS || levels.every((level) => simplify(level) === level)) return null
  const groups = [...Map.groupBy(levels, (level) => levelKey(simplify(level))).values()]
  const lookalikes = groups.filter((group) => new Set(group.map(levelKey)).size > 1)
  if (lookalikes.length === 0) return null
  const examples = lookalikes.slice(0, EXAMPLES_SHOWN).map((group) => listed(group.map(quoted)))
  return {
    code: 'alike-levels',
    message: `In ${quoted(name)}, some levels differ only by a full stop or by the form of their letters: ${examples.join('; ')}. They were kept apart. If they mean the same, correct the file.`
  }
}

interface MissingMarkers {
  isMissing(cleanedCell: string): boolean
  warning: ReadWarning | null
  findings: MarkerFinding[]
}

/** Decides which of the usual markers, such as NA, stand for missing values in this column. */
function findMissingMarkers(
  { choices, counts }: TextCollector,
  cleaned: string[],
  conventions: FileConventions
): MissingMarkers {
  const { name, gaps = [], notGaps = [] } = choices
  const markers = new Set(
    cleaned.filter((text) => isMissingMarker(text) && chosenAsMissing(text, choices) === undefined)
  )
  let warning: ReadWarning | null = null
  if (markers.has('NA') && isNaACode(cleaned, conventions)) {
    markers.delete('NA')
    warning = {
      code: 'marker-kept',
      message: `In ${quoted(name)}, “NA” stands among other short codes, so it was kept as a value.`,
      remedies: [columnRemedy('Read “NA” as missing', { name, gaps: [...gaps, 'NA'] })]
    }
  }
  const count = cleaned.reduce((sum, text, code) => sum + (markers.has(text) ? counts[code] : 0), 0)
  const alternative = { name, notGaps: [...notGaps, ...markers] }
  return {
    isMissing: (text) => chosenAsMissing(text, choices) ?? markers.has(text),
    warning,
    findings: count > 0 ? [{ kind: 'amongLevels', cells: [...markers], count, alternative }] : []
  }
}

/** Whether NA is a level here, such as Namibia among countries. */
function isNaACode(cleaned: string[], conventions: FileConventions): boolean {
  const otherLevels = cleaned.filter((text) => text !== '' && !isMissingMarker(text))
  if (arePlaceCodes(otherLevels)) return true
  return !conventions.usesNA && otherLevels.length > 1 && otherLevels.every((text) => /^[A-Z]{2}$/.test(text))
}
