import type { Matrix } from '../numeric/matrix'
import type { Kernel } from './kernel'

export type ExitReason = 'converged' | 'stopped' | 'time-limit' | 'stalled'

/** Where a training row stands. Under the squared loss "on" is unused. For regression "inside" is unused, and "wrong" is outside the tube. */
export const kktCases = ['clear', 'on', 'inside', 'wrong'] as const
export type KktCase = (typeof kktCases)[number]

/** Summed in double precision from the finished machine's fresh scores, never from the solver's gradient. */
export interface Certificate {
  primalObjective: number
  dualObjective: number
  /** (primal − dual) / primal. */
  gap: number
  residuals: {
    /** Of θ = Σ λᵢ yᵢ φ(xᵢ) and Σ λᵢ yᵢ = 0. */
    stationarity: number
    /** Of 0 ≤ λᵢ ≤ Cᵢ and, under a hard margin, of yᵢ f(xᵢ) ≥ 1. */
    feasibility: number
    /** The furthest that any row's score lies from what its λ requires. */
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
  /** What each text feature adds to the score of the typical row, against which reasons are measured. */
  typicalTextScores: number[]
}

/** What is left of a linear model's support vectors once it has given them up. */
export interface WithheldVectors {
  supportVectors: number
  vectorsByCase: Record<Exclude<KktCase, 'clear'>, number>
  /** The sum of the training rows' keys, which recognises the whole table but no single row. */
  rowKeySum?: number
}

/** One function f(x) = Σ coefficients[i] · k(vectorᵢ, x) + bias. */
export interface Machine {
  /** Class indexes [negative, positive], the smaller first. Null for regression and for one class. */
  pair: [number, number] | null
  /** Indexes into `Svm.vectors`. */
  vectors: Int32Array
  /** λᵢ yᵢ for each vector; for regression λᵢ − λᵢ*. With one class every yᵢ is −1. On a basis, any number. */
  coefficients: Float64Array
  /** Each vector's place in `kktCases`. */
  cases: Uint8Array
  bias: number
  /** θ, for a linear kernel on rows without sparse columns. */
  weights: Float64Array | null
  /** θ, for a linear kernel on rows with sparse columns, where the vectors are withheld. */
  sparseWeights?: SparseWeights
  /**
   * Where the vectors of an unfinished fit are withheld: the λ to continue from, by row of the training matrix.
   * For classes they have no sign. For regression they are λᵢ − λᵢ*.
   */
  multipliers?: { rows: Int32Array; values: Float64Array }
  certificate: Certificate
  /** Where ν was given: the C and ε that give this same machine without it. */
  equivalent?: { cost: number; epsilon: number }
  solver: 'dual' | 'primal' | 'coordinate' | 'basis'
  steps: number
  exit: ExitReason
}

export interface Svm {
  kernel: Kernel
  /** Every machine's support vectors, each once. */
  vectors: Matrix
  /** Each vector's row in the training matrix, ascending. */
  vectorRows: Int32Array
  /** One for regression or one class, else one for each pair of classes: (0, 1), (0, 2) … (1, 2) … */
  machines: Machine[]
  /** Set in a linear model from a shared file, whose `vectors` have no rows. */
  withheld?: WithheldVectors
}

/** What scoring needs of a model. */
export type Scorable = Pick<Svm, 'kernel' | 'vectors'> & {
  machines: (Pick<Machine, 'vectors' | 'coefficients' | 'bias' | 'weights' | 'sparseWeights'> &
    Partial<Pick<Machine, 'pair'>>)[]
}

export function trainingRowCount({ certificate }: Pick<Machine, 'certificate'>): number {
  return Object.values(certificate.rowsByCase).reduce((sum, count) => sum + count)
}

/** Of a model, or of the summary of its solvers. */
export function isOnBasis(fit: Pick<Svm, 'machines'> | { solvers: Machine['solver'][] }): boolean {
  return ('solvers' in fit ? fit.solvers[0] : fit.machines[0].solver) === 'basis'
}
