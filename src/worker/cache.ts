import { sumOf } from '#core/numeric/statistics'

/** Keeps the values that were used most recently, within a budget of bytes. */
export class Cache {
  private readonly entries = new Map<string, { value: unknown; bytes: number }>()

  constructor(private readonly budget: number) {}

  /** The key must name something that never changes, such as a version or a model by its id. */
  async get<Value>(
    key: string,
    load: () => Value | Promise<Value>,
    bytesOf: (value: Value) => number
  ): Promise<Value> {
    let entry = this.entries.get(key)
    if (!entry) {
      const value = await load()
      entry = { value, bytes: bytesOf(value) }
    }
    // A Map keeps insertion order, so reinserting the entry marks it as the most recently used.
    this.entries.delete(key)
    this.entries.set(key, entry)
    this.evict()
    return entry.value as Value
  }

  keys(): string[] {
    return [...this.entries.keys()]
  }

  /** Returns the size of the largest entry, in bytes. */
  largest(): number {
    return Math.max(0, ...this.sizes())
  }

  private sizes(): number[] {
    return Array.from(this.entries.values(), ({ bytes }) => bytes)
  }

  /**
   * Drops the least recently used entries until the rest fit the budget. The largest entry is not counted, so that one
   * huge table and the results derived from it can stay cached.
   */
  private evict(): void {
    for (const key of this.entries.keys()) {
      if (sumOf(this.sizes()) - this.largest() <= this.budget) return
      this.entries.delete(key)
    }
  }
}
