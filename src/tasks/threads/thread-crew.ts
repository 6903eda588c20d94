import { setImmediate } from 'node:timers/promises'
import { receiveMessageOnPort, type MessagePort } from 'node:worker_threads'
import { MarginError } from '#core/errors'
import type { Matrix } from '#core/matrix'
import type { Crew, Posting, Report } from '#core/svm/crew'
import type { Heap } from '#core/svm/simd/heap'
import type { Batch } from '#core/svm/task'
import { signal, state, type Order, type Reply } from './protocol'

function shared(matrix: Matrix): Matrix {
  if (matrix.values.buffer instanceof SharedArrayBuffer) return matrix
  const values = new Float64Array(new SharedArrayBuffer(matrix.values.byteLength))
  values.set(matrix.values)
  return { ...matrix, values }
}

/** One copy of the rows for all threads, where a message would make one for each. */
function withSharedRows(batch: Batch): Batch {
  if (batch.kind === 'train')
    return { ...batch, problem: { ...batch.problem, matrix: shared(batch.problem.matrix) } }
  const { matrix, test } = batch.sweep
  return { ...batch, sweep: { ...batch.sweep, matrix: shared(matrix), test: shared(test) } }
}

let shifts = 0

/** The pool's threads for one shift. It polls their ports, because the calling thread is busy with tasks too. */
export class ThreadCrew implements Crew {
  readonly size: number
  /** Set by the pool when a thread dies. */
  failure: Error | null = null
  private readonly shift = shifts++
  private readonly signals = new Int32Array(new SharedArrayBuffer(16))
  private reportsSeen = 0

  constructor(
    private readonly ports: MessagePort[],
    private readonly heap: Heap,
    private readonly onDismiss: () => void
  ) {
    this.size = ports.length
    this.tell({ kind: 'join', shift: this.shift, signals: this.signals, memory: heap.memory })
  }

  post(posting: Posting): void {
    this.tell({ kind: 'posting', posting: { ...posting, batch: withSharedRows(posting.batch) } })
    Atomics.add(this.signals, signal.postings, 1)
    this.heap.routines.callHelpers()
  }

  collect(): Report[] {
    if (this.failure) throw this.failure
    this.reportsSeen = Atomics.load(this.signals, signal.reports)
    const reports: Report[] = []
    for (const port of this.ports) {
      for (let received; (received = receiveMessageOnPort(port));) {
        const { shift, report, refusal } = received.message as Reply
        if (refusal && 'error' in report)
          report.error = new MarginError(refusal.code, report.error.message, refusal.extras)
        if (shift === this.shift) reports.push(report)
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

  dismiss(): void {
    Atomics.store(this.signals, signal.state, state.dismissed)
    this.heap.routines.callHelpers()
    this.onDismiss()
  }

  private tell(order: Order): void {
    for (const port of this.ports) port.postMessage(order)
  }
}
