// Decides how each column of several files is to be read, as if the files had been one.
import { findNamed } from '#core/named'
import { sumOf } from '#core/numeric/statistics'
import type { EarlierReading } from '#core/steps/document'
import { unanimous } from '#core/table/conventions'
import { Dictionary } from '#core/table/dictionary'
import { levelTypeByCounts } from '#core/table/levels'
import { areFewEnoughForTypos } from '#core/table/number-collector'
import { parseClock } from '#core/table/clock'
import { scanDate } from '#core/table/parse-date'
import { NumberCell, scanNumber } from '#core/table/parse-number'
import { type Column, type ColumnType, countMissing, hasLevels, type LevelColumn } from '#core/table/table'
import type { ReadResult } from '#files/read/read-table'

/** A workbook's dates from 1954 to 2119 are numbers in this range, if their cells have lost their format. */
const SERIAL_DATES = { min: 20_000, max: 80_000 }

const scanned = new NumberCell()

const countFilled = (column: Column): number =>
  (hasLevels(column) ? column.codes : column.values).length - countMissing(column)

/** Counts the cells that cannot be read as this type. One code such as 007 rules numbers out altogether. */
function countMisfits(column: Column, type: 'number' | 'date'): number {
  if (column.type === type) return 0
  if (!hasLevels(column)) {
    const isNoDate = (value: number): boolean => value < SERIAL_DATES.min || value > SERIAL_DATES.max
    return type === 'date' ? column.values.filter(isNoDate).length : countFilled(column)
  }
  const weights = column.levels.map((level) => {
    if (type === 'date') return scanDate(level) ? 0 : 1
    if (!scanNumber(level, scanned)) return Number.isNaN(parseClock(level)) ? 1 : 0
    return scanned.looksLikeCode ? Infinity : 0
  })
  return column.codes.reduce((sum, code) => sum + (weights[code] ?? 0), 0)
}

/** Returns "category" for any kind of levels. `levelTypeOfAll` tells the two kinds apart once every file has levels. */
function commonType(columns: Column[]): ColumnType {
  const filledCount = sumOf(columns.map(countFilled))
  const fits = (type: 'number' | 'date'): boolean => {
    if (!columns.some((column) => column.type === type)) return false
    const misfitCount = sumOf(columns.map((column) => countMisfits(column, type)))
    return misfitCount < filledCount && areFewEnoughForTypos(misfitCount, filledCount - misfitCount)
  }
  return (['date', 'number'] as const).find(fits) ?? 'category'
}

export function levelTypeOfAll(columns: LevelColumn[]): LevelColumn['type'] {
  const dictionary = new Dictionary()
  for (const { levels } of columns) for (const level of levels) dictionary.codeOf(level)
  return levelTypeByCounts(dictionary.texts.length, sumOf(columns.map(countFilled)))
}

/** Groups the files' columns by name. Columns without values are left out, since they say nothing. */
export function filledColumnsByName(files: ReadResult[]): Map<string, Column[]> {
  const columns = files.flatMap(({ table }) => table.columns).filter((column) => countFilled(column) > 0)
  return Map.groupBy(columns, ({ name }) => name)
}

function hasAmbiguousNotation({ warnings }: ReadResult, name: string): boolean {
  return warnings
    .filter(({ code }) => code === 'ambiguous-dates' || code === 'ambiguous-number')
    .some(({ remedies = [] }) => remedies.some(({ change }) => findNamed(change.columns, name)))
}

/**
 * Makes a function that says how a file's columns should have been read. The notation of an ambiguous cell is taken
 * only from files with the same separator, since others may come from another country.
 */
export function commonColumns(files: ReadResult[]): (file: ReadResult) => EarlierReading['columns'] {
  const shared = Array.from(filledColumnsByName(files), ([name, columns]) => ({
    name,
    type: commonType(columns),
    timeZones:
      unanimous(columns.map((column) => (column.type === 'date' ? column.timeZones : undefined))) ?? 'local',
    gaps: [...new Set(columns.flatMap(({ gaps = [] }) => gaps))],
    dash: unanimous(columns.map((column) => (column.type === 'number' ? column.dash : undefined)))
  }))
  const notationsIn = (alike: ReadResult[]): EarlierReading['columns'] =>
    shared.map((column) => {
      const clear = alike
        .filter((file) => !hasAmbiguousNotation(file, column.name))
        .flatMap(({ table }) => findNamed(table.columns, column.name) ?? [])
      return {
        ...column,
        decimalMark: unanimous(
          clear.map((other) => (other.type === 'number' ? other.decimalMark : undefined))
        ),
        dateOrder: unanimous(clear.map((other) => (other.type === 'date' ? other.dateOrder : undefined)))
      }
    })
  const bySeparator = Map.groupBy(files, ({ detected }) => detected.separator)
  const notations = new Map(Array.from(bySeparator, ([separator, alike]) => [separator, notationsIn(alike)]))
  return ({ table, detected }) =>
    (notations.get(detected.separator) ?? []).flatMap((column) => {
      const own = findNamed(table.columns, column.name)
      if (!own) return []
      // An empty column keeps its type. So does a category or a text, until `withSameLevelTypes` chooses between them.
      const keepsType = countFilled(own) === 0 || (hasLevels(own) && column.type === 'category')
      return [keepsType ? { ...column, type: own.type } : column]
    })
}
