import { utilityProcess, type UtilityProcess } from 'electron'
import type { Reply } from '#contract/endpoint'
import { outOfMemory, toFailure, toReply } from '#contract/failure'
import { cancelled, MarginError } from '#core/errors'
import type { FromWorker, ToWorker } from '#worker/protocol'
import { log } from '../log'
import { paths } from '../paths'
import type { Job } from './job'

/** A cancelled job has this long to end by itself. After that it is killed, so a cancel takes under a second. */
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
  /** The process entered its state at this time. */
  since = performance.now()
  /** These are the keys in its cache. */
  cached = new Set<string>()
  lastJob = ''
  /** It used this much memory when its last job ended. */
  bytes = 0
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
      // Posting a message from inside the exit listener crashes main, so leave the listener first.
      this.child.once('exit', (code) => setImmediate(() => resolve(this.onExit(code))))
    )
  }

  /** Runs a job. The promise settles once, with the job's result, its failure, or the death of the process. */
  run(job: Job): Promise<Reply<unknown>> {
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
      this.send({ type: 'run', name: job.name, input: job.input })
      job.cancel.addEventListener('abort', cancel)
      job.stop.addEventListener('abort', stop)
      if (job.stop.aborted) stop()
    })
  }

  /**
   * Kills the process outright. Deep in a computation it may not answer a gentler signal, and it has nothing to
   * save.
   */
  kill(): void {
    if (this.state === 'dead') return
    this.enter('dead')
    const sendKill = (): void => {
      try {
        if (this.child.pid) process.kill(this.child.pid, 'SIGKILL')
      } catch {
        // It has just ended by itself.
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
    // A process gives its memory back only by ending.
    if (!reply.ok && reply.failure.code === 'out-of-memory') this.kill()
  }

  private becomeIdle(): void {
    if (this.state !== 'dead') this.enter('idle')
    this.onChange(false)
  }

  private async answer({ question, service, values }: Extract<FromWorker, { type: 'ask' }>): Promise<void> {
    const job = this.running?.job
    const reply = await toReply(() => {
      // A cancelled job stores nothing, however near its end it was.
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
