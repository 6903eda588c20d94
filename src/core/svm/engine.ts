import type { Matrix } from '../numeric/matrix'
import type { Work } from '../work'
import type { Kernel } from './kernel'
import type { Svm } from './svm'

export const losses = ['hinge', 'squared'] as const
/** A row that falls short by ξ costs Cᵢ ξ under the hinge loss, and Cᵢ ξ² under the squared loss. */
export type Loss = (typeof losses)[number]

/**
 * A row's cost Cᵢ is C times its own weight and its class's. A row of weight 0 takes no part, and every class
 * has a row that does. ν takes the place of C for classes, and of ε for a number. One class needs a radial kernel.
 */
export type Formulation = { rowWeights?: Float64Array } & (
  | { kind: 'c-classification'; labels: Int32Array; classWeights: number[] }
  | { kind: 'nu-classification'; labels: Int32Array; classWeights: number[]; nu: number }
  | { kind: 'epsilon-regression'; targets: Float64Array; epsilon: number }
  | { kind: 'nu-regression'; targets: Float64Array; nu: number }
  | { kind: 'one-class'; rows: number; nu: number }
)

export type Cost = number | 'hard'

export interface SolverOptions {
  solver: 'auto' | 'dual' | 'primal'
  /**
   * If this is unset, the loss is the hinge. ν, one class and a hard margin ignore it, and a basis always has
   * the squared loss.
   */
  loss?: Loss
  /** If this is set, the model has at most so many vectors, and a squared loss. It needs C and a positive definite kernel. */
  basis?: number | null
  /** A fit may end once no pair of rows violates the KKT conditions by more than this. */
  tolerance: number
  timeLimitSeconds: number | null
}

export interface Problem extends SolverOptions {
  matrix: Matrix
  formulation: Formulation
  kernel: Kernel
  cost: Cost
}

/** Both objectives at one moment of a fit, summed over the machines. */
export interface ObjectivePoint {
  steps: number
  seconds: number
  primal: number
  dual: number
}

export interface TrainOptions {
  /** The solver starts from the λ of this fit of the same rows, to continue it or to follow a small change. */
  warmStart?: Svm
  onObjectives?: (point: ObjectivePoint) => void
}

/** Fits of one training matrix at every kernel and cost, each scored on the same test rows. */
export interface Sweep extends SolverOptions {
  matrix: Matrix
  formulation: Formulation
  test: Matrix
  kernels: Kernel[]
  /** These ascend, so that each fit can start from the one before. */
  costs: Cost[]
  /** One machine may take this many SMO steps. Once a cost reaches the limit, the larger costs get no scores. */
  stepLimit?: number
}

/** The result of one fit of a sweep. `sweep`, `kernel` and `cost` are indexes. */
export interface SweepResult {
  sweep: number
  kernel: number
  cost: number
  /** These are the test rows' scores, at `row * machines + machine`. They are null where the fit failed, as by overflow. */
  scores: Float64Array | null
  failure: string | null
  supportVectors: number
  converged: boolean
}

/** Runs fits, on threads or not. The results do not depend on how many threads there are. */
export interface Engine {
  /** A stop or the time limit still gives a usable machine, with its exit reason. */
  train(problem: Problem, work: Work, options?: TrainOptions): Promise<Svm>
  /**
   * Runs the fits of folds and searches. Each sweep is built when its turn comes, so that few are in memory at
   * once. Results come in any order. After a stop, those not yet finished are left out.
   */
  sweep(
    sweeps: (() => Sweep)[],
    work: Work,
    onResult: (result: SweepResult) => void,
    onProgress?: (fraction: number) => void
  ): Promise<void>
}
