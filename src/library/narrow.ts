/*
 * Most measurements are small whole numbers or short decimals, and most columns have few levels. Such a value
 * is stored exactly as k / 10^decimals, where k is an integer of one, two or four bytes. This makes a table 2
 * to 8 times smaller, and that much faster to write.
 */

export type IntegerArray = Int8Array | Int16Array | Int32Array

const MAX_DECIMALS = 9

export function createIntegerArray(bytesPerCell: number, length: number): IntegerArray {
  if (bytesPerCell === 1) return new Int8Array(length)
  if (bytesPerCell === 2) return new Int16Array(length)
  return new Int32Array(length)
}

/** The lowest integer of each width stands for a missing value. */
function missingSentinelOf(bytesPerCell: number): number {
  return -(2 ** (8 * bytesPerCell - 1))
}

/** Encodes values as scaled integers. Returns null if any value would not decode to exactly the same bits. */
export function narrow(
  values: Float64Array | Int32Array
): { integers: IntegerArray; decimals: number } | null {
  let decimals = 0
  let scale = 1
  let largest = 0
  for (let row = 0; row < values.length; row++) {
    const value = values[row]
    if (Number.isNaN(value)) continue
    while (Math.floor(value * scale + 0.5) / scale !== value) {
      if (decimals === MAX_DECIMALS) return null
      decimals++
      scale *= 10
    }
    const isNegativeZero = value === 0 && 1 / value < 0
    if (isNegativeZero) return null
    if (Math.abs(value) > largest) largest = Math.abs(value)
  }
  const bytesPerCell = [1, 2, 4].find((bytes) => Math.round(largest * scale) < -missingSentinelOf(bytes))
  if (!bytesPerCell) return null
  // A value that is exact at fewer decimals is the same fraction at more, and so rounds to the same double.
  const integers = createIntegerArray(bytesPerCell, values.length)
  const missingSentinel = missingSentinelOf(bytesPerCell)
  for (let row = 0; row < values.length; row++)
    integers[row] = Number.isNaN(values[row]) ? missingSentinel : Math.floor(values[row] * scale + 0.5)
  return { integers, decimals }
}

/** Decodes the result of `narrow` into `values`. */
export function widen(integers: IntegerArray, decimals: number, values: Float64Array | Int32Array): void {
  const scale = Number(`1e${decimals}`)
  const missingSentinel = missingSentinelOf(integers.BYTES_PER_ELEMENT)
  for (let row = 0; row < integers.length; row++)
    values[row] = integers[row] === missingSentinel ? NaN : integers[row] / scale
}
