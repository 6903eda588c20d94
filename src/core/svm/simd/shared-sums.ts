import type { Heap } from './heap'
import type { Address } from './module'
import { panelRows, panelsFor } from './space'
import type { Packing } from './packing'

/** With fewer columns, reading a distance back from memory is no quicker than computing it. */
const leastColumns = 48

/** The distances or dot products between all rows of a matrix, kept while a sweep goes from one γ to the next. */
export class SharedSums {
  readonly bytes: number
  private readonly address: Address
  private readonly filled: Uint32Array
  private form = ''

  private constructor(heap: Heap, rows: number) {
    this.bytes = SharedSums.bytesFor(rows)
    this.address = heap.allocate(this.bytes)
    this.filled = heap.words(Math.ceil(rows / 4))
  }

  /** Null where they would save nothing, or take more than `bytes`. */
  static within(heap: Heap, rows: number, denseColumns: number, bytes: number): SharedSums | null {
    return denseColumns >= leastColumns && SharedSums.bytesFor(rows) <= bytes
      ? new SharedSums(heap, rows)
      : null
  }

  private static bytesFor(rows: number): number {
    return 4 * rows * panelRows * (panelsFor(rows) + 1)
  }

  /** Only for a machine of all the packing's rows. What was summed in another way is forgotten. */
  lendTo({ space, expanded }: Packing): void {
    if (space.precision !== 'single') return
    const form = `${space.kernel.kind} ${expanded}`
    if (form !== this.form) this.filled.fill(0)
    this.form = form
    space.heap.routines.shareSums(space.address, this.address, this.filled.byteOffset)
  }
}
