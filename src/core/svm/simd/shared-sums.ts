import type { Heap } from './heap'
import type { Address } from './module'
import { panelRows, panelsFor } from './space'
import type { Packing } from './packing'

/** With fewer columns, reading a distance back from memory is no quicker than computing it. */
const minColumns = 48

/** The distances or dot products between all rows of a matrix, kept while a sweep goes from one γ to the next. */
export class SharedSums {
  readonly bytes: number
  private readonly address: Address
  /** One byte for each row, which the vector code sets once the row's sums are computed. */
  private readonly hasSums: Uint32Array
  private method = ''

  private constructor(heap: Heap, rowCount: number) {
    this.bytes = SharedSums.bytesFor(rowCount)
    this.address = heap.allocate(this.bytes)
    this.hasSums = heap.words(Math.ceil(rowCount / 4))
  }

  /** Returns null where the sums would save nothing, or take more than `bytes`. */
  static createIfWorthwhile(
    heap: Heap,
    rowCount: number,
    denseColumns: number,
    bytes: number
  ): SharedSums | null {
    return denseColumns >= minColumns && SharedSums.bytesFor(rowCount) <= bytes
      ? new SharedSums(heap, rowCount)
      : null
  }

  private static bytesFor(rowCount: number): number {
    return 4 * rowCount * panelRows * (panelsFor(rowCount) + 1)
  }

  /**
   * Lets a packing's kernel use the sums, which is valid only for a machine of all its rows. Sums that were
   * computed by another method are discarded.
   */
  lendTo({ space, expanded }: Packing): void {
    if (space.precision !== 'single') return
    const method = `${space.kernel.kind} ${expanded}`
    if (method !== this.method) this.hasSums.fill(0)
    this.method = method
    space.heap.routines.useSharedSums(space.address, this.address, this.hasSums.byteOffset)
  }
}
