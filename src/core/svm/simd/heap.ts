import { MarginError } from '../../errors'
import { createMemory, instantiate, maxPages, pageBytes, toAddress, type Address } from './module'

const alignment = 64
/** The first bytes belong to assembly/parallel-loop.ts. */
const reservedBytes = 512
/** The number of extra pages added whenever the memory grows, so that it seldom has to. */
const sparePages = 256

/**
 * A stack allocator over WebAssembly memory. Later fits reuse the memory, because the first write to a new
 * page is slow.
 */
export class Heap {
  readonly memory = createMemory()
  readonly routines = instantiate(this.memory, (bytes) => this.allocate(toAddress(bytes)))
  buffer = this.memory.buffer
  /** Setting this back to an earlier value frees all that was allocated since. */
  top: Address = reservedBytes
  /** The number of resets so far. Nothing that was allocated before a reset is valid after it. */
  generation = 0

  /** Returns the address of some bytes, which hold whatever was there before. */
  allocate(bytes: number): Address {
    const address = this.top
    const end = address + Math.ceil(bytes / alignment) * alignment
    if (end > this.buffer.byteLength) this.grow(end)
    this.top = end
    return address
  }

  /**
   * Allocates zeros, whose address is their `byteOffset`. Shared memory never moves, so the view stays valid as
   * the heap grows.
   */
  numbers(length: number): Float64Array {
    const address = this.allocate(length * 8)
    return new Float64Array(this.buffer, address, length).fill(0)
  }

  /** Allocates zeros of 32 bits, for addresses or indexes. */
  words(length: number): Uint32Array {
    const address = this.allocate(length * 4)
    return new Uint32Array(this.buffer, address, length).fill(0)
  }

  /** Returns the address of a copy. */
  copy(values: Float64Array | Int32Array): Address {
    const address = this.allocate(values.byteLength)
    if (values instanceof Float64Array) new Float64Array(this.buffer, address, values.length).set(values)
    else new Int32Array(this.buffer, address, values.length).set(values)
    return address
  }

  reset(): void {
    this.top = reservedBytes
    this.generation++
  }

  private grow(end: Address): void {
    const neededPages = Math.ceil(end / pageBytes)
    const pages = Math.max(neededPages, Math.min(maxPages, neededPages + sparePages))
    try {
      this.memory.grow(pages - this.buffer.byteLength / pageBytes)
    } catch {
      throw new MarginError(
        'too-large',
        'This fit needs more memory than the solver can have. Use fewer features or a sample of the rows.'
      )
    }
    this.buffer = this.memory.buffer
  }
}
