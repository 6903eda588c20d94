export function joined<Values extends Float64Array | Float32Array | Int32Array>(
  parts: Values[],
  Type: new (length: number) => Values
): Values {
  const whole = new Type(parts.reduce((sum, part) => sum + part.length, 0))
  let at = 0
  for (const part of parts) {
    whole.set(part, at)
    at += part.length
  }
  return whole
}

/** Several times as quick as a typed array's `map`. */
export function tabulate(length: number, valueAt: (at: number) => number): Float64Array {
  const values = new Float64Array(length)
  for (let at = 0; at < length; at++) values[at] = valueAt(at)
  return values
}

export function valuesAt(values: ArrayLike<number>, rows: Int32Array): Float64Array {
  const taken = new Float64Array(rows.length)
  for (let at = 0; at < rows.length; at++) taken[at] = values[rows[at]]
  return taken
}
