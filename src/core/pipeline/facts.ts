// Summarises a model and the state of its solver as plain JSON.
import type { Feature } from '../features/preparation'
import type { FitSettings, FitWarning } from '../settings/settings'
import type { Kernel } from '../svm/kernel'
import { type Certificate, type ExitReason, type KktCase, kktCases, type Machine, type Svm } from '../svm/svm'
import type { Formula } from '../table/table'
import type { FittedTarget } from '../tasks/fitted-target'
import { isFinished, type Model } from './model'

/** How a fit ended, over all its machines. */
export interface SolverStatus {
  verdict: Certificate['verdict']
  /**
   * The largest duality gap of any machine. It is 1 while no primal point is feasible, and null if it is not finite.
   */
  gap: number | null
  exit: ExitReason
  steps: number
  solvers: Machine['solver'][]
  machines: number
}

/** A model in brief, as plain JSON: enough to list it and label it without its support vectors. */
export interface ModelFacts {
  settings: FitSettings
  kernel: Kernel
  fittedTarget: FittedTarget
  features: Pick<Feature, 'name' | 'type'>[]
  /** The formulas that the model's target and features depend on. */
  formulas?: Formula[]
  /** The columns that only formulas read. */
  inputs?: string[]
  hasProbabilities: boolean
  /** The share of true values that the prediction intervals should contain, if the model has intervals. */
  rangeShare?: number
  threshold: number
  status: SolverStatus
  supportVectors: number
  /** Each support vector is counted once, under its worst KKT case in any machine. */
  vectorsByCase: Record<Exclude<KktCase, 'clear'>, number>
  dataName: string
  fingerprint: string
  trainingRows: number
  holdoutRows: number
  fitSeconds: number
  warnings: FitWarning[]
}

function overallVerdict(svm: Svm): SolverStatus['verdict'] {
  if (!isFinished({ svm })) return 'unfinished'
  return svm.machines.every(({ certificate }) => certificate.verdict === 'optimal') ? 'optimal' : 'converged'
}

export function solverStatus(svm: Svm): SolverStatus {
  const { machines } = svm
  const gap = machines.reduce((largest, { certificate }) => Math.max(largest, certificate.gap), 0)
  return {
    verdict: overallVerdict(svm),
    gap: Number.isFinite(gap) ? gap : null,
    exit: machines.find(({ certificate }) => certificate.verdict === 'unfinished')?.exit ?? 'converged',
    steps: machines.reduce((sum, { steps }) => sum + steps, 0),
    solvers: [...new Set(machines.map(({ solver }) => solver))],
    machines: machines.length
  }
}

function vectorsByCase({ machines, vectors }: Svm): ModelFacts['vectorsByCase'] {
  // A case is stored as its index in `kktCases`, which runs from the best to the worst.
  const worstCases = new Uint8Array(vectors.rows)
  for (const machine of machines) {
    machine.vectors.forEach((vector, index) => {
      worstCases[vector] = Math.max(worstCases[vector], machine.cases[index])
    })
  }
  const count = (name: KktCase): number => worstCases.filter((index) => kktCases[index] === name).length
  return { on: count('on'), inside: count('inside'), wrong: count('wrong') }
}

export function modelFacts(model: Model): ModelFacts {
  const { settings, fittedTarget, threshold, fitSeconds, warnings, svm, data } = model
  return {
    settings,
    fittedTarget,
    threshold,
    fitSeconds,
    warnings,
    kernel: svm.kernel,
    features: model.preparation.features.map(({ name, type }) => ({ name, type })),
    ...(data.formulas && {
      formulas: data.formulas,
      inputs: model.preparation.inputs?.map(({ name }) => name)
    }),
    hasProbabilities: model.calibration !== null,
    ...(model.range && { rangeShare: model.range.share }),
    status: solverStatus(svm),
    supportVectors: svm.withheld?.supportVectors ?? svm.vectors.rows,
    vectorsByCase: svm.withheld?.vectorsByCase ?? vectorsByCase(svm),
    dataName: data.name,
    fingerprint: data.fingerprint,
    trainingRows: data.trainingRows.length,
    holdoutRows: data.holdoutRows.length
  }
}
