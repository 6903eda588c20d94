import type { Matrix } from '../matrix'
import type { Work } from '../work'
import { assemble } from './assemble'
import { chooseSolver } from './choose-solver'
import type { Hire } from './crew'
import type { Engine, Problem, Sweep, SweepResult, TrainOptions } from './engine'
import type { Fit, Start } from './fit'
import { Shift, type Assignment } from './shift'
import type { Svm } from './svm'
import { Tally } from './tally'
import { machineSizes, type Batch } from './task'

/** An engine that shares its work with whatever crew it can hire. */
export function crewEngine(hire: Hire): Engine {
  return {
    train: (problem, work, options = {}) => train(new Shift(work, hire), problem, work, options),
    sweep: (sweeps, work, onResult) => {
      const shift = new Shift(work, hire)
      return shift.run(sweepAssignments(shift, sweeps, work, onResult))
    }
  }
}

/** In multiply-adds, supposing that a fifth of the rows become support vectors. */
function roughCost(matrix: Matrix, batch: Batch): number {
  return machineSizes(batch).reduce((sum, size) => sum + (size * size * (matrix.columns + 30)) / 5, 0)
}

function startsFrom(previous: Svm | undefined): Start[] | null {
  if (!previous) return null
  return previous.machines.map(({ vectors, coefficients, weights, bias, solver, exit, certificate }) => {
    const difference = certificate.primalObjective - Math.max(0, certificate.dualObjective)
    const stopped = solver === 'primal' && (exit === 'stopped' || exit === 'time-limit')
    const interrupted = stopped && weights ? { weights, bias, difference } : undefined
    return { rows: vectors.map((vector) => previous.vectorRows[vector]), coefficients, interrupted }
  })
}

async function train(shift: Shift, problem: Problem, work: Work, options: TrainOptions): Promise<Svm> {
  const { matrix, kernel, timeLimitSeconds } = problem
  const batch: Batch = { kind: 'train', problem, starts: startsFrom(options.warmStart) }
  const sizes = machineSizes(batch)
  if (batch.starts?.length !== sizes.length) batch.starts = null
  const order = sizes.map((_, machine) => machine).sort((first, second) => sizes[second] - sizes[first])
  const threads = shift.staff(roughCost(matrix, batch))
  const spread = sizes.length > 1 && (sizes.length >= 2 * threads || sizes[order[0]] < 4000)
  const bound = problem.cost === 'hard' ? Infinity : problem.cost
  const tally = new Tally(sizes, (machine) => bound * sizes[machine], work, options.onObjectives)
  const fits: Fit[] = []
  const hear: Assignment['hear'] = (report) => {
    if ('standing' in report) tally.update(report.task, report.standing)
    else if (!Array.isArray(report.result)) tally.finish(report.task, (fits[report.task] = report.result))
  }
  const detailed = options.onObjectives !== undefined && sizes.length < 20
  await shift.run([{ batch, order, spread, timeLimitSeconds, detailed, hear }].values())
  return { kernel, ...assemble(matrix, fits), solverReason: chooseSolver(problem, sizes[order[0]]).reason }
}

function* sweepAssignments(
  shift: Shift,
  sweeps: (() => Sweep)[],
  work: Work,
  onResult: (result: SweepResult) => void
): Generator<Assignment> {
  for (let index = 0; index < sweeps.length && !work.stopping; index++) {
    const sweep = sweeps[index]()
    const batch: Batch = { kind: 'sweep', sweep }
    shift.staff(roughCost(sweep.matrix, batch) * sweep.kernels.length * sweep.costs.length * sweeps.length)
    const hear: Assignment['hear'] = (report) => {
      if ('result' in report && Array.isArray(report.result))
        report.result.forEach((cell, cost) => onResult({ ...cell, sweep: index, kernel: report.task, cost }))
    }
    const order = sweep.kernels.map((_, kernel) => kernel)
    yield { batch, order, spread: true, timeLimitSeconds: null, detailed: false, hear }
  }
}
