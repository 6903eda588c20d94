// The user's options for reading a file, and the record of how the file was actually read.
import { z } from 'zod'
import type { Remedy, Warning } from '../errors'
import { findNamed, indexOfName } from '../named'
import { columnTypes } from './table'

export const decimalMarks = ['.', ','] as const
export type DecimalMark = (typeof decimalMarks)[number]

export const dateOrders = ['dmy', 'mdy', 'ymd'] as const
export type DateOrder = (typeof dateOrders)[number]

export const dashMeanings = ['zero', 'missing'] as const
export type DashMeaning = (typeof dashMeanings)[number]

/** A time with a zone is either read by its local clock, or converted to UTC. */
export const zoneReadings = ['local', 'utc'] as const
export type ZoneReading = (typeof zoneReadings)[number]

export const quotes = ['"', "'", 'none'] as const
export type Quote = (typeof quotes)[number]

/** The separators that have a name. Any other single character can be chosen too. */
export const separators = {
  tab: '\t',
  semicolon: ';',
  bar: '|',
  comma: ',',
  /** Any run of spaces or tabs separates two cells. */
  spaces: ' ',
  /** Two or more spaces separate two cells, so a cell may contain single spaces. */
  aligned: '  ',
  /** Each line is one cell. */
  none: ''
} as const

const markers = z
  .array(z.string().regex(/^[^=]{0,200}$/, 'A marker has at most 200 characters, and no “=”.'))
  .max(100)

/** Choices for the whole file, which a column's own choices override. */
const cellChoices = z.strictObject({
  decimalMark: z.enum(decimalMarks).optional(),
  dateOrder: z.enum(dateOrders).optional(),
  timeZones: z.enum(zoneReadings).optional(),
  /** The first year of the 100-year window for two-digit years. */
  firstYear: z
    .number()
    .int()
    .refine((year) => year >= 1900 && year <= 2000, 'The first year must be from 1900 to 2000.')
    .optional(),
  /** Extra markers for missing values, in addition to the usual ones. */
  gaps: markers.optional(),
  /** Usual markers, and sentinels such as −999, that must be read as real values. */
  notGaps: markers.optional(),
  /** What a dash among numbers stands for. */
  dash: z.enum(dashMeanings).optional(),
  /** False keeps apart the levels that differ only by case or padding. */
  mergeLevels: z.boolean().optional()
})

const columnChoices = cellChoices.extend({ name: z.string(), type: z.enum(columnTypes).optional() })

/** The file's column `from` is renamed to `to`. A rename is skipped if the file lacks `from`, or already has `to`. */
export const renamesSchema = z.array(z.strictObject({ from: z.string(), to: z.string().min(1) })).max(20_000)
export type Rename = z.infer<typeof renamesSchema>[number]

export function applyRenames(names: string[], renames: Rename[] = []): string[] {
  const result = [...names]
  const taken = new Set(names)
  for (const { from, to } of renames) {
    const index = indexOfName(names, from)
    if (result[index] !== from || taken.has(to)) continue
    result[index] = to
    taken.add(to)
    taken.delete(from)
  }
  return result
}

/** How to read a file. Omitted options are detected, so `{}` detects everything. */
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
  /** The number of lines above the table. */
  skipLines: z.number().int().min(0).optional(),
  header: z.boolean().optional(),
  /** The minimum number of columns, for a file whose later rows have more cells than its first rows. */
  width: z.number().int().min(1).max(20_000).optional(),
  keepTotals: z.boolean().optional(),
  /** True reads comments, units, repeated headers and footnotes as data. */
  keepNotes: z.boolean().optional(),
  keepEmptyRows: z.boolean().optional(),
  keepEmptyColumns: z.boolean().optional(),
  /** True keeps the rows that have more cells than the table has columns. They lose the extra cells. */
  keepLongRows: z.boolean().optional(),
  renames: renamesSchema.optional(),
  /** The choices for individual columns, identified by their names after `renames`. */
  columns: z.array(columnChoices).optional()
})

export type ReadOptions = z.infer<typeof readOptionsSchema>
export type ColumnChoices = z.infer<typeof columnChoices>
/** The choices for one column, combined with the file-wide choices. */
export type AppliedChoices = ColumnChoices & Declaration

/** What a file's format says of a column, whatever its cells look like. */
export interface Declaration {
  /** "text" keeps cells that look like numbers or dates, with a warning. "levels" does so without one. */
  declared?: 'text' | 'levels'
  /** The format leaves out zeros, so 0 is never a code for a missing value. */
  isSparse?: boolean
}

export type ReadRemedy = Remedy<Partial<ReadOptions>>
export type ReadWarning = Warning<Partial<ReadOptions>>

const DECISIONS = new Set([
  'clock-times',
  'time-zones',
  'missing-codes',
  'limits',
  'dash-as-zero',
  'dash-as-missing',
  'words-as-missing'
])

/** Whether a warning only reports a decision that Margin made, and not a problem. */
export function isDecision({ code }: Pick<Warning, 'code'>): boolean {
  return DECISIONS.has(code)
}

/** Changing one of these options can change the column names, which invalidates the choices for individual columns. */
const RENAMING_OPTIONS = ['encoding', 'separator', 'quote', 'skipLines', 'header']

/** Applies a remedy or a user's choice, and drops the options that the change invalidates. */
export function changeReadOptions(options: ReadOptions, change: Partial<ReadOptions>): ReadOptions {
  const { columns, ...withoutColumns } = options
  if ('sheet' in change) {
    const { skipLines, header, width, ...forAnySheet } = withoutColumns
    return mergeReadOptions(forAnySheet, change)
  }
  const mayRenameColumns = RENAMING_OPTIONS.some((key) => key in change)
  return mergeReadOptions(mayRenameColumns ? withoutColumns : options, change)
}

/** Merges `change` into `options`, column by column. An option that `change` sets to undefined is removed. */
export function mergeReadOptions(options: ReadOptions, change: Partial<ReadOptions>): ReadOptions {
  const columnsByName = new Map(options.columns?.map((column) => [column.name, column]))
  for (const column of change.columns ?? [])
    columnsByName.set(column.name, withoutUndefined({ ...columnsByName.get(column.name), ...column }))
  const hasMoreThanName = (column: ColumnChoices): boolean => Object.keys(column).length > 1
  const columns = [...columnsByName.values()].filter(hasMoreThanName)
  return withoutUndefined({ ...options, ...change, columns: columns.length > 0 ? columns : undefined })
}

function withoutUndefined<Choices extends object>(choices: Choices): Choices {
  return Object.fromEntries(Object.entries(choices).filter(([, value]) => value !== undefined)) as Choices
}

export function columnRemedy(label: string, choices: ColumnChoices): ReadRemedy {
  return { label, change: { columns: [choices] } }
}

/** Returns the choices that apply to one column. Column choices override file-wide choices. */
export function choicesFor(options: ReadOptions, name: string): AppliedChoices {
  const column = findNamed(options.columns, name)
  const { gaps = [], notGaps = [] } = column ?? {}
  const fileGaps = options.gaps?.filter((marker) => !notGaps.includes(marker)) ?? []
  const fileNotGaps = options.notGaps?.filter((marker) => !gaps.includes(marker)) ?? []
  return {
    name,
    type: column?.type,
    decimalMark: column?.decimalMark ?? options.decimalMark,
    dateOrder: column?.dateOrder ?? options.dateOrder,
    timeZones: column?.timeZones ?? options.timeZones,
    firstYear: column?.firstYear ?? options.firstYear,
    dash: column?.dash ?? options.dash,
    mergeLevels: column?.mergeLevels ?? options.mergeLevels,
    gaps: [...fileGaps, ...gaps],
    notGaps: [...fileNotGaps, ...notGaps]
  }
}

export type InputFormat = 'text' | 'gzip' | 'zip' | 'xlsx' | 'parquet' | 'json' | 'libsvm'

/** Whether the format defines its rows and column names, so that no header or title lines need to be detected. */
export function declaresShape(format: InputFormat): boolean {
  return format === 'parquet' || format === 'json' || format === 'libsvm'
}

/** How a file was read, whether by detection or by choice. */
export interface Detected {
  format: InputFormat
  /** The sheets of a workbook, or the files in an archive. Empty for other formats. */
  sheets: string[]
  sheet: string | null
  /** `encoding`, `separator` and `quote` are null unless the file is delimited text. */
  encoding: string | null
  separator: string | null
  quote: Quote | null
  skipLines: number
  header: boolean
  /** `decimalMark` and `dateOrder` are null if the columns do not determine them. */
  decimalMark: DecimalMark | null
  dateOrder: DateOrder | null
  /** The version of Margin that read the file. Versions before 2.0.0 did not record it. */
  readBy?: string
}

export const dateOrderWords = { dmy: 'day first', mdy: 'month first', ymd: 'year first' }

const SEPARATOR_WORDS = new Map<string, string>([
  [separators.tab, 'tabs'],
  [separators.semicolon, 'semicolons'],
  [separators.bar, 'bars'],
  [separators.comma, 'commas'],
  [separators.spaces, 'spaces'],
  [separators.aligned, 'two or more spaces'],
  [separators.none, 'nothing']
])

export function separatorWords(separator: string): string {
  return SEPARATOR_WORDS.get(separator) ?? JSON.stringify(separator)
}

/** Names a file, or one sheet of it, among several that are stacked. */
export function partName(fileName: string, { sheet }: ReadOptions): string {
  return sheet === undefined ? fileName : `${fileName}/${sheet}`
}
