import type { MessagePort } from 'node:worker_threads'
import type { ErrorExtras } from '#core/errors'
import type { Posting, Report } from '#core/svm/crew'
import type { Memory } from '#core/svm/simd/module'

/** Indexes into the shared words of one shift. */
export const signal = { state: 0, postings: 1, reports: 2 } as const
export const state = { running: 0, stopping: 1, dismissed: 2 } as const

export interface WorkerData {
  port: MessagePort
  module: object
}

export type Order =
  | { kind: 'warm-up'; memory: Memory; hired: Int32Array }
  | { kind: 'join'; shift: number; signals: Int32Array; memory: Memory }
  | { kind: 'posting'; posting: Posting }

/** A MarginError loses its class and fields on the way between threads, so they travel beside it. */
export interface Reply {
  shift: number
  report: Report
  refusal?: { code: string; extras: ErrorExtras }
}
