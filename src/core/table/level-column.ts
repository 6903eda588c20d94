import { counted, listed, quoted } from '../phrases'
import type { TextCollector } from './collect'
import { compareNames } from './compare-names'
import { arePlaceCodes, chosenAsMissing, isMissingMarker } from './missing-markers'
import type { Built, FileHabits } from './habits'
import type { FoundMarkers } from './marker-warnings'
import { columnRemedy, type ReadWarning } from './read-options'
import { MISSING, type LevelColumn } from './table'

/** Spellings with the same key differ only by case, padding or the encoding of their accents. */
export function levelKey(text: string): string {
  return cleanLevel(text).replace(/\s+/g, ' ').toLowerCase()
}

/** A cell as a level: without padding, and without the ="007" that protects a code from Excel. */
export function cleanLevel(text: string): string {
  const trimmed = text.trim()
  if (trimmed.startsWith('="') && /^="[^"]*"$/.test(trimmed)) return trimmed.slice(2, -1)
  return /[^\0-\xff]/.test(trimmed) ? trimmed.replace(/^[\u200b\ufeff]+|\u200b$/g, '').normalize() : trimmed
}

/** More levels than anyone reads through stay in the file's order, which saves a long sort. */
const SORTED_LEVELS = 20_000

export function buildLevelColumn(collector: TextCollector, habits: FileHabits): Built<LevelColumn> {
  collector.resize(collector.length)
  const { texts, counts, codes, choices } = collector
  const cleaned = texts.map(cleanLevel)
  const gaps = judgeGaps(collector, cleaned, habits)
  const kept = texts.map((_, code) => code).filter((code) => !gaps.isGap(cleaned[code]))
  const filled = kept.reduce((sum, code) => sum + counts[code], 0)
  const distinct = kept.length > 5000 ? kept.length : new Set(kept.map((code) => levelKey(texts[code]))).size
  const repeats = distinct <= 20 || distinct <= filled / 2
  const type =
    choices.type === 'text' || choices.type === 'category' ? choices.type : repeats ? 'category' : 'text'

  const recode = new Int32Array(texts.length).fill(MISSING)
  const { levels, merged } =
    type === 'text'
      ? listTexts(collector, kept, cleaned, recode)
      : mergeLevels(collector, kept, cleaned, recode)
  for (let row = 0; row < codes.length; row++) codes[row] = recode[codes[row]]
  const warnings = [
    ...gaps.warnings,
    ...(merged.length > 0 ? [mergeWarning(choices.name, merged)] : []),
    ...(type === 'category' ? alikeWarnings(choices.name, levels) : [])
  ]
  return { column: { name: choices.name, type, codes, levels }, warnings, markers: gaps.found }
}

interface Levels {
  levels: string[]
  /** For each level that had several spellings: the level, then the other spellings. */
  merged: string[][]
}

/** Free text and identifiers keep their case: aB3 and Ab3 may well be two things. */
function listTexts({ texts }: TextCollector, kept: number[], cleaned: string[], recode: Int32Array): Levels {
  const untouched = kept.every((code) => cleaned[code] === texts[code])
  const places = new Map<string, number>()
  const levels: string[] = []
  for (const code of kept) {
    recode[code] = places.get(cleaned[code]) ?? levels.push(cleaned[code]) - 1
    if (!untouched) places.set(cleaned[code], recode[code])
  }
  return { levels, merged: [] }
}

function mergeLevels(
  collector: TextCollector,
  kept: number[],
  cleaned: string[],
  recode: Int32Array
): Levels {
  const { texts, counts, choices } = collector
  let groups = [...Map.groupBy(kept, (code) => levelKey(texts[code])).values()].map((members) => {
    const uses = new Map<string, number>()
    for (const code of members) uses.set(cleaned[code], (uses.get(cleaned[code]) ?? 0) + counts[code])
    const [level] = [...uses].reduce((best, entry) => (entry[1] > best[1] ? entry : best))
    return { level, members }
  })
  if (choices.mergeLevels === false)
    groups = groups.flatMap((group) =>
      group.members.length === 1
        ? [group]
        : group.members.map((code) => ({ level: texts[code], members: [code] }))
    )
  if (groups.length <= SORTED_LEVELS) groups.sort((one, other) => compareNames(one.level, other.level))
  groups.forEach(({ members }, place) => members.forEach((code) => (recode[code] = place)))
  return {
    levels: groups.map(({ level }) => level),
    merged: groups
      .filter(({ members }) => members.length > 1)
      .map(({ level, members }) => [
        level,
        ...members.map((code) => texts[code]).filter((text) => text !== level)
      ])
  }
}

function mergeWarning(name: string, merged: string[][]): ReadWarning {
  const examples = merged
    .slice(0, 4)
    .map(
      ([level, ...others]) =>
        `${listed(others.slice(0, 3).map(quoted), others.length)} became ${quoted(level)}`
    )
  const rest = merged.length > 4 ? `; and ${counted(merged.length - 4, 'more level')} likewise` : ''
  return {
    code: 'merged-levels',
    message: `In ${quoted(name)}, spellings that differ only by case or padding were merged: ${examples.join('; ')}${rest}.`,
    remedies: [columnRemedy('Keep them apart', { name, mergeLevels: false })]
  }
}

/** As “>50K.” beside “>50K”, or full-width letters. They may be meant to differ, so they are only pointed out. */
function alikeWarnings(name: string, levels: string[]): ReadWarning[] {
  const plain = (level: string): string => level.normalize('NFKC').replace(/(?<=[\p{L}\d])\.$/u, '')
  if (levels.length > SORTED_LEVELS || levels.every((level) => plain(level) === level)) return []
  const alike = [...Map.groupBy(levels, (level) => levelKey(plain(level))).values()].filter(
    (group) => new Set(group.map(levelKey)).size > 1
  )
  if (alike.length === 0) return []
  const examples = alike.slice(0, 3).map((group) => listed(group.map(quoted)))
  const message = `In ${quoted(name)}, some levels differ only by a final stop or the form of their letters: ${examples.join('; ')}. They were kept apart. If they mean the same, mend the file.`
  return [{ code: 'alike-levels', message }]
}

function judgeGaps(
  { choices, counts }: TextCollector,
  cleaned: string[],
  habits: FileHabits
): { isGap(text: string): boolean; warnings: ReadWarning[]; found: FoundMarkers[] } {
  const { name, gaps = [], notGaps = [] } = choices
  const markers = new Set(
    cleaned.filter((text) => isMissingMarker(text) && chosenAsMissing(text, choices) === undefined)
  )
  const warnings: ReadWarning[] = []
  if (markers.has('NA') && isNaACode(cleaned, habits)) {
    markers.delete('NA')
    warnings.push({
      code: 'marker-kept',
      message: `In ${quoted(name)}, “NA” stands among other short codes, so it was kept as a value.`,
      remedies: [columnRemedy('Read “NA” as a gap', { name, gaps: [...gaps, 'NA'] })]
    })
  }
  const count = cleaned.reduce((sum, text, code) => sum + (markers.has(text) ? counts[code] : 0), 0)
  const otherwise = { name, notGaps: [...notGaps, ...markers] }
  return {
    isGap: (text) => chosenAsMissing(text, choices) ?? markers.has(text),
    warnings,
    found: count > 0 ? [{ kind: 'amongLevels', cells: [...markers], count, otherwise }] : []
  }
}

function isNaACode(cleaned: string[], habits: FileHabits): boolean {
  const others = cleaned.filter((text) => text !== '' && !isMissingMarker(text))
  if (arePlaceCodes(others)) return true
  return !habits.usesNA && others.length > 1 && others.every((text) => /^[A-Z]{2}$/.test(text))
}
