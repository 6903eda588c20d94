import type { Work } from '../../work'
import { Heap } from '../simd/heap'
import {
  type AcquireWorkers,
  claimItem,
  type Report,
  runClaimedItem,
  unclaimedItems,
  type Workers,
  type WorkQueue
} from './workers'
import type { Workload } from './workload'

const millisecondsBetweenCheckpoints = 15

/** The heap of the last run is used again, because the system has already mapped its pages. */
let spareHeap: Heap | null = null

/** Returns the heap that the next run will use. */
export function nextHeap(): Heap {
  spareHeap ??= new Heap()
  return spareHeap
}

/** A workload to run, with the listener for its items' reports. */
export interface Assignment {
  workload: Workload
  /** The items are started in this order. */
  order: number[]
  /**
   * If true, any thread may take an item. If false, the items run one after another on this thread, and the
   * other threads help with their parallel loops.
   */
  sharesItems: boolean
  timeLimitSeconds: number | null
  detailed: boolean
  onReport(report: Exclude<Report, { error: Error }>): void
}

/** Runs workloads of items on this thread and any others that it has, until all are done. */
export class Scheduler {
  private readonly heap = nextHeap()
  /** The queues that still have unfinished items, by id. */
  private readonly openQueues = new Map<
    number,
    { queue: WorkQueue; assignment: Assignment; itemsLeft: number }
  >()
  private workers: Workers | null = null
  private nextQueueId = 0
  private lastCheckpoint = Date.now()
  private upcoming: Iterator<Assignment> = [].values()

  constructor(
    private readonly work: Work,
    private readonly acquire: AcquireWorkers,
    private readonly cacheBytes: number
  ) {
    spareHeap = null
  }

  /** Adds other threads if the amount of work justifies them. Returns the number of threads. */
  addWorkers(multiplyAdds: number): number {
    this.workers ??= this.acquire(this.heap, multiplyAdds)
    return 1 + (this.workers?.size ?? 0)
  }

  /** Runs all the assignments. It takes the next one only when the threads are about to run out of items. */
  async run(assignments: Iterator<Assignment>): Promise<void> {
    this.upcoming = assignments
    try {
      await this.work.checkpoint()
      this.poll()
      while (this.openQueues.size > 0) {
        const hasRunItem = await this.runNextItem()
        if (!hasRunItem) {
          // The other threads have the last items.
          await this.workers?.wait()
          await this.checkpoint()
        }
        this.poll()
      }
    } finally {
      this.workers?.release()
      spareHeap = this.heap
    }
  }

  /** Runs an item on this thread. Returns false if there is none to claim. */
  private async runNextItem(): Promise<boolean> {
    for (const { queue } of this.openQueues.values()) {
      const item = claimItem(queue)
      if (item === undefined) continue
      const steps = runClaimedItem(queue, item, {
        heap: this.heap,
        isStopping: () => this.work.stopping,
        send: (report) => this.receive(report)
      })
      while (!steps.next().done)
        if (Date.now() - this.lastCheckpoint >= millisecondsBetweenCheckpoints) await this.checkpoint()
      return true
    }
    return false
  }

  private async checkpoint(): Promise<void> {
    await this.work.checkpoint()
    this.lastCheckpoint = Date.now()
    if (this.work.stopping) this.workers?.stop()
    this.poll()
  }

  /** Receives the other threads’ reports, and keeps them supplied with items. */
  private poll(): void {
    for (const report of this.workers?.collect() ?? []) this.receive(report)
    while (this.needsMoreItems()) {
      const next = this.upcoming.next()
      if (next.done) return
      this.post(next.value)
    }
  }

  /**
   * Alone, this thread takes one assignment at a time. With others, there should be an item waiting for every thread.
   */
  private needsMoreItems(): boolean {
    if (!this.workers) return this.openQueues.size === 0
    let waitingItems = 0
    for (const { queue } of this.openQueues.values()) waitingItems += unclaimedItems(queue)
    return waitingItems <= this.workers.size
  }

  private post(assignment: Assignment): void {
    const { workload, order, timeLimitSeconds, detailed } = assignment
    if (order.length === 0) return
    const workers = assignment.sharesItems ? this.workers : null
    const queue = {
      id: this.nextQueueId++,
      workload,
      order,
      detailed,
      claimed: new Int32Array(new SharedArrayBuffer(4)),
      cacheBytes: this.cacheBytes / (1 + (workers?.size ?? 0)),
      deadline: Date.now() + 1000 * (timeLimitSeconds ?? Infinity)
    }
    this.openQueues.set(queue.id, { queue, assignment, itemsLeft: order.length })
    workers?.post(queue)
  }

  private receive(report: Report): void {
    if ('error' in report) throw report.error
    const entry = this.openQueues.get(report.queue)
    if (!entry) return
    if ('result' in report) entry.itemsLeft--
    if (entry.itemsLeft === 0) this.openQueues.delete(report.queue)
    entry.assignment.onReport(report)
  }
}
