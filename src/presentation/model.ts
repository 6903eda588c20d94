import type { Scaling } from '#core/features/feature-kind'
import { widthOf } from '#core/numeric/matrix'
import { counted, formatCount } from '#core/phrases'
import type { ModelFacts, SolverStatus } from '#core/pipeline/facts'
import type { Model } from '#core/pipeline/model'
import { applies, type FitSettings, replacedByNu, settingTable } from '#core/settings/settings'
import type { Loss } from '#core/svm/engine'
import { exactLoss } from '#core/svm/formulations/formulations'
import { isRadial, type Kernel, type KernelKind, kernelNames } from '#core/svm/kernel'
import { chooseSolver } from '#core/svm/solvers/choose-solver'
import { type ExitReason, isOnBasis, type KktCase, type Machine, trainingRowCount } from '#core/svm/svm'
import { byTask, findsOutliers, isRegression, type TaskName } from '#core/tasks/by-task'
import { type FittedTarget, loggedName } from '#core/tasks/fitted-target'
import { formatNumber } from './numbers'
export const scalingNames: Record<Scaling, string> = {
  standard: 'standardised',
  minmax: 'scaled 0 to 1',
  none: 'unscaled'
}

const kktCaseWords: Record<TaskName, Record<KktCase, string>> = {
  classify: {
    clear: 'clear of the margin',
    on: 'on the margin',
    inside: 'inside the margin',
    wrong: 'on the wrong side'
  },
  outliers: {
    clear: 'within the frontier',
    on: 'on the frontier',
    inside: 'beyond the frontier',
    wrong: 'beyond the frontier'
  },
  regress: {
    clear: 'inside the tube',
    on: 'on the tube’s edge',
    inside: 'outside the tube',
    wrong: 'outside the tube'
  }
}

export const kktCaseNames = (task: TaskName): Record<KktCase, string> => kktCaseWords[task]

/** The loss that a fit with these settings has. A basis always has the squared loss. */
export function lossOf(settings: Pick<FitSettings, 'loss' | 'cost' | 'nu' | 'basis' | 'kernel'>): Loss {
  const onBasis = settings.basis !== null && settings.kernel !== 'linear'
  return onBasis ? 'squared' : exactLoss(settings, settings.nu !== null)
}

/** "RBF · C = 4 · γ = 0.5": also a new model's name. */
export function describeModel({
  kernel,
  settings,
  fittedTarget
}: Pick<ModelFacts, 'kernel' | 'settings' | 'fittedTarget'>): string {
  const replaced = replacedByNu(settings, fittedTarget.task)
  const basis = applies('basis', kernel.kind, fittedTarget.task) ? settings.basis : null
  // A basis implies the squared loss, so its name need not say so.
  const namesLoss = basis === null && lossOf(settings) === 'squared'
  const stated = (name: 'cost' | 'epsilon', value: number): string =>
    name === replaced
      ? `ν = ${formatNumber(settings.nu ?? 0)}`
      : `${settingTable[name].label} = ${formatNumber(value)}`
  return [
    ...(findsOutliers(fittedTarget) ? [fittedTarget.name] : []),
    kernelNames[kernel.kind] + (kernel.kind === 'polynomial' ? ` of degree ${kernel.degree}` : ''),
    settings.cost === 'hard' ? 'hard margin' : stated('cost', settings.cost),
    ...(kernel.kind === 'linear' ? [] : [`γ = ${formatNumber(kernel.gamma, 3)}`]),
    ...(applies('epsilon', kernel.kind, fittedTarget.task) ? [stated('epsilon', settings.epsilon)] : []),
    ...(namesLoss ? ['squared loss'] : []),
    ...(settings.classWeights === 'equal'
      ? []
      : [settings.classWeights === 'balanced' ? 'balanced' : 'class weights']),
    ...(settings.scaleRounds > 0 ? ['learnt scales'] : []),
    ...(settings.weightBy === null ? [] : [`weighted by ${settings.weightBy}`]),
    ...(basis === null ? [] : [`basis of ${formatCount(basis)}`])
  ].join(' · ')
}

/** "C = 0.83": what ν came to. Null for a model without ν. */
export function describeEquivalent(
  machines: Pick<Machine, 'equivalent'>[],
  fittedTarget: FittedTarget
): string | null {
  const found = machines.flatMap(({ equivalent }) => equivalent ?? [])
  if (found.length === 0 || findsOutliers(fittedTarget)) return null
  if (isRegression(fittedTarget)) {
    const { epsilon } = found[0]
    return `ε = ${formatNumber(epsilon)}, or ±${formatNumber(epsilon * fittedTarget.scale)} in ${loggedName(fittedTarget)}`
  }
  const costs = found.map(({ cost }) => cost)
  const [least, most] = [Math.min(...costs), Math.max(...costs)].map((cost) => formatNumber(cost))
  return least === most ? `C = ${least}` : `C from ${least} to ${most}, by the pair of classes`
}

/** What the rows that a model is built from are called. */
export function vectorName(fit: Parameters<typeof isOnBasis>[0]): { one: string; heading: string } {
  return isOnBasis(fit)
    ? { one: 'basis row', heading: 'Basis rows' }
    : { one: 'support vector', heading: 'Support vectors' }
}

/** Where the support vectors lie. */
export function describeVectors({
  vectorsByCase,
  fittedTarget,
  status,
  settings
}: Pick<ModelFacts, 'vectorsByCase' | 'fittedTarget' | 'status' | 'settings'>): string {
  if (isOnBasis(status)) return 'fitted to every row'
  const { on, inside, wrong } = vectorsByCase
  if (lossOf(settings) === 'squared')
    return isRegression(fittedTarget)
      ? 'every row outside the tube'
      : `${formatCount(inside)} inside the margin · ${formatCount(wrong)} on the wrong side`
  return byTask(fittedTarget, {
    classify: () => `${formatCount(on)} on the margin · ${formatCount(inside + wrong)} past it`,
    outliers: () => `${formatCount(on)} on the frontier · ${formatCount(inside + wrong)} beyond`,
    regress: () => `${formatCount(on)} on the tube · ${formatCount(inside + wrong)} outside`
  })
}

export function gammaMeaning(kernel: KernelKind): string {
  return isRadial(kernel) ? 'how local each row’s pull is' : 'weight of the product x·z'
}

/** k(x, z) with its own numbers. */
export function kernelFormula(kernel: Kernel): string {
  if (kernel.kind === 'linear') return 'x·z'
  const gamma = formatNumber(kernel.gamma)
  if (kernel.kind === 'rbf') return `exp(−${gamma} ‖x − z‖²)`
  if (kernel.kind === 'laplace') return `exp(−${gamma} ‖x − z‖)`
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

const stepNames: Record<Machine['solver'], string> = {
  dual: 'SMO',
  primal: 'interior-point',
  coordinate: 'coordinate',
  basis: 'quasi-Newton'
}

function stepName(solver: Machine['solver'], loss: Loss): string {
  return solver === 'primal' && loss === 'squared' ? 'Newton' : stepNames[solver]
}

/** What follows the verdict in the status line: "duality gap 0.002% · 146 SMO steps". */
export function describeStatus({ status, settings }: Pick<ModelFacts, 'status' | 'settings'>): string {
  const { verdict, gap, exit, steps, solvers, machines } = status
  const gapWords = `${machines > 1 ? 'largest ' : ''}duality gap ${formatGap(gap)}`
  const reasons = {
    optimal: [...(isOnBasis({ solvers }) ? ['within its basis'] : []), gapWords],
    converged: ['this kernel is indefinite, so no gap can prove an optimum'],
    unfinished: [whyUnfinished[exit], gapWords]
  }
  const kind = solvers.length > 1 ? 'solver' : stepName(solvers[0], lossOf(settings))
  return [
    ...reasons[verdict],
    counted(steps, `${kind} step`) + (machines > 1 ? ` in ${counted(machines, 'machine')}` : '')
  ].join(' · ')
}

/** "58 unknowns in the primal against 4,601 in the dual". */
export function describeSolverChoice({ settings, svm }: Pick<Model, 'settings' | 'svm'>): string {
  const rows = svm.machines.reduce((most, machine) => Math.max(most, trainingRowCount(machine)), 0)
  const problem = { ...settings, kernel: svm.kernel, matrix: svm.vectors }
  const { solver, reason } = chooseSolver(problem, rows, svm.machines[0].equivalent !== undefined)
  const unknowns = { primal: formatCount(widthOf(svm.vectors) + 1), dual: formatCount(rows) }
  const [side, other] = solver === 'primal' ? (['primal', 'dual'] as const) : (['dual', 'primal'] as const)
  const own = `${unknowns[side]} unknowns in the ${side}`
  const others = `${unknowns[other]} in the ${other}`
  return {
    basis: `${counted(svm.vectors.rows, 'unknown')} on the basis against ${unknowns.dual} in the dual`,
    kernel: 'only the dual can use this kernel',
    nu: 'only the dual can use ν',
    sparse: `a row has few of its ${formatCount(widthOf(svm.vectors))} columns, so a step in the dual costs little`,
    asked: `as you asked, with ${own} against ${others}`,
    'fewer-unknowns': `${own} against ${others}`,
    cheaper: `at this C, ${own} cost less than ${others}`
  }[reason]
}

/** "the RBF model with C = 10": a model that may not have been fitted yet. */
export function describeSettings(settings: FitSettings): string {
  const { kernel, cost, nu } = settings
  const name = isRadial(kernel) ? kernelNames[kernel] : kernel
  if (nu !== null) return `the ${name} model with ν = ${formatNumber(nu)}`
  if (cost === 'hard') return `the ${name} model with a hard margin`
  const loss = lossOf(settings) === 'squared' ? ' and the squared loss' : ''
  return `the ${name} model with C = ${formatNumber(cost)}${loss}`
}
