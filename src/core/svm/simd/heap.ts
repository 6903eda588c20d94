import { MarginError } from '../../errors'
import { createMemory, instantiate, maxPages, pageBytes, type Address } from './module'

const alignment = 64
/** Reserved for assembly/parallel-loop.ts. */
const boardBytes = 512

/** WebAssembly memory, handed out like a stack and used again by later fits, because fresh pages are slow. */
export class Heap {
  readonly memory = createMemory()
  readonly routines = instantiate(this.memory, (bytes) => this.allocate(bytes >>> 0))
  buffer = this.memory.buffer
  /** Setting this back to an earlier value frees all that was allocated since. */
  top: Address = boardBytes
  /** Counts the resets, after which nothing allocated earlier is valid. */
  generation = 0

  /** The bytes hold whatever was there before. */
  allocate(bytes: number): Address {
    const address = this.top
    const end = address + Math.ceil(bytes / alignment) * alignment
    if (end > this.buffer.byteLength) this.grow(end)
    this.top = end
    return address
  }

  /** The arrays start as zeros, and `byteOffset` is their address. Shared memory never moves. */
  numbers(length: number): Float64Array {
    const address = this.allocate(length * 8)
    return new Float64Array(this.buffer, address, length).fill(0)
  }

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
    this.top = boardBytes
    this.generation++
  }

  private grow(end: Address): void {
    const pages = Math.ceil(end / pageBytes)
    try {
      this.memory.grow(Math.max(pages, Math.min(maxPages, pages + 256)) - this.buffer.byteLength / pageBytes)
    } catch {
      throw new MarginError(
        'too-large',
        'This fit needs more memory than the solver can have. Use fewer features or a sample of the rows.'
      )
    }
    this.buffer = this.memory.buffer
  }
}
