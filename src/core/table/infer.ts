import type { Work } from '../work'
import { type ChoiceLists, choiceLists, choicesWarning, judgeChoices, mayListChoices } from './choice-lists'
import { type Collector, NumberCollector, OtherCells, type TextCollector } from './collect'
import { buildDateColumn, type DateSurvey, holdsDates, partlyDatesWarning, surveyDates } from './date-column'
import { isMissingAmongValues } from './missing-markers'
import { type Built, type FileForm, type FileHabits, unanimous } from './habits'
import { buildLevelColumn } from './level-column'
import { looksLikeLimit } from './limits'
import { buildNumberColumn } from './number-column'
import { clearMark, isNumber } from './parse-number'
import { columnRemedy, type DecimalMark, type ReadWarning } from './read-options'
import { MISSING } from './table'
import { quoted } from '../phrases'

/** All that is known of a column once the whole file has been read. */
interface Evidence {
  text?: TextCollector
  numbers?: NumberCollector
  dates?: DateSurvey | null
  /** Where its numbers could all be ticked choices. */
  lists?: ChoiceLists | null
  ticked?: ReturnType<typeof judgeChoices>
}

/** Whether the numbers are all that need be known of the column. Else its text must be read. */
export function suffices(numbers: NumberCollector): boolean {
  return numbers.holdsNumbers && !numbers.standsAmongDates && !mayListChoices(numbers)
}

/** Gives each column its type. A `NumberCollector` among them must suffice. */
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
  const numbersOf = (columns: Evidence[]): NumberCollector[] =>
    columns.flatMap(({ numbers }) => (numbers?.holdsNumbers ? [numbers] : []))
  const markOf = (columns: NumberCollector[]): DecimalMark | undefined =>
    unanimous(columns.map(({ markCounts }) => clearMark(markCounts)))
  const others = { ...form, decimalMark: markOf(numbersOf(evidence.filter(({ lists }) => !lists))) }
  for (const column of evidence) column.ticked = column.lists ? judgeChoices(column.lists, others) : undefined
  const numeric = numbersOf(evidence.filter(({ ticked }) => ticked !== 'likely'))
  const habits: FileHabits = {
    ...form,
    decimalMark: markOf(numeric),
    dateOrder: unanimous(evidence.map(({ dates }) => dates?.tally.clear)),
    usesNA: numeric.some(({ markers }) => markers.has('NA'))
  }
  const built: Built[] = []
  for (const [place, { choices }] of collectors.entries()) {
    const { column, ...notes } = build(evidence[place], habits)
    const gaps = [...new Set([...(choices.gaps ?? []), ...(column.gaps ?? [])])]
    built.push({ column: gaps.length > 0 ? { ...column, gaps } : column, ...notes })
    work.report({ message: 'Deciding the columns’ types', fraction: built.length / evidence.length })
    await work.checkpoint()
  }
  return { built, habits }
}

async function examine(text: TextCollector, work: Work): Promise<Evidence> {
  const { type } = text.choices
  if (type === 'category' || type === 'text') return { text }
  if (type === 'date' || !(await isMostlyNumbers(text, work)))
    return { text, dates: await surveyDates(text, work) }
  const numbers = await asNumbers(text, work)
  const dates = numbers.standsAmongDates ? await surveyDates(text, work) : null
  if (dates && holdsDates(text, dates)) return { text, dates }
  return { text, numbers, lists: mayListChoices(numbers) ? choiceLists(text) : null }
}

async function isMostlyNumbers(text: TextCollector, work: Work): Promise<boolean> {
  const { texts, counts, choices } = text
  const others = new OtherCells(text)
  let numbers = 0
  let limits = 0
  for (let code = 0; code < texts.length; code++) {
    if (code % 20_000 === 19_999) await work.checkpoint()
    if (isNumber(texts[code])) numbers += counts[code]
    else if (isMissingAmongValues(texts[code].trim(), choices)) continue
    else if (looksLikeLimit(texts[code])) limits += counts[code]
    else if (others.prevailWith(code) && others.count > numbers + limits) return false
  }
  return numbers > 0 && numbers + limits > others.count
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

function build({ text, numbers, dates, lists, ticked }: Evidence, habits: FileHabits): Built {
  if (text?.choices.declaredText && !text.choices.type) {
    const built = buildLevelColumn(text, habits)
    const type =
      numbers?.holdsNumbers && ticked !== 'likely'
        ? 'number'
        : dates && holdsDates(text, dates)
          ? 'date'
          : null
    return type
      ? { ...built, warnings: [declaredTextWarning(text.choices.name, type), ...built.warnings] }
      : built
  }
  if (numbers?.numbers === 0 && !numbers.choices.type) return emptyColumn(numbers)
  if (text && numbers && lists && ticked) {
    const built = ticked === 'likely' ? buildLevelColumn(text, habits) : buildNumberColumn(numbers, habits)
    return {
      ...built,
      warnings: [choicesWarning(text.choices.name, lists, ticked === 'likely'), ...built.warnings]
    }
  }
  if (numbers && (!text || numbers.holdsNumbers)) return buildNumberColumn(numbers, habits)
  if (!text) throw new Error('A column was collected neither as numbers nor as text.')
  if (dates && holdsDates(text, dates)) return buildDateColumn(text, dates, habits)
  const built = buildLevelColumn(text, habits)
  const doubt = numbers
    ? partlyNumbersWarning(numbers, built.column.levels)
    : dates && partlyDatesWarning(text, dates)
  return doubt ? { ...built, warnings: [doubt, ...built.warnings] } : built
}

function declaredTextWarning(name: string, type: 'number' | 'date'): ReadWarning {
  return {
    code: 'declared-text',
    message: `The file declares ${quoted(name)} to be text, so its cells were kept as they are. They look like ${type}s.`,
    remedies: [columnRemedy(`Read as ${type}s`, { name, type })]
  }
}

function emptyColumn({ choices: { name }, length }: NumberCollector): Built {
  return {
    column: { name, type: 'category', codes: new Int32Array(length).fill(MISSING), levels: [] },
    warnings: []
  }
}

function partlyNumbersWarning(numbers: NumberCollector, levels: string[]): ReadWarning | null {
  const { name } = numbers.choices
  // Bands such as "0%", "1 - 10%" and "11 - 23%" are plainly a category.
  const bands = levels.filter((level) => /\d ?(-|–|to) ?\d/.test(level) || looksLikeLimit(level))
  if (!numbers.holdsCodes && (numbers.holdsBands || 2 * bands.length > levels.length)) return null
  if (!numbers.holdsCodes)
    return {
      code: 'partly-numbers',
      message: `${quoted(name)} mixes numbers and text, so its cells were kept as they are: ${numbers.unreadable.cells}.`,
      remedies: [columnRemedy('Read as numbers, with gaps for the rest', { name, type: 'number' })]
    }
  // Whole numbers of one length, and longer than a month or an hour, are plainly codes.
  if (levels.every((level) => level.length === levels[0].length && /^\d{3,}$/.test(level))) return null
  const [{ text, line }] = [...numbers.codes.first, ...numbers.exponents.first]
  const cause = numbers.codes.count > 0 ? 'would lose digits' : 'looks more like a code than a power of ten'
  return {
    code: 'codes-kept',
    message: `${quoted(name)} was not read as numbers, because ${quoted(text)} (line ${line}) ${cause}.`,
    remedies: [columnRemedy('Read as numbers', { name, type: 'number' })]
  }
}
