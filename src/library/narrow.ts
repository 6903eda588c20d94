/*
 * Most measurements are small whole numbers, or short decimals, and most columns have few levels.
 * Held as k / 10^decimals with k in one, two or four bytes, they come back exactly, and a table
 * takes a half to an eighth of the room and of the time to write.
 */

export type Whole = Int8Array | Int16Array | Int32Array

const MOST_DECIMALS = 9

export function wholeArray(bytesEach: number, length: number): Whole {
  return new (bytesEach === 1 ? Int8Array : bytesEach === 2 ? Int16Array : Int32Array)(length)
}

/** The lowest number of each width stands for a gap. */
const missingCodeOf = (bytesEach: number): number => -(2 ** (8 * bytesEach - 1))

/** Null if some value would not come back bit for bit. */
export function narrow(values: Float64Array | Int32Array): { whole: Whole; decimals: number } | null {
  let decimals = 0
  let scale = 1
  let largest = 0
  for (let row = 0; row < values.length; row++) {
    const value = values[row]
    if (Number.isNaN(value)) continue
    while (Math.floor(value * scale + 0.5) / scale !== value) {
      if (++decimals > MOST_DECIMALS) return null
      scale *= 10
    }
    if (value === 0 && 1 / value < 0) return null
    if (Math.abs(value) > largest) largest = Math.abs(value)
  }
  const bytesEach = [1, 2, 4].find((bytes) => Math.round(largest * scale) < -missingCodeOf(bytes))
  if (!bytesEach) return null
  // A value that is exact at fewer decimals is the same fraction at more, and so rounds to the same double.
  const whole = wholeArray(bytesEach, values.length)
  const gap = missingCodeOf(bytesEach)
  for (let row = 0; row < values.length; row++)
    whole[row] = Number.isNaN(values[row]) ? gap : Math.floor(values[row] * scale + 0.5)
  return { whole, decimals }
}

export function widen(whole: Whole, decimals: number, values: Float64Array | Int32Array): void {
  const scale = Number(`1e${decimals}`)
  const gap = missingCodeOf(whole.BYTES_PER_ELEMENT)
  for (let row = 0; row < whole.length; row++) values[row] = whole[row] === gap ? NaN : whole[row] / scale
}
