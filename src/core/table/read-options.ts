import { z } from 'zod'
import type { Remedy, Warning } from '../errors'
import { findNamed, placeOf } from '../named'
import { columnTypes } from './table'

export const decimalMarks = ['.', ','] as const
export type DecimalMark = (typeof decimalMarks)[number]

export const dateOrders = ['dmy', 'mdy', 'ymd'] as const
export type DateOrder = (typeof dateOrders)[number]

export const dashMeanings = ['zero', 'missing'] as const
export type DashMeaning = (typeof dashMeanings)[number]

export const quotes = ['"', "'", 'none'] as const
export type Quote = (typeof quotes)[number]

/** The separators that have a name. Any other single character can be chosen too. */
export const separators = {
  tab: '\t',
  semicolon: ';',
  bar: '|',
  comma: ',',
  /** Any run of spaces or tabs. */
  spaces: ' ',
  /** Two or more spaces, so that a cell may hold single ones. */
  aligned: '  ',
  /** Each line is one cell. */
  none: ''
} as const

const markers = z
  .array(z.string().regex(/^[^=]{0,200}$/, 'A gap marker is short, and holds no “=”.'))
  .max(100)

/** Choices for the whole file, which a column's own choices override. */
const cellChoices = z.strictObject({
  decimalMark: z.enum(decimalMarks).optional(),
  dateOrder: z.enum(dateOrders).optional(),
  /** Years of two digits lie in the hundred years from this one. */
  firstYear: z
    .number()
    .int()
    .refine((year) => year >= 1900 && year <= 2000, 'The first year lies from 1900 to 2000.')
    .optional(),
  /** Cells that are gaps, beside the usual markers. */
  gaps: markers.optional(),
  /** Usual markers, and codes such as −999, that are values here. */
  notGaps: markers.optional(),
  /** What a dash among numbers stands for. */
  dash: z.enum(dashMeanings).optional(),
  /** False keeps apart the levels that differ only by case or padding. */
  mergeLevels: z.boolean().optional()
})

const columnChoices = cellChoices.extend({ name: z.string(), type: z.enum(columnTypes).optional() })

/** A file's column `from` is read as `to`. One is passed over if the file lacks `from`, or has `to` already. */
export const renamesSchema = z.array(z.strictObject({ from: z.string(), to: z.string().min(1) })).max(20_000)
export type Rename = z.infer<typeof renamesSchema>[number]

export function renamed(names: string[], renames: Rename[] = []): string[] {
  const result = [...names]
  const taken = new Set(names)
  for (const { from, to } of renames) {
    const place = placeOf(names, from)
    if (result[place] !== from || taken.has(to)) continue
    result[place] = to
    taken.add(to).delete(from)
  }
  return result
}

/** How to read a file. Whatever is left out is detected, so `{}` detects everything. */
export const readOptionsSchema = cellChoices.extend({
  /** A workbook's sheet, or a file within a zip archive. */
  sheet: z.string().optional(),
  encoding: z.string().max(40).optional(),
  separator: z
    .string()
    .regex(/^(?:[^"\r\n\ufeff]?| {2})$/, 'A separator is one character, and not a quote or a line end.')
    .optional(),
  quote: z.enum(quotes).optional(),
  /** False ends every row at its line's end, even within quotes. */
  multiline: z.boolean().optional(),
  /** How many lines stand above the table. */
  skipLines: z.number().int().min(0).optional(),
  header: z.boolean().optional(),
  /** The least number of columns, for a file whose later rows have more cells than its first. */
  width: z.number().int().min(1).max(20_000).optional(),
  keepTotals: z.boolean().optional(),
  /** Comments, units and repeated headers among the rows, and notes below them. */
  keepNotes: z.boolean().optional(),
  keepEmptyRows: z.boolean().optional(),
  keepEmptyColumns: z.boolean().optional(),
  /** Rows with more cells than the table has columns. They lose the extra cells. */
  keepLongRows: z.boolean().optional(),
  renames: renamesSchema.optional(),
  /** By the names that they have once renamed. */
  columns: z.array(columnChoices).optional()
})

export type ReadOptions = z.infer<typeof readOptionsSchema>
export type ColumnChoices = z.infer<typeof columnChoices>
/** All that applies to one column. */
export type AppliedChoices = ColumnChoices & {
  /** The file declares the column to be text, whatever its cells look like. */
  declaredText?: boolean
}
export type ReadRemedy = Remedy<Partial<ReadOptions>>
export type ReadWarning = Warning<Partial<ReadOptions>>

const DECISIONS = new Set(['missing-codes', 'limits', 'dash-as-zero', 'dash-as-missing', 'words-as-missing'])

/** Whether a note tells what Margin decided, as opposed to warning of what it could not. */
export function isDecision({ code }: Pick<Warning, 'code'>): boolean {
  return DECISIONS.has(code)
}

/** Choices that can rename the columns, and so void the choices that were made for them. */
const RENAMING = ['sheet', 'encoding', 'separator', 'quote', 'skipLines', 'header']

/** The options after a remedy or a user's choice. */
export function changeReadOptions(options: ReadOptions, change: Partial<ReadOptions>): ReadOptions {
  const { columns, ...general } = options
  const { skipLines, header, width, ...ofAnySheet } = general
  const kept = 'sheet' in change ? ofAnySheet : RENAMING.some((key) => key in change) ? general : options
  return mergeReadOptions(kept, change)
}

/** A column's new choices join its earlier ones. */
export function mergeReadOptions(options: ReadOptions, change: Partial<ReadOptions>): ReadOptions {
  const columns = new Map(options.columns?.map((column) => [column.name, column]))
  for (const column of change.columns ?? [])
    columns.set(column.name, withoutUnset({ ...columns.get(column.name), ...column }))
  const chosen = [...columns.values()].filter((column) => Object.keys(column).length > 1)
  return withoutUnset({ ...options, ...change, columns: chosen.length > 0 ? chosen : undefined })
}

function withoutUnset<Choices extends object>(choices: Choices): Choices {
  return Object.fromEntries(Object.entries(choices).filter(([, value]) => value !== undefined)) as Choices
}

export function columnRemedy(label: string, choices: ColumnChoices): ReadRemedy {
  return { label, change: { columns: [choices] } }
}

/** A column's own choices, over those for the whole file. */
export function choicesFor(options: ReadOptions, name: string): AppliedChoices {
  const own = findNamed(options.columns, name)
  const inherited = (list: string[] = [], overridden: string[] = []): string[] =>
    list.filter((marker) => !overridden.includes(marker))
  return {
    name,
    type: own?.type,
    decimalMark: own?.decimalMark ?? options.decimalMark,
    dateOrder: own?.dateOrder ?? options.dateOrder,
    firstYear: own?.firstYear ?? options.firstYear,
    dash: own?.dash ?? options.dash,
    mergeLevels: own?.mergeLevels ?? options.mergeLevels,
    gaps: [...inherited(options.gaps, own?.notGaps), ...(own?.gaps ?? [])],
    notGaps: [...inherited(options.notGaps, own?.gaps), ...(own?.notGaps ?? [])]
  }
}

export type InputFormat = 'text' | 'gzip' | 'zip' | 'xlsx' | 'parquet' | 'libsvm'

/** The format says where the rows are and what the columns are called, so there is no header or title to find. */
export function declaresShape(format: InputFormat): boolean {
  return format === 'parquet' || format === 'libsvm'
}

/** How a file was read, whether by detection or by choice. */
export interface Detected {
  format: InputFormat
  /** A workbook's sheets or an archive's files. Empty for the other formats. */
  sheets: string[]
  sheet: string | null
  /** These three are null unless the file is delimited text. */
  encoding: string | null
  separator: string | null
  quote: Quote | null
  skipLines: number
  header: boolean
  /** Null where no column shows one. */
  decimalMark: DecimalMark | null
  dateOrder: DateOrder | null
  /** The version of Margin that read the file. Versions before 2.0.0 did not record it. */
  readBy?: string
}

export const dateOrderWords = { dmy: 'day first', mdy: 'month first', ymd: 'year first' }

export function separatorWords(separator: string): string {
  const words = ['tabs', 'semicolons', 'bars', 'commas', 'spaces', 'two or more spaces', 'nothing']
  return words[Object.values<string>(separators).indexOf(separator)] ?? JSON.stringify(separator)
}

/** "UTF-8", "separated by semicolons", "decimal comma" … */
export function describeDetected(detected: Detected): string[] {
  const { format, sheet, encoding, separator, skipLines, header, decimalMark, dateOrder } = detected
  return [
    {
      text: '',
      gzip: 'gzip',
      zip: `“${sheet}” in a zip archive`,
      xlsx: `sheet “${sheet}”`,
      parquet: 'Parquet',
      libsvm: 'LIBSVM'
    }[format],
    encoding?.toUpperCase(),
    separator && `separated by ${separatorWords(separator)}`,
    !declaresShape(format) && (header ? `names on line ${skipLines + 1}` : 'no header'),
    decimalMark && `decimal ${decimalMark === '.' ? 'point' : 'comma'}`,
    dateOrder && `dates ${dateOrderWords[dateOrder]}`
  ].filter((part): part is string => Boolean(part))
}
