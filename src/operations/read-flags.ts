// Converts between read options and command-line flags, in both directions.
import { usage } from '#core/errors'
import { findNamed } from '#core/named'
import {
  type ColumnChoices,
  mergeReadOptions,
  type ReadOptions,
  readOptionsSchema,
  separators
} from '#core/table/read-options'

export interface ReadFlag {
  name: string
  /** The placeholder for the flag's value in the help. Undefined for a switch. */
  value?: string
  help: string
  /** Returns the change that one use of the flag makes to the options so far. */
  read(text: string, options: ReadOptions): ReadOptions
  /** Returns one value for each time that the flag must be given to express `options`. */
  write(options: ReadOptions): string[]
}

type FlagHelp = Pick<ReadFlag, 'name' | 'value' | 'help'>

/** Maps the words that a flag accepts to their option values. */
type Words<Value> = Record<string, Value>

function meaningOf<Value>(flag: string, words: Words<Value>, text: string): Value {
  if (Object.hasOwn(words, text)) return words[text]
  throw usage(`${flag} takes ${Object.keys(words).join(', ')}, not “${text}”.`)
}

/** Returns a list with the first word for `value`, or an empty list if there is no such word. */
function wordFor<Value>(words: Words<Value>, value: Value | undefined): string[] {
  const word = Object.keys(words).find((candidate) => words[candidate] === value)
  return word === undefined ? [] : [word]
}

/** Returns a list with the option's value as text, or an empty list if the option is not set. */
function usesFor(value: string | number | undefined): string[] {
  return value === undefined ? [] : [String(value)]
}

function switchFlag(name: string, key: 'header' | 'multiline', value: boolean, help: string): ReadFlag {
  return {
    name,
    help,
    read: () => ({ [key]: value }),
    write: (options) => (options[key] === value ? [''] : [])
  }
}

function textFlag(name: string, value: string, key: 'sheet' | 'encoding', help: string): ReadFlag {
  return {
    name,
    value,
    help,
    read: (text) => ({ [key]: text }),
    write: (options) => usesFor(options[key])
  }
}

function wholeNumber(flag: string, text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text)
  throw usage(`${flag} takes a whole number, not “${text}”.`)
}

function countFlag(name: string, key: 'skipLines' | 'width', help: string): ReadFlag {
  return {
    name,
    value: 'n',
    help,
    read: (text) => ({ [key]: wholeNumber(name, text) }),
    write: (options) => usesFor(options[key])
  }
}

type CellChoices = Omit<ColumnChoices, 'name'>

/** A flag for the whole file, or for one column when its value starts with "NAME=". */
function cellFlag(
  flag: FlagHelp,
  read: (text: string, before: CellChoices) => CellChoices,
  write: (choices: CellChoices) => string[]
): ReadFlag {
  return {
    ...flag,
    read(text, options) {
      const equalsSign = text.lastIndexOf('=')
      if (equalsSign < 0) {
        const needsColumn = flag.value?.startsWith('column=')
        if (needsColumn) throw usage(`${flag.name} takes ${flag.value}, not “${text}”.`)
        return read(text, options)
      }
      const name = text.slice(0, equalsSign)
      const choices = read(text.slice(equalsSign + 1), findNamed(options.columns, name) ?? {})
      return { columns: [{ name, ...choices }] }
    },
    write(options) {
      const uses = [...write(options)]
      for (const column of options.columns ?? [])
        for (const text of write(column)) uses.push(`${column.name}=${text}`)
      return uses
    }
  }
}

function wordFlag<Key extends keyof CellChoices>(
  flag: FlagHelp,
  key: Key,
  words: Words<CellChoices[Key]>
): ReadFlag {
  return cellFlag(
    flag,
    (text) => ({ [key]: meaningOf(flag.name, words, text) }),
    (choices) => wordFor(words, choices[key])
  )
}

function markerFlag(name: string, key: 'gaps' | 'notGaps', help: string): ReadFlag {
  return cellFlag(
    { name, value: '[column=]text', help },
    (text, before) => ({ [key]: [...(before[key] ?? []), text.trim()] }),
    (choices) => choices[key] ?? []
  )
}

/** The parts of a file that --keep and --drop name, each with its option. */
const PARTS = {
  totals: 'keepTotals',
  notes: 'keepNotes',
  'empty-rows': 'keepEmptyRows',
  'empty-columns': 'keepEmptyColumns',
  'long-rows': 'keepLongRows'
} as const

function partsFlag(name: string, keep: boolean, help: string): ReadFlag {
  return {
    name,
    value: 'a,b',
    help,
    read: (text) =>
      Object.fromEntries(text.split(',').map((part) => [meaningOf(name, PARTS, part.trim()), keep])),
    write: (options) => Object.entries(PARTS).flatMap(([part, key]) => (options[key] === keep ? [part] : []))
  }
}

const SEPARATORS: Words<string> = { ...separators, '\\t': '\t', space: ' ' }
const QUOTES = { double: '"', single: "'", none: 'none', '"': '"', "'": "'" } as const

export const readFlags: ReadFlag[] = [
  textFlag('--sheet', 'name', 'sheet', 'a workbook’s sheet, or a file in a zip archive'),
  textFlag('--encoding', 'name', 'encoding', 'such as utf-8, utf-16le, windows-1252 or shift_jis'),
  {
    name: '--separator',
    value: 'name',
    help: `${Object.keys(separators).join(', ')}, or any one character`,
    read: (text) => ({ separator: text.length === 1 ? text : meaningOf('--separator', SEPARATORS, text) }),
    write: ({ separator }) =>
      separator === undefined ? [] : [wordFor(SEPARATORS, separator)[0] ?? separator]
  },
  {
    name: '--quote',
    value: 'kind',
    help: 'double, single or none',
    read: (text) => ({ quote: meaningOf('--quote', QUOTES, text) }),
    write: ({ quote }) => wordFor(QUOTES, quote)
  },
  switchFlag('--no-multiline', 'multiline', false, 'end each row at its line’s end, even within quotes'),
  countFlag('--skip-lines', 'skipLines', 'how many lines stand above the table'),
  countFlag('--width', 'width', 'the least number of columns, where some were added part-way'),
  switchFlag('--header', 'header', true, 'the first row holds the columns’ names'),
  switchFlag('--no-header', 'header', false, 'the first row holds data'),
  partsFlag('--keep', true, `read as data: ${Object.keys(PARTS).join(', ')}`),
  partsFlag('--drop', false, 'leave out, where the default is to keep: empty-rows, long-rows'),
  {
    name: '--rename',
    value: 'column=name',
    help: 'read the file’s column under another name',
    read(text, { renames = [] }) {
      const equalsSign = text.lastIndexOf('=')
      if (equalsSign < 0)
        throw usage(
          `--rename takes a column of the file and its new name, as in mass_kg=weight, not “${text}”.`
        )
      return { renames: [...renames, { from: text.slice(0, equalsSign), to: text.slice(equalsSign + 1) }] }
    },
    write: ({ renames = [] }) => renames.map(({ from, to }) => `${from}=${to}`)
  },
  wordFlag({ name: '--type', value: 'column=type', help: 'number, category, date or text' }, 'type', {
    number: 'number',
    category: 'category',
    date: 'date',
    text: 'text'
  }),
  wordFlag({ name: '--decimal', value: '[column=]mark', help: 'point or comma' }, 'decimalMark', {
    point: '.',
    comma: ',',
    '.': '.',
    ',': ','
  }),
  wordFlag({ name: '--date-order', value: '[column=]order', help: 'dmy, mdy or ymd' }, 'dateOrder', {
    dmy: 'dmy',
    mdy: 'mdy',
    ymd: 'ymd'
  }),
  wordFlag(
    {
      name: '--time-zones',
      value: '[column=]how',
      help: 'read a time with a zone by its local clock, or convert it: local or utc'
    },
    'timeZones',
    { local: 'local', utc: 'utc' }
  ),
  cellFlag(
    {
      name: '--first-year',
      value: '[column=]year',
      help: 'two-digit years lie in the hundred years from this one'
    },
    (text) => ({ firstYear: wholeNumber('--first-year', text) }),
    ({ firstYear }) => usesFor(firstYear)
  ),
  markerFlag('--gap', 'gaps', 'a cell that stands for a missing value, such as -999'),
  markerFlag('--not-gap', 'notGaps', 'a marker or a code that is a value here, such as NA or -999'),
  wordFlag(
    {
      name: '--dash',
      value: '[column=]meaning',
      help: 'what a dash among numbers stands for: zero or missing'
    },
    'dash',
    { zero: 'zero', missing: 'missing' }
  ),
  wordFlag(
    {
      name: '--levels',
      value: '[column=]how',
      help: 'merge levels that differ by case or padding, or keep them distinct'
    },
    'mergeLevels',
    { merge: true, distinct: false }
  )
]

/** The options after one more use of a flag. */
export function withReadFlag(options: ReadOptions, flag: ReadFlag, text: string): ReadOptions {
  const result = readOptionsSchema.safeParse(mergeReadOptions(options, flag.read(text, options)))
  if (result.success) return result.data
  throw usage(`${flag.name} cannot be “${text}”. ${result.error.issues[0].message}`)
}

/** Returns the command-line arguments for these options, without shell quoting. */
export function readFlagsFor(options: ReadOptions): string[] {
  const words: string[] = []
  for (const { name, value, write } of readFlags)
    for (const text of write(options)) {
      if (value === undefined) words.push(name)
      // As a separate argument, a value such as -999 would be parsed as a flag.
      else if (text.startsWith('-')) words.push(`${name}=${text}`)
      else words.push(name, text)
    }
  return words
}
