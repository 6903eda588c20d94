// Shared by the Newton and interior-point methods: certifies an iterate, and converts the result to a machine.
import { clipToBounds, dualBounds, type Program } from '../formulations/program'
import { type CentredRows, dot, scoreRows, computeWeights } from '../linear'
import type { Heap } from '../simd/heap'
import type { Resumable } from '../steps'
import { type Assessment, certify } from './certificate'
import { type SolvedMachine, toSolvedMachine, type StoppingRule } from './solved-machine'

export interface PrimalProblem {
  heap: Heap
  data: CentredRows
  program: Program
  stopping: StoppingRule
}

export interface PrimalIterate {
  beta: Float64Array
  /** The weights θ, followed by the bias θ₀. The bias is for centred rows, x − `data.origin`. */
  weightsAndBias: Float64Array
  /** If true, the solver's bias is kept. Otherwise `certify` computes the bias from β. */
  interrupted: boolean
}

/** An iterate's weights θ, with the result of certifying it. */
export interface CertifiedIterate {
  weights: Float64Array
  assessment: Assessment
}

/** Certifies an iterate, with scores recomputed from the training matrix. It first makes `beta` feasible, in place. */
export function* certifyIterate(
  { heap, data, program, stopping }: PrimalProblem,
  { beta, weightsAndBias, interrupted }: PrimalIterate
): Resumable<CertifiedIterate> {
  const weights = weightsAndBias.slice(0, data.matrix.columns)
  clipToBounds(dualBounds(program), beta)
  const dualWeights = yield* computeWeights(data, beta)
  const scores = new Float64Array(beta.length)
  yield* scoreRows(data, weights, scores)
  const bias = interrupted ? weightsAndBias[weights.length] : undefined
  const solution = { beta, scores, primal: { weights, dualWeights, bias } }
  const assessment = certify(heap, program, solution, { tolerance: stopping.tolerance, convex: true })
  return { weights, assessment }
}

/** Converts a certified iterate to a machine, whose bias is for uncentred rows. */
export function toPrimalMachine(
  { data, program }: PrimalProblem,
  { weights, assessment }: CertifiedIterate,
  { steps, exit }: Pick<SolvedMachine, 'steps' | 'exit'>
): SolvedMachine {
  const bias = assessment.bias - dot(weights, data.origin)
  return toSolvedMachine(program, { ...assessment, bias }, { weights, solver: 'primal', steps, exit })
}
