import type { Heap } from './simd/heap'
import type { Standing } from './steps'
import type { Batch, TaskResult } from './task'

/** All of a process's kernel caches share this much memory. */
export const cacheBudgetBytes = 512 * 2 ** 20

/** A batch, and which of its tasks are taken. Any thread may claim the next. */
export interface Posting {
  id: number
  batch: Batch
  /** The tasks, in the order in which to start them. */
  order: number[]
  /** One shared counter. */
  claimed: Int32Array
  cacheBytes: number
  /** By `Date.now()`. */
  deadline: number
  /** Whether someone is charting the objectives. */
  detailed: boolean
}

export function claim({ order, claimed }: Posting): number | undefined {
  return order[Atomics.add(claimed, 0, 1)]
}

export function unclaimed({ order, claimed }: Posting): number {
  return Math.max(0, order.length - Atomics.load(claimed, 0))
}

export type Report = { posting: number; task: number } & (
  { standing: Standing } | { result: TaskResult } | { error: Error }
)

/** Other threads, for the length of one fit or sweep. Those with no task help with the jobs of one heap. */
export interface Crew {
  /** How many other threads. */
  size: number
  post(posting: Posting): void
  /** What has come in since the last call. */
  collect(): Report[]
  /** Resolves when there may be more to collect, and within a few milliseconds anyway. */
  wait(): Promise<void>
  /** Tells running tasks to finish with what they have. */
  stop(): void
  /** Drops whatever is still running. */
  dismiss(): void
}

/** Gives a crew, or null if there is none to be had. `cost` is the work ahead, in multiply-adds. */
export type Hire = (heap: Heap, cost: number) => Crew | null
