import type { Reply } from '#contract/endpoint'
import { toFailure } from '#contract/failure'
import { cancelled, type MarginError } from '#core/errors'
import { log } from '../log'
import type { Job } from './job'
import { JobProcess, processDied } from './job-process'
import { chooseProcess, needsAnother, type Waiting, WARM } from './schedule'

interface Queued extends Waiting {
  job: Job
  settle(reply: Reply<unknown> | Promise<Reply<unknown>>): void
}

const TICK_MS = 40
const RETIRE_AFTER_MS = 60_000
/** WebAssembly memory never shrinks, so a process that has grown this large is replaced once left alone. */
const HEAVY_BYTES = 1 << 29
const RENEW_AFTER_MS = 5 * 60_000
const STARTS_TRIED = 3

/** A small pool of warm utility processes, which grows while long jobs overlap. */
export class ProcessPool {
  private processes: JobProcess[] = []
  private queue: Queued[] = []
  private timer: NodeJS.Timeout | undefined
  private failedStarts = 0
  private closed = false

  constructor() {
    this.dispatch()
  }

  run(job: Job): Promise<Reply<unknown>> {
    return new Promise((settle) => {
      this.failedStarts = 0
      this.queue.push({ job, name: job.name, wants: job.wants, since: performance.now(), settle })
      this.dispatch()
    })
  }

  /** Ends every job and process. */
  async close(): Promise<void> {
    this.closed = true
    this.dispatch()
    for (const process of this.processes) process.kill()
    await Promise.all(this.processes.map((process) => process.exited))
  }

  private dispatch(): void {
    clearTimeout(this.timer)
    if (this.closed) return this.refuseQueued(cancelled(), () => true)
    this.refuseQueued(cancelled(), (job) => job.cancel.aborted)
    this.processes = this.processes.filter(({ state }) => state !== 'dead')
    const now = performance.now()
    this.queue = this.queue.filter((queued) => {
      const process = chooseProcess(queued, this.processes, now)
      if (process) queued.settle(process.run(queued.job))
      return !process
    })
    this.resize(now)
    const active = this.queue.length > 0 || this.processes.some(({ state }) => state === 'busy')
    this.timer = setTimeout(() => this.dispatch(), active ? TICK_MS : RETIRE_AFTER_MS)
  }

  private resize(now: number): void {
    if (this.failedStarts >= STARTS_TRIED) {
      if (this.processes.length === 0) this.refuseQueued(processDied(), () => true)
      return
    }
    while (needsAnother(this.processes, this.queue.length > 0, now)) {
      this.processes.push(
        new JobProcess((failedToStart) => {
          if (failedToStart) this.failedStarts++
          this.dispatch()
        })
      )
    }
    const idle = this.processes.filter(({ state }) => state === 'idle').sort((a, b) => b.since - a.since)
    idle.forEach((process, rank) => {
      const limit = rank >= WARM ? RETIRE_AFTER_MS : process.bytes > HEAVY_BYTES ? RENEW_AFTER_MS : Infinity
      if (now - process.since >= limit) process.kill()
    })
  }

  private refuseQueued(error: MarginError, refused: (job: Job) => boolean): void {
    this.queue = this.queue.filter(({ job, settle }) => {
      if (!refused(job)) return true
      settle({ ok: false, failure: toFailure(error, log) })
      return false
    })
  }
}
