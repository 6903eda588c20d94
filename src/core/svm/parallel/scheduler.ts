import type { Work } from '../../work'
import { Heap } from '../simd/heap'
import {
  type AcquireWorkers,
  cacheBudgetBytes,
  claim,
  type Report,
  runClaimedItem,
  unclaimed,
  type Workers,
  type WorkQueue
} from './workers'
import type { Workload } from './workload'

const millisecondsBetweenCheckpoints = 15

/** The heap of the last run, whose pages are already touched. */
let spareHeap: Heap | null = null

/** The heap that the next run will use. */
export function nextHeap(): Heap {
  return (spareHeap ??= new Heap())
}

/** A workload to run, and who is told of its items. */
export interface Assignment {
  workload: Workload
  order: number[]
  /** False keeps the items on this thread, one after another, with the others helping inside each. */
  spread: boolean
  timeLimitSeconds: number | null
  detailed: boolean
  onReport(report: Exclude<Report, { error: Error }>): void
}

/** Runs workloads of items on this thread and any others that it has, until all are done. */
export class Scheduler {
  private readonly heap = nextHeap()
  private readonly open = new Map<number, { queue: WorkQueue; assignment: Assignment; left: number }>()
  private workers: Workers | null = null
  private posted = 0
  private lastCheckpoint = Date.now()
  private upcoming: Iterator<Assignment> = [].values()

  constructor(
    private readonly work: Work,
    private readonly acquire: AcquireWorkers
  ) {
    spareHeap = null
  }

  /** Adds other threads if the work ahead is worth them. Returns the number of threads. */
  addWorkers(multiplyAdds: number): number {
    this.workers ??= this.acquire(this.heap, multiplyAdds)
    return 1 + (this.workers?.size ?? 0)
  }

  /** Takes each assignment only when the threads are about to run out of items. */
  async run(assignments: Iterator<Assignment>): Promise<void> {
    this.upcoming = assignments
    try {
      await this.work.checkpoint()
      for (this.poll(); this.open.size > 0; this.poll()) {
        if (await this.runNextItem()) continue
        await this.workers?.wait()
        await this.checkpoint()
      }
    } finally {
      this.workers?.release()
      spareHeap = this.heap
    }
  }

  private async runNextItem(): Promise<boolean> {
    for (const { queue } of this.open.values()) {
      const item = claim(queue)
      if (item === undefined) continue
      const stopping = (): boolean => this.work.stopping
      const steps = runClaimedItem(queue, item, this.heap, stopping, (report) => this.receive(report))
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

  /** Takes in the other threads’ reports, and keeps them supplied with items. */
  private poll(): void {
    for (const report of this.workers?.collect() ?? []) this.receive(report)
    const waiting = (): number =>
      [...this.open.values()].reduce((sum, { queue }) => sum + unclaimed(queue), 0)
    while (this.workers ? waiting() <= this.workers.size : this.open.size === 0) {
      const next = this.upcoming.next()
      if (next.done) return
      this.post(next.value)
    }
  }

  private post(assignment: Assignment): void {
    const { workload, order, timeLimitSeconds, detailed } = assignment
    if (order.length === 0) return
    const workers = assignment.spread ? this.workers : null
    const queue = {
      id: this.posted++,
      workload,
      order,
      detailed,
      claimed: new Int32Array(new SharedArrayBuffer(4)),
      cacheBytes: cacheBudgetBytes / (1 + (workers?.size ?? 0)),
      deadline: Date.now() + 1000 * (timeLimitSeconds ?? Infinity)
    }
    this.open.set(queue.id, { queue, assignment, left: order.length })
    workers?.post(queue)
  }

  private receive(report: Report): void {
    if ('error' in report) throw report.error
    const entry = this.open.get(report.queue)
    if (entry && 'result' in report && --entry.left === 0) this.open.delete(report.queue)
    entry?.assignment.onReport(report)
  }
}
