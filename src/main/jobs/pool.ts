import { totalmem } from 'node:os'
import type { Reply } from '#contract/endpoint'
import { toFailure } from '#contract/failure'
import { cancelled, type MarginError } from '#core/errors'
import { log } from '../log'
import type { Job } from './job'
import { JobProcess, processDied } from './job-process'
import { kernelCacheBeside } from './memory-budget'
import { chooseProcess, needsAnother, type WaitingJob, WARM_PROCESSES } from './schedule'

interface QueuedJob extends WaitingJob {
  job: Job
  settle(reply: Reply<unknown> | Promise<Reply<unknown>>): void
}

const TICK_MS = 40
/** Idle processes in excess of `WARM_PROCESSES` are ended after this time. */
const RETIRE_AFTER_MS = 60_000
/**
 * WebAssembly memory never shrinks, so a process larger than this is replaced after being idle for
 * `RENEW_AFTER_MS`.
 */
const HEAVY_BYTES = 1 << 29
const RENEW_AFTER_MS = 5 * 60_000
const MAX_FAILED_STARTS = 3

/**
 * A small pool of utility processes that are started in advance. It grows when several long jobs run at once.
 */
export class ProcessPool {
  private processes: JobProcess[] = []
  private queue: QueuedJob[] = []
  private timer: NodeJS.Timeout | undefined
  private failedStarts = 0
  private closed = false

  constructor() {
    this.dispatch()
  }

  run(job: Job): Promise<Reply<unknown>> {
    return new Promise((settle) => {
      this.failedStarts = 0
      this.queue.push({ job, name: job.name, cacheKeys: job.cacheKeys, since: performance.now(), settle })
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

  /** Assigns waiting jobs to idle processes, starts and ends processes, and schedules its own next run. */
  private dispatch(): void {
    clearTimeout(this.timer)
    if (this.closed) return this.rejectQueued(cancelled(), () => true)
    this.rejectQueued(cancelled(), (job) => job.cancel.aborted)
    this.processes = this.processes.filter(({ state }) => state !== 'dead')
    const now = performance.now()
    const stillQueued: QueuedJob[] = []
    for (const queued of this.queue) {
      const process = chooseProcess(queued, this.processes, now)
      const others = this.processes.filter((other) => other !== process)
      if (process) queued.settle(process.run(queued.job, kernelCacheBeside(others, totalmem())))
      else stillQueued.push(queued)
    }
    this.queue = stillQueued
    this.resize(now)
    const isActive = this.queue.length > 0 || this.processes.some(({ state }) => state === 'busy')
    this.timer = setTimeout(() => this.dispatch(), isActive ? TICK_MS : RETIRE_AFTER_MS)
  }

  private resize(now: number): void {
    if (this.failedStarts >= MAX_FAILED_STARTS) {
      if (this.processes.length === 0) this.rejectQueued(processDied(), () => true)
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
      const limit = idleLimitMs(process, rank)
      if (now - process.since >= limit) process.kill()
    })
  }

  private rejectQueued(error: MarginError, shouldReject: (job: Job) => boolean): void {
    const rejected = this.queue.filter(({ job }) => shouldReject(job))
    this.queue = this.queue.filter(({ job }) => !shouldReject(job))
    for (const { settle } of rejected) settle({ ok: false, failure: toFailure(error, log) })
  }
}

/** Returns how long a process may stay idle. `rank` is 0 for the idle process that was used last. */
function idleLimitMs(process: JobProcess, rank: number): number {
  if (rank >= WARM_PROCESSES) return RETIRE_AFTER_MS
  return process.bytes > HEAVY_BYTES ? RENEW_AFTER_MS : Infinity
}
