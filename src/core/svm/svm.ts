// The types of a fitted SVM. A "machine" is one decision function: a multiclass model has one for each pair of
// classes.
import type { Matrix } from '../numeric/matrix'
import type { Kernel } from './kernel'

export type ExitReason = 'converged' | 'stopped' | 'time-limit' | 'stalled'

/**
 * A training row is clear of the margin, on it, inside it, or on the wrong side of the boundary. Under the
 * squared loss "on" is unused. For regression "inside" is unused, and "wrong" means outside the tube.
 */
export const kktCases = ['clear', 'on', 'inside', 'wrong'] as const
export type KktCase = (typeof kktCases)[number]

/**
 * The proof of how near a machine is to the optimum. It is summed in double precision from the finished
 * machine's recomputed scores, and never from the solver's gradient.
 */
export interface Certificate {
  primalObjective: number
  dualObjective: number
  /** The relative duality gap is (primal − dual) / primal. */
  gap: number
  residuals: {
    /** The error in θ = Σ λᵢ yᵢ φ(xᵢ) and in Σ λᵢ yᵢ = 0. */
    stationarity: number
    /** The error in 0 ≤ λᵢ ≤ Cᵢ and, under a hard margin, in yᵢ f(xᵢ) ≥ 1. */
    feasibility: number
    /** The largest distance between a row's score and the score that its λ requires. */
    slackness: number
  }
  rowsByCase: Record<KktCase, number>
  /** ‖θ‖. The margin is 2/‖θ‖ wide. */
  weightNorm: number
  /** "converged" is for indefinite kernels, where the KKT conditions hold but prove no optimum. */
  verdict: 'optimal' | 'converged' | 'unfinished'
}

/** The entries of θ that are not 0, over the dense columns and then the sparse ones. */
export interface SparseWeights {
  indexes: Int32Array
  values: Float64Array
  /** Each text feature's contribution to the score of the typical row, which is the baseline for explanations. */
  typicalTextScores: number[]
}

/** A summary of the support vectors of a linear model that is shared without them. */
export interface WithheldVectors {
  supportVectors: number
  vectorsByCase: Record<Exclude<KktCase, 'clear'>, number>
  /** The sum of the training rows' keys. It identifies the whole table, but reveals no single row. */
  rowKeySum?: number
}

/** One function f(x) = Σ coefficients[i] · k(vectorᵢ, x) + bias. */
export interface Machine {
  /** The class indexes [negative, positive], the smaller first. Regression and one class have null. */
  pair: [number, number] | null
  /** Indexes into `Svm.vectors`. */
  vectors: Int32Array
  /**
   * A vector's coefficient is λᵢ yᵢ, or λᵢ − λᵢ* for regression. With one class every yᵢ is −1. On a basis it
   * can be any number.
   */
  coefficients: Float64Array
  /** Each vector's index in `kktCases`. */
  cases: Uint8Array
  bias: number
  /** θ, for a linear kernel on rows without sparse columns. */
  weights: Float64Array | null
  /** θ, for a linear kernel on rows with sparse columns. Set only if the vectors are withheld. */
  sparseWeights?: SparseWeights
  /**
   * An unfinished fit whose vectors are withheld keeps the λ to continue from, by row of the training matrix.
   * For classes they have no sign. For regression they are λᵢ − λᵢ*.
   */
  multipliers?: { rows: Int32Array; values: Float64Array }
  certificate: Certificate
  /** For a fit with ν, the C and ε that give the same machine without ν. */
  equivalent?: { cost: number; epsilon: number }
  solver: 'dual' | 'primal' | 'coordinate' | 'basis'
  steps: number
  exit: ExitReason
}

export interface Svm {
  kernel: Kernel
  /** The support vectors of all machines, without duplicates. */
  vectors: Matrix
  /** The vectors' rows in the training matrix, ascending. */
  vectorRows: Int32Array
  /** Regression and one class have one machine. Otherwise each pair of classes has one: (0, 1), (0, 2) … (1, 2) … */
  machines: Machine[]
  /** Set in a linear model from a shared file, whose `vectors` have no rows. */
  withheld?: WithheldVectors
}

/** The parts of a model that scoring needs. */
export type ScoringModel = Pick<Svm, 'kernel' | 'vectors'> & {
  machines: (Pick<Machine, 'vectors' | 'coefficients' | 'bias' | 'weights' | 'sparseWeights'> &
    Partial<Pick<Machine, 'pair'>>)[]
}

export function trainingRowCount({ certificate }: Pick<Machine, 'certificate'>): number {
  return Object.values(certificate.rowsByCase).reduce((sum, count) => sum + count)
}

/** Tells whether a model was fitted on a basis. It also takes the summary of a model's solvers. */
export function isOnBasis(fit: Pick<Svm, 'machines'> | { solvers: Machine['solver'][] }): boolean {
  const solver = 'solvers' in fit ? fit.solvers[0] : fit.machines[0].solver
  return solver === 'basis'
}
