import type { Program } from '../formulations/program'
import type { Heap } from './heap'
import { toFlag } from './module'

/** The field names, in the order of `Totals` in assembly/audit.ts, which describes them. */
// oxfmt-ignore
const totalNames = [
  'bias', 'maxUp', 'minLow', 'linear', 'quadratic', 'loss', 'balance', 'mass', 'boundViolation', 'shortfall',
  'on', 'inside', 'wrong'
] as const

export type Totals = Record<(typeof totalNames)[number], number>

/** The rows of the training matrix whose β is not 0, with that β and their index in `kktCases`. */
export interface SupportVectors {
  rows: Int32Array
  coefficients: Float64Array
  cases: Uint8Array
}

/**
 * Sums what the certificate needs, from β and the scores without their bias. It works on copies of the arrays,
 * so nothing else in the heap can affect it. The bias is found from β unless the solution has one.
 */
export function audit(
  heap: Heap,
  program: Program,
  solution: { beta: Float64Array; scores: Float64Array; bias?: number }
): { totals: Totals; support: SupportVectors } {
  const { findBias, sumTotals } = heap.routines
  const count = program.rows.length
  const top = heap.top
  const sums = heap.numbers(totalNames.length)
  const targets = heap.copy(program.targets)
  const lower = heap.copy(program.lower)
  const upper = heap.copy(program.upper)
  const beta = heap.copy(solution.beta)
  const scores = heap.copy(solution.scores)
  const rows = heap.copy(program.rows)
  const cases = heap.allocate(count)
  const isSquared = toFlag(program.loss === 'squared')
  const sharedArguments = [
    sums.byteOffset,
    count,
    program.epsilon,
    isSquared,
    targets,
    lower,
    upper,
    beta,
    scores
  ]
  findBias(...sharedArguments)
  if (solution.bias !== undefined) sums[totalNames.indexOf('bias')] = solution.bias
  sumTotals(...sharedArguments, toFlag(program.pair !== null), rows, cases)

  const totals = Object.fromEntries(totalNames.map((name, at) => [name, sums[at]])) as Totals
  const supportCount = totals.on + totals.inside + totals.wrong
  const support = {
    rows: new Int32Array(heap.buffer, rows, supportCount).slice(),
    coefficients: new Float64Array(heap.buffer, beta, supportCount).slice(),
    cases: new Uint8Array(heap.buffer, cases, supportCount).slice()
  }
  heap.top = top
  return { totals, support }
}
