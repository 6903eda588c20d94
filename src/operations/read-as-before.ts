// Reads next month's file with the choices, names and types of this month's.
import { findNamed, without } from '#core/named'
import { matchColumns } from '#core/predict/match-columns'
import { parseNumber } from '#core/table/parse-number'
import {
  choicesFor,
  type ColumnChoices,
  mergeReadOptions,
  type ReadOptions,
  type ReadWarning,
  type Rename
} from '#core/table/read-options'
import { type Column, countMissing, hasLevels } from '#core/table/table'
import { stage, type Work } from '#core/work'
import type { Source } from '#files/read/bytes/source'
import { type ReadResult, readTable } from '#files/read/read-table'
import { type EarlierReading, layoutAsBefore } from './layout-as-before'

interface ReadResultWithOptions extends ReadResult {
  /** The options that gave this result. */
  options: ReadOptions
}

export interface NextFileResult extends ReadResultWithOptions {
  /** The file's own names, before any is renamed. */
  names: string[]
}

/** The renames that apply to this file: the `known` ones first, and then those that only correct case and padding. */
function renamesFor(fileNames: string[], wantedNames: string[], known: Rename[]): Rename[] {
  const candidates = [...known]
  for (const [index, match] of matchColumns(wantedNames, fileNames, []).entries())
    if (typeof match === 'number') candidates.push({ from: fileNames[match], to: wantedNames[index] })

  const spare = new Set(without(fileNames, wantedNames))
  const lacking = new Set(without(wantedNames, fileNames))
  const renames: Rename[] = []
  for (const { from, to } of candidates) {
    if (!spare.has(from) || !lacking.has(to)) continue
    spare.delete(from)
    lacking.delete(to)
    renames.push({ from, to })
  }
  return renames
}

/** The choice that gives a column its earlier type, unless it has that or the user chose one. */
function typeAsBefore(column: Column, earlier: ColumnChoices, chosen: ReadOptions): ColumnChoices[] {
  const { name, type } = earlier
  const isAlike = type === column.type || (hasLevels(column) && type === 'text')
  return isAlike || findNamed(chosen.columns, name)?.type ? [] : [{ name, type }]
}

/** The choices that make a column's dashes and codes stand for what they did, unless the user chose otherwise. */
function placeholdersAsBefore(column: Column, earlier: ColumnChoices, chosen: ReadOptions): ColumnChoices[] {
  if (column.type !== 'number') return []
  const { name, values } = column
  const { dash: chosenDash, notGaps = [] } = choicesFor(chosen, name)
  const changes: ColumnChoices[] = []
  if (!chosenDash && column.dash && earlier.dash && column.dash !== earlier.dash)
    changes.push({ name, dash: earlier.dash })
  // Unlike `includes`, `indexOf` never finds the NaN that a marker of words gives.
  const isStillNumber = (code: string): boolean => values.indexOf(parseNumber(code)) >= 0
  const codes = without(earlier.gaps ?? [], notGaps).filter(isStillNumber)
  if (codes.length > 0) changes.push({ name, gaps: [...(column.gaps ?? []), ...codes] })
  return changes
}

/** Where cells read in two ways, the choices that take the way of the earlier file. */
function ambiguitiesAsBefore(warnings: ReadWarning[], before: EarlierReading): ColumnChoices[] {
  const alternatives = warnings
    .filter(({ code }) => code === 'ambiguous-dates' || code === 'ambiguous-number')
    .flatMap(({ remedies = [] }) => remedies)
    .flatMap(({ change }) => change.columns ?? [])
  return alternatives.filter(({ name, dateOrder, decimalMark }) => {
    const earlier = findNamed(before.columns, name)
    return dateOrder ? dateOrder === earlier?.dateOrder : decimalMark === earlier?.decimalMark
  })
}

/** The choices that it takes for the file's columns to be read as the earlier file's were. */
function corrections(
  { table, warnings }: ReadResult,
  before: EarlierReading,
  chosen: ReadOptions
): ColumnChoices[] {
  // A new column is compared with itself, and so needs no correction.
  const earlierOf = (column: Column): ColumnChoices => findNamed(before.columns, column.name) ?? column
  return [
    ...table.columns.flatMap((column) => typeAsBefore(column, earlierOf(column), chosen)),
    ...ambiguitiesAsBefore(warnings, before),
    ...table.columns.flatMap((column) => placeholdersAsBefore(column, earlierOf(column), chosen))
  ]
}

/** Reads the file again with more choices for its columns. With none, the result stays as it is. */
async function rereadWith(
  source: Source,
  result: ReadResultWithOptions,
  columns: ColumnChoices[],
  work: Work
): Promise<ReadResultWithOptions> {
  if (columns.length === 0) return result
  const options = mergeReadOptions(result.options, { columns })
  return { ...(await readTable(source, options, work)), options }
}

/** An earlier decimal mark or order of dates gives way in each column that has fewer missing values without it. */
async function betterNotations(
  source: Source,
  { table, warnings, options }: ReadResultWithOptions,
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
  const detectingOptions = mergeReadOptions(options, {
    decimalMark: undefined,
    dateOrder: undefined,
    columns: onlyChosen
  })
  const { table: detected } = await readTable(source, detectingOptions, work)
  return detected.columns.flatMap((column): ColumnChoices[] => {
    const withEarlierNotation = findNamed(table.columns, column.name)
    if (!withEarlierNotation || countMissing(column) >= countMissing(withEarlierNotation)) return []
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
): Promise<NextFileResult> {
  const { options: layoutOptions, names } = await layoutAsBefore(source, before, chosen, work)
  const wantedNames = before.columns.map(({ name }) => name)
  const knownRenames = [...(chosen.renames ?? []), ...(before.options.renames ?? [])]
  const renames = renamesFor(names, wantedNames, knownRenames)
  const presentNames = new Set([...names, ...renames.map(({ to }) => to)])
  const earlierOptions = mergeReadOptions(layoutOptions, {
    columns: before.options.columns?.filter(({ name }) => presentNames.has(name)),
    renames: renames.length > 0 ? renames : undefined
  })
  const options = mergeReadOptions(earlierOptions, { columns: chosen.columns })

  // Most files need only the first reading.
  const first = { ...(await readTable(source, options, stage(work, 0, 0.56))), options }
  const corrected = await rereadWith(
    source,
    first,
    corrections(first, before, chosen),
    stage(work, 0.56, 0.8)
  )
  const notations = await betterNotations(source, corrected, chosen, stage(work, 0.8, 0.9))
  const final = await rereadWith(source, corrected, notations, stage(work, 0.9, 1))
  return { ...final, names }
}
