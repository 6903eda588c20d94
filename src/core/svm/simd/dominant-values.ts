// Finds whether most of a matrix's cells hold their column's usual value, as the cells of scaled 0/1 columns do.
import { type Matrix, matrixRow } from '../../numeric/matrix'
import { sumOf } from '../../numeric/statistics'
import { approximateCentre } from '../linear'

const sampleRows = 63
/** Skipping zeros is quicker only from this many numeric columns on, and from this share of zeros. */
const minColumns = 48
const minZeroShare = 0.65

/**
 * Finds the one value of each column that could fill over half of the rows, by Boyer and Moore's majority vote, and
 * counts the rows that have it.
 */
function majorityCandidates(
  rows: Float64Array[],
  columns: number
): { values: Float64Array; counts: Int32Array } {
  const values = new Float64Array(columns)
  const leads = new Int32Array(columns)
  for (const row of rows) {
    for (let column = 0; column < columns; column++) {
      if (leads[column] === 0) values[column] = row[column]
      leads[column] += row[column] === values[column] ? 1 : -1
    }
  }
  const counts = new Int32Array(columns)
  for (const row of rows)
    for (let column = 0; column < columns; column++) if (row[column] === values[column]) counts[column]++
  return { values, counts }
}

/**
 * Returns an origin that turns most numeric cells into 0, or null if there is none. A column that has no dominant value
 * is centred.
 */
export function dominantValues(matrix: Matrix): Float64Array | null {
  const { rows, columns, oneHotBlocks, sparse } = matrix
  const isOneHot = new Uint8Array(columns)
  for (const { start, width } of oneHotBlocks) isOneHot.fill(1, start, start + width)
  const numericCount = columns - sumOf(isOneHot)
  if (numericCount < minColumns || rows < sampleRows || sparse) return null

  const sample = Array.from({ length: sampleRows }, (_, at) =>
    matrixRow(matrix, Math.floor((at * rows) / sampleRows))
  )
  const { values, counts } = majorityCandidates(sample, columns)
  const dominated: number[] = []
  for (let column = 0; column < columns; column++)
    if (!isOneHot[column] && counts[column] > sampleRows / 2) dominated.push(column)
  const zeroCount = sumOf(dominated.map((column) => counts[column]))
  if (zeroCount < minZeroShare * sampleRows * numericCount) return null

  const origin = approximateCentre(matrix)
  for (const column of dominated) origin[column] = values[column]
  return origin
}
