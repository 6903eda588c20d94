import { MarginError } from '../../errors'
import { Board, boardBytes } from './board'
import { createMemory, instantiate, maxPages, pageBytes, type Address } from './module'

const alignment = 64

/** WebAssembly memory, handed out like a stack and used again by later fits, because fresh pages are slow. */
export class Heap {
  readonly memory = createMemory()
  readonly routines = instantiate(this.memory)
  readonly board = new Board(this.memory, this.routines)
  private buffer = this.memory.buffer
  /** Setting this back to an earlier value frees all that was allocated since. */
  top: Address = boardBytes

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

  bytes(length: number): Uint8Array {
    const address = this.allocate(length)
    return new Uint8Array(this.buffer, address, length).fill(0)
  }

  reset(): void {
    this.top = boardBytes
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
