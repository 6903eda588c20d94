// Detects answers to multiple-choice questions. Surveys write the choices 1 and 3 as "1,3", which can also be read as a
// number with a decimal comma.
import { quoted } from '../phrases'
import type { FileConventions } from './conventions'
import { isMissingAmongValues } from './missing-markers'
import type { NumberCollector } from './number-collector'
import { COMMA, NO_MARK } from './parse-number'
import { columnRemedy, type ReadWarning } from './read-options'
import type { TextCollector } from './text-collector'

/** Few questions have more choices than this. */
const MAX_USUAL_CHOICES = 20
const CHOICE_LIST = /^[1-9]?\d(?:, ?[1-9]\d?)*$/

/** A column in which every cell could be a list of choices. */
export interface ChoiceLists {
  /** The choices in each distinct cell. */
  lists: number[][]
  /** The first cell that has several choices. */
  example: { text: string; line: number }
}

/**
 * "likely": the cells are read as lists. "unlikely": they are read as numbers. The user gets a warning in both cases.
 */
export type ChoiceVerdict = 'likely' | 'unlikely'

/** Parses a list of distinct choices. Returns null for any other text. */
function parseChoices(text: string): number[] | null {
  if (!CHOICE_LIST.test(text)) return null
  const choices = text.split(',').map(Number)
  return new Set(choices).size === choices.length ? choices : null
}

/** Whether a number cannot have been written as a list of choices, such as 12,05 or 7,7. */
function cannotBeList(value: number): boolean {
  if (value < 0 || value >= 100) return true
  // These may have been typed as 1,10 and 2,20.
  if (value === 1.1 || value === 2.2) return false
  return value % 1 > 0 && !parseChoices(String(value).replace('.', ','))
}

/** Whether a column's numbers could all be lists of choices. If so, the original text must be checked. */
export function mayListChoices(collector: NumberCollector): boolean {
  const { choices, markCounts, numberCount, values, units, unreadable } = collector
  if (choices.type || choices.decimalMark || units.size > 0) return false
  const mayHaveCommas = markCounts[COMMA] + unreadable.count > 0
  const hasOtherMarks = markCounts[COMMA] + markCounts[NO_MARK] < numberCount
  if (!mayHaveCommas || hasOtherMarks) return false
  return unreadable.examples.every(({ text }) => parseChoices(text)) && !values.some(cannotBeList)
}

/** Returns null if any cell is not a list, or if no cell has several choices. */
export function findChoiceLists({ texts, firstLines, choices }: TextCollector): ChoiceLists | null {
  const lists: number[][] = []
  for (const text of texts) {
    const list = parseChoices(text.trim())
    if (list) lists.push(list)
    else if (!isMissingAmongValues(text.trim(), choices)) return null
  }
  const code = texts.findIndex((text) => text.includes(','))
  return code < 0 ? null : { lists, example: { text: texts[code].trim(), line: firstLines[code] } }
}

/** Judges whether the cells are lists, using the rest of the file. Returns undefined if they are clearly numbers. */
export function judgeChoiceLists(
  { lists }: ChoiceLists,
  restOfFile: Pick<FileConventions, 'decimalMark' | 'impliesDecimalPoint'>
): ChoiceVerdict | undefined {
  if (lists.some((list) => list.length > 2)) return 'likely'
  const pairs = lists.filter((list) => list.length === 2)
  const areUsualChoices = pairs.flat().every((choice) => choice >= 1 && choice <= MAX_USUAL_CHOICES)
  const hasSingles = pairs.length < lists.length
  if (restOfFile.decimalMark === '.') {
    if (areUsualChoices) return 'likely'
    return hasSingles ? 'unlikely' : undefined
  }
  if (restOfFile.decimalMark === ',') return undefined
  // Forms list the choices in ascending order. Numbers such as 1,5 and 2,5 also ascend, but all end in the same digit.
  const pairsAscend = pairs.every(([first, second]) => first < second)
  const endingsDiffer = new Set(pairs.map(([, second]) => second)).size > 1
  if (!areUsualChoices || !hasSingles || !pairsAscend || !endingsDiffer) return undefined
  return restOfFile.impliesDecimalPoint ? 'likely' : 'unlikely'
}

export function choiceListsWarning(
  name: string,
  { example }: ChoiceLists,
  verdict: ChoiceVerdict
): ReadWarning {
  const asList = 'a list of choices'
  const asNumber = 'a number with a decimal comma'
  const isList = verdict === 'likely'
  const reading = isList ? `${asList}, not as ${asNumber}` : `${asNumber}, not as ${asList}`
  const remedy = isList
    ? columnRemedy('Read as numbers', { name, type: 'number' })
    : columnRemedy('Read the column as categories', { name, type: 'category' })
  return {
    code: 'choice-lists',
    message: `In ${quoted(name)}, ${quoted(example.text)} (line ${example.line}) was read as ${reading}. So was the rest of the column.`,
    remedies: [remedy]
  }
}
