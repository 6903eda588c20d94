// The messages between main and a utility process.
import type { Interim } from '#contract/bridge'
import type { Reply } from '#contract/endpoint'
import type { DatasetSummary } from '#contract/library'
import type { ModelSummary } from '#contract/models'
import type { Destination, NewVersion } from '#library/datasets'
import type { NewModel } from '#library/models'
import type { Results } from '#library/results'
import type { NewRun, RunRows } from '#library/runs'

export interface LocalFile {
  path: string
  name: string
}

/** The services that a job can request from main. Only main knows file paths and writes to the library. */
export interface Services {
  file(handle: string): LocalFile
  /** Creates an empty blob. It is deleted when the job ends, unless something refers to it by then. */
  createBlob(): number
  appendChunk(blob: number, position: number, bytes: Uint8Array): void
  addVersion(destination: Destination, version: NewVersion): DatasetSummary
  addModel(model: NewModel, fileBlob: number): ModelSummary
  attachResult(modelId: number, kind: keyof Results, valueBlob: number): void
  addRun(run: NewRun): void
  markRunUsed(runId: number): void
  setRunOutcomes(runId: number, outcomesName: string, rows: RunRows): void
}

export type ToWorker =
  | { type: 'run'; name: string; input: unknown; kernelCacheBytes: number }
  | { type: 'interrupt'; how: 'cancel' | 'stop' }
  | { type: 'answer'; question: number; reply: Reply<unknown> }

export type FromWorker =
  | { type: 'ready' }
  | { type: 'interim'; interim: Interim }
  | { type: 'ask'; question: number; service: keyof Services; values: unknown[] }
  | { type: 'defect'; trace: string }
  | { type: 'done'; reply: Reply<unknown>; cached: string[]; largestCached: number; bytes: number }

/** A process caches things under these keys, and the pool uses them to find a process that has what a job needs. */
export const cacheKey = {
  table: (versionId: number): string => `table:${versionId}`,
  model: (modelId: number): string => `model:${modelId}`,
  result: (resultKey: string): string => `result:${resultKey}`
}
