import { MarginError } from '../../errors'
import type { Sweep, SweepResult } from '../engine'
import type { Kernel } from '../kernel'
import { scoreInSteps } from '../simd/scoring'
import { assembleSvm } from '../solvers/assemble'
import { notFiniteError, type SolvedMachine } from '../solvers/solved-machine'
import { type Monitor, type Resumable, withDeadline } from '../steps'
import type { MachineFitter, ThreadMemory } from './machine-fitter'

export type CostResult = Omit<SweepResult, 'sweep' | 'kernel' | 'cost'>

/** What a thread needs to run one item of a workload. */
interface ItemContext {
  fitter: MachineFitter
  memory: ThreadMemory
  monitor: Monitor
}

/** The model of one cost, while its machines are being fitted. */
interface CostModel {
  machines: SolvedMachine[]
  /** The sweep's time limit covers all the machines of one cost together. */
  millisecondsLeft: number
  failure: string | null
}

/**
 * Fits one kernel of a sweep at every cost, and scores the test rows. Each machine goes through all the costs
 * in turn, so that every fit starts from the last one's β and kernel cache. After a stop, only the costs before
 * the first unfinished one have a result.
 */
export function* sweepCosts(sweep: Sweep, kernel: Kernel, context: ItemContext): Resumable<CostResult[]> {
  const { fitter, memory, monitor } = context
  const { costs, tolerance, stepLimit } = sweep
  const timeLimit = 1000 * (sweep.timeLimitSeconds ?? Infinity)
  const models = costs.map((): CostModel => ({ machines: [], millisecondsLeft: timeLimit, failure: null }))
  // Once a cost has reached the step limit, the larger ones are skipped.
  let costCount = costs.length
  let earlierFits = 0
  const observe: Monitor['observe'] = (steps, measure) =>
    monitor.observe(steps, () => ({ ...measure(), earlierFits }))
  for (const plan of fitter.machines) {
    const machine = plan.listRows()
    for (let index = 0; index < costCount && !monitor.halt(); index++) {
      const model = models[index]
      const deadline = Date.now() + model.millisecondsLeft
      const timedMonitor = withDeadline(deadline, { ...monitor, observe })
      const stopping = { tolerance, closeGap: false, stepLimit, monitor: timedMonitor }
      try {
        const fit = yield* fitter.fit(memory, machine, { kernel, cost: costs[index], start: null }, stopping)
        model.millisecondsLeft = deadline - Date.now()
        if (fit.exit !== 'stopped') model.machines.push(fit)
        if (fit.solver === 'dual' && fit.steps >= (stepLimit ?? Infinity)) costCount = index + 1
      } catch (error) {
        if (!(error instanceof MarginError)) throw error
        model.failure = error.message
      }
      earlierFits++
    }
  }

  const completeModels = models
    .slice(0, costCount)
    .filter(({ machines }) => machines.length === fitter.machines.length)
  const scoresByModel = yield* scoreTogether(sweep, kernel, completeModels)
  const results = models.map((model) => {
    const index = completeModels.indexOf(model)
    return index < 0 ? resultWithoutScores(model.failure) : resultWithScores(model, scoresByModel[index])
  })
  const firstUnfinished = results.findIndex(({ scores, failure }) => !scores && !failure)
  return monitor.halt() && firstUnfinished >= 0 ? results.slice(0, firstUnfinished) : results
}

function resultWithoutScores(failure: string | null): CostResult {
  return { scores: null, failure, supportVectors: 0, converged: false }
}

function resultWithScores({ machines }: CostModel, scores: Float64Array): CostResult {
  // A finite model can still overflow on a test row that lies far from the training rows.
  if (!scores.every(Number.isFinite)) return resultWithoutScores(notFiniteError().message)
  const supportVectors =
    machines.length === 1 ? machines[0].rows.length : new Set(machines.flatMap(({ rows }) => [...rows])).size
  const converged = machines.every(({ exit }) => exit === 'converged')
  return { scores, failure: null, supportVectors, converged }
}

/**
 * Scores the test rows with the models of several costs as if they were one, so that a vector that they share
 * is evaluated once.
 */
function* scoreTogether(
  { matrix, test }: Sweep,
  kernel: Kernel,
  models: CostModel[]
): Resumable<Float64Array[]> {
  if (models.length === 0) return []
  const machineCount = models[0].machines.length
  const allMachines = models.flatMap(({ machines }) => machines)
  const allScores = yield* scoreInSteps({ kernel, ...assembleSvm(matrix, allMachines) }, test)
  return models.map((_, model) => {
    const scores = new Float64Array(test.rows * machineCount)
    for (let row = 0; row < test.rows; row++) {
      const first = (row * models.length + model) * machineCount
      for (let machine = 0; machine < machineCount; machine++)
        scores[row * machineCount + machine] = allScores[first + machine]
    }
    return scores
  })
}
