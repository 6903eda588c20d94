/**
 * Numbers each distinct text in the order of its arrival. For millions of short, fresh substrings
 * this open-addressed table is several times faster than a Map, and far smaller.
 */
export class Dictionary {
  readonly texts: string[] = []
  /** Pairs of a hash and its text's number plus one, so that an empty slot is zero. */
  private slots = new Int32Array(2 * 16)

  numberOf(text: string): number {
    // FNV-1a, with its high bits folded into the low ones that choose the slot.
    let hash = 0x811c9dc5 | 0
    for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
    hash ^= hash >>> 15
    const { slots, texts } = this
    const mask = slots.length - 2
    let slot = (hash << 1) & mask
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask)
      if (slots[slot] === hash && same(texts[slots[slot + 1] - 1], text)) return slots[slot + 1] - 1
    slots[slot] = hash
    slots[slot + 1] = texts.push(detached(text))
    if (4 * texts.length > slots.length) this.grow()
    return texts.length - 1
  }

  private grow(): void {
    const old = this.slots
    const slots = (this.slots = new Int32Array(2 * old.length))
    const mask = slots.length - 2
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue
      let slot = (old[from] << 1) & mask
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask
      slots[slot] = old[from]
      slots[slot + 1] = old[from + 1]
    }
  }
}

/** From this length V8 makes a substring a view, which is slow to compare and keeps its whole chunk alive. */
const VIEW_LENGTH = 13

function same(known: string, text: string): boolean {
  if (text.length < VIEW_LENGTH) return known === text
  let at = 0
  while (at < text.length && known.charCodeAt(at) === text.charCodeAt(at)) at++
  return at === text.length && at === known.length
}

/** A copy that is no view. */
export function detached(text: string): string {
  return text.length < VIEW_LENGTH ? text : [text.slice(0, 1), text.slice(1)].join('')
}
