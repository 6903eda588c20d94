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

export function valuesAt(values: ArrayLike<number>, rows: Int32Array): Float64Array {
  const taken = new Float64Array(rows.length)
  for (let at = 0; at < rows.length; at++) taken[at] = values[rows[at]]
  return taken
}
