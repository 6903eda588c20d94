import { setImmediate } from 'node:timers/promises'
import { receiveMessageOnPort, type MessagePort } from 'node:worker_threads'
import { MarginError } from '#core/errors'
import type { Matrix } from '#core/numeric/matrix'
import type { Workers, WorkQueue, Report } from '#core/svm/parallel/workers'
import type { Heap } from '#core/svm/simd/heap'
import type { Workload } from '#core/svm/parallel/workload'
import { runStates, signalIndexes, type ToWorker, type FromWorker } from './protocol'

function sharedCopy<Cells extends Float64Array | Float32Array | Int32Array>(cells: Cells): Cells {
  if (cells.buffer instanceof SharedArrayBuffer) return cells
  const Type = cells.constructor as new (buffer: SharedArrayBuffer) => Cells
  const copy = new Type(new SharedArrayBuffer(cells.byteLength))
  copy.set(cells)
  return copy
}

function sharedMatrix({ sparse, ...dense }: Matrix): Matrix {
  const matrix = { ...dense, values: sharedCopy(dense.values) }
  if (!sparse) return matrix
  return {
    ...matrix,
    sparse: { ...sparse, indexes: sharedCopy(sparse.indexes), values: sharedCopy(sparse.values) }
  }
}

/** Copies the rows once into memory that all threads share. A message would make a copy for each thread. */
function withSharedRows(workload: Workload): Workload {
  if (workload.kind === 'learn') {
    const problems = workload.problems.map((problem) => ({
      ...problem,
      matrix: sharedMatrix(problem.matrix)
    }))
    return { ...workload, problems }
  }
  if (workload.kind === 'train')
    return { ...workload, problem: { ...workload.problem, matrix: sharedMatrix(workload.problem.matrix) } }
  const { matrix, test } = workload.sweep
  return { ...workload, sweep: { ...workload.sweep, matrix: sharedMatrix(matrix), test: sharedMatrix(test) } }
}

const maxWaitMilliseconds = 5

let nextRunId = 0

/** The pool's threads for one run. It polls their ports, because the calling thread is busy with items too. */
export class ThreadWorkers implements Workers {
  readonly size: number
  /** The pool sets this when a thread dies. */
  failure: Error | null = null
  private readonly runId = nextRunId++
  private readonly signals = new Int32Array(new SharedArrayBuffer(16))
  private reportsSeen = 0

  constructor(
    private readonly ports: MessagePort[],
    private readonly heap: Heap,
    private readonly onRelease: () => void
  ) {
    this.size = ports.length
    this.broadcast({ kind: 'join', runId: this.runId, signals: this.signals, memory: heap.memory })
  }

  post(queue: WorkQueue): void {
    this.broadcast({ kind: 'queue', queue: { ...queue, workload: withSharedRows(queue.workload) } })
    Atomics.add(this.signals, signalIndexes.queues, 1)
    this.heap.routines.interruptHelpers()
  }

  collect(): Report[] {
    if (this.failure) throw this.failure
    this.reportsSeen = Atomics.load(this.signals, signalIndexes.reports)
    const reports: Report[] = []
    for (const port of this.ports) {
      for (let received = receiveMessageOnPort(port); received; received = receiveMessageOnPort(port)) {
        const { runId, report, refusal } = received.message as FromWorker
        if (refusal && 'error' in report)
          report.error = new MarginError(refusal.code, report.error.message, refusal.extras)
        if (runId === this.runId) reports.push(report)
      }
    }
    return reports
  }

  async wait(): Promise<void> {
    const outcome = Atomics.wait(this.signals, signalIndexes.reports, this.reportsSeen, maxWaitMilliseconds)
    // The wait blocks this thread, so its event loop gets a turn, in which it can learn that a thread has died.
    if (outcome === 'timed-out') await setImmediate()
  }

  stop(): void {
    Atomics.compareExchange(this.signals, signalIndexes.state, runStates.running, runStates.stopping)
  }

  release(): void {
    Atomics.store(this.signals, signalIndexes.state, runStates.released)
    this.heap.routines.interruptHelpers()
    this.onRelease()
  }

  private broadcast(message: ToWorker): void {
    for (const port of this.ports) port.postMessage(message)
  }
}
