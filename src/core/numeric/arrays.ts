export function joined<Values extends Float64Array | Int32Array>(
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
