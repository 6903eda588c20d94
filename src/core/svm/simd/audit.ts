import type { Program } from '../formulations/program'
import type { Heap } from './heap'

/** In the order of assembly/audit.ts, which describes them. */
// prettier-ignore
const names = [
  'bias', 'atLeast', 'atMost', 'linear', 'quadratic', 'loss', 'balance', 'mass', 'overshoot', 'shortfall',
  'on', 'inside', 'wrong'
] as const

export type Totals = Record<(typeof names)[number], number>

/** The rows of the training matrix whose β is not 0, with that β and their place in `kktCases`. */
export interface Support {
  rows: Int32Array
  coefficients: Float64Array
  cases: Uint8Array
}

/** Sums over copies of the arrays, so that nothing else in the heap has a say. A given bias is kept. */
export function audit(
  heap: Heap,
  { rows, targets, lower, upper, epsilon, loss, pair }: Program,
  beta: Float64Array,
  scores: Float64Array,
  bias?: number
): { totals: Totals; support: Support } {
  const top = heap.top
  const sums = heap.numbers(names.length)
  const arrays = [targets, lower, upper, beta, scores].map((array) => heap.copy(array))
  const supportRows = heap.copy(rows)
  const cases = heap.allocate(rows.length)
  const squared = loss === 'squared' ? 1 : 0
  heap.routines.findBias(sums.byteOffset, rows.length, epsilon, squared, ...arrays)
  if (bias !== undefined) sums[0] = bias
  heap.routines.addUp(
    sums.byteOffset,
    rows.length,
    epsilon,
    squared,
    ...arrays,
    Number(pair !== null),
    supportRows,
    cases
  )
  const totals = Object.fromEntries(names.map((name, at) => [name, sums[at]])) as Totals
  const count = totals.on + totals.inside + totals.wrong
  const support = {
    rows: new Int32Array(heap.buffer, supportRows, count).slice(),
    coefficients: new Float64Array(heap.buffer, arrays[3], count).slice(),
    cases: new Uint8Array(heap.buffer, cases, count).slice()
  }
  heap.top = top
  return { totals, support }
}
