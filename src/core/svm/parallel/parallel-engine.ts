import { canonicalJson } from '../../canonical-json'
import type { Matrix } from '../../numeric/matrix'
import { sumOf } from '../../numeric/statistics'
import type { Work } from '../../work'
import type { Engine, Formulation, KernelProblem, Problem, Sweep, SweepResult, TrainOptions } from '../engine'
import { costAsNumber } from '../formulations/formulations'
import { type Kernel, kernelValueCost } from '../kernel'
import type { LearntKernel } from '../learnt-kernel'
import { assembleSvm } from '../solvers/assemble'
import type { SolvedMachine, Start } from '../solvers/solved-machine'
import { isOnBasis, type Machine, type Svm } from '../svm'
import { learningCost } from './estimate'
import { FitProgress, shareDone } from './fit-progress'
import { type Assignment, Scheduler } from './scheduler'
import { type AcquireWorkers, maxCacheBytes } from './workers'
import { machineSizes, type FitWorkload } from './workload'

/** The minimum number of rows at which several threads speed up the fit of one machine. */
const minRowsForHelpers = 4000
/** From this number of machines on, objectives are reported at fixed time intervals only, not by step count. */
const manyMachines = 20
/** The fixed cost of a kernel value in `roughCost`, in addition to the cost of its columns. */
const kernelOverhead = 30

/**
 * Makes an engine that shares its work with whatever threads it can acquire. `cacheBytes` is called at the start of
 * each run, for the memory that its kernel caches may take.
 */
export function parallelEngine(acquire: AcquireWorkers, cacheBytes = (): number => maxCacheBytes): Engine {
  const schedule = (work: Work): Scheduler => new Scheduler(work, acquire, cacheBytes())
  return {
    train: (problem, work, options = {}) => train(schedule(work), problem, work, options),
    learnKernels: (problems, work) => learnKernels(schedule(work), problems, work),
    sweep: (sweeps, work, onResult, onProgress) => {
      const scheduler = schedule(work)
      return scheduler.run(sweepAssignments(scheduler, sweeps, work, { onResult, onProgress }))
    }
  }
}

async function train(
  scheduler: Scheduler,
  problem: Problem,
  work: Work,
  options: TrainOptions
): Promise<Svm> {
  const { matrix, kernel, timeLimitSeconds } = problem
  const workload: FitWorkload = { kind: 'train', problem, starts: startsFrom(options.warmStart, problem) }
  const sizes = machineSizes(workload)
  if (workload.starts?.length !== sizes.length) workload.starts = null
  const largestFirst = [...sizes.keys()].sort((first, second) => sizes[second] - sizes[first])
  const threadCount = scheduler.addWorkers(roughCost(matrix, kernel, workload))
  // The C that is equivalent to ν is not known beforehand.
  const cost = 'nu' in problem.formulation ? Infinity : costAsNumber(problem.cost)
  const progress = new FitProgress(sizes, (machine) => cost * sizes[machine], work, options.onObjectives)
  const fits: SolvedMachine[] = []
  const assignment: Assignment = {
    workload,
    order: largestFirst,
    sharesItems: shouldShareMachines(problem, sizes, threadCount),
    timeLimitSeconds,
    detailed: options.onObjectives !== undefined && sizes.length < manyMachines,
    onReport(report) {
      if ('objectives' in report) {
        progress.update(report.item, report.objectives)
      } else if ('certificate' in report.result) {
        fits[report.item] = report.result
        progress.finish(report.item, report.result)
      }
    }
  }
  await scheduler.run([assignment].values())
  return { kernel, ...assembleSvm(matrix, fits) }
}

/**
 * Gives each thread whole problems while there are enough to go round. The threads then work together on each of the
 * rest, which is less efficient.
 */
async function learnKernels(
  scheduler: Scheduler,
  problems: KernelProblem[],
  work: Work
): Promise<LearntKernel[]> {
  const threadCount = scheduler.addWorkers(sumOf(problems.map(learningCost)))
  const kernels: LearntKernel[] = []
  const sharesDone = problems.map(() => 0)
  const onReport: Assignment['onReport'] = (report) => {
    const { item } = report
    if ('objectives' in report) {
      sharesDone[item] = report.objectives.steps / problems[item].steps
    } else if ('kind' in report.result) {
      kernels[item] = report.result
      sharesDone[item] = 1
    }
    work.report({ message: 'Learning the kernel', fraction: sumOf(sharesDone) / problems.length })
  }
  const common = {
    workload: { kind: 'learn', problems } as const,
    timeLimitSeconds: null,
    detailed: false,
    onReport
  }
  const items = [...problems.keys()]
  const sharedCount = items.length - (items.length % threadCount)
  const assignments: Assignment[] = [
    { ...common, order: items.slice(0, sharedCount), sharesItems: true },
    { ...common, order: items.slice(sharedCount), sharesItems: false }
  ]
  await scheduler.run(assignments.values())
  return kernels
}

/**
 * Tells whether to give each thread whole machines. That is best if there are many machines, or if one machine
 * cannot use several threads.
 */
function shouldShareMachines({ kernel, matrix }: Problem, sizes: number[], threadCount: number): boolean {
  if (sizes.length <= 1) return false
  const areAllSmall = sizes.every((size) => size < minRowsForHelpers)
  // Coordinate ascent has no parallel loops.
  const isSparseLinear = kernel.kind === 'linear' && matrix.sparse !== undefined
  return sizes.length >= 2 * threadCount || areAllSmall || isSparseLinear
}

/** Estimates the multiply-adds of one fit, supposing that a fifth of the rows become support vectors. */
function roughCost(matrix: Matrix, kernel: Kernel, workload: FitWorkload): number {
  const valueCost = kernelValueCost(kernel, matrix) + kernelOverhead
  return machineSizes(workload).reduce((sum, size) => sum + (size * size * valueCost) / 5, 0)
}

/** Returns a start for each machine from an earlier fit, or null if that fit is of no use to this problem. */
function startsFrom(previous: Svm | undefined, problem: Problem): Start[] | null {
  if (!previous || !canStartFrom(previous, problem)) return null
  return previous.machines.map((machine) => {
    const { weights, bias, solver, exit, certificate } = machine
    const absoluteGap = certificate.primalObjective - Math.max(0, certificate.dualObjective)
    const wasInterrupted = solver === 'primal' && (exit === 'stopped' || exit === 'time-limit')
    const interrupted = wasInterrupted && weights ? { weights, bias, absoluteGap } : undefined
    return { ...coefficientsByRow(previous, machine, problem.formulation), bias, weights, interrupted }
  })
}

function canStartFrom(previous: Svm, { basis, kernel }: Problem): boolean {
  if (previous.withheld && !previous.machines[0].multipliers) return false
  // Coefficients on a basis are not dual multipliers, and their large terms cancel only under the same kernel.
  if (!basis) return !isOnBasis(previous)
  return isOnBasis(previous) && canonicalJson(previous.kernel) === canonicalJson(kernel)
}

/**
 * Returns a machine's β by row of the training matrix. Where the vectors are withheld, the signs of the
 * multipliers are restored from the labels.
 */
function coefficientsByRow(
  svm: Svm,
  machine: Machine,
  formulation: Formulation
): Pick<Start, 'rows' | 'coefficients'> {
  const { vectors, coefficients, multipliers, pair } = machine
  if (!multipliers) return { rows: vectors.map((vector) => svm.vectorRows[vector]), coefficients }
  const { rows, values } = multipliers
  if (!pair || !('labels' in formulation)) return { rows, coefficients: values }
  const { labels } = formulation
  const [, positive] = pair
  return { rows, coefficients: values.map((value, at) => (labels[rows[at]] === positive ? value : -value)) }
}

interface SweepListeners {
  onResult: (result: SweepResult) => void
  onProgress?: (fraction: number) => void
}

/**
 * Makes one assignment of each sweep, whose items are its kernels. A sweep is built only when the scheduler asks for
 * it.
 */
function* sweepAssignments(
  scheduler: Scheduler,
  sweeps: (() => Sweep)[],
  work: Work,
  { onResult, onProgress }: SweepListeners
): Generator<Assignment> {
  let sweepsDone = 0
  for (let index = 0; index < sweeps.length && !work.stopping; index++) {
    const sweep = sweeps[index]()
    const { matrix, kernels, costs } = sweep
    const workload: FitWorkload = { kind: 'sweep', sweep }
    scheduler.addWorkers(
      roughCost(matrix, kernels[0], workload) * kernels.length * costs.length * sweeps.length
    )
    const fitsPerKernel = machineSizes(workload).length * costs.length
    const sharesDone = kernels.map(() => 0)
    const noteProgress = (kernel: number, share: number): void => {
      sweepsDone += Math.max(0, share - sharesDone[kernel]) / kernels.length
      sharesDone[kernel] = Math.max(share, sharesDone[kernel])
      onProgress?.(Math.min(1, sweepsDone / sweeps.length))
    }
    const onReport: Assignment['onReport'] = (report) => {
      const kernel = report.item
      if ('objectives' in report) {
        const fitsDone = (report.objectives.earlierFits ?? 0) + shareDone(report.objectives)
        noteProgress(kernel, fitsDone / fitsPerKernel)
      } else if (Array.isArray(report.result)) {
        noteProgress(kernel, 1)
        report.result.forEach((result, cost) => onResult({ ...result, sweep: index, kernel, cost }))
      }
    }
    const order = [...kernels.keys()]
    yield { workload, order, sharesItems: true, timeLimitSeconds: null, detailed: false, onReport }
  }
}
