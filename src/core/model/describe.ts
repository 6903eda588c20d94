import type { Kernel, KernelKind } from '../svm/kernel'
import type { ExitReason, KktCase } from '../svm/svm'
import { counted, formatCount, formatNumber } from '../wording'
import type { ModelFacts, SolverStatus } from './facts'
import type { Outcome } from './model'
import type { Scaling } from './settings'

export const kernelNames: Record<KernelKind, string> = {
  linear: 'Linear',
  polynomial: 'Polynomial',
  rbf: 'RBF',
  sigmoid: 'Sigmoid'
}
export const scalingNames: Record<Scaling, string> = {
  standard: 'standardised',
  minmax: 'scaled 0 to 1',
  none: 'unscaled'
}

export function kktCaseNames(task: Outcome['task']): Record<KktCase, string> {
  return task === 'classify'
    ? {
        clear: 'not a support vector',
        on: 'on the margin',
        inside: 'inside the margin',
        wrong: 'on the wrong side'
      }
    : {
        clear: 'inside the tube',
        on: 'on the tube’s edge',
        inside: 'outside the tube',
        wrong: 'outside the tube'
      }
}

/** "RBF · C = 4 · γ = 0.5": also a new model's name. */
export function describeModel({
  kernel,
  settings,
  outcome
}: Pick<ModelFacts, 'kernel' | 'settings' | 'outcome'>): string {
  return [
    kernelNames[kernel.kind] + (kernel.kind === 'polynomial' ? ` of degree ${kernel.degree}` : ''),
    settings.cost === 'hard' ? 'hard margin' : `C = ${formatNumber(settings.cost)}`,
    ...(kernel.kind === 'linear' ? [] : [`γ = ${formatNumber(kernel.gamma, 3)}`]),
    ...(outcome.task === 'regress' ? [`ε = ${formatNumber(settings.epsilon)}`] : []),
    ...(settings.refit ? ['all rows'] : [])
  ].join(' · ')
}

/** "14 on · 41 inside · 31 wrong". */
export function describeVectors({
  vectorsByCase,
  outcome
}: Pick<ModelFacts, 'vectorsByCase' | 'outcome'>): string {
  const { on, inside, wrong } = vectorsByCase
  return outcome.task === 'classify'
    ? `${formatCount(on)} on · ${formatCount(inside)} inside · ${formatCount(wrong)} wrong`
    : `${formatCount(on)} on the tube · ${formatCount(inside + wrong)} outside`
}

/** k(x, z) with its own numbers. */
export function kernelFormula(kernel: Kernel): string {
  if (kernel.kind === 'linear') return 'x·z'
  const gamma = formatNumber(kernel.gamma)
  if (kernel.kind === 'rbf') return `exp(−${gamma} ‖x − z‖²)`
  const inner = `${gamma} x·z ${kernel.coef0 < 0 ? '−' : '+'} ${formatNumber(Math.abs(kernel.coef0))}`
  return kernel.kind === 'polynomial' ? `(${inner})^${kernel.degree}` : `tanh(${inner})`
}

export function formatGap(gap: number | null): string {
  if (gap === null || !Number.isFinite(gap)) return 'unknown'
  return gap < 1e-6 ? 'under 0.0001%' : `${formatNumber(100 * gap, 2)}%`
}

export const verdictNames: Record<SolverStatus['verdict'], string> = {
  optimal: 'Optimal',
  converged: 'Converged',
  unfinished: 'Unfinished'
}

const whyUnfinished: Record<ExitReason, string> = {
  stopped: 'stopped by you',
  'time-limit': 'the time limit came first',
  stalled: 'rounding errors stopped its progress',
  converged: 'the certificate does not confirm the optimum'
}

/** What follows the verdict in the status line: "duality gap 0.002% · 146 SMO steps". */
export function describeStatus({ verdict, gap, exit, steps, solvers, machines }: SolverStatus): string {
  const gapWords = `${machines > 1 ? 'largest ' : ''}duality gap ${formatGap(gap)}`
  const reasons = {
    optimal: [gapWords],
    converged: ['this kernel is indefinite, so no gap can prove an optimum'],
    unfinished: [whyUnfinished[exit], gapWords]
  }
  const kind = solvers.length > 1 ? 'solver' : solvers[0] === 'dual' ? 'SMO' : 'interior-point'
  return [
    ...reasons[verdict],
    counted(steps, `${kind} step`) + (machines > 1 ? ` in ${counted(machines, 'machine')}` : '')
  ].join(' · ')
}
