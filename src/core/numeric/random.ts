/** Returns numbers in [0, 1). */
export type Random = () => number

/** The sequence steps by 2³² divided by the golden ratio. */
const WEYL_INCREMENT = 0x9e3779b9

/**
 * Makes a random number generator, which is a Weyl sequence put through a 32-bit mix. All of Margin's
 * randomness comes from here. Each `purpose` gets a stream of its own, so that drawing a chart's sample never
 * shifts a split.
 */
export function seededRandom(seed: number, purpose = ''): Random {
  let state = avalanche(avalanche(seed >>> 0) ^ Math.floor(seed / 2 ** 32))
  for (let index = 0; index < purpose.length; index++) state = avalanche(state + purpose.charCodeAt(index))
  return () => {
    state = (state + WEYL_INCREMENT) >>> 0
    return avalanche(state) / 2 ** 32
  }
}

/** Mixes a 32-bit word, so that each bit of the input flips about half of the bits of the output. */
export function avalanche(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x21f0aaad)
  word = Math.imul(word ^ (word >>> 15), 0x735a2d97)
  return (word ^ (word >>> 15)) >>> 0
}

/** Shuffles in place (Fisher–Yates). */
export function shuffle<Items extends { length: number; [index: number]: unknown }>(
  items: Items,
  random: Random
): Items {
  for (let last = items.length - 1; last > 0; last--) {
    const chosen = Math.floor(random() * (last + 1))
    const displaced = items[last]
    items[last] = items[chosen]
    items[chosen] = displaced
  }
  return items
}

/** Draws at most `size` of the rows, each equally likely, and keeps their order (selection sampling). */
export function sampleRows(rows: Int32Array, size: number, random: Random): Int32Array {
  if (rows.length <= size) return rows
  const sample = new Int32Array(size)
  for (let seen = 0, taken = 0; taken < size; seen++) {
    if (random() * (rows.length - seen) < size - taken) sample[taken++] = rows[seen]
  }
  return sample
}
