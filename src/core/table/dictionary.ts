const FNV_OFFSET_BASIS = 0x811c9dc5 | 0
const FNV_PRIME = 0x01000193
const INITIAL_SLOTS = 16

/**
 * Assigns a code to each distinct text, counting from 0 in order of first appearance. For millions of short, newly
 * created substrings, this open-addressing hash table is several times faster than a Map, and far smaller.
 */
export class Dictionary {
  readonly texts: string[] = []
  /** Each slot is two items: a text's hash, and its code plus one. An empty slot therefore holds zeros. */
  private slots = new Int32Array(2 * INITIAL_SLOTS)

  /** Returns the text's code, and adds the text first if it is new. */
  codeOf(text: string): number {
    const hash = hashOfText(text)
    const slot = this.slotOf(text, hash)
    const { slots, texts } = this
    if (slots[slot + 1] !== 0) return slots[slot + 1] - 1
    texts.push(detach(text))
    slots[slot] = hash
    slots[slot + 1] = texts.length
    const isOverHalfFull = 4 * texts.length > slots.length
    if (isOverHalfFull) this.grow()
    return texts.length - 1
  }

  /** Returns the text's code, or null if it has none. */
  find(text: string): number | null {
    const codePlusOne = this.slots[this.slotOf(text, hashOfText(text)) + 1]
    return codePlusOne === 0 ? null : codePlusOne - 1
  }

  /** Finds the slot that holds the text, or else the empty slot where it belongs. */
  private slotOf(text: string, hash: number): number {
    const { slots, texts } = this
    const mask = slots.length - 2
    let slot = (hash << 1) & mask
    while (slots[slot + 1] !== 0) {
      if (slots[slot] === hash && areEqual(texts[slots[slot + 1] - 1], text)) break
      slot = (slot + 2) & mask
    }
    return slot
  }

  private grow(): void {
    const oldSlots = this.slots
    const slots = new Int32Array(2 * oldSlots.length)
    const mask = slots.length - 2
    for (let oldSlot = 0; oldSlot < oldSlots.length; oldSlot += 2) {
      if (oldSlots[oldSlot + 1] === 0) continue
      let slot = (oldSlots[oldSlot] << 1) & mask
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask
      slots[slot] = oldSlots[oldSlot]
      slots[slot + 1] = oldSlots[oldSlot + 1]
    }
    this.slots = slots
  }
}

/** The hash is FNV-1a, with its high bits folded into the low ones that choose the slot. */
function hashOfText(text: string): number {
  let hash = FNV_OFFSET_BASIS
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), FNV_PRIME)
  return hash ^ (hash >>> 15)
}

/** V8 stores substrings of at least this length as views, which compare slowly and keep the parent string in memory. */
const MIN_VIEW_LENGTH = 13

function areEqual(known: string, text: string): boolean {
  if (text.length < MIN_VIEW_LENGTH) return known === text
  let at = 0
  while (at < text.length && known.charCodeAt(at) === text.charCodeAt(at)) at++
  return at === text.length && at === known.length
}

/**
 * Copies a text, so that it is not a view into a larger string. Joining two parts forces V8 to allocate a new string.
 */
export function detach(text: string): string {
  return text.length < MIN_VIEW_LENGTH ? text : [text.slice(0, 1), text.slice(1)].join('')
}
