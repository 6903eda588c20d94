/** Concatenates typed arrays into a new one of the same `Type`. */
export function concatenate<Values extends Float64Array | Float32Array | Int32Array>(
  parts: Values[],
  Type: new (length: number) => Values
): Values {
  const result = new Type(parts.reduce((sum, part) => sum + part.length, 0))
  let offset = 0
  for (const part of parts) {
    result.set(part, offset)
    offset += part.length
  }
  return result
}

/** Builds an array from a function of the index. This is several times as quick as a typed array's `map`. */
export function tabulate(length: number, valueAt: (at: number) => number): Float64Array {
  const values = new Float64Array(length)
  for (let at = 0; at < length; at++) values[at] = valueAt(at)
  return values
}

/** Returns the values at the given rows, in the order of `rows`. */
export function valuesAt(values: ArrayLike<number>, rows: Int32Array): Float64Array {
  const taken = new Float64Array(rows.length)
  for (let at = 0; at < rows.length; at++) taken[at] = values[rows[at]]
  return taken
}

/** Returns a copy of the values without any NaN. */
export function withoutMissing(values: Float64Array): Float64Array {
  const present = new Float64Array(values.length)
  let count = 0
  for (let at = 0; at < values.length; at++) if (!Number.isNaN(values[at])) present[count++] = values[at]
  return present.subarray(0, count)
}

/** Returns the rows in which `values` has no NaN. */
export function rowsWithValues(values: Float64Array, rows: Int32Array): Int32Array {
  const kept = new Int32Array(rows.length)
  let count = 0
  for (let at = 0; at < rows.length; at++) if (!Number.isNaN(values[rows[at]])) kept[count++] = rows[at]
  return kept.subarray(0, count)
}
