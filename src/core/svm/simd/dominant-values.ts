// Finds whether most of a matrix's cells hold their column's usual value, as the cells of scaled 0/1 columns do.
import type { Matrix } from '../../numeric/matrix'
import { approximateCentre } from '../linear'

/** An odd number, so that a sample has a middle. */
const sampleRows = 63
/** Skipping zeros is quicker only from this many numeric columns on, and from this share of zeros. */
const minColumns = 48
const minZeroShare = 0.65

/**
 * Returns an origin that turns most numeric cells into 0, or null if there is none. A column that has no dominant value
 * is centred.
 */
export function dominantValues(matrix: Matrix): Float64Array | null {
  const { rows, columns, values, oneHotBlocks, sparse } = matrix
  const isOneHot = new Uint8Array(columns)
  for (const { start, width } of oneHotBlocks) isOneHot.fill(1, start, start + width)
  const numericColumns = [...isOneHot.keys()].filter((column) => !isOneHot[column])
  if (numericColumns.length < minColumns || rows < sampleRows || sparse) return null

  const origin = approximateCentre(matrix)
  const sample = new Float64Array(sampleRows)
  let zeroCount = 0
  for (const column of numericColumns) {
    for (let at = 0; at < sampleRows; at++)
      sample[at] = values[Math.floor((at * rows) / sampleRows) * columns + column]
    // A value that fills over half of the sample is its median.
    const median = sample.sort()[sampleRows >> 1]
    const count = sample.lastIndexOf(median) - sample.indexOf(median) + 1
    if (count < sampleRows / 2) continue
    origin[column] = median
    zeroCount += count
  }
  return zeroCount >= minZeroShare * sampleRows * numericColumns.length ? origin : null
}
