import type { FileCell } from '#core/table/batch'
import { SERIAL_OF_1970 } from '#core/table/parse-date'
import { formatDate } from '#core/table/table'
import type { ZipEntry } from '../bytes/zip'
import { elementsOf, unescaped } from './xml'

/** What a number means under a cell's format: itself in full, or the text of a date, a time or a padded code. */
export type NumberFormat = (value: number) => FileCell

/** One format for each style of cell. Only its style tells a date from a number. */
export async function numberFormats(
  file: string,
  styles: ZipEntry | undefined,
  from1904: boolean
): Promise<NumberFormat[]> {
  const elements = await elementsOf(file, styles, ['numFmt', 'cellXfs', 'xf', 'cellStyles'])
  const start = elements.findIndex(({ name }) => name === 'cellXfs')
  const codes = new Map<number, string>()
  for (const { name, attributes } of elements.slice(0, Math.max(0, start)))
    if (name === 'numFmt') codes.set(Number(attributes.numFmtId), unescaped(attributes.formatCode ?? ''))
  const after = start < 0 ? [] : elements.slice(start + 1)
  return after
    .filter(({ name }) => name === 'xf')
    .map(({ attributes }) => Number(attributes.numFmtId))
    .map((id) => formatOf(codes.get(id) ?? builtInCode(id), from1904))
}

/** Enough of each built-in format to tell its kind (ECMA-376, part 1, 18.8.30). */
function builtInCode(id: number): string {
  const within = (low: number, high: number): boolean => id >= low && id <= high
  if (id === 46) return '[h]:mm:ss'
  if (within(18, 21) || within(32, 33) || within(45, 47)) return 'h:mm'
  return within(14, 22) || within(27, 36) || within(50, 58) ? 'yyyy-mm-dd' : 'General'
}

function formatOf(code: string, from1904: boolean): NumberFormat {
  const bare = code
    .slice(0, 300)
    .replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general/gi, '')
    .split(';')[0]
  if (/^0{2,}$/.test(bare))
    return (value) =>
      Number.isSafeInteger(value) && value >= 0 ? String(value).padStart(bare.length, '0') : value
  if (/[yd]|mmm/i.test(bare)) return (value) => dateText(value, from1904)
  if (!/[hs]|\[m/i.test(bare)) return (value) => value
  // A moment may be formatted to show only its time of day.
  return (value) => (value > 366 && !bare.includes('[') ? dateText(value, from1904) : clockText(value))
}

const LAST_SERIAL = 2_958_465

function dateText(serial: number, from1904: boolean): FileCell {
  if (serial < 0 || serial > LAST_SERIAL - (from1904 ? 1462 : 0)) return serial
  // The 1900 system counts a 29 February 1900, which never was.
  const days = serial - SERIAL_OF_1970 + (from1904 ? 1462 : serial < 60 ? 1 : 0)
  return formatDate(days, Math.round(days * 86_400_000) % 86_400_000 !== 0)
}

/** A strict workbook holds a time of day as ISO text, with all the decimals of a double. */
export function isoCellText(text: string): string {
  const time = /^T?(\d\d):(\d\d):(\d\d(?:\.\d+)?)Z?$/.exec(text)
  return time ? clockText((+time[1] * 3600 + +time[2] * 60 + +time[3]) / 86_400) : text
}

function clockText(days: number): string {
  const seconds = Math.round(Math.abs(days) * 86_400)
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60]
  return (days < 0 ? '-' : '') + parts.map((part) => String(part).padStart(2, '0')).join(':')
}
