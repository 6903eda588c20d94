import { setImmediate } from 'node:timers/promises'
import { receiveMessageOnPort, type MessagePort } from 'node:worker_threads'
import { MarginError } from '#core/errors'
import type { Matrix } from '#core/numeric/matrix'
import type { Workers, WorkQueue, Report } from '#core/svm/parallel/workers'
import type { Heap } from '#core/svm/simd/heap'
import type { Workload } from '#core/svm/parallel/workload'
import { signal, state, type ToWorker, type FromWorker } from './protocol'

function sharedCopy<Cells extends Float64Array | Float32Array | Int32Array>(cells: Cells): Cells {
  if (cells.buffer instanceof SharedArrayBuffer) return cells
  const Type = cells.constructor as new (buffer: SharedArrayBuffer) => Cells
  const copy = new Type(new SharedArrayBuffer(cells.byteLength))
  copy.set(cells)
  return copy
}

function shared({ sparse, ...dense }: Matrix): Matrix {
  const matrix = { ...dense, values: sharedCopy(dense.values) }
  if (!sparse) return matrix
  return {
    ...matrix,
    sparse: { ...sparse, indexes: sharedCopy(sparse.indexes), values: sharedCopy(sparse.values) }
  }
}

/** One copy of the rows for all threads, where a message would make one for each. */
function withSharedRows(workload: Workload): Workload {
  if (workload.kind === 'train')
    return { ...workload, problem: { ...workload.problem, matrix: shared(workload.problem.matrix) } }
  const { matrix, test } = workload.sweep
  return { ...workload, sweep: { ...workload.sweep, matrix: shared(matrix), test: shared(test) } }
}

let runs = 0

/** The pool's threads for one run. It polls their ports, because the calling thread is busy with tasks too. */
export class ThreadWorkers implements Workers {
  readonly size: number
  /** Set by the pool when a thread dies. */
  failure: Error | null = null
  private readonly runId = runs++
  private readonly signals = new Int32Array(new SharedArrayBuffer(16))
  private reportsSeen = 0

  constructor(
    private readonly ports: MessagePort[],
    private readonly heap: Heap,
    private readonly onRelease: () => void
  ) {
    this.size = ports.length
    this.tell({ kind: 'join', runId: this.runId, signals: this.signals, memory: heap.memory })
  }

  post(queue: WorkQueue): void {
    this.tell({ kind: 'queue', queue: { ...queue, workload: withSharedRows(queue.workload) } })
    Atomics.add(this.signals, signal.queues, 1)
    this.heap.routines.callHelpers()
  }

  collect(): Report[] {
    if (this.failure) throw this.failure
    this.reportsSeen = Atomics.load(this.signals, signal.reports)
    const reports: Report[] = []
    for (const port of this.ports) {
      for (let received; (received = receiveMessageOnPort(port));) {
        const { runId, report, refusal } = received.message as FromWorker
        if (refusal && 'error' in report)
          report.error = new MarginError(refusal.code, report.error.message, refusal.extras)
        if (runId === this.runId) reports.push(report)
      }
    }
    return reports
  }

  async wait(): Promise<void> {
    if (Atomics.wait(this.signals, signal.reports, this.reportsSeen, 5) === 'timed-out') await setImmediate()
  }

  stop(): void {
    Atomics.compareExchange(this.signals, signal.state, state.running, state.stopping)
  }

  release(): void {
    Atomics.store(this.signals, signal.state, state.released)
    this.heap.routines.callHelpers()
    this.onRelease()
  }

  private tell(message: ToWorker): void {
    for (const port of this.ports) port.postMessage(message)
  }
}
