import type { Address } from './simd/module'
import { panelRows, panelsFor, type Space } from './simd/space'
import type { Steps } from './steps'

const maxBatch = 64
/** In multiply-adds: a batch is short enough to cancel between two, and a piece worth a thread's while. */
const batchCost = 4e8
const pieceCost = 4e5

/** Memory for kernel rows. */
export interface Region {
  start: Address
  bytes: number
}

/**
 * The kernel matrix of some records, of which it keeps as many rows as fit in a region. A kept value
 * equals a recomputed one bit for bit, so the size of the region changes the speed and nothing else.
 */
export class KernelCache {
  /** The address of each record's kernel row, or 0. */
  readonly rowAddresses: Uint32Array
  readonly rowBytes: number
  private readonly panels: Address
  private readonly batch: number
  private readonly lists: { centres: Uint32Array; missing: Uint32Array; rows: Uint32Array }
  private readonly weights: Float64Array
  /** By slot: the record whose row it holds, and the batch that last used it. */
  private readonly owners: number[] = []
  private readonly lastUses: number[] = []
  private capacity: number
  private hand = 0
  private clock = 0

  constructor(
    private readonly space: Space,
    readonly records: Uint32Array,
    private readonly region: Region
  ) {
    const { heap } = space
    this.rowBytes = KernelCache.rowBytes(space, records.length)
    this.capacity = Math.floor(region.bytes / this.rowBytes)
    const affordable = 2 * Math.ceil(batchCost / (records.length * space.valueCost) / 2)
    this.batch = Math.min(maxBatch, affordable)
    this.panels = space.panels(records)
    this.rowAddresses = heap.words(records.length)
    this.lists = { centres: heap.words(maxBatch), missing: heap.words(maxBatch), rows: heap.words(maxBatch) }
    this.weights = heap.numbers(maxBatch)
  }

  /** An odd number of cache lines, so that rows read side by side do not evict one another. */
  static rowBytes(space: Space, count: number): number {
    return (((panelsFor(count) * panelRows * space.valueBytes) / 64) | 1) * 64
  }

  /** Gives up its unused room, and up to half of the region if that is wanted. `reclaim` takes it back. */
  lend(wantedBytes: number): Region {
    const bytes = Math.min(wantedBytes, this.region.bytes / 2)
    this.capacity = Math.floor((this.region.bytes - bytes) / this.rowBytes)
    for (const owner of this.owners.splice(this.capacity)) this.rowAddresses[owner] = 0
    this.lastUses.length = this.owners.length
    const used = this.owners.length * this.rowBytes
    return { start: this.region.start + used, bytes: this.region.bytes - used }
  }

  reclaim(): void {
    this.capacity = Math.floor(this.region.bytes / this.rowBytes)
  }

  /** sums[j] += Σ weights[i] · k(recordᵢ, recordⱼ) over the listed i. `sums` is in the heap, in whole panels. */
  *add(listed: ArrayLike<number>, weights: ArrayLike<number>, sums: Float64Array): Steps<void> {
    const batch = Math.min(this.batch, this.capacity)
    for (let first = 0; first < listed.length; first += batch) {
      this.addBatch(listed, weights, first, Math.min(batch, listed.length - first), sums)
      yield
    }
  }

  private addBatch(
    listed: ArrayLike<number>,
    weights: ArrayLike<number>,
    first: number,
    count: number,
    sums: Float64Array
  ): void {
    const { space, rowAddresses } = this
    const { centres, missing, rows } = this.lists
    this.clock++
    for (let at = 0; at < count; at++) {
      const address = rowAddresses[listed[first + at]]
      if (address) this.lastUses[(address - this.region.start) / this.rowBytes] = this.clock
    }
    let absent = 0
    for (let at = 0; at < count; at++) {
      const record = listed[first + at]
      if (!rowAddresses[record]) {
        centres[absent] = this.records[record]
        missing[absent++] = this.admit(record)
      }
      rows[at] = rowAddresses[record]
      this.weights[at] = weights[first + at]
    }
    const panels = panelsFor(this.records.length)
    const panelCost = panelRows * (absent * space.valueCost + count * 4)
    const piece = Math.max(absent > 0 && space.valueCost > 200 ? 8 : 32, Math.ceil(pieceCost / panelCost))
    space.heap.board.share('addKernelRows', Math.ceil(panels / piece), [
      ...[piece, space.address, this.panels, panels],
      ...[centres.byteOffset, missing.byteOffset, absent],
      ...[rows.byteOffset, this.weights.byteOffset, count, sums.byteOffset]
    ])
  }

  private admit(record: number): Address {
    const slot = this.owners.length < this.capacity ? this.owners.length : this.evict()
    this.owners[slot] = record
    this.lastUses[slot] = this.clock
    return (this.rowAddresses[record] = this.region.start + slot * this.rowBytes)
  }

  /** Frees the stalest of the next few slots, never one that the present batch uses. */
  private evict(): number {
    let stalest = -1
    for (let seen = 0; seen < 8 || stalest < 0; seen++) {
      this.hand = (this.hand + 1) % this.owners.length
      if (this.lastUses[this.hand] < (stalest < 0 ? this.clock : this.lastUses[stalest])) stalest = this.hand
    }
    this.rowAddresses[this.owners[stalest]] = 0
    return stalest
  }
}
