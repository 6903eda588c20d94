import { avalanche } from './random'

const double = new Float64Array(1)

const halves = new Int32Array(double.buffer)

/** Equal for equal values, 0 and −0 too, and for all gaps. */
export function hashOf(value: number): number {
  if (Number.isNaN(value)) return 1
  double[0] = value + 0
  return avalanche(halves[0] ^ avalanche(halves[1]))
}

export function textHash(text: string): number {
  let hash = text.length
  for (let index = 0; index < text.length; index++) hash = avalanche(hash + text.charCodeAt(index))
  return hash
}

/** From −1 to 1, and the same for a row in every fit and sample, so that points keep still. */
export function jitter(row: number, axis: number): number {
  return avalanche(2 * row + axis + 1) / 2 ** 31 - 1
}
