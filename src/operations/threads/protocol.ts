// The messages and shared counters between the calling thread and the solver's worker threads.
import type { MessagePort } from 'node:worker_threads'
import type { ErrorExtras } from '#core/errors'
import type { WorkQueue, Report } from '#core/svm/parallel/workers'
import type { Memory } from '#core/svm/simd/module'

/** The indexes of a run's shared words: its state, and how many queues and reports have been sent. */
export const signalIndexes = { state: 0, queues: 1, reports: 2 } as const
/** After a stop, items return their current solution. Once the threads are released, they drop their items. */
export const runStates = { running: 0, stopping: 1, released: 2 } as const

export interface WorkerData {
  port: MessagePort
  /** The compiled vector code. */
  module: object
}

export type ToWorker =
  | { kind: 'warm-up'; memory: Memory; inUse: Int32Array }
  | { kind: 'join'; runId: number; signals: Int32Array; memory: Memory }
  | { kind: 'queue'; queue: WorkQueue }

/** A MarginError loses its class and fields on the way between threads, so `refusal` carries the fields. */
export interface FromWorker {
  runId: number
  report: Report
  refusal?: { code: string; extras: ErrorExtras }
}
