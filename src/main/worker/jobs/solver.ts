import { linearWeights } from '#core/model/linear-weights'
import type { Machine } from '#core/svm/svm'
import type { Jobs } from '../job-types'

function leastCertain(machines: Machine[]): number {
  const doubt = ({ certificate }: Machine): number =>
    Number(certificate.verdict === 'unfinished') + Math.min(1, certificate.gap)
  return machines.reduce(
    (worst, machine, index) => (doubt(machine) > doubt(machines[worst]) ? index : worst),
    0
  )
}

export const solverJobs = {
  'solver.report': async ({ modelId, machine: wanted }, context) => {
    const model = await context.model(modelId)
    const { machines, solverReason } = model.svm
    const shown = wanted !== null && wanted < machines.length ? wanted : leastCertain(machines)
    const { pair, certificate, bias, solver, steps, exit } = machines[shown]
    const rows = Object.values(certificate.rowsByCase).reduce((sum, count) => sum + count)
    return {
      reason: solverReason,
      machines: machines.map((machine) => ({ pair: machine.pair, certificate: machine.certificate })),
      shown,
      machine: {
        pair,
        certificate,
        bias,
        solver,
        steps,
        exit,
        rows,
        columns: model.preparation.columns,
        weights: linearWeights(model, machines[shown])
      }
    }
  }
} satisfies Jobs
