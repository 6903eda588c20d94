// Reads next month's file with the choices, names and types of this month's.
import { findNamed, without } from '#core/named'
import { matchColumns } from '#core/predict/match-columns'
import { parseNumber } from '#core/table/parse-number'
import {
  changeReadOptions,
  choicesFor,
  type ColumnChoices,
  mergeReadOptions,
  type ReadOptions,
  type Rename
} from '#core/table/read-options'
import { type Column, countMissing, hasLevels } from '#core/table/table'
import { stage, type Work } from '#core/work'
import type { Source } from '#files/read/bytes/source'
import { type ReadResult, readTable } from '#files/read/read-table'
import { type EarlierReading, layoutAsBefore } from './layout-as-before'

export interface ReadAsBefore extends ReadResult {
  /** Those that read it so. */
  options: ReadOptions
  /** The file's own, before any is renamed. */
  names: string[]
}

/** Those that apply to this file: the user's, the earlier ones, and those that only mend case and padding. */
function renamesFor(names: string[], wanted: string[], known: Rename[]): Rename[] {
  const renames: Rename[] = []
  const spare = new Set(without(names, wanted))
  const lacking = new Set(without(wanted, names))
  const add = ({ from, to }: Rename): void => {
    if (!spare.has(from) || !lacking.delete(to)) return
    spare.delete(from)
    renames.push({ from, to })
  }
  known.forEach(add)
  matchColumns(wanted, names, []).forEach(
    (place, at) => typeof place === 'number' && add({ from: names[place], to: wanted[at] })
  )
  return renames
}

/** What it takes for a column's dashes and codes to stand for what they did, unless the user chose otherwise. */
function standInsAsBefore(column: Column, earlier: ColumnChoices, chosen: ReadOptions): ColumnChoices[] {
  if (column.type !== 'number') return []
  const { name, values } = column
  const { dash, notGaps = [] } = choicesFor(chosen, name)
  const changes: ColumnChoices[] = []
  if (!dash && column.dash && earlier.dash && column.dash !== earlier.dash)
    changes.push({ name, dash: earlier.dash })
  const isStillNumber = (code: string): boolean => values.indexOf(parseNumber(code)) >= 0
  const codes = without(earlier.gaps ?? [], notGaps).filter(isStillNumber)
  if (codes.length > 0) changes.push({ name, gaps: [...(column.gaps ?? []), ...codes] })
  return changes
}

/** What it takes for a column to have its earlier type, and for cells that read two ways to be read as they were. */
function corrections(
  { table, warnings }: ReadResult,
  before: EarlierReading,
  chosen: ReadOptions
): ColumnChoices[] {
  const earlier = (name: string): ColumnChoices | undefined => findNamed(before.columns, name)
  const retyped = table.columns.flatMap((column): ColumnChoices[] => {
    const { name, type } = earlier(column.name) ?? column
    const alike = type === column.type || (hasLevels(column) && type === 'text')
    return alike || findNamed(chosen.columns, name)?.type ? [] : [{ name, type }]
  })
  const settled = warnings
    .filter(({ code }) => code === 'ambiguous-dates' || code === 'ambiguous-number')
    .flatMap(({ remedies = [] }) => remedies.flatMap(({ change }) => change.columns ?? []))
    .filter(({ name, dateOrder, decimalMark }) =>
      dateOrder ? dateOrder === earlier(name)?.dateOrder : decimalMark === earlier(name)?.decimalMark
    )
  const standIns = table.columns.flatMap((column) =>
    standInsAsBefore(column, earlier(column.name) ?? column, chosen)
  )
  return [...retyped, ...settled, ...standIns]
}

type Reading = Omit<ReadAsBefore, 'names'>

/** Reads the file, and once more if that takes `corrections`. */
async function readMended(
  source: Source,
  { before, chosen, options }: { before: EarlierReading; chosen: ReadOptions; options: ReadOptions },
  work: Work
): Promise<Reading> {
  const first = await readTable(source, options, stage(work, 0, 0.7))
  const mends = corrections(first, before, chosen)
  if (mends.length === 0) return { ...first, options }
  const mended = mergeReadOptions(options, { columns: mends })
  return { ...(await readTable(source, mended, stage(work, 0.7, 1))), options: mended }
}

/** An earlier decimal mark or order of dates gives way in each column that has fewer missing values without it. */
async function otherNotations(
  source: Source,
  { table, warnings, options }: Reading,
  chosen: ReadOptions,
  work: Work
): Promise<ColumnChoices[]> {
  const hasUnreadable = warnings.some(
    ({ code }) => code === 'unreadable-numbers' || code === 'unreadable-dates'
  )
  const hasNotation = [options, ...(options.columns ?? [])].some(
    ({ decimalMark, dateOrder }) => decimalMark ?? dateOrder
  )
  if (!hasUnreadable || !hasNotation) return []
  const onlyChosen = table.columns.map(({ name, type }) => {
    const { decimalMark, dateOrder } = choicesFor(chosen, name)
    return { name, type, decimalMark, dateOrder }
  })
  const detecting = mergeReadOptions(options, {
    decimalMark: undefined,
    dateOrder: undefined,
    columns: onlyChosen
  })
  const { table: detected } = await readTable(source, detecting, work)
  return detected.columns.flatMap((column): ColumnChoices[] => {
    const asCarried = findNamed(table.columns, column.name)
    if (!asCarried || countMissing(column) >= countMissing(asCarried)) return []
    if (column.type === 'number') return [{ name: column.name, decimalMark: column.decimalMark ?? '.' }]
    return column.type === 'date' ? [{ name: column.name, dateOrder: column.dateOrder ?? 'ymd' }] : []
  })
}

/** `chosen` overrides the earlier choices. Its columns go by their earlier names. */
export async function readAsBefore(
  source: Source,
  before: EarlierReading,
  chosen: ReadOptions,
  work: Work
): Promise<ReadAsBefore> {
  const { options: layout, names } = await layoutAsBefore(source, before, chosen, work)
  const wanted = before.columns.map(({ name }) => name)
  const renames = renamesFor(names, wanted, [...(chosen.renames ?? []), ...(before.options.renames ?? [])])
  const present = new Set([...names, ...renames.map(({ to }) => to)])
  const columns = before.options.columns?.filter(({ name }) => present.has(name))
  const named = mergeReadOptions(layout, { columns, renames: renames.length > 0 ? renames : undefined })
  const carried = changeReadOptions(named, { columns: chosen.columns })
  const first = await readMended(source, { before, chosen, options: carried }, stage(work, 0, 0.8))
  const notations = await otherNotations(source, first, chosen, stage(work, 0.8, 0.9))
  if (notations.length === 0) return { ...first, names }
  const options = mergeReadOptions(first.options, { columns: notations })
  return { ...(await readTable(source, options, stage(work, 0.9, 1))), options, names }
}
