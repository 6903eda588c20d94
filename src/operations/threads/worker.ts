// The entry point of a worker thread. It runs queued items, and helps with the calling thread's parallel loops.
import { receiveMessageOnPort, workerData } from 'node:worker_threads'
import { MarginError } from '#core/errors'
import { claimItem, type Report, runClaimedItem, type WorkQueue } from '#core/svm/parallel/workers'
import { Heap } from '#core/svm/simd/heap'
import { adoptCompiled, instantiate, type Routines } from '#core/svm/simd/module'
import { type FromWorker, runStates, signalIndexes, type ToWorker, type WorkerData } from './protocol'

type Run = ToWorker & { kind: 'join' }

const { port, module } = workerData as WorkerData
adoptCompiled(module)
const heap = new Heap()

function stateOf({ signals }: Run): number {
  return Atomics.load(signals, signalIndexes.state)
}

function send(run: Run, report: Report): void {
  const reply: FromWorker = { runId: run.runId, report }
  if ('error' in report && report.error instanceof MarginError)
    reply.refusal = { code: report.error.code, extras: report.error.extras }
  port.postMessage(reply)
  Atomics.add(run.signals, signalIndexes.reports, 1)
  Atomics.notify(run.signals, signalIndexes.reports)
}

function runItemToEnd(run: Run, queue: WorkQueue, item: number): void {
  try {
    const steps = runClaimedItem(queue, item, {
      heap,
      isStopping: () => stateOf(run) === runStates.stopping,
      send: (report) => send(run, report)
    })
    while (stateOf(run) !== runStates.released) {
      const { done } = steps.next()
      if (done) return
    }
  } catch (error) {
    send(run, { queue: queue.id, item, error: error as Error })
  }
}

/** Takes pieces of the calling thread's parallel loops for as long as `isWanted` returns true. */
function help(routines: Routines, isWanted: () => boolean): void {
  for (let interrupts = routines.interruptCount(); isWanted(); interrupts = routines.interruptCount()) {
    try {
      routines.helpOwner(interrupts)
    } catch (error) {
      routines.abandonPiece()
      throw error
    }
  }
}

/** Runs queued items while there are any, and otherwise helps the calling thread with its parallel loops. */
function serve(run: Run): void {
  const routines = instantiate(run.memory)
  const isRunning = (): boolean => stateOf(run) !== runStates.released
  for (let queuesTaken = 0; ; queuesTaken++) {
    help(routines, () => isRunning() && Atomics.load(run.signals, signalIndexes.queues) === queuesTaken)
    if (!isRunning()) return
    const { queue } = receiveMessageOnPort(port)?.message as ToWorker & { kind: 'queue' }
    while (isRunning()) {
      const item = claimItem(queue)
      if (item === undefined) break
      runItemToEnd(run, queue, item)
    }
  }
}

/**
 * Touches the first pages of the caller's heap, so that the system supplies them while the caller is still
 * reading its file.
 */
function warmUp({ memory, inUse }: ToWorker & { kind: 'warm-up' }): void {
  const routines = instantiate(memory)
  while (Atomics.load(inUse, 0) === 0) {
    const hasTouched = routines.touchPage()
    if (!hasTouched) return
  }
}

// A queue that arrives here belongs to a run that has ended.
port.on('message', (message: ToWorker) => {
  if (message.kind === 'join') serve(message)
  else if (message.kind === 'warm-up') warmUp(message)
})
