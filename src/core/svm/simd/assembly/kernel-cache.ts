// The kernel cache: the kernel matrix of some records, of which as many rows are kept as fit in a region of the
// heap. A kept value equals a recomputed one bit for bit, so what is kept changes the speed and nothing else.
import { Loop, expectWrites, runInParallel } from './parallel-loop'
import { addKernelRows, fillKernelRows, fillSums, gather, rowFromSums } from './kernel'
import { PANEL } from './lanes'
import { Numbers, Words, allocate, allocateStruct, allocateList } from './memory'
import { Space, packPanels } from './space'

const MAX_BATCH: usize = 64
const MAX_PIECES: usize = 256
/**
 * The number of extra slots that eviction compares. Choosing the oldest of them approximates
 * least-recently-used eviction.
 */
const EVICTION_SAMPLE = 8

// Costs are in multiply-adds. A batch is small enough for a prompt cancel, and a piece is large enough to
// justify a thread.
export const BATCH_COST = 4e8
const PIECE_COST = 2e5
/** The costs of adding one value to a score, and of picking one out of another row. */
const ADDING_COST: usize = 4
const PICKING_COST: usize = 16
/** Above this cost, recomputing a value is much slower than using new memory to cache it. */
const EXPENSIVE_COST: usize = 200

/**
 * Returns the size of a kernel row in bytes. It is an odd number of 64-byte cache lines, so that rows that are
 * read together do not evict one another.
 */
export function kernelRowBytes(space: Space, count: usize): usize {
  const paddedCount = ((count + PANEL - 1) / PANEL) * PANEL
  const cacheLines = (paddedCount * space.valueBytes) / 64
  return (cacheLines | 1) * 64
}

/** A list of rows that a batch must make, each from the data at a source address into a target address. */
@unmanaged
class RowJobs {
  count: usize
  sources: Words
  targets: Words

  add(source: usize, target: usize): void {
    this.sources[this.count] = source
    this.targets[this.count++] = target
  }
}

function createRowJobs(): RowJobs {
  const jobs = allocateStruct<RowJobs>()
  jobs.sources = allocateList<usize>(MAX_BATCH)
  jobs.targets = allocateList<usize>(MAX_BATCH)
  return jobs
}

@unmanaged
export class KernelCache {
  space: Space
  count: usize
  records: Words
  panels: usize
  /** The address of each record's kernel row, or 0 if it is not cached. */
  rows: Words
  /** For a shrunken set: the cache of the full set, and each record's index in that cache. */
  parent: KernelCache | null
  parentIndexes: Words

  /** The region starts with room for one batch of rows that are not kept. The slots follow, and each holds a row. */
  start: usize
  end: usize
  rowBytes: usize
  batchSize: usize
  capacity: usize
  used: usize
  /** For each slot: the record whose row it holds, and the last batch that used it (0 if the slot is retired). */
  slotRecords: Words
  lastUses: Words
  retired: Words
  retiredCount: usize
  sweepSlot: usize
  batchNumber: usize

  /**
   * The remaining fields describe the current batch. A row that is not cached is computed from its record,
   * picked out of the parent's row, or finished from shared sums, which may have to be summed first.
   */
  toCompute: RowJobs
  toPick: RowJobs
  toSum: RowJobs
  toFinish: RowJobs
  /** The addresses of the batch's kernel rows, which are added to `scores` with `weights`. */
  addends: Words
  addendCount: usize
  weights: usize
  scores: Numbers
  piecePanels: usize

  @inline slotAddress(slot: usize): usize {
    return this.start + (this.batchSize + slot) * this.rowBytes
  }

  @inline slotOf(record: usize): usize {
    return (this.rows[record] - this.start) / this.rowBytes - this.batchSize
  }

  /** Limits the cache to the first `bytes` of its region, and drops any rows past them. */
  limitTo(bytes: usize): void {
    this.capacity = min(this.count, bytes / this.rowBytes - this.batchSize)
    while (this.used > this.capacity) this.rows[this.slotRecords[--this.used]] = 0
  }

  /** Notes that a record's β has gone back to 0, so that its row is the first to be evicted. */
  retire(record: usize): void {
    if (!this.rows[record] || this.retiredCount == this.count) return
    this.lastUses[this.slotOf(record)] = 0
    this.retired[this.retiredCount++] = this.slotOf(record)
  }

  /**
   * Chooses the slot for a new row: a retired one, else an unused one, else one that has not been used for
   * long. A retired row may be needed again, so an expensive one stays while there are unused slots.
   */
  private chooseSlot(): usize {
    const hasRoom = this.used < this.capacity
    while (this.retiredCount && !(hasRoom && this.space.valueCost > EXPENSIVE_COST)) {
      const slot = this.retired[--this.retiredCount]
      if (slot < this.used && !this.lastUses[slot]) return slot
    }
    if (hasRoom) return this.used
    this.sweepSlot = (this.sweepSlot + 1) % this.used
    let oldest = this.sweepSlot
    for (let seen = 0; seen < EVICTION_SAMPLE; seen++) {
      this.sweepSlot = (this.sweepSlot + 1) % this.used
      if (this.lastUses[this.sweepSlot] < this.lastUses[oldest]) oldest = this.sweepSlot
    }
    return oldest
  }

  /**
   * Assigns a slot to a record, and returns the slot's address. Returns 0 if the current batch is using the
   * chosen slot.
   */
  private admit(record: usize): usize {
    const slot = this.chooseSlot()
    if (slot == this.used) this.used++
    else if (this.lastUses[slot] == this.batchNumber) return 0
    else this.rows[this.slotRecords[slot]] = 0
    this.slotRecords[slot] = record
    this.lastUses[slot] = this.batchNumber
    this.rows[record] = this.slotAddress(slot)
    return this.slotAddress(slot)
  }

  /** Lists a record's kernel row to be written to the address `row`, in the cheapest way. */
  private scheduleRow(record: usize, row: usize): void {
    const space = this.space
    const parent = this.parent
    const parentRow: usize = parent && space.valueCost > PICKING_COST ? parent.rows[this.parentIndexes[record]] : 0
    if (parentRow) this.toPick.add(parentRow, row)
    else if (parent || !space.sums) this.toCompute.add(this.records[record], row)
    else {
      const sums = space.sums + record * this.rowBytes
      if (!space.hasSums[record]) this.toSum.add(this.records[record], sums)
      space.hasSums[record] = 1
      this.toFinish.add(sums, row)
    }
  }

  /**
   * Adds Σ weights[i] × k(batchRecordᵢ, recordⱼ) to each scores[j], for `count` records, which are at most
   * `batchSize`. Rows that have to be made are cached if `keep` is set. Returns the cost in multiply-adds.
   */
  addToScores(batchRecords: Words, weights: usize, count: usize, scores: Numbers, keep: bool): f64 {
    const valueCost = this.space.valueCost
    this.batchNumber++
    this.toCompute.count = this.toPick.count = this.toSum.count = this.toFinish.count = 0
    // The cached rows are marked as in use first, so that the new ones cannot evict them.
    for (let at: usize = 0; at < count; at++)
      if (this.rows[batchRecords[at]]) this.lastUses[this.slotOf(batchRecords[at])] = this.batchNumber
    for (let at: usize = 0; at < count; at++) {
      const record = batchRecords[at]
      let row = this.rows[record]
      if (!row) {
        if (keep) row = this.admit(record)
        // A row that is not cached goes in the room at the start of the region.
        if (!row) row = this.start + at * this.rowBytes
        this.scheduleRow(record, row)
      }
      this.addends[at] = row
    }
    this.addendCount = count
    this.weights = weights
    this.scores = scores
    if (keep) {
      // The next batches will probably fill about as many slots as this one.
      const expectedSlots = min(this.capacity, this.used + 2 * this.toCompute.count)
      expectWrites(this.slotAddress(this.used), this.slotAddress(expectedSlots))
    }
    const computedRows = this.toCompute.count + this.toSum.count
    const copiedRows = this.toPick.count + this.toFinish.count
    const columnCost = <f64>(computedRows * valueCost + copiedRows * PICKING_COST + count * ADDING_COST)
    // A piece has enough panels to justify a thread, and to keep the number of pieces down.
    this.piecePanels = max<usize>(valueCost > EXPENSIVE_COST ? 4 : 16, <usize>(PIECE_COST / columnCost) / PANEL)
    this.piecePanels = max(this.piecePanels, this.count / PANEL / MAX_PIECES)
    runInParallel(Loop.KernelRows, changetype<usize>(this), (this.count - 1) / (PANEL * this.piecePanels) + 1)
    return columnCost * <f64>this.count
  }
}

/**
 * Creates a cache for `count` records, in the region of `bytes` bytes at `start`, which must hold at least four rows.
 */
export function createCache(space: Space, records: Words, count: usize, start: usize, bytes: usize): KernelCache {
  const cache = allocateStruct<KernelCache>()
  cache.space = space
  cache.count = count
  cache.records = records
  cache.panels = allocate((count + PANEL) * space.recordBytes)
  packPanels(space, records.address, count, cache.panels)
  cache.rows = allocateList<usize>(count)
  cache.start = start
  cache.end = start + bytes
  cache.rowBytes = kernelRowBytes(space, count)
  // The size is made even, because rows are computed two at a time.
  const affordableRows = (<usize>ceil(BATCH_COST / (<f64>count * <f64>space.valueCost) / 2)) << 1
  cache.batchSize = min(min(MAX_BATCH, affordableRows), bytes / cache.rowBytes / 4)
  cache.limitTo(bytes)
  cache.slotRecords = allocateList<usize>(cache.capacity)
  cache.lastUses = allocateList<usize>(cache.capacity)
  cache.retired = allocateList<usize>(count)
  cache.toCompute = createRowJobs()
  cache.toPick = createRowJobs()
  cache.toSum = createRowJobs()
  cache.toFinish = createRowJobs()
  cache.addends = allocateList<usize>(MAX_BATCH)
  return cache
}

/**
 * Creates a cache for some of the parent's records. It uses the parent's unused memory, and evicts the
 * parent's rows from up to half of the region if it needs more.
 */
export function createShrunkenCache(parent: KernelCache, parentIndexes: Words, count: usize): KernelCache {
  const records = allocateList<usize>(count)
  for (let at: usize = 0; at < count; at++) records[at] = parent.records[parentIndexes[at]]
  const bytes = parent.end - parent.start
  const wantedBytes = <f64>(count + MAX_BATCH) * <f64>kernelRowBytes(parent.space, count)
  parent.limitTo(bytes - <usize>min(wantedBytes, <f64>(bytes / 2)))
  const start = parent.slotAddress(parent.used)
  const cache = createCache(parent.space, records, count, start, parent.end - start)
  cache.parent = parent
  cache.parentIndexes = parentIndexes
  return cache
}

/** Makes one piece's columns of the current batch's kernel rows, and adds them to the scores. */
export function kernelRowsPiece(state: usize, piece: usize): void {
  const cache = changetype<KernelCache>(state)
  const space = cache.space
  const toCompute = cache.toCompute
  const toPick = cache.toPick
  const toSum = cache.toSum
  const toFinish = cache.toFinish
  const from = piece * cache.piecePanels
  const to = min(from + cache.piecePanels, (cache.count + PANEL - 1) / PANEL)
  fillKernelRows(space, cache.panels, from, to, toCompute.sources.address, toCompute.targets.address, toCompute.count)
  fillSums(space, cache.panels, from, to, toSum.sources.address, toSum.targets.address, toSum.count)
  for (let at: usize = 0; at < toFinish.count; at++)
    rowFromSums(space, toFinish.sources[at], from, to, toFinish.targets[at])
  for (let at: usize = 0; at < toPick.count; at++) {
    if (space.isDouble)
      gather<f64>(toPick.sources[at], cache.parentIndexes.address, from * PANEL, to * PANEL, toPick.targets[at])
    else gather<f32>(toPick.sources[at], cache.parentIndexes.address, from * PANEL, to * PANEL, toPick.targets[at])
  }
  addKernelRows(space, cache.addends.address, cache.weights, cache.addendCount, from, to, cache.scores.address)
}
