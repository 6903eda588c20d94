import type { KernelProblem, Problem, Sweep } from '../engine'
import { learnKernel } from '../learning/learn-kernel'
import type { LearntKernel } from '../learnt-kernel'
import type { SolvedMachine, Start } from '../solvers/solved-machine'
import type { Monitor, Resumable } from '../steps'
import { MachineFitter, type ThreadMemory } from './machine-fitter'
import { type CostResult, sweepCosts } from './sweep-costs'

/**
 * Numbered items that any thread can run, given only this value. The items are the machines of one problem,
 * the kernels of one sweep, or the kernels to learn.
 */
export type Workload = FitWorkload | { kind: 'learn'; problems: KernelProblem[] }

export type FitWorkload =
  | { kind: 'train'; problem: Problem; starts: Start[] | null }
  | { kind: 'sweep'; sweep: Sweep }

/** An item of a problem gives a machine. An item of a sweep gives one result for each cost that was finished. */
export type ItemResult = SolvedMachine | CostResult[] | LearntKernel

/** A thread keeps one fitter for all the items that it runs from a workload. */
const fitters = new WeakMap<FitWorkload, MachineFitter>()

function fitterFor(workload: FitWorkload): MachineFitter {
  let fitter = fitters.get(workload)
  if (!fitter) {
    fitter = new MachineFitter(workload.kind === 'train' ? workload.problem : workload.sweep)
    fitters.set(workload, fitter)
  }
  return fitter
}

/** Returns how many rows each machine has. */
export function machineSizes(workload: FitWorkload): number[] {
  return fitterFor(workload).machines.map(({ size }) => size)
}

export function runItem(
  workload: Workload,
  item: number,
  memory: ThreadMemory,
  monitor: Monitor
): Resumable<ItemResult> {
  if (workload.kind === 'learn') return learnKernel(memory.heap, workload.problems[item], monitor)
  const fitter = fitterFor(workload)
  if (workload.kind === 'sweep') {
    const { sweep } = workload
    return sweepCosts(sweep, sweep.kernels[item], { fitter, memory, monitor })
  }
  const { kernel, cost, tolerance } = workload.problem
  const start = workload.starts?.[item] ?? null
  const machine = fitter.machines[item].listRows()
  return fitter.fit(memory, machine, { kernel, cost, start }, { tolerance, closeGap: true, monitor })
}
