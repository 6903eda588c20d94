import { dateOrders, dateOrderWords, separators, separatorWords } from '#core/table/read-options'
import { type Choice, choicesOf } from '../ui/choice'

const capitalised = (words: string): string => words[0].toUpperCase() + words.slice(1)

/** The named separators, and any other that is in use. */
export function separatorChoices(...others: (string | null | undefined)[]): Choice<string>[] {
  const inUse = others.filter((other) => typeof other === 'string')
  // The two commonest come first.
  const all = new Set([separators.comma, separators.semicolon, ...Object.values(separators), ...inUse])
  return [...all].map((value) => ({ value, label: capitalised(separatorWords(value)) }))
}

const encodingChoices = choicesOf<string>({
  'utf-8': 'UTF-8',
  'utf-16le': 'UTF-16 LE',
  'utf-16be': 'UTF-16 BE',
  'windows-1252': 'Windows-1252',
  'windows-1250': 'Windows-1250 · Central European',
  'windows-1251': 'Windows-1251 · Cyrillic',
  'windows-1253': 'Windows-1253 · Greek',
  'windows-1254': 'Windows-1254 · Turkish',
  'windows-1255': 'Windows-1255 · Hebrew',
  'windows-1256': 'Windows-1256 · Arabic',
  'windows-1257': 'Windows-1257 · Baltic',
  'windows-1258': 'Windows-1258 · Vietnamese',
  'windows-874': 'Windows-874 · Thai',
  'iso-8859-2': 'ISO 8859-2 · Central European',
  'iso-8859-15': 'ISO 8859-15 · Western',
  'koi8-r': 'KOI8-R · Russian',
  macintosh: 'Mac Roman',
  shift_jis: 'Shift JIS · Japanese',
  'euc-jp': 'EUC-JP · Japanese',
  gb18030: 'GB 18030 · Simplified Chinese',
  big5: 'Big5 · Traditional Chinese',
  'euc-kr': 'EUC-KR · Korean'
})

const headerChoices: Choice<boolean>[] = [
  { value: true, label: 'Column names' },
  { value: false, label: 'Data' }
]

/** The options that are detected unless the user chooses from a fixed list. */
export const detectable = {
  encoding: { label: 'Encoding', choices: encodingChoices },
  header: { label: 'The first row holds', choices: headerChoices },
  decimalMark: {
    label: 'Decimal mark',
    choices: choicesOf({ '.': 'Point · 1,234.5', ',': 'Comma · 1.234,5' })
  },
  dateOrder: {
    label: 'Order of dates',
    choices: dateOrders.map((value) => ({ value, label: capitalised(dateOrderWords[value]) }))
  },
  dash: { label: 'A dash among numbers is', choices: choicesOf({ zero: 'Zero', missing: 'Missing' }) },
  quote: { label: 'Quotes', choices: choicesOf({ '"': 'Double', "'": 'Single', none: 'None' }) }
}

/** The on/off options. `usual` is the default state. */
export const switches = [
  { key: 'mergeLevels', usual: true, label: 'Merge levels that differ by case' },
  { key: 'multiline', usual: true, label: 'Quoted cells may span lines' },
  { key: 'keepTotals', usual: false, label: 'Keep a totals row' },
  { key: 'keepNotes', usual: false, label: 'Keep notes and units as rows' },
  { key: 'keepEmptyRows', usual: false, label: 'Keep empty rows' },
  { key: 'keepEmptyColumns', usual: false, label: 'Keep empty columns' },
  { key: 'keepLongRows', usual: false, label: 'Keep rows with extra cells' }
] as const

export type Switch = (typeof switches)[number]
