// Decides each column's type from its own cells and from the notation of the other columns.
import { quoted } from '../phrases'
import type { Work } from '../work'
import type { Batch } from './batch'
import {
  type ChoiceLists,
  choiceListsWarning,
  type ChoiceVerdict,
  findChoiceLists,
  judgeChoiceLists,
  mayListChoices
} from './choice-lists'
import { buildClockColumn, type ClockSurvey, surveyClocks } from './clock-column'
import { type FileConventions, type FormatHints, unanimous } from './conventions'
import { buildDateColumn, partlyDatesWarning } from './date-column'
import { type DateSurvey, holdsDates, surveyDates } from './date-survey'
import type { InferredColumn } from './inferred-column'
import { buildLevelColumn } from './level-column'
import { looksLikeLimit } from './limits'
import { isMissingAmongValues } from './missing-markers'
import { NumberCollector } from './number-collector'
import { buildNumberColumn } from './number-column'
import { isNumber, majorityMark } from './parse-number'
import { type AppliedChoices, columnRemedy, type DecimalMark, type ReadWarning } from './read-options'
import { MISSING } from './table'
import { CELLS_BETWEEN_CHECKPOINTS, MisfitCounter, TextCollector } from './text-collector'

export type Collector = NumberCollector | TextCollector

/** Guesses from the first rows whether to collect a column as numbers or as text. A wrong guess only costs time. */
export function chooseCollector(choices: AppliedChoices, head: Batch, column: number): Collector {
  if (choices.type)
    return choices.type === 'number' ? new NumberCollector(choices) : new TextCollector(choices)
  if (choices.declared) return new TextCollector(choices)
  const trial = new NumberCollector(choices)
  trial.add(head, column)
  const looksNumeric = trial.unreadable.count <= trial.numberCount && !trial.holdsCodes
  return looksNumeric ? new NumberCollector(choices) : new TextCollector(choices)
}

/** Whether a column that was collected as numbers may have another type, and must be read again as text. */
export function needsText(numbers: NumberCollector): boolean {
  return !numbers.holdsNumbers || numbers.hasDatesToo || numbers.hasMostlyClocks || mayListChoices(numbers)
}

/** What is known about a column after the whole file has been read. At least one of `text` and `numbers` is set. */
interface Evidence {
  text?: TextCollector
  numbers?: NumberCollector
  dates?: DateSurvey | null
  clocks?: ClockSurvey
  /** Set if the numbers could all be lists of survey choices, such as "1,3". */
  lists?: ChoiceLists | null
  listVerdict?: ChoiceVerdict
}

/** Builds a typed column from each collector. Collectors for which `needsText` is true must be replaced first. */
export async function inferColumns(
  collectors: Collector[],
  hints: FormatHints,
  work: Work
): Promise<{ inferred: InferredColumn[]; conventions: FileConventions }> {
  const evidence: Evidence[] = []
  for (const collector of collectors) {
    if (collector instanceof NumberCollector) evidence.push({ numbers: collector })
    else evidence.push(await examineText(collector, work))
  }
  addListVerdicts(evidence, hints)
  const conventions = findConventions(evidence, hints)

  const inferred: InferredColumn[] = []
  for (const [index, { choices }] of collectors.entries()) {
    inferred.push(withChosenMarkers(buildColumn(evidence[index], conventions), choices))
    work.report({ message: 'Deciding the columns’ types', fraction: inferred.length / evidence.length })
    await work.checkpoint()
  }
  return { inferred, conventions }
}

function numberColumnsAmong(evidence: Evidence[]): NumberCollector[] {
  return evidence.flatMap(({ numbers }) => (numbers?.holdsNumbers ? [numbers] : []))
}

function sharedDecimalMark(columns: NumberCollector[]): DecimalMark | undefined {
  return unanimous(columns.map(({ markCounts }) => majorityMark(markCounts)))
}

/** Sets `listVerdict` on the columns that may hold lists of choices, using the decimal mark of the other columns. */
function addListVerdicts(evidence: Evidence[], hints: FormatHints): void {
  const plainNumbers = numberColumnsAmong(evidence.filter(({ lists }) => !lists))
  const restOfFile = { ...hints, decimalMark: sharedDecimalMark(plainNumbers) }
  for (const column of evidence)
    if (column.lists) column.listVerdict = judgeChoiceLists(column.lists, restOfFile)
}

function findConventions(evidence: Evidence[], hints: FormatHints): FileConventions {
  const numberColumns = numberColumnsAmong(evidence.filter(({ listVerdict }) => listVerdict !== 'likely'))
  return {
    ...hints,
    decimalMark: sharedDecimalMark(numberColumns),
    dateOrder: unanimous(evidence.map(({ dates }) => dates?.tally.provenOrder)),
    usesNA: numberColumns.some(({ markers }) => markers.has('NA'))
  }
}

/** Stores the user's missing-value markers on the column, followed by the detected markers. */
function withChosenMarkers(inferred: InferredColumn, choices: AppliedChoices): InferredColumn {
  const { column } = inferred
  const markers = new Set([...(choices.gaps ?? []), ...(column.gaps ?? [])])
  return markers.size > 0 ? { ...inferred, column: { ...column, gaps: [...markers] } } : inferred
}

/** Tries to parse a text column as times, as numbers and as dates. Each attempt stops once it has clearly failed. */
async function examineText(text: TextCollector, work: Work): Promise<Evidence> {
  const { type } = text.choices
  if (type === 'category' || type === 'text') return { text }
  if (type === 'date') return { text, dates: await surveyDates(text, work) }
  if (!type && text.choices.declared === 'levels') return { text }
  const clocks = await surveyClocks(text, work)
  if (clocks) return { text, clocks }
  if (!type && !(await isMostlyNumbers(text, work))) return { text, dates: await surveyDates(text, work) }
  const numbers = await collectAsNumbers(text, work)
  const dates = numbers.hasDatesToo ? await surveyDates(text, work) : null
  if (dates && holdsDates(text, dates)) return { text, dates }
  return { text, numbers, lists: mayListChoices(numbers) ? findChoiceLists(text) : null }
}

async function isMostlyNumbers(text: TextCollector, work: Work): Promise<boolean> {
  const { texts, counts, choices } = text
  const misfits = new MisfitCounter(text)
  let numberCount = 0
  let limitCount = 0
  for (let code = 0; code < texts.length; code++) {
    if ((code + 1) % CELLS_BETWEEN_CHECKPOINTS === 0) await work.checkpoint()
    if (isNumber(texts[code])) numberCount += counts[code]
    else if (isMissingAmongValues(texts[code].trim(), choices)) continue
    else if (looksLikeLimit(texts[code])) limitCount += counts[code]
    else {
      misfits.add(code)
      if (misfits.isMostOfColumn && misfits.count > numberCount + limitCount) return false
    }
  }
  return numberCount > 0 && numberCount + limitCount > misfits.count
}

async function collectAsNumbers(text: TextCollector, work: Work): Promise<NumberCollector> {
  const { codes, firstLines, choices, length } = text
  const numbers = new NumberCollector(choices)
  for (let start = 0; start < length; start += CELLS_BETWEEN_CHECKPOINTS) {
    const end = Math.min(length, start + CELLS_BETWEEN_CHECKPOINTS)
    const batchCodes = Array.from(codes.subarray(start, end))
    const rows = batchCodes.map((code) => [text.cellOf(code)])
    const lines = batchCodes.map((code) => firstLines[code])
    numbers.add({ rows, lines }, 0)
    await work.checkpoint()
  }
  return numbers
}

function buildColumn(evidence: Evidence, conventions: FileConventions): InferredColumn {
  const { text, numbers, dates, clocks, lists, listVerdict } = evidence
  if (text?.choices.declared && !text.choices.type)
    return withFirstWarning(buildLevelColumn(text, conventions), declaredTextWarning(text, evidence))
  if (text && clocks) return buildClockColumn(text, clocks)
  if (numbers?.numberCount === 0 && !numbers.choices.type) return emptyColumn(numbers)
  if (text && numbers && lists && listVerdict) {
    const inferred =
      listVerdict === 'likely' ? buildLevelColumn(text, conventions) : buildNumberColumn(numbers, conventions)
    return withFirstWarning(inferred, choiceListsWarning(text.choices.name, lists, listVerdict))
  }
  if (numbers && (!text || numbers.holdsNumbers)) return buildNumberColumn(numbers, conventions)
  if (!text) throw new Error('A column was collected neither as numbers nor as text.')
  if (dates && holdsDates(text, dates)) return buildDateColumn(text, dates, conventions)

  const asLevels = buildLevelColumn(text, conventions)
  if (numbers) return withFirstWarning(asLevels, notNumbersWarning(numbers, asLevels.column.levels))
  if (dates) return withFirstWarning(asLevels, partlyDatesWarning(text.choices.name, dates))
  return asLevels
}

function withFirstWarning(inferred: InferredColumn, warning: ReadWarning | null): InferredColumn {
  return warning ? { ...inferred, warnings: [warning, ...inferred.warnings] } : inferred
}

function emptyColumn({ choices, length }: NumberCollector): InferredColumn {
  const codes = new Int32Array(length).fill(MISSING)
  return { column: { name: choices.name, type: 'category', codes, levels: [] }, warnings: [] }
}

/** Warns about a column that the file declares to be text, if its cells look like numbers or dates. */
function declaredTextWarning(
  text: TextCollector,
  { numbers, dates, clocks, listVerdict }: Evidence
): ReadWarning | null {
  const looksLikeNumbers = clocks !== undefined || (numbers?.holdsNumbers && listVerdict !== 'likely')
  const looksLikeDates = dates && holdsDates(text, dates)
  if (!looksLikeNumbers && !looksLikeDates) return null
  const type = looksLikeNumbers ? 'number' : 'date'
  const { name } = text.choices
  return {
    code: 'declared-text',
    message: `The file declares ${quoted(name)} to be text, so its cells were kept as they are. They look like ${type}s.`,
    remedies: [columnRemedy(`Read as ${type}s`, { name, type })]
  }
}

/** Says why a column that is mostly numbers was read as levels, unless that is obvious. */
function notNumbersWarning(numbers: NumberCollector, levels: string[]): ReadWarning | null {
  return numbers.holdsCodes ? codesWarning(numbers, levels) : partlyNumbersWarning(numbers, levels)
}

function partlyNumbersWarning(numbers: NumberCollector, levels: string[]): ReadWarning | null {
  const { name } = numbers.choices
  // Ranges such as "0%", "1 - 10%" and "11 - 23%" are clearly categories, so they need no warning.
  const bands = levels.filter((level) => /\d ?(-|–|to) ?\d/.test(level) || looksLikeLimit(level))
  if (numbers.holdsBands || bands.length > levels.length / 2) return null
  return {
    code: 'partly-numbers',
    message: `${quoted(name)} mixes numbers and text, so its cells were kept as they are: ${numbers.unreadable.cellList}.`,
    remedies: [columnRemedy('Read as numbers, and the rest as missing', { name, type: 'number' })]
  }
}

function codesWarning(
  { choices, codeLikeCells, exponents }: NumberCollector,
  levels: string[]
): ReadWarning | null {
  const { name } = choices
  // Numbers that all have the same length of three or more digits are clearly identifiers, so they need no warning.
  if (levels.every((level) => level.length === levels[0].length && /^\d{3,}$/.test(level))) return null
  const { text, line } = codeLikeCells.examples[0] ?? exponents.examples[0]
  const cause = codeLikeCells.count > 0 ? 'would lose digits' : 'looks more like a code than a power of ten'
  return {
    code: 'codes-kept',
    message: `${quoted(name)} was not read as numbers, because ${quoted(text)} (line ${line}) ${cause}.`,
    remedies: [columnRemedy('Read as numbers', { name, type: 'number' })]
  }
}
