// Reads a new file with the options, column names and types of an earlier file, such as last month's export.
import { findNamed, without } from '#core/named'
import { matchColumns } from '#core/predict/match-columns'
import type { EarlierReading } from '#core/steps/document'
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
import { layoutAsBefore } from './layout-as-before'

export interface ReadResultWithOptions extends ReadResult {
  /** The options that gave this result. */
  options: ReadOptions
}

/** Returns the renames for this file. The `known` renames have priority over corrections of case and padding. */
export function renamesFor(fileNames: string[], wantedNames: string[], known: Rename[]): Rename[] {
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

/** Returns the choice that restores a column's earlier type, or nothing if the type matches or the user chose one. */
function typeAsBefore(column: Column, earlier: ColumnChoices, chosen: ReadOptions): ColumnChoices[] {
  const { name, type } = earlier
  const isAlike = type === column.type || (hasLevels(column) && type === 'text')
  return isAlike || findNamed(chosen.columns, name)?.type ? [] : [{ name, type }]
}

/**
 * Returns the choices that give a column's dashes and sentinels their earlier meaning, unless the user chose otherwise.
 */
function placeholdersAsBefore(column: Column, earlier: ColumnChoices, chosen: ReadOptions): ColumnChoices[] {
  if (column.type !== 'number') return []
  const { name, values } = column
  const { dash: chosenDash, notGaps = [] } = choicesFor(chosen, name)
  const changes: ColumnChoices[] = []
  if (!chosenDash && column.dash && earlier.dash && column.dash !== earlier.dash)
    changes.push({ name, dash: earlier.dash })
  // A marker that is a word parses as NaN. `includes` would match that to missing values, but `indexOf` does not.
  const isStillNumber = (marker: string): boolean => values.indexOf(parseNumber(marker)) >= 0
  const sentinels = without(earlier.gaps ?? [], notGaps).filter(isStillNumber)
  if (sentinels.length > 0) changes.push({ name, gaps: [...(column.gaps ?? []), ...sentinels] })
  return changes
}

/** Lists the other readings that the warnings with these codes offer. */
function alternativesTo(warnings: ReadWarning[], codes: ReadWarning['code'][]): ColumnChoices[] {
  return warnings
    .filter(({ code }) => codes.includes(code))
    .flatMap(({ remedies = [] }) => remedies)
    .flatMap(({ change }) => change.columns ?? [])
}

/** Returns the choices that resolve ambiguous numbers and dates in the same way as in the earlier file. */
function ambiguitiesAsBefore(warnings: ReadWarning[], before: EarlierReading): ColumnChoices[] {
  const alternatives = alternativesTo(warnings, ['ambiguous-dates', 'ambiguous-number'])
  return alternatives.filter(({ name, dateOrder, decimalMark }) => {
    const earlier = findNamed(before.columns, name)
    return dateOrder ? dateOrder === earlier?.dateOrder : decimalMark === earlier?.decimalMark
  })
}

/** Returns the choices that convert times with a zone to UTC, in the columns whose earlier times are in UTC. */
function zonesAsBefore(warnings: ReadWarning[], before: EarlierReading): ColumnChoices[] {
  return alternativesTo(warnings, ['time-zones']).filter(({ name }) => {
    const earlier = findNamed(before.columns, name)
    return earlier?.type === 'date' && earlier.timeZones !== 'local'
  })
}

/** Returns the choices that are needed to read the columns in the same way as in the earlier file. */
export function corrections(
  { table, warnings }: ReadResult,
  before: EarlierReading,
  chosen: ReadOptions
): ColumnChoices[] {
  // A new column is compared with itself, and so needs no correction.
  const earlierOf = (column: Column): ColumnChoices => findNamed(before.columns, column.name) ?? column
  return [
    ...table.columns.flatMap((column) => typeAsBefore(column, earlierOf(column), chosen)),
    ...ambiguitiesAsBefore(warnings, before),
    ...zonesAsBefore(warnings, before),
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

/**
 * Returns the detected decimal mark or date order for each column where it gives fewer missing values than the earlier
 * one.
 */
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

/** The progress fractions at which the steps of `readAsBefore` end. */
const FIRST_READ_END = 0.56
const CORRECTION_END = 0.8
const NOTATION_CHECK_END = 0.9

/** Reads a new file like the earlier one. `chosen` overrides the earlier options, and uses the earlier column names. */
export async function readAsBefore(
  source: Source,
  before: EarlierReading,
  chosen: ReadOptions,
  work: Work
): Promise<ReadResultWithOptions> {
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

  // Most files need only this first reading. The later steps usually return without reading.
  const first = { ...(await readTable(source, options, stage(work, 0, FIRST_READ_END))), options }
  const corrected = await rereadWith(
    source,
    first,
    corrections(first, before, chosen),
    stage(work, FIRST_READ_END, CORRECTION_END)
  )
  const notations = await betterNotations(
    source,
    corrected,
    chosen,
    stage(work, CORRECTION_END, NOTATION_CHECK_END)
  )
  return rereadWith(source, corrected, notations, stage(work, NOTATION_CHECK_END, 1))
}
