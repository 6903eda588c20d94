import { expect, test } from 'vitest'
import { chooseProcess, needsAnother, type ProcessState } from './schedule'

const NOW = 10_000
const candidate = (state: ProcessState['state'], age: number, ...cached: string[]): ProcessState => ({
  state,
  since: NOW - age,
  cached: new Set(cached),
  largestCached: 0,
  lastJob: ''
})
const page = (waited: number) => ({ name: 'page', cacheKeys: ['table:1'], since: NOW - waited })

test('a job goes to the process that has its table', () => {
  const processes = [candidate('idle', 0, 'table:2'), candidate('idle', 0, 'table:1')]
  expect(chooseProcess(page(0), processes, NOW)).toBe(processes[1])
})

test('it waits a moment for that process, but not for long, and never behind long work', () => {
  const idle = candidate('idle', 0)
  expect(chooseProcess(page(0), [candidate('busy', 10, 'table:1'), idle], NOW)).toBeNull()
  expect(chooseProcess(page(200), [candidate('busy', 10, 'table:1'), idle], NOW)).toBe(idle)
  expect(chooseProcess(page(0), [candidate('busy', 5000, 'table:1'), idle], NOW)).toBe(idle)
})

test('it waits longer for a table that is slow to load, but no longer than loading takes', () => {
  const idle = candidate('idle', 0)
  const holder = (age: number) => ({ ...candidate('busy', age, 'table:1'), largestCached: 200e6 })
  expect(chooseProcess(page(500), [holder(600), idle], NOW)).toBeNull()
  expect(chooseProcess(page(2000), [holder(600), idle], NOW)).toBe(idle)
  expect(chooseProcess(page(0), [holder(5000), idle], NOW)).toBe(idle)
})

test('the pool grows for long work, not for a burst of short jobs, and not without end', () => {
  const busy = (count: number, age: number) => Array.from({ length: count }, () => candidate('busy', age))
  expect(needsAnother(busy(2, 10), true, NOW)).toBe(false)
  expect(needsAnother(busy(4, 5000), false, NOW)).toBe(true)
  expect(needsAnother([...busy(4, 5000), candidate('starting', 0)], false, NOW)).toBe(false)
  expect(needsAnother(busy(8, 5000), true, NOW)).toBe(false)
})
