import type { Problem } from './engine'
import { machinesOf } from './program'

/** Roughly how long a fit will take. */
export function estimateSeconds({ matrix, goal }: Problem): number {
  return machinesOf(goal).reduce((sum, { size }) => sum + (size * size * (matrix.columns + 30)) / 4e10, 0)
}
