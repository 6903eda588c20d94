/** The things used most recently, under one memory budget. */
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
    this.entries.delete(key)
    this.entries.set(key, entry)
    this.evict()
    return entry.value as Value
  }

  keys(): string[] {
    return [...this.entries.keys()]
  }

  /** The size of the largest entry. */
  largest(): number {
    return Math.max(0, ...[...this.entries.values()].map(({ bytes }) => bytes))
  }

  /** The largest entry is not counted, so that a huge table and the things derived from it can all stay. */
  private evict(): void {
    for (const key of this.entries.keys()) {
      const sizes = [...this.entries.values()].map(({ bytes }) => bytes)
      if (sizes.reduce((sum, bytes) => sum + bytes) - Math.max(...sizes) <= this.budget) return
      this.entries.delete(key)
    }
  }
}
