// Shares the computer's memory among the kernel caches of jobs that run at the same time.
import { maxCacheBytes } from '#core/svm/parallel/workers'
import type { JobProcess } from './job-process'

/** The share of the computer's memory that the processes should stay within. */
const SHARE_OF_MEMORY = 1 / 4
/** A smaller cache would slow a fit a great deal, and save little. */
const MIN_CACHE_BYTES = 48 * 2 ** 20

type ProcessMemory = Pick<JobProcess, 'state' | 'bytes' | 'kernelCacheBytes'>

/** Returns what a new job may take. A busy process may yet fill its whole cache, so that counts as taken. */
export function kernelCacheBeside(others: ProcessMemory[], totalBytes: number): number {
  let freeBytes = SHARE_OF_MEMORY * totalBytes
  for (const { state, bytes, kernelCacheBytes } of others)
    freeBytes -= state === 'busy' ? Math.max(bytes, kernelCacheBytes) : bytes
  return Math.max(MIN_CACHE_BYTES, Math.min(maxCacheBytes, freeBytes))
}
