// A survey writes the ticked choices 1 and 3 as "1,3", which also reads as a number with a decimal comma.
import { quoted } from '../phrases'
import type { NumberCollector, TextCollector } from './collect'
import { isMissingAmongValues } from './missing-markers'
import type { FileHabits } from './habits'
import { COMMA, NO_MARK } from './parse-number'
import { columnRemedy, type ReadWarning } from './read-options'

/** Few questions have more choices than this. */
const USUAL_CHOICES = 20

/** A column whose every cell could list choices. */
export interface ChoiceLists {
  /** Those of each distinct cell. */
  lists: number[][]
  /** The first cell with several. */
  example: { text: string; line: number }
}

/** Null unless the cell lists different choices. */
function choicesIn(text: string): number[] | null {
  if (!/^[1-9]?\d(?:, ?[1-9]\d?)*$/.test(text)) return null
  const choices = text.split(',').map(Number)
  return new Set(choices).size === choices.length ? choices : null
}

/** Whether the numbers allow it, so that the column's text is worth a look. */
export function mayListChoices(collector: NumberCollector): boolean {
  const { choices, markCounts, numbers, values, units, unreadable } = collector
  if (choices.type || choices.decimalMark || units.size > 0) return false
  if (markCounts[COMMA] + unreadable.count === 0 || markCounts[COMMA] + markCounts[NO_MARK] < numbers)
    return false
  // Measurements soon show a value such as 12,05 or 7,7, which is no list. 1.1 and 2.2 may have been 1,10 and 2,20.
  const isNoList = (value: number): boolean =>
    value < 0 ||
    value >= 100 ||
    (value % 1 > 0 && value !== 1.1 && value !== 2.2 && !choicesIn(String(value).replace('.', ',')))
  return unreadable.first.every(({ text }) => choicesIn(text)) && !values.some(isNoList)
}

export function choiceLists({ texts, firstLines, choices }: TextCollector): ChoiceLists | null {
  const lists: number[][] = []
  for (const text of texts) {
    const list = choicesIn(text.trim())
    if (list) lists.push(list)
    else if (!isMissingAmongValues(text.trim(), choices)) return null
  }
  const code = texts.findIndex((text) => text.includes(','))
  return code < 0 ? null : { lists, example: { text: texts[code].trim(), line: firstLines[code] } }
}

/** `others` is what the rest of the file shows. Where it is "unlikely", the user is told all the same. */
export function judgeChoices(
  { lists }: ChoiceLists,
  others: Pick<FileHabits, 'decimalMark' | 'writesPoints'>
): 'likely' | 'unlikely' | undefined {
  if (lists.some((list) => list.length > 2)) return 'likely'
  const pairs = lists.filter((list) => list.length === 2)
  const usual = pairs.flat().every((choice) => choice >= 1 && choice <= USUAL_CHOICES)
  const hasSingles = pairs.length < lists.length
  if (others.decimalMark === '.') return usual ? 'likely' : hasSingles ? 'unlikely' : undefined
  const ticked =
    pairs.every(([first, second]) => first < second) && new Set(pairs.map(([, second]) => second)).size > 1
  return usual && hasSingles && ticked && others.writesPoints && !others.decimalMark ? 'likely' : undefined
}

export function choicesWarning(
  name: string,
  { example: { text, line } }: ChoiceLists,
  asLists: boolean
): ReadWarning {
  const readings = ['a list of choices', 'a number with a decimal comma']
  const [taken, other] = asLists ? readings : readings.toReversed()
  return {
    code: 'choice-lists',
    message: `In ${quoted(name)}, ${quoted(text)} (line ${line}) was read as ${taken}, not as ${other}, and the rest of the column likewise.`,
    remedies: [
      asLists
        ? columnRemedy('Read as numbers', { name, type: 'number' })
        : columnRemedy('Read the column as categories', { name, type: 'category' })
    ]
  }
}
