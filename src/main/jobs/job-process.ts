import { utilityProcess, type UtilityProcess } from 'electron'
import type { Reply } from '#contract/endpoint'
import { outOfMemory, toFailure, toReply } from '#contract/failure'
import { cancelled, MarginError } from '#core/errors'
import type { FromWorker, ToWorker } from '#worker/protocol'
import { log } from '../log'
import { paths } from '../paths'
import type { Job } from './job'

/** How long a cancelled job has to end by itself. The kill then lands within the second. */
const GRACE_MS = 600
const HEAP_EXHAUSTED = 5

/** The whole life of one utility process. It runs one job at a time, so that a kill harms no other. */
export class JobProcess {
  /** Only a process that is idle may be given a job. */
  state: 'starting' | 'idle' | 'busy' | 'dead' = 'starting'
  /** When it came into its state. */
  since = performance.now()
  cached = new Set<string>()
  lastJob = ''
  /** Its memory when its last job ended. */
  bytes = 0
  largestCached = 0
  readonly exited: Promise<void>

  private readonly child: UtilityProcess
  private running: { job: Job; settle(reply: Reply<unknown>): void } | null = null
  private fatal = false

  constructor(private readonly onChange: (failedToStart: boolean) => void) {
    this.child = utilityProcess.fork(paths.worker, [paths.library], { serviceName: 'Margin job' })
    this.child.on('message', (message: FromWorker) => this.receive(message))
    this.child.on('error', () => (this.fatal = true))
    this.exited = new Promise((resolve) =>
      // Posting a message from inside the exit listener crashes main, so leave the listener first.
      this.child.once('exit', (code) => setImmediate(() => resolve(this.onExit(code))))
    )
  }

  /** Settles once: with the job's result, its failure, or the death of the process. */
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

  /** A process deep in a computation may not answer a polite signal, and it has nothing to save. */
  kill(): void {
    if (this.state === 'dead') return
    this.enter('dead')
    const strike = (): void => {
      try {
        if (this.child.pid) process.kill(this.child.pid, 'SIGKILL')
      } catch {
        // It has just ended by itself.
      }
    }
    if (this.child.pid) strike()
    else this.child.once('spawn', strike)
  }

  private receive(message: FromWorker): void {
    if (message.type === 'defect') return log(`In job ${this.lastJob}: ${message.trace}`)
    if (message.type === 'ask') {
      this.answer(message)
      return
    }
    if (message.type === 'interim') return this.running?.job.onInterim(message.interim)
    if (message.type === 'done') {
      this.cached = new Set(message.cached)
      this.bytes = message.bytes
      this.largestCached = message.largestCached
      this.running?.settle(message.reply)
      // Only a new process gives its memory back.
      if (!message.reply.ok && message.reply.failure.code === 'out-of-memory') this.kill()
    }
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
      const exhausted = this.fatal || code === HEAP_EXHAUSTED
      const error = this.running.job.cancel.aborted ? cancelled() : exhausted ? outOfMemory() : processDied()
      this.running.settle({ ok: false, failure: toFailure(error, log) })
    }
    this.onChange(failedToStart)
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
