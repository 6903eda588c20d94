// Both primal methods use these functions to have a candidate certified, and to make a machine of it.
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

export interface PrimalEstimate {
  beta: Float64Array
  /** This is θ and then θ₀, for rows that are measured from the origin of the data. */
  point: Float64Array
  /** Only an interrupted fit keeps its own θ₀. The certificate finds that of any other from β. */
  interrupted: boolean
}

/** A candidate for the answer, as the certificate found it. */
export interface Attempt {
  weights: Float64Array
  assessment: Assessment
}

/** Makes β feasible, and certifies it and (θ, θ₀) from the training matrix itself. */
export function* assessPrimal(
  { heap, data, program, stopping }: PrimalProblem,
  { beta, point, interrupted }: PrimalEstimate
): Resumable<Attempt> {
  const weights = point.slice(0, data.matrix.columns)
  clipToBounds(dualBounds(program), beta)
  const dualWeights = yield* computeWeights(data, beta)
  const scores = new Float64Array(beta.length)
  yield* scoreRows(data, weights, scores)
  const bias = interrupted ? point[weights.length] : undefined
  const solution = { beta, scores, primal: { weights, dualWeights, bias } }
  const assessment = certify(heap, program, solution, { tolerance: stopping.tolerance, convex: true })
  return { weights, assessment }
}

/** Makes a machine of an attempt, with a bias for rows that are measured from 0. */
export function toPrimalMachine(
  { data, program }: PrimalProblem,
  { weights, assessment }: Attempt,
  { steps, exit }: Pick<SolvedMachine, 'steps' | 'exit'>
): SolvedMachine {
  const bias = assessment.bias - dot(weights, data.origin)
  return toSolvedMachine(program, { ...assessment, bias }, { weights, solver: 'primal', steps, exit })
}
