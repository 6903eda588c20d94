// Finds which rows of two tables have the same key.
import { concatenate } from '../numeric/arrays'
import { Dictionary } from '../table/dictionary'
import { groupByColumn, type Groups, groupValues, intersectGroups } from '../table/group-rows'
import { levelKey } from '../table/level-column'
import { cellAt, type Column, hasLevels, MISSING } from '../table/table'
import { NO_GROUP } from './aggregates'

/** One column of a key in both tables. `listed` is on the primary-key side, and `referring` on the foreign-key side. */
export interface KeyPair {
  listed: Column
  referring: Column
}

/** The group of each row of both tables. Rows with the same key share a group, and one with a missing key has none. */
export interface KeyGroups {
  listed: Int32Array
  referring: Int32Array
  groupCount: number
}

/** A column's distinct cells as texts, and each row's index among them. */
export function distinctTexts(column: Column): { texts: string[]; codes: Int32Array } {
  if (hasLevels(column)) return { texts: column.levels, codes: column.codes }
  const { groupOfRow, firstRows } = groupByColumn(column)
  const texts = Array.from(firstRows, (row) => String(cellAt(column, row) ?? ''))
  return { texts, codes: groupOfRow.map((group) => (texts[group] === '' ? MISSING : group)) }
}

/** A column of numbers has lost any leading zeros, so against one, the code 007 counts as 7. */
export function lenientKey(text: string, againstNumbers: boolean): string {
  return againstNumbers ? text.replace(/^0+(?=\d+$)/, '') : levelKey(text)
}

/**
 * Finds each referring text among the listed ones. One without an exact match may differ in case or leading zeros,
 * unless such a difference tells any two listed texts apart.
 */
function findTexts(listed: string[], referring: string[], againstNumbers: boolean): Int32Array {
  const dictionary = new Dictionary()
  for (const text of listed) dictionary.codeOf(text)
  const codes = new Int32Array(referring.length)
  for (let at = 0; at < referring.length; at++) codes[at] = dictionary.find(referring[at]) ?? MISSING
  if (!codes.includes(MISSING)) return codes
  const lenient = new Dictionary()
  for (const text of listed) lenient.codeOf(lenientKey(text, againstNumbers))
  if (lenient.texts.length < listed.length) return codes
  return codes.map((code, at) =>
    code === MISSING ? (lenient.find(lenientKey(referring[at], againstNumbers)) ?? MISSING) : code
  )
}

/** Gives one number for each listed row and then each referring row. It is NaN where no match is possible. */
function comparableCells({ listed, referring }: KeyPair): Float64Array {
  if (!hasLevels(listed) && !hasLevels(referring) && listed.type === referring.type)
    return concatenate<Float64Array>([listed.values, referring.values], Float64Array)
  const first = distinctTexts(listed)
  const second = distinctTexts(referring)
  const found = findTexts(first.texts, second.texts, listed.type === 'number' || referring.type === 'number')
  const offset = first.codes.length
  const cells = new Float64Array(offset + second.codes.length)
  for (let row = 0; row < offset; row++) cells[row] = first.codes[row] === MISSING ? NaN : first.codes[row]
  for (let row = 0; row < second.codes.length; row++) {
    const code = second.codes[row] === MISSING ? MISSING : found[second.codes[row]]
    cells[offset + row] = code === MISSING ? NaN : code
  }
  return cells
}

export function matchKeys(pairs: KeyPair[], listedRowCount: number): KeyGroups {
  const cellsByPair = pairs.map(comparableCells)
  const { groupOfRow, firstRows }: Groups = cellsByPair.map(groupValues).reduce(intersectGroups)
  for (const cells of cellsByPair)
    for (let row = 0; row < cells.length; row++) if (Number.isNaN(cells[row])) groupOfRow[row] = NO_GROUP
  return {
    listed: groupOfRow.subarray(0, listedRowCount),
    referring: groupOfRow.subarray(listedRowCount),
    groupCount: firstRows.length
  }
}
