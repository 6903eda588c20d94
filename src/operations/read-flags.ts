// The command's spelling of the import choices, in both directions.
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
  /** Absent for a switch. */
  value?: string
  help: string
  read(text: string, options: ReadOptions): ReadOptions
  /** The value of each use of the flag that the options call for. */
  write(options: ReadOptions): string[]
}

type Words<Value> = Record<string, Value>

function meaningOf<Value>(flag: string, words: Words<Value>, text: string): Value {
  if (Object.hasOwn(words, text)) return words[text]
  throw usage(`${flag} takes ${Object.keys(words).join(', ')}, not “${text}”.`)
}

function wordFor<Value>(words: Words<Value>, value: Value | undefined): string[] {
  return Object.keys(words)
    .filter((word) => words[word] === value)
    .slice(0, 1)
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
    write: ({ [key]: text }) => (text === undefined ? [] : [text])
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
    write: ({ [key]: count }) => (count === undefined ? [] : [String(count)])
  }
}

type CellChoices = Omit<ColumnChoices, 'name'>

/** A flag for the whole file, or for one column when its value starts with "NAME=". */
function cellFlag(
  flag: Pick<ReadFlag, 'name' | 'value' | 'help'>,
  read: (text: string, before: CellChoices) => CellChoices,
  write: (choices: CellChoices) => string[]
): ReadFlag {
  return {
    ...flag,
    read(text, options) {
      const at = text.lastIndexOf('=')
      if (at < 0 && flag.value?.startsWith('column='))
        throw usage(`${flag.name} takes ${flag.value}, not “${text}”.`)
      if (at < 0) return read(text, options)
      const name = text.slice(0, at)
      const before = findNamed(options.columns, name) ?? {}
      return { columns: [{ name, ...read(text.slice(at + 1), before) }] }
    },
    write: (options) => [
      ...write(options),
      ...(options.columns ?? []).flatMap((column) => write(column).map((text) => `${column.name}=${text}`))
    ]
  }
}

function wordFlag<Key extends keyof CellChoices>(
  name: string,
  key: Key,
  words: Words<CellChoices[Key]>,
  value: string,
  help: string
): ReadFlag {
  return cellFlag(
    { name, value, help },
    (text) => ({ [key]: meaningOf(name, words, text) }),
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
      const at = text.lastIndexOf('=')
      if (at < 0)
        throw usage(
          `--rename takes a column of the file and its new name, as in mass_kg=weight, not “${text}”.`
        )
      return { renames: [...renames, { from: text.slice(0, at), to: text.slice(at + 1) }] }
    },
    write: ({ renames = [] }) => renames.map(({ from, to }) => `${from}=${to}`)
  },
  wordFlag(
    '--type',
    'type',
    { number: 'number', category: 'category', date: 'date', text: 'text' },
    'column=type',
    'number, category, date or text'
  ),
  wordFlag(
    '--decimal',
    'decimalMark',
    { point: '.', comma: ',', '.': '.', ',': ',' },
    '[column=]mark',
    'point or comma'
  ),
  wordFlag(
    '--date-order',
    'dateOrder',
    { dmy: 'dmy', mdy: 'mdy', ymd: 'ymd' },
    '[column=]order',
    'dmy, mdy or ymd'
  ),
  cellFlag(
    {
      name: '--first-year',
      value: '[column=]year',
      help: 'years of two digits lie in the hundred from this one'
    },
    (text) => ({ firstYear: wholeNumber('--first-year', text) }),
    ({ firstYear }) => (firstYear === undefined ? [] : [String(firstYear)])
  ),
  markerFlag('--gap', 'gaps', 'a cell that stands for a missing value, such as -999'),
  markerFlag('--not-gap', 'notGaps', 'a marker or a code that is a value here, such as NA or -999'),
  wordFlag(
    '--dash',
    'dash',
    { zero: 'zero', missing: 'missing' },
    '[column=]meaning',
    'what a dash among numbers stands for: zero or missing'
  ),
  wordFlag(
    '--levels',
    'mergeLevels',
    { merge: true, distinct: false },
    '[column=]how',
    'merge those that differ by case or padding, or keep them distinct'
  )
]

/** The options after one more use of a flag. */
export function withReadFlag(options: ReadOptions, flag: ReadFlag, text: string): ReadOptions {
  const result = readOptionsSchema.safeParse(mergeReadOptions(options, flag.read(text, options)))
  if (result.success) return result.data
  throw usage(`${flag.name} cannot be “${text}”. ${result.error.issues[0].message}`)
}

/** The arguments that give these options, not yet quoted for a shell. */
export function readFlagsFor(options: ReadOptions): string[] {
  return readFlags.flatMap(({ name, value, write }) =>
    write(options).flatMap((text) =>
      value === undefined ? [name] : text.startsWith('-') ? [`${name}=${text}`] : [name, text]
    )
  )
}
