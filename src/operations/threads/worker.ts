import { receiveMessageOnPort, workerData } from 'node:worker_threads'
import { MarginError } from '#core/errors'
import { claim, type Report, runClaimedItem, type WorkQueue } from '#core/svm/parallel/workers'
import { Heap } from '#core/svm/simd/heap'
import { adoptCompiled, instantiate, type Routines } from '#core/svm/simd/module'
import { type FromWorker, signal, state, type ToWorker, type WorkerData } from './protocol'

type Run = ToWorker & { kind: 'join' }

const { port, module } = workerData as WorkerData
adoptCompiled(module)
const heap = new Heap()

function stateOf({ signals }: Run): number {
  return Atomics.load(signals, signal.state)
}

function send(run: Run, report: Report): void {
  const reply: FromWorker = { runId: run.runId, report }
  if ('error' in report && report.error instanceof MarginError)
    reply.refusal = { code: report.error.code, extras: report.error.extras }
  port.postMessage(reply)
  Atomics.add(run.signals, signal.reports, 1)
  Atomics.notify(run.signals, signal.reports)
}

function finishItem(run: Run, queue: WorkQueue, item: number): void {
  const stopping = (): boolean => stateOf(run) === state.stopping
  try {
    const steps = runClaimedItem(queue, item, heap, stopping, (report) => send(run, report))
    while (stateOf(run) !== state.released && !steps.next().done);
  } catch (error) {
    send(run, { queue: queue.id, item, error: error as Error })
  }
}

/** Takes pieces of the calling thread's parallel loops for as long as `wanted` says so. */
function help(routines: Routines, wanted: () => boolean): void {
  for (let calls = routines.helperCalls(); wanted(); calls = routines.helperCalls()) {
    try {
      routines.help(calls)
    } catch (error) {
      routines.abandonPiece()
      throw error
    }
  }
}

/** Runs queued items while there are any, and otherwise helps the calling thread with its own. */
function serve(run: Run): void {
  const routines = instantiate(run.memory)
  const running = (): boolean => stateOf(run) !== state.released
  for (let taken = 0; ; taken++) {
    help(routines, () => running() && Atomics.load(run.signals, signal.queues) === taken)
    if (!running()) return
    const { queue } = receiveMessageOnPort(port)?.message as ToWorker & { kind: 'queue' }
    for (let item; running() && (item = claim(queue)) !== undefined;) finishItem(run, queue, item)
  }
}

/** Has the system supply the caller's first pages while it is still reading its file. */
function warmUp({ memory, inUse }: ToWorker & { kind: 'warm-up' }): void {
  const routines = instantiate(memory)
  while (Atomics.load(inUse, 0) === 0 && routines.touchPage());
}

// A queue that arrives here belongs to a run that has ended.
port.on('message', (message: ToWorker) => {
  if (message.kind === 'join') serve(message)
  else if (message.kind === 'warm-up') warmUp(message)
})
