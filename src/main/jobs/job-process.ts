import { utilityProcess, type UtilityProcess } from 'electron'
import type { Reply } from '#contract/endpoint'
import { outOfMemory, toFailure, toReply } from '#contract/failure'
import { cancelled, MarginError } from '#core/errors'
import type { FromWorker, ToWorker } from '#worker/protocol'
import { log } from '../log'
import { paths } from '../paths'
import type { Job } from './job'

/**
 * The time that a cancelled job gets to end by itself before it is killed. Cancelling thus takes under a
 * second.
 */
const GRACE_MS = 600
/** A process exits with this code when its heap is exhausted. */
const HEAP_EXHAUSTED = 5

/**
 * Manages one utility process from its start to its end. It runs one job at a time, so that a kill harms no
 * other job.
 */
export class JobProcess {
  /** Only a process that is idle may be given a job. */
  state: 'starting' | 'idle' | 'busy' | 'dead' = 'starting'
  /** The time at which the process entered its current state. */
  since = performance.now()
  /** The keys in the process's cache. */
  cached = new Set<string>()
  lastJob = ''
  /** The process's memory use when its last job ended. */
  bytes = 0
  /** The memory that its latest job was allowed for kernel caches. */
  kernelCacheBytes = 0
  /** The size in bytes of the largest entry in the process's cache. */
  largestCached = 0
  readonly exited: Promise<void>

  private readonly child: UtilityProcess
  private running: { job: Job; settle(reply: Reply<unknown>): void } | null = null
  private hadFatalError = false

  constructor(private readonly onChange: (failedToStart: boolean) => void) {
    this.child = utilityProcess.fork(paths.worker, [paths.library], { serviceName: 'Margin job' })
    this.child.on('message', (message: FromWorker) => this.receive(message))
    this.child.on('error', () => {
      this.hadFatalError = true
    })
    this.exited = new Promise((resolve) =>
      // Posting a message from inside the exit listener crashes the main process, so defer the handling.
      this.child.once('exit', (code) => setImmediate(() => resolve(this.onExit(code))))
    )
  }

  /** Runs a job. The promise settles once, with the job's result, its failure, or the death of the process. */
  run(job: Job, kernelCacheBytes: number): Promise<Reply<unknown>> {
    this.kernelCacheBytes = kernelCacheBytes
    return new Promise((resolve) => {
      let deadline: NodeJS.Timeout | undefined
      const stop = (): void => this.send({ type: 'interrupt', how: 'stop' })
      const cancel = (): void => {
        this.send({ type: 'interrupt', how: 'cancel' })
        deadline = setTimeout(() => this.kill(), GRACE_MS)
      }
      const settle = (reply: Reply<unknown>): void => {
        clearTimeout(deadline)
        job.cancel.removeEventListener('abort', cancel)
        job.stop.removeEventListener('abort', stop)
        this.running = null
        resolve(reply)
      }
      this.running = { job, settle }
      this.lastJob = job.name
      this.enter('busy')
      this.send({ type: 'run', name: job.name, input: job.input, kernelCacheBytes })
      job.cancel.addEventListener('abort', cancel)
      job.stop.addEventListener('abort', stop)
      if (job.stop.aborted) stop()
    })
  }

  /**
   * Kills the process with SIGKILL. It may ignore other signals during a computation, and it has nothing to
   * save.
   */
  kill(): void {
    if (this.state === 'dead') return
    this.enter('dead')
    const sendKill = (): void => {
      try {
        if (this.child.pid) process.kill(this.child.pid, 'SIGKILL')
      } catch {
        // The process has already exited.
      }
    }
    if (this.child.pid) sendKill()
    else this.child.once('spawn', sendKill)
  }

  private receive(message: FromWorker): void {
    switch (message.type) {
      case 'defect':
        log(`In job ${this.lastJob}: ${message.trace}`)
        break
      case 'ask':
        void this.answer(message)
        break
      case 'interim':
        this.running?.job.onInterim(message.interim)
        break
      case 'done':
        this.finishJob(message)
        this.becomeIdle()
        break
      default:
        // The process has started, and is ready for its first job.
        this.becomeIdle()
    }
  }

  private finishJob({ reply, cached, bytes, largestCached }: Extract<FromWorker, { type: 'done' }>): void {
    this.cached = new Set(cached)
    this.bytes = bytes
    this.largestCached = largestCached
    this.running?.settle(reply)
    // Ending the process is the only way to free its memory.
    if (!reply.ok && reply.failure.code === 'out-of-memory') this.kill()
  }

  private becomeIdle(): void {
    if (this.state !== 'dead') this.enter('idle')
    this.onChange(false)
  }

  private async answer({ question, service, values }: Extract<FromWorker, { type: 'ask' }>): Promise<void> {
    const job = this.running?.job
    const reply = await toReply(() => {
      // A cancelled job stores nothing, even if it had almost finished.
      if (!job || job.cancel.aborted) throw cancelled()
      return (job.services[service] as (...values: unknown[]) => unknown)(...values)
    }, log)
    this.send({ type: 'answer', question, reply })
  }

  private onExit(code: number): void {
    const failedToStart = this.state === 'starting'
    if (this.state !== 'dead')
      log(`A job process ended with code ${code} while ${this.state} (${this.lastJob})`)
    this.enter('dead')
    if (this.running) {
      const error = this.running.job.cancel.aborted ? cancelled() : this.causeOfDeath(code)
      this.running.settle({ ok: false, failure: toFailure(error, log) })
    }
    this.onChange(failedToStart)
  }

  private causeOfDeath(exitCode: number): MarginError {
    return this.hadFatalError || exitCode === HEAP_EXHAUSTED ? outOfMemory() : processDied()
  }

  private enter(state: JobProcess['state']): void {
    this.state = state
    this.since = performance.now()
  }

  private send(message: ToWorker): void {
    if (this.state !== 'dead') this.child.postMessage(message)
  }
}

export function processDied(): MarginError {
  return new MarginError(
    'process-died',
    'The process doing this work ended unexpectedly, perhaps for lack of memory. Nothing was lost. Try again.'
  )
}
