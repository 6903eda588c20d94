// Groups the rows that are equal in some columns. Missing values are equal to each other.
import { hashOf } from '../numeric/hash'
import { areWholeNumbers, minAndMax } from '../numeric/statistics'
import { type Column, hasLevels } from './table'

/** Groups are numbered from 0, in the order of their first rows. */
export interface Groups {
  groupOfRow: Int32Array
  firstRows: Int32Array
}

const EMPTY = -1

/** Groups rows by whole numbers from −1 to below `limit`, such as the codes of levels. */
function groupCodes(codes: Int32Array, limit: number): Groups {
  const groupOfCode = new Int32Array(limit + 1).fill(EMPTY)
  const groupOfRow = new Int32Array(codes.length)
  const firstRows = new Int32Array(Math.min(limit + 1, codes.length))
  let count = 0
  for (let row = 0; row < codes.length; row++) {
    const slot = codes[row] + 1
    if (groupOfCode[slot] === EMPTY) {
      groupOfCode[slot] = count
      firstRows[count++] = row
    }
    groupOfRow[row] = groupOfCode[slot]
  }
  return { groupOfRow, firstRows: firstRows.slice(0, count) }
}

/**
 * Returns the values as offsets from the smallest, if they are whole numbers in a range no wider than twice their
 * count.
 */
function asDenseCodes(values: Float64Array): { codes: Int32Array; limit: number } | null {
  if (!areWholeNumbers(values)) return null
  const [min, max] = minAndMax(values)
  if (!Number.isFinite(max - min) || max - min > 2 * values.length) return null
  const codes = new Int32Array(values.length)
  for (let row = 0; row < values.length; row++)
    codes[row] = Number.isNaN(values[row]) ? -1 : values[row] - min
  return { codes, limit: max - min + 1 }
}

export function groupValues(values: Float64Array): Groups {
  const dense = asDenseCodes(values)
  if (dense) return groupCodes(dense.codes, dense.limit)
  // `slots` is a hash table of groups, with linear probing.
  const mask = 2 ** Math.ceil(Math.log2(1.5 * values.length + 1)) - 1
  const slots = new Int32Array(mask + 1).fill(EMPTY)
  const valueOfGroup = new Float64Array(values.length)
  const groupOfRow = new Int32Array(values.length)
  const firstRows = new Int32Array(values.length)
  let count = 0
  for (let row = 0; row < values.length; row++) {
    // No cell is infinite, so −∞ can stand for a missing value.
    const value = Number.isNaN(values[row]) ? -Infinity : values[row]
    let slot = hashOf(value) & mask
    while (slots[slot] !== EMPTY && valueOfGroup[slots[slot]] !== value) slot = (slot + 1) & mask
    if (slots[slot] === EMPTY) {
      slots[slot] = count
      valueOfGroup[count] = value
      firstRows[count++] = row
    }
    groupOfRow[row] = slots[slot]
  }
  return { groupOfRow, firstRows: firstRows.slice(0, count) }
}

export function groupByColumn(column: Column): Groups {
  return hasLevels(column) ? groupCodes(column.codes, column.levels.length) : groupValues(column.values)
}

/** Groups the rows that share a group in both groupings. */
export function intersectGroups(first: Groups, second: Groups): Groups {
  if (first.firstRows.length === 1) return second
  const pairs = new Float64Array(first.groupOfRow.length)
  const secondCount = second.firstRows.length
  for (let row = 0; row < pairs.length; row++)
    pairs[row] = first.groupOfRow[row] * secondCount + second.groupOfRow[row]
  return groupValues(pairs)
}

/** Splits the groups further by one more column. */
export function refineGroups(groups: Groups, column: Column): Groups {
  const areAllSingleRows = groups.firstRows.length === groups.groupOfRow.length
  return areAllSingleRows ? groups : intersectGroups(groups, groupByColumn(column))
}

/** With no columns, all the rows are one group. */
export function groupRows(columns: Column[], rowCount: number): Groups {
  const allRows = { groupOfRow: new Int32Array(rowCount), firstRows: new Int32Array(Math.min(1, rowCount)) }
  return columns.reduce(refineGroups, allRows)
}
