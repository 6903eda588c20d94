import { seededRandom } from '../random'
import type { Problem } from './engine'
import type { Heap } from './simd/heap'
import { runToEnd, pacedMonitor } from './steps'
import { runTask } from './task'

/** Fits some noise, so that the JavaScript engine has optimised the solver before anyone waits for it. */
export function rehearse(heap: Heap): void {
  const [rows, columns] = [600, 12]
  const random = seededRandom(1, 'rehearsal')
  const values = Float64Array.from({ length: rows * columns }, random)
  const labels = Int32Array.from({ length: rows }, () => Number(random() < 0.5))
  const problem: Problem = {
    matrix: { rows, columns, values, oneHotBlocks: [] },
    goal: { task: 'classify', labels, classWeights: [1, 1] },
    kernel: { kind: 'rbf', gamma: 1 },
    cost: 3,
    solver: 'dual',
    tolerance: 1e-3,
    timeLimitSeconds: null
  }
  const monitor = pacedMonitor(
    () => false,
    { deadline: Infinity, detailed: false },
    () => undefined
  )
  runToEnd(runTask({ kind: 'train', problem, starts: null }, 0, { heap, cacheBytes: 2 ** 22 }, monitor))
}
