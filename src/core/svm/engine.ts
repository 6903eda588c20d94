// The interface through which the rest of the program fits SVMs. parallel/parallel-engine.ts implements it.
import type { Matrix } from '../numeric/matrix'
import type { Work } from '../work'
import type { Kernel } from './kernel'
import type { LearntKernel } from './learnt-kernel'
import type { Svm } from './svm'

export const losses = ['hinge', 'squared'] as const
/** A row with the slack ξ costs Cᵢ ξ under the hinge loss, and Cᵢ ξ² under the squared loss. */
export type Loss = (typeof losses)[number]

/**
 * The kind of SVM, with its targets. A row's cost Cᵢ is C × row weight × class weight. Rows of weight 0 are
 * ignored, and every class must have a row of positive weight. ν replaces C in classification, and ε in
 * regression. A one-class SVM needs a radial kernel.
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
   * Defaults to the hinge loss. ν, one class and a hard margin ignore it, and a fit on a basis always uses the
   * squared loss.
   */
  loss?: Loss
  /**
   * The size of the basis: a subset of the rows, to which the model's vectors are restricted to speed up a
   * large fit. It implies the squared loss, and needs C and a positive definite kernel. Unset or null means an
   * exact fit.
   */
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

/** As much of a problem as is needed to choose a solver and to estimate its time. */
export type ProblemOutline = Omit<Problem, 'kernel'> & { kernel: Pick<Kernel, 'kind'> }

/** Both objectives at one moment of a fit, summed over the machines. */
export interface ObjectivePoint {
  steps: number
  seconds: number
  primal: number
  dual: number
}

export interface TrainOptions {
  /** An earlier fit of the same rows. The solver starts from its λ, to resume it or to refit after a small change. */
  warmStart?: Svm
  onObjectives?: (point: ObjectivePoint) => void
}

/** Fits of one training matrix at every kernel and cost, each scored on the same test rows. */
export interface Sweep extends SolverOptions {
  matrix: Matrix
  formulation: Formulation
  test: Matrix
  kernels: Kernel[]
  /** In ascending order, so that each fit can start from the previous one. */
  costs: Cost[]
  /** The maximum number of SMO steps for one machine. Once a fit reaches it, the larger costs get no scores. */
  stepLimit?: number
}

/** The result of one fit of a sweep. `sweep`, `kernel` and `cost` are indexes. */
export interface SweepResult {
  sweep: number
  kernel: number
  cost: number
  /** The test rows' scores, at `row * machines + machine`. Null if the fit failed, for example by overflow. */
  scores: Float64Array | null
  failure: string | null
  supportVectors: number
  converged: boolean
}

/** The rows from which to learn a kernel's weights. They have no sparse columns, and a target. */
export interface KernelProblem {
  matrix: Matrix
  /** Only its labels or targets and its row weights are used. */
  formulation: Formulation
  /** Each row's group or time. Rows with the same key are always left out together. */
  dependence: { by: 'group' | 'time'; keys: Float64Array } | null
  /** The number of steps of gradient descent. */
  steps: number
  /** If true, only the smooth term is learnt, and the others are 0. */
  smoothOnly: boolean
  seed: number
}

/** Runs fits, on threads or not. The results do not depend on how many threads there are. */
export interface Engine {
  /** A stop or the time limit still gives a usable machine, with its exit reason. */
  train(problem: Problem, work: Work, options?: TrainOptions): Promise<Svm>
  /** Learns a kernel for each problem. After a stop, each is what had been learnt by then. */
  learnKernels(problems: KernelProblem[], work: Work): Promise<LearntKernel[]>
  /**
   * Runs the fits of folds and searches. Each sweep is built just before it runs, so that few are in memory at
   * once. Results come in any order. After a stop, unfinished fits give no result.
   */
  sweep(
    sweeps: (() => Sweep)[],
    work: Work,
    onResult: (result: SweepResult) => void,
    onProgress?: (fraction: number) => void
  ): Promise<void>
}
