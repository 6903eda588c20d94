import { MarginError } from '../errors'
import { assemble } from './assemble'
import { decide } from './decide'
import { DualRows, type Workspace } from './dual-rows'
import { solveDual } from './dual-solver'
import type { Problem, Sweep, SweepResult } from './engine'
import { betaOf, type Fit } from './fit'
import { machinesOf, programOf } from './program'
import type { Monitor, Steps } from './steps'

/**
 * Numbered tasks that any thread can run, given only this value: the machines of one problem, or the
 * kernels of one sweep.
 */
export type Batch =
  | { kind: 'train'; problem: Problem; starts: Pick<Fit, 'rows' | 'coefficients'>[] | null }
  | { kind: 'sweep'; sweep: Sweep }

export type SweepCell = Omit<SweepResult, 'sweep' | 'kernel' | 'cost'>

/** A machine, or one cell for each cost that was finished. */
export type TaskResult = Fit | SweepCell[]

const plans = new WeakMap<Batch, ReturnType<typeof machinesOf>>()

export function machinesIn(batch: Batch): ReturnType<typeof machinesOf> {
  const plan = plans.get(batch) ?? machinesOf(batch.kind === 'train' ? batch.problem.goal : batch.sweep.goal)
  plans.set(batch, plan)
  return plan
}

export function* runTask(batch: Batch, task: number, workspace: Workspace, monitor: Monitor): Steps<TaskResult> {
  if (batch.kind === 'sweep') return yield* sweepKernel(batch, task, workspace, monitor)
  const { matrix, goal, kernel, cost, tolerance } = batch.problem
  const program = programOf(goal, machinesIn(batch)[task].part(), cost)
  const start = batch.starts && betaOf(program, batch.starts[task])
  workspace.heap.reset()
  const rows = new DualRows(workspace, matrix, program.rows, kernel)
  return yield* solveDual(rows, program, start, { tolerance, closeGap: true, monitor })
}

function* sweepKernel(
  batch: Batch & { kind: 'sweep' },
  task: number,
  workspace: Workspace,
  monitor: Monitor
): Steps<SweepCell[]> {
  const { matrix, goal, test, costs, tolerance, kernels } = batch.sweep
  const kernel = kernels[task]
  const fits = costs.map((): Fit[] => [])
  const failures = costs.map((): string | null => null)
  for (const machine of machinesIn(batch)) {
    const part = machine.part()
    workspace.heap.reset()
    let rows: DualRows | undefined
    for (let cost = 0; cost < costs.length; cost++) {
      try {
        rows ??= new DualRows(workspace, matrix, part.rows, kernel)
        const program = programOf(goal, part, costs[cost])
        fits[cost].push(yield* solveDual(rows, program, null, { tolerance, closeGap: false, monitor }))
      } catch (error) {
        if (!(error instanceof MarginError)) throw error
        failures[cost] = error.message
        rows = undefined
      }
      if (monitor.halt() === 'stopped') return []
    }
  }
  return fits.map((machines, cost) => {
    if (failures[cost]) return { scores: null, failure: failures[cost], supportVectors: 0, converged: false }
    const svm = { kernel, ...assemble(matrix, machines) }
    const converged = machines.every(({ exit }) => exit === 'converged')
    return { scores: decide(svm, test), failure: null, supportVectors: svm.vectors.rows, converged }
  })
}
