import type { NumberCollector } from './collect'
import type { Built, FileHabits } from './habits'
import { clearMark, COMMA, parseNumber, POINT, UNSURE_COMMA, UNSURE_POINT, valueUnder } from './parse-number'
import { columnRemedy, type DecimalMark, type ReadWarning } from './read-options'
import { settleStandIns } from './stand-ins'
import { scanDate } from './parse-date'
import { formatDate, type NumberColumn } from './table'
import { counted, listed, quoted } from '../phrases'

export function buildNumberColumn(collector: NumberCollector, habits: FileHabits): Built<NumberColumn> {
  collector.resize(collector.length)
  const { values, marks, choices } = collector
  // Stored numbers have a point, whatever the cells of text have.
  const pointed = habits.storesNumbers && collector.markCounts[UNSURE_POINT] > 0
  const decimalMark =
    choices.decimalMark ??
    (pointed ? '.' : (clearMark(collector.markCounts) ?? assumedMark(collector, habits)))
  if (collector.markCounts[decimalMark === '.' ? UNSURE_COMMA : UNSURE_POINT] > 0)
    for (let row = 0; row < values.length; row++)
      values[row] = valueUnder(decimalMark, values[row], marks[row])
  const { remembered, markers } = settleStandIns(collector)
  const warnings = [
    choices.decimalMark ? null : markWarning(collector, decimalMark, habits),
    unreadableWarning(collector),
    infiniteWarning(collector),
    unitsWarning(collector),
    datesWarning(collector)
  ]
  return {
    column: { name: choices.name, type: 'number', values, decimalMark, ...remembered },
    warnings: warnings.filter((warning) => warning !== null),
    markers
  }
}

/** For a column in which no cell shows the mark. */
function assumedMark({ markCounts }: NumberCollector, habits: FileHabits): DecimalMark {
  if (habits.writesPoints && markCounts[UNSURE_POINT] > 0 && habits.decimalMark !== ',') return '.'
  return habits.decimalMark ?? (habits.continental ? ',' : '.')
}

function markWarning(collector: NumberCollector, mark: DecimalMark, habits: FileHabits): ReadWarning | null {
  const { markCounts, markExamples, choices } = collector
  const name = quoted(choices.name)
  const [grouping, decimal] = mark === '.' ? [UNSURE_COMMA, UNSURE_POINT] : [UNSURE_POINT, UNSURE_COMMA]
  if (markCounts[POINT] > 0 && markCounts[COMMA] > 0) {
    const { text, line } = markExamples[mark === '.' ? COMMA : POINT]
    return {
      code: 'mixed-decimal-marks',
      message: `${name} mixes decimal points and decimal commas. Each cell was read by its own mark, so ${quoted(text)} (line ${line}) is ${parseNumber(text, mark)}.`,
      remedies: [columnRemedy('Make the odd ones gaps', { name: choices.name, decimalMark: mark })]
    }
  }
  const example = markExamples[grouping] ?? markExamples[decimal]
  if (!example) return null
  if (clearMark(markCounts) === mark) return null
  const usual = habits.decimalMark === mark || (mark === '.' && habits.writesPoints)
  if (markCounts[grouping] === 0 && usual && !clearMark(markCounts)) return null
  const other = mark === '.' ? ',' : '.'
  return {
    code: 'ambiguous-number',
    message: `In ${name}, ${quoted(example.text)} could be ${parseNumber(example.text, mark)} or ${parseNumber(example.text, other)}. It was read as ${parseNumber(example.text, mark)}, and the rest of the column likewise.`,
    remedies: [
      columnRemedy(`Read it as ${parseNumber(example.text, other)}`, {
        name: choices.name,
        decimalMark: other
      })
    ]
  }
}

function unreadableWarning({
  unreadable,
  missingWords,
  choices: { name }
}: NumberCollector): ReadWarning | null {
  if (unreadable.count === 0 || missingWords.length > 0) return null
  return {
    code: 'unreadable-numbers',
    message: `In ${quoted(name)}, ${counted(unreadable.count, 'cell')} could not be read as a number and became ${unreadable.count === 1 ? 'a gap' : 'gaps'}: ${unreadable.cells}.`,
    remedies: [columnRemedy('Read the column as categories', { name, type: 'category' })]
  }
}

function infiniteWarning({ infinite, choices: { name } }: NumberCollector): ReadWarning | null {
  if (infinite.count === 0) return null
  return {
    code: 'infinite-numbers',
    message: `In ${quoted(name)}, infinite values became gaps: ${infinite.cells}.`,
    remedies: [columnRemedy('Read the column as text', { name, type: 'text' })]
  }
}

function unitsWarning({ units, numbers, values, choices: { name } }: NumberCollector): ReadWarning | null {
  const percents = units.get('%') ?? 0
  const zeros = percents > 0 ? values.filter((value) => value === 0).length : 0
  const partlyPercent = percents > 0 && percents + zeros < numbers
  if (units.size < 2 && !partlyPercent) return null
  return {
    code: 'mixed-units',
    message: partlyPercent
      ? `In ${quoted(name)}, only ${percents} of ${counted(numbers, 'value')} have a percent sign. Those were divided by 100 and the others were not.`
      : `${quoted(name)} mixes amounts in ${listed([...units.keys()].slice(0, 8), units.size)}. They were read as they stand, with no conversion.`,
    remedies: [columnRemedy('Read the column as text', { name, type: 'text' })]
  }
}

const DATE_LIKE_NAME = /dat(?:e|um)|fecha|day|dob|birth|born|since|start|(?:\b|_)(?:end|dt|at|on)$|ed$/i
/** The serial numbers of 1990 and 2036. Few other columns lie wholly between them, and those are often round. */
const RECENT_SERIALS = [32_874, 49_675]

/** A date that lost its format in a spreadsheet, such as 45379, or that was written as 20240328. */
function datesWarning({
  values,
  numbers,
  units,
  choices: { name, type }
}: NumberCollector): ReadWarning | null {
  if (type || numbers === 0 || units.size > 0) return null
  const all = (test: (value: number) => boolean): boolean =>
    values.every((value) => Number.isNaN(value) || test(value))
  const serial = DATE_LIKE_NAME.test(name)
    ? all((value) => value > 10_000 && value < 60_000)
    : numbers >= 3 &&
      all((value) => value >= RECENT_SERIALS[0] && value < RECENT_SERIALS[1]) &&
      !all((value) => value % 10 === 0)
  const digits = (value: number): boolean =>
    value > 19e6 &&
    value < 21e6 &&
    value % 10_000 > 100 &&
    value % 10_000 < 1232 &&
    value % 100 >= 1 &&
    value % 100 <= 31
  const example = values.find((value) => !Number.isNaN(value))
  const date = (serial || all(digits)) && scanDate(String(example), true)
  if (!date) return null
  return {
    code: 'possible-dates',
    message: `${quoted(name)} was read as numbers, but may hold dates: ${example} would be ${formatDate(date.ymd, false)}.`,
    remedies: [columnRemedy('Read as dates', { name, type: 'date' })]
  }
}
