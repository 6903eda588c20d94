import { expect, test } from 'vitest'
import { kernelCacheBeside } from './memory-budget'

const MEGABYTE = 2 ** 20

function cachesOfEightJobs(totalMegabytes: number) {
  const busy = []
  for (let job = 0; job < 8; job++) {
    const kernelCacheBytes: number = kernelCacheBeside(busy, totalMegabytes * MEGABYTE)
    busy.push({ state: 'busy' as const, bytes: 100 * MEGABYTE, kernelCacheBytes })
  }
  return busy.map(({ kernelCacheBytes }) => kernelCacheBytes / MEGABYTE)
}

test('on a laptop, later jobs get small caches', () => {
  expect(cachesOfEightJobs(8192)).toEqual([512, 512, 512, 512, 48, 48, 48, 48])
})

test('on a large computer, every job gets the full cache', () => {
  expect(cachesOfEightJobs(65_536)).toEqual(Array(8).fill(512))
})

test('an idle process counts with the memory that it holds', () => {
  const idle = { state: 'idle' as const, bytes: 1800 * MEGABYTE, kernelCacheBytes: 0 }
  expect(kernelCacheBeside([idle], 8192 * MEGABYTE)).toBe(248 * MEGABYTE)
})
