// Jobs that report how the solver fitted a model, and replay its steps.
import { linearWeights } from '#core/explain/linear-weights'
import { widthOf } from '#core/numeric/matrix'
import { counted } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import { maxReplayRows } from '#core/svm/solvers/replay'
import { type Machine, isOnBasis, trainingRowCount } from '#core/svm/svm'
import { scoreSample } from '#core/view/scored-sample'
import { describeSolverChoice } from '#presentation/model'
import { replayView } from '#presentation/pictures/replay-view'
import type { Jobs } from '../job-types'
import { loadModelAndTable } from '../stored-model'

/**
 * An unfinished machine counts as further from its optimum than any finished one. Otherwise the duality gap decides.
 */
function distanceFromOptimum({ certificate }: Machine): number {
  const gap = Math.min(1, certificate.gap)
  return certificate.verdict === 'unfinished' ? 1 + gap : gap
}

function furthestFromOptimum(machines: Machine[]): number {
  const distances = machines.map(distanceFromOptimum)
  return distances.reduce((worst, distance, at) => (distance > distances[worst] ? at : worst), 0)
}

function whyNoReplay(
  { svm, settings }: Model,
  { pair, equivalent }: Pick<Machine, 'pair' | 'equivalent'>,
  rowCount: number
): string | null {
  if (!pair || rowCount > maxReplayRows)
    return `Replay is for classes, and at most ${counted(maxReplayRows, 'training row')}.`
  if (settings.weightBy !== null) return 'Replay is not for weighted rows.'
  if (isOnBasis(svm)) return 'Replay is for an exact fit, and not for one on a basis.'
  if (svm.vectors.sparse) return 'Replay is not for free text.'
  return equivalent ? 'Replay is for a given C, and not for ν.' : null
}

export const solverJobs = {
  'solver.report': async ({ modelId, machine: wanted }, context) => {
    const model = await context.model(modelId)
    const { machines } = model.svm
    const shown = wanted !== null && wanted < machines.length ? wanted : furthestFromOptimum(machines)
    // The report leaves out the arrays that have an item for each support vector.
    const { vectors, coefficients, cases, ...machine } = machines[shown]
    const rows = trainingRowCount(machine)
    return {
      reason: describeSolverChoice(model),
      machines: machines.map(({ pair, certificate }) => ({ pair, certificate })),
      shown,
      machine: {
        ...machine,
        rows,
        noReplay: whyNoReplay(model, machine, rows),
        columns: widthOf(model.svm.vectors),
        weights: linearWeights(model, machines[shown])
      }
    }
  },

  'solver.replay': async ({ modelId, machine }, context) => {
    const sample = await scoreSample(await loadModelAndTable(context, modelId), context.work)
    return replayView(sample, machine, context.work)
  }
} satisfies Jobs
