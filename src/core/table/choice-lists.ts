// A survey writes the ticked choices 1 and 3 as "1,3", which also reads as a number with a decimal comma.
import { quoted } from '../phrases'
import type { NumberCollector, TextCollector } from './collect'
import { isGapAmongValues } from './gaps'
import type { FileHabits } from './habits'
import { COMMA, NO_MARK } from './parse-number'
import { columnRemedy, type ReadWarning } from './read-options'

/** Few questions have more choices than this. */
const MOST_CHOICES = 20

/** Null unless the cell lists different choices. A lone 0 stands for none. */
function choicesIn(text: string): number[] | null {
  if (!/^(?:0|[1-9]\d?(?:, ?[1-9]\d?)*)$/.test(text)) return null
  const choices = text.split(',').map(Number)
  return Math.max(...choices) <= MOST_CHOICES && new Set(choices).size === choices.length ? choices : null
}

/** Whether the numbers allow it, so that the column's text is worth a look. */
export function mayListChoices({ choices, markCounts, numbers, values, units }: NumberCollector): boolean {
  if (choices.edition === 1 || choices.type || choices.decimalMark || units.size > 0) return false
  if (markCounts[COMMA] === 0 || markCounts[COMMA] + markCounts[NO_MARK] < numbers) return false
  return !values.some((value) => value < 0 || value > MOST_CHOICES + 1)
}

/** Each distinct cell's choices. Null if a cell is no list. */
export function choiceLists({ texts, choices }: TextCollector): number[][] | null {
  const lists: number[][] = []
  for (const text of texts) {
    const list = choicesIn(text.trim())
    if (list) lists.push(list)
    else if (!isGapAmongValues(text.trim(), choices)) return null
  }
  return lists
}

/** `others` is what the rest of the file shows. */
export function areChoices(
  lists: number[][],
  others: Pick<FileHabits, 'decimalMark' | 'writesPoints'>
): boolean {
  if (others.decimalMark === '.' || lists.some((list) => list.length > 2)) return true
  const pairs = lists.filter((list) => list.length === 2)
  const ticked =
    pairs.length < lists.length &&
    pairs.every(([first, second]) => first < second) &&
    new Set(pairs.map(([, second]) => second)).size > 1
  return ticked && others.writesPoints && others.decimalMark === undefined
}

export function choicesWarning({ markExamples, choices: { name } }: NumberCollector): ReadWarning {
  const { text, line } = markExamples[COMMA]
  return {
    code: 'choice-lists',
    message: `In ${quoted(name)}, ${quoted(text)} (line ${line}) was read as a list of choices, not as a number with a decimal comma. The column’s cells were kept as they are.`,
    remedies: [columnRemedy('Read as numbers', { name, type: 'number' })]
  }
}
