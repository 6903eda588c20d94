/**
 * Remembers the results of pure functions, within a budget of bytes. A result is found by the identity of the arrays
 * that it was computed from. A hit returns the same object as before, so later steps that take it as input hit too.
 */
export class Memo {
  /** The entries run from the least to the most recently used. */
  private readonly entries = new Map<string, { result: unknown; bytes: number }>()
  private readonly ids = new WeakMap<object, number>()
  private lastId = 0
  private bytes = 0

  constructor(private readonly budget: number) {}

  /** `inputs` must never change. `parameters` is JSON for everything else that the result depends on. */
  get<Result>(inputs: object[], parameters: unknown, compute: () => Result): Result {
    if (this.budget === 0) return compute()
    const key = JSON.stringify([inputs.map((input) => this.idOf(input)), parameters])
    let entry = this.entries.get(key)
    if (!entry) {
      const result = compute()
      entry = { result, bytes: key.length + bytesOf(result) }
      this.bytes += entry.bytes
    }
    this.entries.delete(key)
    this.entries.set(key, entry)
    this.evict()
    return entry.result as Result
  }

  private idOf(input: object): number {
    const id = this.ids.get(input) ?? ++this.lastId
    this.ids.set(input, id)
    return id
  }

  private evict(): void {
    for (const [key, { bytes }] of this.entries) {
      if (this.bytes <= this.budget) return
      this.entries.delete(key)
      this.bytes -= bytes
    }
  }
}

/** A memo that stores nothing, for callers that never repeat a computation. */
export const noMemo = new Memo(0)

/** A rough size for a short string, a number or the overhead of an object. */
const SMALL_VALUE_BYTES = 40

function bytesOf(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength
  if (typeof value !== 'object' || value === null) return SMALL_VALUE_BYTES
  if (Array.isArray(value) && typeof value[0] === 'string') return SMALL_VALUE_BYTES * value.length
  return Object.values(value).reduce((sum: number, part) => sum + bytesOf(part), SMALL_VALUE_BYTES)
}
