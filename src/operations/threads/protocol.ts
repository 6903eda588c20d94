import type { MessagePort } from 'node:worker_threads'
import type { ErrorExtras } from '#core/errors'
import type { WorkQueue, Report } from '#core/svm/parallel/workers'
import type { Memory } from '#core/svm/simd/module'

/** Indexes into the shared words of one run. */
export const signal = { state: 0, queues: 1, reports: 2 } as const
export const state = { running: 0, stopping: 1, released: 2 } as const

export interface WorkerData {
  port: MessagePort
  module: object
}

export type ToWorker =
  | { kind: 'warm-up'; memory: Memory; inUse: Int32Array }
  | { kind: 'join'; runId: number; signals: Int32Array; memory: Memory }
  | { kind: 'queue'; queue: WorkQueue }

/** A MarginError loses its class and fields on the way between threads, so they travel beside it. */
export interface FromWorker {
  runId: number
  report: Report
  refusal?: { code: string; extras: ErrorExtras }
}
