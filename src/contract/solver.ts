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
  /** The numbers of training rows and of prepared columns. */
  rows: number
  columns: number
  /** The reason why the SMO steps cannot be replayed, or null if they can. */
  noReplay: string | null
}

export interface SolverReport {
  reason: string
  /** A summary of every machine, for the user to choose from. */
  machines: Pick<Machine, 'pair' | 'certificate'>[]
  /** The index of `machine` in `machines`. */
  shown: number
  machine: MachineReport
}

export const solverContract = {
  /** If `machine` is null, reports on the machine that is furthest from its optimum. */
  'solver.report': takes(
    z.object({ modelId: id, machine: z.number().int().nonnegative().nullable() })
  ).returns<SolverReport>(),
  'solver.replay': takes(
    z.object({ modelId: id, machine: z.number().int().nonnegative() })
  ).returns<ReplayView>()
}
