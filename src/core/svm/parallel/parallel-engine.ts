import { canonicalJson } from '../../canonical-json'
import type { Matrix } from '../../numeric/matrix'
import type { Work } from '../../work'
import type { Engine, Formulation, Problem, Sweep, SweepResult, TrainOptions } from '../engine'
import { boundOf } from '../formulations/formulations'
import { kernelValueCost } from '../kernel'
import { assemble } from '../solvers/assemble'
import type { SolvedMachine, Start } from '../solvers/solved-machine'
import { isOnBasis, type Machine, type Svm } from '../svm'
import { FitProgress, shareDone } from './fit-progress'
import { type Assignment, Scheduler } from './scheduler'
import type { AcquireWorkers } from './workers'
import { machineSizes, type Workload } from './workload'

/** An engine that shares its work with whatever threads it can acquire. */
export function parallelEngine(acquire: AcquireWorkers): Engine {
  return {
    train: (problem, work, options = {}) => train(new Scheduler(work, acquire), problem, work, options),
    sweep: (sweeps, work, onResult, onProgress) => {
      const scheduler = new Scheduler(work, acquire)
      return scheduler.run(sweepAssignments(scheduler, sweeps, work, onResult, onProgress))
    }
  }
}

/** In multiply-adds, supposing that a fifth of the rows become support vectors. */
function roughCost(matrix: Matrix, workload: Workload): number {
  return machineSizes(workload).reduce(
    (sum, size) => sum + (size * size * (kernelValueCost(matrix) + 30)) / 5,
    0
  )
}

function startsFrom(previous: Svm | undefined, { basis, kernel, formulation }: Problem): Start[] | null {
  if (!previous || (previous.withheld && !previous.machines[0].multipliers)) return null
  // A β on a basis is no λ, and its large terms cancel one another only under its own kernel.
  if (isOnBasis(previous) ? !basis || canonicalJson(previous.kernel) !== canonicalJson(kernel) : basis)
    return null
  return previous.machines.map((machine) => {
    const { weights, bias, solver, exit, certificate } = machine
    const difference = certificate.primalObjective - Math.max(0, certificate.dualObjective)
    const stopped = solver === 'primal' && (exit === 'stopped' || exit === 'time-limit')
    const interrupted = stopped && weights ? { weights, bias, difference } : undefined
    return { ...coefficientsByRow(previous, machine, formulation), bias, weights, interrupted }
  })
}

/** Withheld vectors' multipliers take their signs from the labels again. */
function coefficientsByRow(
  { vectorRows }: Svm,
  { vectors, coefficients, multipliers, pair }: Machine,
  formulation: Formulation
): Pick<Start, 'rows' | 'coefficients'> {
  if (!multipliers) return { rows: vectors.map((vector) => vectorRows[vector]), coefficients }
  const { rows, values } = multipliers
  if (!pair || !('labels' in formulation)) return { rows, coefficients: values }
  const { labels } = formulation
  return { rows, coefficients: values.map((value, at) => (labels[rows[at]] === pair[1] ? value : -value)) }
}

async function train(
  scheduler: Scheduler,
  problem: Problem,
  work: Work,
  options: TrainOptions
): Promise<Svm> {
  const { matrix, kernel, timeLimitSeconds } = problem
  const starts = startsFrom(options.warmStart, problem)
  const workload: Workload = { kind: 'train', problem, starts }
  const sizes = machineSizes(workload)
  if (workload.starts?.length !== sizes.length) workload.starts = null
  const order = sizes.map((_, machine) => machine).sort((first, second) => sizes[second] - sizes[first])
  const threads = scheduler.addWorkers(roughCost(matrix, workload))
  const spread =
    sizes.length > 1 &&
    (sizes.length >= 2 * threads || sizes[order[0]] < 4000 || (kernel.kind === 'linear' && !!matrix.sparse))
  // What ν makes of C is not known beforehand.
  const bound = 'nu' in problem.formulation ? Infinity : boundOf(problem.cost)
  const progress = new FitProgress(sizes, (machine) => bound * sizes[machine], work, options.onObjectives)
  const fits: SolvedMachine[] = []
  const onReport: Assignment['onReport'] = (report) => {
    if ('objectives' in report) progress.update(report.item, report.objectives)
    else if (!Array.isArray(report.result)) progress.finish(report.item, (fits[report.item] = report.result))
  }
  const detailed = options.onObjectives !== undefined && sizes.length < 20
  await scheduler.run([{ workload, order, spread, timeLimitSeconds, detailed, onReport }].values())
  return { kernel, ...assemble(matrix, fits) }
}

function* sweepAssignments(
  scheduler: Scheduler,
  sweeps: (() => Sweep)[],
  work: Work,
  onResult: (result: SweepResult) => void,
  onProgress?: (fraction: number) => void
): Generator<Assignment> {
  let done = 0
  for (let index = 0; index < sweeps.length && !work.stopping; index++) {
    const sweep = sweeps[index]()
    const workload: Workload = { kind: 'sweep', sweep }
    scheduler.addWorkers(
      roughCost(sweep.matrix, workload) * sweep.kernels.length * sweep.costs.length * sweeps.length
    )
    const fits = machineSizes(workload).length * sweep.costs.length
    const shares = sweep.kernels.map(() => 0)
    const onReport: Assignment['onReport'] = (report) => {
      const reached =
        'result' in report ? 1 : ((report.objectives.earlierFits ?? 0) + shareDone(report.objectives)) / fits
      done += Math.max(0, reached - shares[report.item]) / shares.length
      shares[report.item] = Math.max(reached, shares[report.item])
      onProgress?.(Math.min(1, done / sweeps.length))
      if ('result' in report && Array.isArray(report.result))
        report.result.forEach((result, cost) =>
          onResult({ ...result, sweep: index, kernel: report.item, cost })
        )
    }
    const order = sweep.kernels.map((_, kernel) => kernel)
    yield { workload, order, spread: true, timeLimitSeconds: null, detailed: false, onReport }
  }
}
