import type { Matrix } from '../../numeric/matrix'
import type { SparseColumns } from '../../numeric/sparse'
import type { Cost, Formulation, Problem, Sweep } from '../engine'
import { buildProgram, type MachinePlan, planMachines } from '../formulations/formulations'
import type { MachineRows } from '../formulations/program'
import { type Kernel, kernelValueCost } from '../kernel'
import { packSparseRows, type SparseRows } from '../simd/coordinates'
import type { Heap } from '../simd/heap'
import type { Address } from '../simd/module'
import type { Packing } from '../simd/packing'
import { SharedSums } from '../simd/shared-sums'
import { solveOnBasis } from '../solvers/basis-solver'
import { chooseSolver } from '../solvers/choose-solver'
import { solveByCoordinates } from '../solvers/coordinate-solver'
import { DualRows, packTrainingRows } from '../solvers/dual-rows'
import { solveDual } from '../solvers/dual-solver'
import { solvePrimal } from '../solvers/primal-solver'
import {
  expandBeta,
  isFiniteMachine,
  notFiniteError,
  type SolvedMachine,
  type Start,
  type StoppingRule
} from '../solvers/solved-machine'
import type { Resumable } from '../steps'
import { chooseBasis } from './choose-basis'

/** The tolerance and the step limit per row of the rough fit whose support vectors seed a basis. */
const proposalTolerance = 0.1
const proposalStepsPerRow = 5

/** A thread's heap, and how much of it kernel rows may take. */
export interface ThreadMemory {
  heap: Heap
  cacheBytes: number
}

/** What changes from one fit of a machine to the next. */
interface FitRequest {
  kernel: Kernel
  cost: Cost
  start: Start | null
}

/** The end (`top`) of data that is kept at the bottom of a heap. It is valid until the heap is reset. */
interface HeapPosition {
  heap: Heap
  generation: number
  top: Address
}

const positionOf = (heap: Heap): HeapPosition => ({ heap, generation: heap.generation, top: heap.top })

const isValidIn = (heap: Heap, position: HeapPosition): boolean =>
  position.heap === heap && position.generation === heap.generation

/**
 * Fits the machines of one problem or sweep on one thread, each with the solver that suits it. It keeps what
 * later fits can reuse: the packed rows, the kernel cache, the basis and the last solution.
 */
export class MachineFitter {
  readonly machines: MachinePlan[]
  private readonly largestSize: number
  /** For SMO the heap holds the shared sums, then the rows packed for one kernel, and then one machine's `DualRows`. */
  private base?: HeapPosition & { sums: SharedSums | null }
  private packed?: { packing: Packing; top: Address }
  /** The most recent fit. If SMO solved it, its kernel rows and β are still in the heap. */
  private latest?: { machine: MachineRows; fit: SolvedMachine; dualRows: DualRows | null }
  private sparseRows?: SparseRows & HeapPosition
  private basis?: { kernel: Kernel; rows: Set<number> }

  constructor(private readonly problem: Problem | Sweep) {
    this.machines = planMachines(problem.formulation)
    this.largestSize = this.machines.reduce((max, { size }) => Math.max(max, size), 0)
  }

  /**
   * Fits one machine. Fitting the same `machine` object again, at another cost, starts from where the last fit
   * ended. Throws if the result is not finite, whichever solver ran.
   */
  *fit(
    memory: ThreadMemory,
    machine: MachineRows,
    request: FitRequest,
    stopping: StoppingRule
  ): Resumable<SolvedMachine> {
    const fit = yield* this.runSolver(memory, machine, request, stopping)
    if (isFiniteMachine(fit)) return fit
    this.latest = undefined
    throw notFiniteError()
  }

  private *runSolver(
    memory: ThreadMemory,
    machine: MachineRows,
    { kernel, cost, start }: FitRequest,
    stopping: StoppingRule
  ): Resumable<SolvedMachine> {
    const { heap } = memory
    const { matrix, formulation, loss } = this.problem
    const program = buildProgram(formulation, machine, cost, loss)
    const earlier = this.latest?.machine === machine ? this.latest : null
    // Cleared first, so that no warm start remains if the solver throws.
    this.latest = undefined
    const warmStart = start ?? earlier?.fit ?? null
    const { solver } = chooseSolver({ ...this.problem, kernel, cost }, this.largestSize, program.nu !== null)
    if (solver === 'primal') {
      heap.reset()
      const fit = yield* solvePrimal({ heap, matrix }, program, warmStart, stopping)
      this.latest = { machine, fit, dualRows: null }
      return fit
    }
    if (solver === 'basis') {
      const basis = yield* this.basisFor(memory, kernel)
      const fit = yield* solveOnBasis({ heap, matrix, kernel, basis }, program, warmStart, stopping)
      this.latest = { machine, fit, dualRows: null }
      return fit
    }
    // `DualRows` keeps the previous β, so SMO needs an explicit start only if it comes from another source.
    let smoStart = start
    // Once coordinate ascent has stalled and SMO has replaced it, the larger costs use SMO too.
    if (solver === 'coordinate' && matrix.sparse && !earlier?.dualRows) {
      const sparseRows = this.sparseRowsIn(heap, matrix.sparse)
      const fit = yield* solveByCoordinates(
        sparseRows,
        program,
        warmStart && expandBeta(program, warmStart),
        stopping
      )
      this.latest = { machine, fit, dualRows: null }
      if (fit.exit !== 'stalled') return fit
      smoStart = fit
    }
    const dualRows = earlier?.dualRows ?? this.createDualRows(memory, kernel, machine)
    const fit = yield* solveDual(dualRows, program, smoStart && expandBeta(program, smoStart), stopping)
    this.latest = { machine, fit, dualRows }
    return fit
  }

  /**
   * All machines share one basis for each kernel. Its choice is deterministic, so every thread finds the same
   * basis.
   */
  private *basisFor(memory: ThreadMemory, kernel: Kernel): Resumable<Set<number>> {
    const { problem } = this
    function* findSupportVectors(matrix: Matrix, formulation: Formulation): Resumable<Set<number>> {
      const fitter = new MachineFitter({ ...problem, matrix, formulation, loss: 'hinge', basis: null })
      const request = { kernel, cost: 1, start: null }
      const monitor = { halt: () => null, observe: () => undefined }
      const supportRows = new Set<number>()
      for (const machine of fitter.machines) {
        const stepLimit = proposalStepsPerRow * machine.size
        const stopping = { tolerance: proposalTolerance, closeGap: false, stepLimit, monitor }
        const { rows } = yield* fitter.fit(memory, machine.listRows(), request, stopping)
        for (const row of rows) supportRows.add(row)
      }
      return supportRows
    }
    if (this.basis?.kernel !== kernel) {
      const rows = yield* chooseBasis(problem, problem.basis ?? Infinity, findSupportVectors)
      this.basis = { kernel, rows }
    }
    return this.basis.rows
  }

  /**
   * Sets up a machine's rows for SMO. The whole matrix is packed once for all machines, and whatever the heap
   * held above it is freed.
   */
  private createDualRows({ heap, cacheBytes }: ThreadMemory, kernel: Kernel, machine: MachineRows): DualRows {
    const { matrix } = this.problem
    if (!this.base || !isValidIn(heap, this.base)) {
      heap.reset()
      const sums = this.createSharedSums(heap, cacheBytes / 2)
      this.base = { ...positionOf(heap), sums }
      this.packed = undefined
    }
    if (this.packed?.packing.space.kernel !== kernel) {
      heap.top = this.base.top
      // Packing throws if the kernel overflows, and has overwritten the old rows by then.
      this.packed = undefined
      const packing = packTrainingRows(heap, matrix, kernel, 'single')
      this.base.sums?.lendTo(packing)
      this.packed = { packing, top: heap.top }
    }
    heap.top = this.packed.top
    return new DualRows(this.packed.packing, matrix, machine.rows, cacheBytes - (this.base.sums?.bytes ?? 0))
  }

  /**
   * Returns the rows for coordinate ascent, which are also packed once for all machines, and frees the heap above them.
   */
  private sparseRowsIn(heap: Heap, sparse: SparseColumns): SparseRows {
    if (!this.sparseRows || !isValidIn(heap, this.sparseRows)) {
      heap.reset()
      const packed = packSparseRows(heap, this.problem.matrix, sparse)
      this.sparseRows = { ...packed, ...positionOf(heap) }
    }
    heap.top = this.sparseRows.top
    return this.sparseRows
  }

  /** Only a sweep of one machine over several kernels can share their distances or dot products. */
  private createSharedSums(heap: Heap, bytes: number): SharedSums | null {
    const { problem } = this
    if (!('kernels' in problem) || problem.kernels.length < 2 || this.machines.length > 1) return null
    if (problem.kernels.some(({ kind }) => kind === 'learnt')) return null
    const { rows, oneHotBlocks } = problem.matrix
    // Shared sums are found by a row's index in the matrix, which a row of weight 0 would shift.
    if (this.largestSize < rows) return null
    const denseColumns = oneHotBlocks.reduce(
      (rest, { width }) => rest - width,
      kernelValueCost(problem.kernels[0], problem.matrix)
    )
    return SharedSums.createIfWorthwhile(heap, rows, denseColumns, bytes)
  }
}
