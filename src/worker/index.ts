// The entry of a utility process. It runs one job at a time for main.
import { toFailure, toReply, traceOf } from '#contract/failure'
import type { ToWorker } from './protocol'
import { cache, JobContext } from './context'
import { JobWork } from './job-work'
import { jobs, type JobName } from './jobs'
import { receiveAnswer, tellMain } from './main-link'

/** The `Work` of the running job. Late messages from earlier jobs are dropped. */
let currentWork: JobWork | null = null

const reportDefect = (trace: string): void => tellMain({ type: 'defect', trace })

async function runJob({ name, input, kernelCacheBytes }: ToWorker & { type: 'run' }): Promise<void> {
  const work: JobWork = new JobWork((progress) => {
    if (currentWork === work) tellMain({ type: 'interim', interim: { progress } })
  })
  const context = new JobContext(work, (update: unknown) => {
    if (currentWork === work) tellMain({ type: 'interim', interim: { update } })
  })
  context.engine.limitCache(kernelCacheBytes)
  currentWork = work
  const job = jobs[name as JobName] as (input: unknown, context: JobContext<unknown>) => unknown
  const reply = await toReply(() => job(input, context), reportDefect)
  // Anything that the job left running ends at its next checkpoint.
  work.interrupt('cancel')
  currentWork = null
  const done = {
    type: 'done',
    cached: cache.keys(),
    largestCached: cache.largest(),
    bytes: process.memoryUsage.rss()
  } as const
  try {
    tellMain({ ...done, reply })
  } catch (error) {
    // The reply could not be sent, as when it is too large to clone.
    tellMain({ ...done, reply: { ok: false, failure: toFailure(error, reportDefect) } })
  }
}

/** Exits after an uncaught error, because the running job might never finish. Main starts a new process. */
function exitAfterUncaughtError(error: unknown): void {
  if ((error as { code?: string } | null)?.code === 'cancelled') return
  reportDefect(`Uncaught: ${traceOf(error)}`)
  setImmediate(() => process.exit(1))
}

process.on('uncaughtException', exitAfterUncaughtError)
process.on('unhandledRejection', exitAfterUncaughtError)
process.parentPort.on('message', ({ data }: { data: ToWorker }) => {
  if (data.type === 'run') void runJob(data)
  else if (data.type === 'interrupt') currentWork?.interrupt(data.how)
  else receiveAnswer(data.question, data.reply)
})
tellMain({ type: 'ready' })
