// The inputs and the result that all solvers have in common.
import { MarginError } from '../../errors'
import type { Assessment } from './certificate'
import type { Resumption } from './interior-point'
import type { Program } from '../formulations/program'
import type { Monitor } from '../steps'
import type { Machine } from '../svm'

export interface StoppingRule {
  /** No pair of rows may violate the KKT conditions by more than this. */
  tolerance: number
  /**
   * If true, the solver continues past the tolerance until the duality gap is small. A parameter search leaves
   * it false, because it needs only the scores.
   */
  closeGap: boolean
  /** The maximum number of SMO steps. */
  stepLimit?: number
  monitor: Monitor
}

/** An earlier machine to start from. */
export interface Start {
  rows: Int32Array
  coefficients: Float64Array
  bias: number
  /** θ, for a linear kernel on dense rows. */
  weights: Float64Array | null
  /** Set if the primal solver was stopped before it finished. */
  interrupted?: Resumption
}

/** One finished machine, whose vectors are still identified by their rows in the training matrix. */
export type SolvedMachine = Omit<Machine, 'vectors'> & { rows: Int32Array }

export function toSolvedMachine(
  { pair }: Program,
  { certificate, bias, support, equivalent }: Assessment,
  rest: Pick<Machine, 'weights' | 'solver' | 'steps' | 'exit'>
): SolvedMachine {
  const machine: SolvedMachine = { ...support, ...rest, pair, bias, certificate }
  if (equivalent) machine.equivalent = equivalent
  return machine
}

/**
 * Tells whether a machine's parameters are finite and its objective is not NaN. Any NaN score makes the
 * objective NaN.
 */
export function isFiniteMachine({ coefficients, bias, weights, certificate }: SolvedMachine): boolean {
  return (
    coefficients.every(Number.isFinite) &&
    Number.isFinite(bias) &&
    (weights?.every(Number.isFinite) ?? true) &&
    !Number.isNaN(certificate.primalObjective)
  )
}

export function notFiniteError(): MarginError {
  return new MarginError(
    'not-finite',
    'The solver’s numbers overflowed with these settings, so there is no model. Use a less extreme C, or scale the features.'
  )
}

export function meetsStoppingRule(
  { certificate, violation }: Assessment,
  { closeGap, tolerance }: StoppingRule
): boolean {
  return closeGap ? certificate.verdict !== 'unfinished' : violation <= tolerance
}

/**
 * Returns a β for each of a program's rows, from the coefficients of some support vectors. Both lists of rows
 * must be in ascending order.
 */
export function expandBeta({ rows }: Program, support: Start): Float64Array {
  const beta = new Float64Array(rows.length)
  for (let row = 0, at = 0; row < rows.length && at < support.rows.length; row++) {
    while (support.rows[at] < rows[row]) at++
    if (support.rows[at] === rows[row]) beta[row] = support.coefficients[at]
  }
  return beta
}
