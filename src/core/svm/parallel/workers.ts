import type { Heap } from '../simd/heap'
import { type Objectives, pacedMonitor, type Resumable } from '../steps'
import { type ItemResult, runItem, type Workload } from './workload'

/** All of a process's kernel caches share this much memory. */
export const cacheBudgetBytes = 512 * 2 ** 20

/** A workload, and which of its items are taken. Any thread may claim the next. */
export interface WorkQueue {
  id: number
  workload: Workload
  /** The items, in the order in which to start them. */
  order: number[]
  /** One shared counter. */
  claimed: Int32Array
  cacheBytes: number
  /** By `Date.now()`. */
  deadline: number
  /** Whether someone is charting the objectives. */
  detailed: boolean
}

export function claim({ order, claimed }: WorkQueue): number | undefined {
  return order[Atomics.add(claimed, 0, 1)]
}

export function unclaimed({ order, claimed }: WorkQueue): number {
  return Math.max(0, order.length - Atomics.load(claimed, 0))
}

export type Report = { queue: number; item: number } & (
  { objectives: Objectives } | { result: ItemResult } | { error: Error }
)

/** Other threads, for the length of one fit or sweep. Those with no item help with the jobs of one heap. */
export interface Workers {
  /** How many other threads. */
  size: number
  post(queue: WorkQueue): void
  /** What has come in since the last call. */
  collect(): Report[]
  /** Resolves when there may be more to collect, and within a few milliseconds anyway. */
  wait(): Promise<void>
  /** Tells running items to finish with what they have. */
  stop(): void
  /** Drops whatever is still running. */
  release(): void
}

/** Gives other threads, or null if there are none to be had. `cost` is the work ahead, in multiply-adds. */
export type AcquireWorkers = (heap: Heap, cost: number) => Workers | null

/** Runs an item on this thread's heap. It reports its objectives on the way, and then its result. */
export function* runClaimedItem(
  queue: WorkQueue,
  item: number,
  heap: Heap,
  stopping: () => boolean,
  report: (report: Report) => void
): Resumable<void> {
  const from = { queue: queue.id, item }
  const monitor = pacedMonitor(stopping, queue, (objectives) => report({ ...from, objectives }))
  const result = yield* runItem(queue.workload, item, { heap, cacheBytes: queue.cacheBytes }, monitor)
  report({ ...from, result })
}
