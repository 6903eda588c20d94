import { z } from 'zod'
import type { LinearWeights } from '#core/explain/linear-weights'
import type { Machine } from '#core/svm/svm'
import type { ReplayView } from '#presentation/pictures/replay-view'
import { id, takes } from './endpoint'

export interface MachineReport extends Pick<
  Machine,
  'pair' | 'certificate' | 'bias' | 'solver' | 'steps' | 'exit' | 'equivalent'
> {
  weights: LinearWeights | null
  /** The machine learnt from so many rows and prepared columns. */
  rows: number
  columns: number
  /** This says why its SMO steps cannot be replayed, if they cannot. */
  noReplay: string | null
}

export interface SolverReport {
  reason: string
  /** This lists every machine, for the user to choose among. */
  machines: Pick<Machine, 'pair' | 'certificate'>[]
  /** This is the index of `machine` among them. */
  shown: number
  machine: MachineReport
}

export const solverContract = {
  /** Given no machine, it reports on the one furthest from its optimum. */
  'solver.report': takes(
    z.object({ modelId: id, machine: z.number().int().nonnegative().nullable() })
  ).returns<SolverReport>(),
  'solver.replay': takes(
    z.object({ modelId: id, machine: z.number().int().nonnegative() })
  ).returns<ReplayView>()
}
