// The kernel matrix of some records, of which as many rows are kept as fit in a region. A kept value
// equals a recomputed one bit for bit, so what is kept changes the speed and nothing else.
import { Loop, expectWrites, share } from './parallel-loop'
import { addRows, fillRows, fillSums, gather, rowFromSums } from './kernel'
import { PANEL } from './lanes'
import { Numbers, Words, allocate, create, list } from './memory'
import { Space, packPanels } from './space'

const MAX_BATCH: usize = 64
const MAX_PIECES: usize = 256
// Costs are in multiply-adds. A batch is short enough to cancel between two, and a piece is worth a thread's while.
export const BATCH_COST = 4e8
const PIECE_COST = 2e5
const ADDING_COST: usize = 4
const PICKING_COST: usize = 16
/** Above this, computing a value costs far more than the fresh memory to keep it in. */
const DEAR_COST: usize = 200

/** An odd number of cache lines, so that rows read side by side do not evict one another. */
export function kernelRowBytes(space: Space, count: usize): usize {
  return (((count + PANEL - 1) / PANEL * PANEL * space.valueBytes / 64) | 1) * 64
}

/** Rows that a batch needs made: each from a record, a wider row or a row of sums, into its own address. */
@unmanaged
class Orders {
  count: usize
  sources: Words
  targets: Words

  add(source: usize, target: usize): void {
    this.sources[this.count] = source
    this.targets[this.count++] = target
  }
}

function createOrders(): Orders {
  const orders = create<Orders>()
  orders.sources = list<usize>(MAX_BATCH)
  orders.targets = list<usize>(MAX_BATCH)
  return orders
}

@unmanaged
export class KernelCache {
  space: Space
  count: usize
  records: Words
  panels: usize
  /** The address of each record's kernel row, or 0. */
  rows: Words
  /** A cache of more records, and the place among them of each of this one's. */
  parent: KernelCache | null
  places: Words

  /** The region starts with room for a batch of rows that are not kept. The slots follow. */
  start: usize
  end: usize
  rowBytes: usize
  batchSize: usize
  capacity: usize
  used: usize
  /** By slot: the record whose row it holds, and the batch that last used it, which is 0 once retired. */
  owners: Words
  lastUses: Words
  retired: Words
  retiredCount: usize
  hand: usize
  clock: usize

  /** The batch in hand. */
  computed: Orders
  picked: Orders
  summed: Orders
  finished: Orders
  addends: Words
  addendCount: usize
  weights: usize
  sums: Numbers
  piecePanels: usize

  @inline slotAddress(slot: usize): usize {
    return this.start + (this.batchSize + slot) * this.rowBytes
  }

  @inline slotOf(record: usize): usize {
    return (this.rows[record] - this.start) / this.rowBytes - this.batchSize
  }

  /** Keeps within the first bytes of the region, dropping any rows past them. */
  confine(bytes: usize): void {
    this.capacity = min(this.count, bytes / this.rowBytes - this.batchSize)
    while (this.used > this.capacity) this.rows[this.owners[--this.used]] = 0
  }

  /** Says that a record's β has gone back to 0, so that its row is the first to go. */
  retire(record: usize): void {
    if (!this.rows[record] || this.retiredCount == this.count) return
    this.lastUses[this.slotOf(record)] = 0
    this.retired[this.retiredCount++] = this.slotOf(record)
  }

  /** A retired row may yet return, so one that was dear stays while there is other room. */
  private freeSlot(): usize {
    const roomy = this.used < this.capacity
    while (this.retiredCount && !(roomy && this.space.valueCost > DEAR_COST)) {
      const slot = this.retired[--this.retiredCount]
      if (slot < this.used && !this.lastUses[slot]) return slot
    }
    if (roomy) return this.used
    let stalest = this.hand = (this.hand + 1) % this.used
    for (let seen = 0; seen < 8; seen++) {
      this.hand = (this.hand + 1) % this.used
      if (this.lastUses[this.hand] < this.lastUses[stalest]) stalest = this.hand
    }
    return stalest
  }

  /** Returns the row's new address, or 0 if the slot that is next in turn belongs to the batch in hand. */
  private admit(record: usize): usize {
    const slot = this.freeSlot()
    if (slot == this.used) this.used++
    else if (this.lastUses[slot] == this.clock) return 0
    else this.rows[this.owners[slot]] = 0
    this.owners[slot] = record
    this.lastUses[slot] = this.clock
    this.rows[record] = this.slotAddress(slot)
    return this.slotAddress(slot)
  }

  /** Has a row made in the cheapest way. */
  private order(record: usize, row: usize): void {
    const space = this.space, parent = this.parent
    const wider: usize = parent && space.valueCost > PICKING_COST ? parent.rows[this.places[record]] : 0
    if (wider) this.picked.add(wider, row)
    else if (parent || !space.sums) this.computed.add(this.records[record], row)
    else {
      const sums = space.sums + record * this.rowBytes
      if (!space.summed[record]) this.summed.add(this.records[record], sums)
      space.summed[record] = 1
      this.finished.add(sums, row)
    }
  }

  /**
   * sums[j] += Σ weights[i] · k(listedᵢ, recordⱼ), for at most `batchSize` listed records. Rows that
   * have to be made are kept if `keep`. Returns the cost.
   */
  add(listed: Words, weights: usize, count: usize, sums: Numbers, keep: bool): f64 {
    const valueCost = this.space.valueCost
    this.clock++
    this.computed.count = this.picked.count = this.summed.count = this.finished.count = 0
    for (let at: usize = 0; at < count; at++) if (this.rows[listed[at]]) this.lastUses[this.slotOf(listed[at])] = this.clock
    for (let at: usize = 0; at < count; at++) {
      const record = listed[at]
      let row = this.rows[record]
      if (!row) {
        row = (keep ? this.admit(record) : 0) || this.start + at * this.rowBytes
        this.order(record, row)
      }
      this.addends[at] = row
    }
    this.addendCount = count
    this.weights = weights
    this.sums = sums
    if (keep) expectWrites(this.slotAddress(this.used), this.slotAddress(min(this.capacity, this.used + 2 * this.computed.count)))
    const made = this.computed.count + this.summed.count, taken = this.picked.count + this.finished.count
    const columnCost = <f64>(made * valueCost + taken * PICKING_COST + count * ADDING_COST)
    this.piecePanels = max<usize>(valueCost > DEAR_COST ? 4 : 16, <usize>(PIECE_COST / columnCost) / PANEL)
    this.piecePanels = max(this.piecePanels, this.count / PANEL / MAX_PIECES)
    share(Loop.KernelRows, changetype<usize>(this), (this.count - 1) / (PANEL * this.piecePanels) + 1)
    return columnCost * <f64>this.count
  }
}

/** The region must hold at least four rows. */
export function createCache(space: Space, records: Words, count: usize, start: usize, bytes: usize): KernelCache {
  const cache = create<KernelCache>()
  cache.space = space
  cache.count = count
  cache.records = records
  cache.panels = allocate((count + PANEL) * space.recordBytes)
  packPanels(space, records.address, count, cache.panels)
  cache.rows = list<usize>(count)
  cache.start = start
  cache.end = start + bytes
  cache.rowBytes = kernelRowBytes(space, count)
  const affordable = <usize>ceil(BATCH_COST / (<f64>count * <f64>space.valueCost) / 2) << 1
  cache.batchSize = min(min(MAX_BATCH, affordable), bytes / cache.rowBytes / 4)
  cache.confine(bytes)
  cache.owners = list<usize>(cache.capacity)
  cache.lastUses = list<usize>(cache.capacity)
  cache.retired = list<usize>(count)
  cache.computed = createOrders()
  cache.picked = createOrders()
  cache.summed = createOrders()
  cache.finished = createOrders()
  cache.addends = list<usize>(MAX_BATCH)
  return cache
}

/** A cache of some of the parent's records. It takes the parent's unused room, and up to half if it needs that. */
export function createNarrowCache(parent: KernelCache, places: Words, count: usize): KernelCache {
  const records = list<usize>(count)
  for (let at: usize = 0; at < count; at++) records[at] = parent.records[places[at]]
  const bytes = parent.end - parent.start
  const wanted = <f64>(count + MAX_BATCH) * <f64>kernelRowBytes(parent.space, count)
  parent.confine(bytes - <usize>min(wanted, <f64>(bytes / 2)))
  const start = parent.slotAddress(parent.used)
  const cache = createCache(parent.space, records, count, start, parent.end - start)
  cache.parent = parent
  cache.places = places
  return cache
}

/** One thread's columns of the batch in hand. */
export function addPiece(subject: usize, piece: usize): void {
  const cache = changetype<KernelCache>(subject)
  const space = cache.space, computed = cache.computed, picked = cache.picked, summed = cache.summed, finished = cache.finished
  const from = piece * cache.piecePanels, to = min(from + cache.piecePanels, (cache.count + PANEL - 1) / PANEL)
  fillRows(space, cache.panels, from, to, computed.sources.address, computed.targets.address, computed.count)
  fillSums(space, cache.panels, from, to, summed.sources.address, summed.targets.address, summed.count)
  for (let at: usize = 0; at < finished.count; at++) rowFromSums(space, finished.sources[at], from, to, finished.targets[at])
  for (let at: usize = 0; at < picked.count; at++) {
    if (space.double) gather<f64>(picked.sources[at], cache.places.address, from * PANEL, to * PANEL, picked.targets[at])
    else gather<f32>(picked.sources[at], cache.places.address, from * PANEL, to * PANEL, picked.targets[at])
  }
  addRows(space, cache.addends.address, cache.weights, cache.addendCount, from, to, cache.sums.address)
}
