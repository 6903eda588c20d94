import type { Work } from '../work'
import { cacheBudgetBytes, claim, unclaimed, type Crew, type Hire, type Posting, type Report } from './crew'
import { Heap } from './simd/heap'
import { pacedMonitor } from './steps'
import { runTask, type Batch } from './task'

const millisecondsBetweenCheckpoints = 15

/** The heap of the last shift, whose pages are already touched. */
let spareHeap: Heap | null = null

/** The heap that the next shift will use. */
export function nextHeap(): Heap {
  return (spareHeap ??= new Heap())
}

/** A batch to run, and who hears of its tasks. */
export interface Assignment {
  batch: Batch
  order: number[]
  /** False keeps the tasks on this thread, one after another, with the crew helping inside each. */
  spread: boolean
  timeLimitSeconds: number | null
  detailed: boolean
  hear(report: Exclude<Report, { error: Error }>): void
}

/** Runs batches of tasks on this thread and a crew, if it has one, until all are done. */
export class Shift {
  private readonly heap = nextHeap()
  private readonly open = new Map<number, { posting: Posting; assignment: Assignment; left: number }>()
  private crew: Crew | null = null
  private posted = 0
  private lastCheckpoint = Date.now()
  private upcoming: Iterator<Assignment> = [].values()

  constructor(
    private readonly work: Work,
    private readonly hire: Hire
  ) {
    spareHeap = null
  }

  /** Hires a crew if the work ahead, in multiply-adds, is worth one. Returns the number of threads. */
  staff(cost: number): number {
    this.crew ??= this.hire(this.heap, cost)
    return 1 + (this.crew?.size ?? 0)
  }

  /** Takes each assignment only when the threads are about to run out of tasks. */
  async run(assignments: Iterator<Assignment>): Promise<void> {
    this.upcoming = assignments
    try {
      await this.work.checkpoint()
      for (this.attend(); this.open.size > 0; this.attend()) {
        if (await this.runNextTask()) continue
        await this.crew?.wait()
        await this.checkpoint()
      }
    } finally {
      this.crew?.dismiss()
      spareHeap = this.heap
    }
  }

  private async runNextTask(): Promise<boolean> {
    for (const { posting } of this.open.values()) {
      const task = claim(posting)
      if (task === undefined) continue
      const from = { posting: posting.id, task }
      const monitor = pacedMonitor(
        () => this.work.stopping,
        posting,
        (standing) => this.receive({ ...from, standing })
      )
      const steps = runTask(posting.batch, task, { heap: this.heap, cacheBytes: posting.cacheBytes }, monitor)
      let next = steps.next()
      for (; !next.done; next = steps.next())
        if (Date.now() - this.lastCheckpoint >= millisecondsBetweenCheckpoints) await this.checkpoint()
      this.receive({ ...from, result: next.value })
      return true
    }
    return false
  }

  private async checkpoint(): Promise<void> {
    await this.work.checkpoint()
    this.lastCheckpoint = Date.now()
    if (this.work.stopping) this.crew?.stop()
    this.attend()
  }

  /** Takes in the crew's reports, and keeps it supplied with tasks. */
  private attend(): void {
    for (const report of this.crew?.collect() ?? []) this.receive(report)
    const waiting = (): number =>
      [...this.open.values()].reduce((sum, { posting }) => sum + unclaimed(posting), 0)
    while (this.crew ? waiting() <= this.crew.size : this.open.size === 0) {
      const next = this.upcoming.next()
      if (next.done) return
      this.post(next.value)
    }
  }

  private post(assignment: Assignment): void {
    const { batch, order, timeLimitSeconds, detailed } = assignment
    if (order.length === 0) return
    const crew = assignment.spread ? this.crew : null
    const posting = {
      id: this.posted++,
      batch,
      order,
      detailed,
      claimed: new Int32Array(new SharedArrayBuffer(4)),
      cacheBytes: cacheBudgetBytes / (1 + (crew?.size ?? 0)),
      deadline: Date.now() + 1000 * (timeLimitSeconds ?? Infinity)
    }
    this.open.set(posting.id, { posting, assignment, left: order.length })
    crew?.post(posting)
  }

  private receive(report: Report): void {
    if ('error' in report) throw report.error
    const entry = this.open.get(report.posting)
    if (entry && 'result' in report && --entry.left === 0) this.open.delete(report.posting)
    entry?.assignment.hear(report)
  }
}
