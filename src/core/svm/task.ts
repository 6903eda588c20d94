import { MarginError } from '../errors'
import { assemble } from './assemble'
import { chooseSolver } from './choose-solver'
import { decide } from './decide'
import { DualRows, type Workspace } from './dual-rows'
import { solveDual } from './dual-solver'
import type { Problem, Sweep, SweepResult } from './engine'
import { betaOf, type Fit, type Start } from './fit'
import { solvePrimal } from './primal-solver'
import { machinesOf, programOf } from './program'
import type { Monitor, Steps } from './steps'

/**
 * Numbered tasks that any thread can run, given only this value: the machines of one problem, or the
 * kernels of one sweep.
 */
export type Batch =
  { kind: 'train'; problem: Problem; starts: Start[] | null } | { kind: 'sweep'; sweep: Sweep }

export type SweepCell = Omit<SweepResult, 'sweep' | 'kernel' | 'cost'>

/** A machine, or one cell for each cost that was finished. */
export type TaskResult = Fit | SweepCell[]

const plans = new WeakMap<Batch, ReturnType<typeof machinesOf>>()

export function machinesIn(batch: Batch): ReturnType<typeof machinesOf> {
  const plan = plans.get(batch) ?? machinesOf(batch.kind === 'train' ? batch.problem.goal : batch.sweep.goal)
  plans.set(batch, plan)
  return plan
}

function largestIn(batch: Batch): number {
  return machinesIn(batch).reduce((most, { size }) => Math.max(most, size), 0)
}

export function* runTask(
  batch: Batch,
  task: number,
  workspace: Workspace,
  monitor: Monitor
): Steps<TaskResult> {
  if (batch.kind === 'sweep') return yield* sweepKernel(batch, task, workspace, monitor)
  const { matrix, goal, kernel, cost, tolerance } = batch.problem
  const program = programOf(goal, machinesIn(batch)[task].part(), cost)
  const start = batch.starts?.[task] ?? null
  const aim = { tolerance, closeGap: true, monitor }
  workspace.heap.reset()
  if (chooseSolver(batch.problem, largestIn(batch)).solver === 'primal')
    return yield* solvePrimal(workspace.heap, matrix, program, start, aim)
  const rows = new DualRows(workspace, matrix, program.rows, kernel)
  return yield* solveDual(rows, program, start && betaOf(program, start), aim)
}

function* sweepKernel(
  batch: Batch & { kind: 'sweep' },
  task: number,
  workspace: Workspace,
  monitor: Monitor
): Steps<SweepCell[]> {
  const { matrix, goal, test, costs, tolerance, kernels, stepLimit } = batch.sweep
  const kernel = kernels[task]
  const fits = costs.map((): Fit[] => [])
  const failures = costs.map((): string | null => null)
  let affordable = costs.length
  for (const machine of machinesIn(batch)) {
    const part = machine.part()
    workspace.heap.reset()
    let rows: DualRows | undefined
    for (let cost = 0; cost < affordable; cost++) {
      try {
        const program = programOf(goal, part, costs[cost])
        const aim = { tolerance, closeGap: false, stepLimit, monitor }
        if (
          chooseSolver({ ...batch.sweep, kernel, cost: costs[cost] }, largestIn(batch)).solver === 'primal'
        ) {
          rows = undefined
          workspace.heap.reset()
          fits[cost].push(yield* solvePrimal(workspace.heap, matrix, program, null, aim))
        } else {
          rows ??= new DualRows(workspace, matrix, part.rows, kernel)
          fits[cost].push(yield* solveDual(rows, program, null, aim))
        }
      } catch (error) {
        if (!(error instanceof MarginError)) throw error
        failures[cost] = error.message
        rows = undefined
      }
      if (monitor.halt() === 'stopped') return []
      if ((fits[cost].at(-1)?.steps ?? 0) >= (stepLimit ?? Infinity)) affordable = cost + 1
    }
  }
  return fits.map((machines, cost) => {
    if (failures[cost] || cost >= affordable)
      return { scores: null, failure: failures[cost], supportVectors: 0, converged: false }
    const svm = { kernel, ...assemble(matrix, machines) }
    const converged = machines.every(({ exit }) => exit === 'converged')
    return { scores: decide(svm, test), failure: null, supportVectors: svm.vectors.rows, converged }
  })
}
