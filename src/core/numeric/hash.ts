import { avalanche } from './random'

// These two arrays share their memory, so that a number's bits can be read as two words.
const double = new Float64Array(1)
const halves = new Int32Array(double.buffer)

/** Hashes a number. Equal values get equal hashes, and so do 0 and −0, and all missing values. */
export function hashOf(value: number): number {
  if (Number.isNaN(value)) return 1
  // Adding 0 turns −0 into 0.
  double[0] = value + 0
  return avalanche(halves[0] ^ avalanche(halves[1]))
}

export function textHash(text: string): number {
  let hash = text.length
  for (let index = 0; index < text.length; index++) hash = avalanche(hash + text.charCodeAt(index))
  return hash
}

/**
 * Returns a pseudo-random offset from −1 to 1 for plotting a row. It depends only on the row and on `axis` (0
 * for x, 1 for y), so points do not move between fits or samples.
 */
export function jitter(row: number, axis: number): number {
  return avalanche(2 * row + axis + 1) / 2 ** 31 - 1
}

/** The low and the high 32 bits. */
export type Hash = [low: number, high: number]

/** Mixes the words by multiplying and shifting. Model files hold the result, so the constants must never change. */
export function hashWords(words: Uint32Array): Hash {
  let low = words.length
  let high = 0x811c9dc5
  for (let index = 0; index < words.length; index++) {
    low = Math.imul(low ^ words[index], 0x9e3779b1)
    low ^= low >>> 15
    high = Math.imul(high ^ low, 0x85ebca6b)
    high ^= high >>> 13
  }
  return [avalanche(low), avalanche(high)]
}
