import type { Work } from '../work'
import { type Collector, NumberCollector, type TextCollector } from './collect'
import { buildDateColumn, type DateSurvey, holdsDates, partlyDatesWarning, surveyDates } from './date-column'
import { isGapAmongValues } from './gaps'
import { type Built, type FileForm, type FileHabits, unanimous } from './habits'
import { buildLevelColumn } from './level-column'
import { buildNumberColumn } from './number-column'
import { clearMark, isNumber } from './parse-number'
import { columnRemedy, type ReadWarning } from './read-options'
import { GAP } from './table'
import { quoted } from '../phrases'

/** All that is known of a column once the whole file has been read. */
interface Evidence {
  text?: TextCollector
  numbers?: NumberCollector
  dates?: DateSurvey | null
}

/** Gives each column its type. A `NumberCollector` among them must hold numbers. */
export async function buildColumns(
  collectors: Collector[],
  form: FileForm,
  work: Work
): Promise<{ built: Built[]; habits: FileHabits }> {
  const evidence: Evidence[] = []
  for (const collector of collectors)
    evidence.push(
      collector instanceof NumberCollector ? { numbers: collector } : await examine(collector, work)
    )
  const numeric = evidence.flatMap(({ numbers }) => (numbers?.holdsNumbers ? [numbers] : []))
  const habits: FileHabits = {
    ...form,
    decimalMark: unanimous(numeric.map(({ markCounts }) => clearMark(markCounts))),
    dateOrder: unanimous(evidence.map(({ dates }) => dates?.tally.clear)),
    usesNA: numeric.some(({ markers }) => markers.has('NA'))
  }
  const built: Built[] = []
  for (const [place, { choices }] of collectors.entries()) {
    const { column, warnings } = build(evidence[place], habits)
    built.push({ column: choices.gaps?.length ? { ...column, gaps: choices.gaps } : column, warnings })
    work.report({ message: 'Deciding the columns’ types', fraction: built.length / evidence.length })
    await work.checkpoint()
  }
  return { built, habits }
}

async function examine(text: TextCollector, work: Work): Promise<Evidence> {
  const { type } = text.choices
  if (type === 'category' || type === 'text') return { text }
  if (type !== 'date' && (await isMostlyNumbers(text, work)))
    return { text, numbers: await asNumbers(text, work) }
  return { text, dates: await surveyDates(text, work) }
}

async function isMostlyNumbers(
  { texts, counts, choices, length }: TextCollector,
  work: Work
): Promise<boolean> {
  let numbers = 0
  let others = 0
  for (let code = 0; code < texts.length; code++) {
    if (code % 20_000 === 19_999) await work.checkpoint()
    if (isNumber(texts[code])) numbers += counts[code]
    else if (!isGapAmongValues(texts[code].trim(), choices)) others += counts[code]
    // Too many for typos, and too few numbers so far to be worth a warning.
    if (others > Math.max(1000, 0.06 * length, numbers)) return false
  }
  return numbers > others
}

async function asNumbers(
  { texts, codes, firstLines, choices, length }: TextCollector,
  work: Work
): Promise<NumberCollector> {
  const numbers = new NumberCollector(choices)
  for (let start = 0; start < length; start += 20_000) {
    const part = Array.from(codes.subarray(start, Math.min(length, start + 20_000)))
    numbers.add({ rows: part.map((code) => [texts[code]]), lines: part.map((code) => firstLines[code]) }, 0)
    await work.checkpoint()
  }
  return numbers
}

function build({ text, numbers, dates }: Evidence, habits: FileHabits): Built {
  if (numbers?.numbers === 0 && !numbers.choices.type) return emptyColumn(numbers)
  if (numbers && (!text || numbers.holdsNumbers)) return buildNumberColumn(numbers, habits)
  if (!text) throw new Error('A column was collected neither as numbers nor as text.')
  if (dates && holdsDates(text, dates)) return buildDateColumn(text, dates, habits)
  const { column, warnings } = buildLevelColumn(text, habits)
  const doubt = numbers
    ? partlyNumbersWarning(numbers, column.levels)
    : dates && partlyDatesWarning(text, dates)
  return { column, warnings: doubt ? [doubt, ...warnings] : warnings }
}

function emptyColumn({ choices: { name }, length }: NumberCollector): Built {
  return {
    column: { name, type: 'category', codes: new Int32Array(length).fill(GAP), levels: [] },
    warnings: []
  }
}

function partlyNumbersWarning(numbers: NumberCollector, levels: string[]): ReadWarning | null {
  const { name } = numbers.choices
  if (!numbers.holdsCodes)
    return {
      code: 'partly-numbers',
      message: `Most of ${quoted(name)} is numbers, but too much of it is not for typos: ${numbers.unreadable.cells}. Its cells were kept as they are.`,
      remedies: [columnRemedy('Read as numbers, with gaps for the rest', { name, type: 'number' })]
    }
  // Whole numbers of one length, and longer than a month or an hour, are plainly codes.
  if (levels.every((level) => level.length === levels[0].length && /^\d{3,}$/.test(level))) return null
  const [{ text, line }] = numbers.codes.first
  return {
    code: 'codes-kept',
    message: `${quoted(name)} was not read as numbers, because ${quoted(text)} (line ${line}) would lose digits.`,
    remedies: [columnRemedy('Read as numbers', { name, type: 'number' })]
  }
}
