import type { Heap } from '../simd/heap'
import { type Objectives, pacedMonitor, type Resumable } from '../steps'
import { type ItemResult, runItem, type Workload } from './workload'

/** The most memory that all the kernel caches of a process may take together. */
export const maxCacheBytes = 512 * 2 ** 20

/** A workload, and which of its items are taken. Any thread may claim the next. */
export interface WorkQueue {
  id: number
  workload: Workload
  /** The items are started in this order. */
  order: number[]
  /** A single counter of the claimed items, in memory that all threads share. */
  claimed: Int32Array
  cacheBytes: number
  /** When `Date.now()` reaches this time, running items return their current solution. */
  deadline: number
  /** True if the objectives are being charted, which needs more frequent reports. */
  detailed: boolean
}

/** Takes the next item for this thread, or returns undefined if none is left. */
export function claimItem({ order, claimed }: WorkQueue): number | undefined {
  return order[Atomics.add(claimed, 0, 1)]
}

export function unclaimedItems({ order, claimed }: WorkQueue): number {
  return Math.max(0, order.length - Atomics.load(claimed, 0))
}

export type Report = { queue: number; item: number } & (
  | { objectives: Objectives }
  | { result: ItemResult }
  | { error: Error }
)

/**
 * The other threads, for the length of one fit or sweep. Threads with no item help with the parallel loops of
 * the caller's heap.
 */
export interface Workers {
  /** The number of other threads. */
  size: number
  post(queue: WorkQueue): void
  /** Returns the reports that have come in since the last call. */
  collect(): Report[]
  /** Resolves when there may be more to collect, and within a few milliseconds anyway. */
  wait(): Promise<void>
  /** Tells running items to return their current solution. */
  stop(): void
  /** Drops whatever is still running. */
  release(): void
}

/** Returns other threads, or null if none are available. `cost` is the work ahead, in multiply-adds. */
export type AcquireWorkers = (heap: Heap, cost: number) => Workers | null

/** What the thread that runs an item provides. */
interface ItemRunner {
  heap: Heap
  isStopping: () => boolean
  send: (report: Report) => void
}

/** Runs an item on this thread's heap. It reports its objectives while it runs, and then its result. */
export function* runClaimedItem(
  queue: WorkQueue,
  item: number,
  { heap, isStopping, send }: ItemRunner
): Resumable<void> {
  const source = { queue: queue.id, item }
  const monitor = pacedMonitor(isStopping, queue, (objectives) => send({ ...source, objectives }))
  const result = yield* runItem(queue.workload, item, { heap, cacheBytes: queue.cacheBytes }, monitor)
  send({ ...source, result })
}
