import { MarginError } from '../../errors'
import type { Matrix } from '../../numeric/matrix'
import type { SparseColumns } from '../../numeric/sparse'
import type { Cost, Formulation, Problem, Sweep, SweepResult } from '../engine'
import { machinesOf, programOf } from '../formulations/formulations'
import type { Part } from '../formulations/program'
import { type Kernel, kernelValueCost } from '../kernel'
import { packSparseRows, type SparseRows } from '../simd/coordinates'
import { scoreInSteps } from '../simd/decide'
import type { Heap } from '../simd/heap'
import type { Packing } from '../simd/packing'
import { SharedSums } from '../simd/shared-sums'
import { assemble } from '../solvers/assemble'
import { solveOnBasis } from '../solvers/basis-solver'
import { chooseSolver } from '../solvers/choose-solver'
import { solveByCoordinates } from '../solvers/coordinate-solver'
import { DualRows, packForDual } from '../solvers/dual-rows'
import { solveDual } from '../solvers/dual-solver'
import { solvePrimal } from '../solvers/primal-solver'
import {
  betaOf,
  isFiniteMachine,
  notFinite,
  type SolvedMachine,
  type Start,
  type StoppingRule
} from '../solvers/solved-machine'
import { type Monitor, type Resumable, until } from '../steps'
import { chooseBasis } from './choose-basis'

/**
 * Numbered items that any thread can run, given only this value: the machines of one problem, or the
 * kernels of one sweep.
 */
export type Workload =
  { kind: 'train'; problem: Problem; starts: Start[] | null } | { kind: 'sweep'; sweep: Sweep }

export type CostResult = Omit<SweepResult, 'sweep' | 'kernel' | 'cost'>

/** A machine, or one result for each cost that was finished. */
export type ItemResult = SolvedMachine | CostResult[]

/** Where a thread works: its heap, and how much of that kernel rows may take. */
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

/** What one thread's items from one workload have in common. */
class Plan {
  readonly machines: ReturnType<typeof machinesOf>
  private readonly largest: number
  /** What this plan keeps at the bottom of a heap, until someone else resets it. */
  private base?: { heap: Heap; generation: number; sums: SharedSums | null; top: number }
  private packed?: { packing: Packing; top: number }
  /** The machine that was solved last. If SMO solved it, its kernel rows and β are still in the heap. */
  private latest?: { part: Part; fit: SolvedMachine; rows: DualRows | null }
  private sparseRows?: SparseRows & { generation: number; top: number }
  private basis?: { kernel: Kernel; rows: Set<number> }

  constructor(private readonly common: Problem | Sweep) {
    this.machines = machinesOf(common.formulation)
    this.largest = this.machines.reduce((most, { size }) => Math.max(most, size), 0)
  }

  /** Every solver's result leaves through here, and one that is not finite is refused. */
  *solve(
    memory: ThreadMemory,
    part: Part,
    request: FitRequest,
    stopping: StoppingRule
  ): Resumable<SolvedMachine> {
    const fit = yield* this.runSolver(memory, part, request, stopping)
    if (isFiniteMachine(fit)) return fit
    this.latest = undefined
    throw notFinite()
  }

  /** Solving the same part again, at another cost, starts from where the last solve ended. */
  private *runSolver(
    memory: ThreadMemory,
    part: Part,
    { kernel, cost, start }: FitRequest,
    stopping: StoppingRule
  ): Resumable<SolvedMachine> {
    const { heap, cacheBytes } = memory
    const { matrix, formulation, loss } = this.common
    const program = programOf(formulation, part, cost, loss)
    const earlier = this.latest?.part === part ? this.latest : null
    this.latest = undefined
    const { solver } = chooseSolver({ ...this.common, kernel, cost }, this.largest, program.nu !== null)
    if (solver === 'primal') {
      heap.reset()
      const fit = yield* solvePrimal(heap, matrix, program, start ?? earlier?.fit ?? null, stopping)
      this.latest = { part, fit, rows: null }
      return fit
    }
    if (solver === 'basis') {
      const basis = yield* this.basisFor(memory, kernel)
      const fit = yield* solveOnBasis(
        heap,
        { matrix, kernel, basis },
        program,
        start ?? earlier?.fit ?? null,
        stopping
      )
      this.latest = { part, fit, rows: null }
      return fit
    }
    let from = start
    if (solver === 'coordinate' && matrix.sparse && !earlier?.rows) {
      from ??= earlier?.fit ?? null
      const packed = this.sparseRowsOf(heap, matrix.sparse)
      const fit = yield* solveByCoordinates(packed, program, from && betaOf(program, from), stopping)
      this.latest = { part, fit, rows: null }
      if (fit.exit !== 'stalled') return fit
      from = fit
    }
    const rows = earlier?.rows ?? this.rowsOf(heap, cacheBytes, kernel, part)
    const fit = yield* solveDual(rows, program, from && betaOf(program, from), stopping)
    this.latest = { part, fit, rows }
    return fit
  }

  /** All machines share it, and every thread comes to the same. */
  private *basisFor(memory: ThreadMemory, kernel: Kernel): Resumable<Set<number>> {
    const { common } = this
    function* supportOf(matrix: Matrix, formulation: Formulation): Resumable<Set<number>> {
      const plan = new Plan({ ...common, matrix, formulation, loss: 'hinge', basis: null })
      const support = new Set<number>()
      for (const machine of plan.machines) {
        const monitor = { halt: () => null, observe: () => undefined }
        const stopping = { tolerance: 0.1, closeGap: false, stepLimit: 5 * machine.size, monitor }
        const { rows } = yield* plan.solve(memory, machine.part(), { kernel, cost: 1, start: null }, stopping)
        for (const row of rows) support.add(row)
      }
      return support
    }
    if (this.basis?.kernel !== kernel)
      this.basis = { kernel, rows: yield* chooseBasis(common, common.basis ?? Infinity, supportOf) }
    return this.basis.rows
  }

  /** The whole matrix is packed once for all pairs of classes. Whatever the heap held above it is freed. */
  private rowsOf(heap: Heap, cacheBytes: number, kernel: Kernel, part: Part): DualRows {
    const { matrix } = this.common
    if (this.base?.heap !== heap || this.base.generation !== heap.generation) {
      heap.reset()
      const sums = this.sharedSums(heap, cacheBytes / 2)
      this.base = { heap, generation: heap.generation, sums, top: heap.top }
      this.packed = undefined
    }
    if (this.packed?.packing.space.kernel !== kernel) {
      heap.top = this.base.top
      this.packed = undefined
      const packing = packForDual(heap, matrix, kernel, 'single')
      this.base.sums?.lendTo(packing)
      this.packed = { packing, top: heap.top }
    }
    heap.top = this.packed.top
    return new DualRows(this.packed.packing, matrix, part.rows, cacheBytes - (this.base.sums?.bytes ?? 0))
  }

  /** Likewise for coordinate ascent. */
  private sparseRowsOf(heap: Heap, sparse: SparseColumns): SparseRows {
    if (this.sparseRows?.heap !== heap || this.sparseRows.generation !== heap.generation) {
      heap.reset()
      this.sparseRows = {
        ...packSparseRows(heap, this.common.matrix, sparse),
        generation: heap.generation,
        top: heap.top
      }
    }
    heap.top = this.sparseRows.top
    return this.sparseRows
  }

  private sharedSums(heap: Heap, bytes: number): SharedSums | null {
    const { common } = this
    if (!('kernels' in common) || common.kernels.length < 2 || this.machines.length > 1) return null
    const { rows, oneHotBlocks } = common.matrix
    // Kept sums are found by a row's place in the matrix, which a row of weight 0 would shift.
    if (this.largest < rows) return null
    const denseColumns = oneHotBlocks.reduce(
      (left, { width }) => left - width,
      kernelValueCost(common.matrix)
    )
    return SharedSums.within(heap, rows, denseColumns, bytes)
  }
}

const plans = new WeakMap<Workload, Plan>()

function planOf(workload: Workload): Plan {
  const plan = plans.get(workload) ?? new Plan(workload.kind === 'train' ? workload.problem : workload.sweep)
  plans.set(workload, plan)
  return plan
}

/** How many rows each machine has. */
export function machineSizes(workload: Workload): number[] {
  return planOf(workload).machines.map(({ size }) => size)
}

export function runItem(
  workload: Workload,
  item: number,
  memory: ThreadMemory,
  monitor: Monitor
): Resumable<ItemResult> {
  const plan = planOf(workload)
  if (workload.kind === 'sweep')
    return sweepKernel(plan, workload.sweep, workload.sweep.kernels[item], memory, monitor)
  const { kernel, cost, tolerance } = workload.problem
  const start = workload.starts?.[item] ?? null
  return plan.solve(
    memory,
    plan.machines[item].part(),
    { kernel, cost, start },
    { tolerance, closeGap: true, monitor }
  )
}

function* sweepKernel(
  plan: Plan,
  sweep: Sweep,
  kernel: Kernel,
  memory: ThreadMemory,
  monitor: Monitor
): Resumable<CostResult[]> {
  const { costs, tolerance, stepLimit } = sweep
  const millisecondsLeft = costs.map(() => 1000 * (sweep.timeLimitSeconds ?? Infinity))
  const fits = costs.map((): SolvedMachine[] => [])
  const failures = costs.map((): string | null => null)
  let worthTrying = costs.length
  let earlierFits = 0
  const observe: Monitor['observe'] = (steps, measure) =>
    monitor.observe(steps, () => ({ ...measure(), earlierFits }))
  for (const machine of plan.machines) {
    const part = machine.part()
    for (let cost = 0; cost < worthTrying && !monitor.halt(); cost++, earlierFits++) {
      const deadline = Date.now() + millisecondsLeft[cost]
      const stopping = {
        tolerance,
        closeGap: false,
        stepLimit,
        monitor: until(deadline, { ...monitor, observe })
      }
      try {
        const fit = yield* plan.solve(memory, part, { kernel, cost: costs[cost], start: null }, stopping)
        millisecondsLeft[cost] = deadline - Date.now()
        if (fit.exit !== 'stopped') fits[cost].push(fit)
        if (fit.solver === 'dual' && fit.steps >= (stepLimit ?? Infinity)) worthTrying = cost + 1
      } catch (error) {
        if (!(error instanceof MarginError)) throw error
        failures[cost] = error.message
      }
    }
  }
  const complete = fits.filter(
    (machines, cost) => cost < worthTrying && machines.length === plan.machines.length
  )
  const scores = yield* scoreTogether(sweep, kernel, complete)
  const results = fits.map((machines, cost): CostResult =>
    complete.includes(machines)
      ? costResult(machines, scores[complete.indexOf(machines)])
      : failedResult(failures[cost])
  )
  const unfinished = results.findIndex(({ scores, failure }) => !scores && !failure)
  return monitor.halt() && unfinished >= 0 ? results.slice(0, unfinished) : results
}

function failedResult(failure: string | null): CostResult {
  return { scores: null, failure, supportVectors: 0, converged: false }
}

/** A finite model can still overflow on a test row that lies far from the training rows. */
function costResult(machines: SolvedMachine[], scores: Float64Array): CostResult {
  if (!scores.every(Number.isFinite)) return failedResult(notFinite().message)
  const supportVectors =
    machines.length === 1 ? machines[0].rows.length : new Set(machines.flatMap(({ rows }) => [...rows])).size
  return {
    scores,
    failure: null,
    supportVectors,
    converged: machines.every(({ exit }) => exit === 'converged')
  }
}

/** Scores the models of several costs as one, so that a vector that they share is evaluated once. */
function* scoreTogether(
  { matrix, test }: Sweep,
  kernel: Kernel,
  models: SolvedMachine[][]
): Resumable<Float64Array[]> {
  if (models.length === 0) return []
  const machines = models[0].length
  const together = yield* scoreInSteps({ kernel, ...assemble(matrix, models.flat()) }, test)
  return models.map((_, model) => {
    const scores = new Float64Array(test.rows * machines)
    for (let row = 0; row < test.rows; row++)
      for (let machine = 0; machine < machines; machine++)
        scores[row * machines + machine] = together[(row * models.length + model) * machines + machine]
    return scores
  })
}
