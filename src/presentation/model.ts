// A model's name, its kernel and how its fit ended, in words.
import type { Scaling } from '#core/features/feature-kind'
import { widthOf } from '#core/numeric/matrix'
import { counted, formatCount } from '#core/phrases'
import type { ModelFacts, SolverStatus } from '#core/pipeline/facts'
import type { Model } from '#core/pipeline/model'
import { applies, type FitSettings, replacedByNu, settingTable } from '#core/settings/settings'
import type { Loss } from '#core/svm/engine'
import { exactLoss } from '#core/svm/formulations/formulations'
import { isRadial, type Kernel, type KernelKind, kernelNames } from '#core/svm/kernel'
import { radialTermNames } from '#core/svm/learnt-kernel'
import { chooseSolver } from '#core/svm/solvers/choose-solver'
import { type ExitReason, isOnBasis, type KktCase, type Machine, trainingRowCount } from '#core/svm/svm'
import { byTask, findsOutliers, type TaskName } from '#core/tasks/by-task'
import { type FittedTarget, loggedName } from '#core/tasks/fitted-target'
import { formatNumber } from './numbers'
import { shortened } from '#core/short-names'

/** A model's name holds at most this many characters of its target's name. */
const MAX_TARGET_LENGTH = 28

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

/** Returns the loss that a fit with these settings has. A basis always has the squared loss. */
export function lossOf(settings: Pick<FitSettings, 'loss' | 'cost' | 'nu' | 'basis' | 'kernel'>): Loss {
  const onBasis = settings.basis !== null && settings.kernel !== 'linear'
  return onBasis ? 'squared' : exactLoss(settings, settings.nu !== null)
}

/** Names a model by its target and its kind, as "rentals · RBF". Saving it in the window adds the time. */
export function nameModel(
  { kernel, fittedTarget }: Pick<ModelFacts, 'kernel' | 'fittedTarget'>,
  isBest = false
): string {
  const kind = isBest ? 'best model' : kernelNames[kernel.kind]
  return `${shortened(fittedTarget.name, MAX_TARGET_LENGTH)} · ${kind}`
}

/** Summarises a model's settings, as "RBF · C = 4 · γ = 0.5". */
export function describeModel({
  kernel,
  settings,
  fittedTarget
}: Pick<ModelFacts, 'kernel' | 'settings' | 'fittedTarget'>): string {
  const { task } = fittedTarget
  function describeSetting(name: 'cost' | 'epsilon', value: number): string {
    if (name === replacedByNu(settings, task)) return `ν = ${formatNumber(settings.nu ?? 0)}`
    return `${settingTable[name].label} = ${formatNumber(value)}`
  }
  const basis = applies('basis', kernel.kind, task) ? settings.basis : null
  const kernelName = kernelNames[kernel.kind]

  const parts: string[] = []
  if (findsOutliers(fittedTarget)) parts.push(fittedTarget.name)
  parts.push(kernel.kind === 'polynomial' ? `${kernelName} of degree ${kernel.degree}` : kernelName)
  parts.push(settings.cost === 'hard' ? 'hard margin' : describeSetting('cost', settings.cost))
  if ('gamma' in kernel) parts.push(`γ = ${formatNumber(kernel.gamma, 3)}`)
  if (applies('epsilon', kernel.kind, task)) parts.push(describeSetting('epsilon', settings.epsilon))
  // A basis implies the squared loss, so its name need not say so.
  if (basis === null && lossOf(settings) === 'squared') parts.push('squared loss')
  if (settings.classWeights === 'balanced') parts.push('balanced')
  else if (settings.classWeights !== 'equal') parts.push('class weights')
  if (applies('scaleRounds', kernel.kind, task) && settings.scaleRounds > 0) parts.push('learnt scales')
  if (settings.weightBy !== null) parts.push(`weighted by ${settings.weightBy}`)
  if (basis !== null) parts.push(`basis of ${formatCount(basis)}`)
  return parts.join(' · ')
}

/** Returns the C or ε that is equivalent to the model's ν, as "C = 0.83". Returns null for a model without ν. */
export function describeEquivalent(
  machines: Pick<Machine, 'equivalent'>[],
  fittedTarget: FittedTarget
): string | null {
  const equivalents = machines.flatMap(({ equivalent }) => equivalent ?? [])
  if (equivalents.length === 0) return null
  return byTask<FittedTarget, string | null>(fittedTarget, {
    classify() {
      const costs = equivalents.map(({ cost }) => cost)
      const min = formatNumber(Math.min(...costs))
      const max = formatNumber(Math.max(...costs))
      return min === max ? `C = ${min}` : `C from ${min} to ${max}, by the pair of classes`
    },
    regress(target) {
      const { epsilon } = equivalents[0]
      return `ε = ${formatNumber(epsilon)}, or ±${formatNumber(epsilon * target.scale)} in ${loggedName(target)}`
    },
    outliers: () => null
  })
}

/** Returns the term for the rows that define a model: support vectors, or basis rows for an approximate fit. */
export function vectorName(fit: Parameters<typeof isOnBasis>[0]): { one: string; heading: string } {
  return isOnBasis(fit)
    ? { one: 'basis row', heading: 'Basis rows' }
    : { one: 'support vector', heading: 'Support vectors' }
}

/** Says where the support vectors lie. */
export function describeVectors({
  vectorsByCase,
  fittedTarget,
  status,
  settings
}: Pick<ModelFacts, 'vectorsByCase' | 'fittedTarget' | 'status' | 'settings'>): string {
  if (isOnBasis(status)) return 'fitted to every row'
  const { on, inside, wrong } = vectorsByCase
  // Under the squared loss no support vector lies exactly on the margin or the tube.
  const isSquared = lossOf(settings) === 'squared'
  const onCount = formatCount(on)
  const pastCount = formatCount(inside + wrong)
  return byTask(fittedTarget, {
    classify: () =>
      isSquared
        ? `${formatCount(inside)} inside the margin · ${formatCount(wrong)} on the wrong side`
        : `${onCount} on the margin · ${pastCount} past it`,
    outliers: () => `${onCount} on the frontier · ${pastCount} beyond`,
    regress: () =>
      isSquared ? 'every row outside the tube' : `${onCount} on the tube · ${pastCount} outside`
  })
}

export function gammaMeaning(kernel: KernelKind): string {
  return isRadial(kernel) ? 'how local each row’s pull is' : 'weight of the product x·z'
}

/** Writes k(x, z) with the kernel's parameters filled in. */
export function kernelFormula(kernel: Kernel): string {
  if (kernel.kind === 'linear') return 'x·z'
  if (kernel.kind === 'learnt') {
    const [smooth, rough, manhattan] = radialTermNames.map((term) => formatNumber(kernel[term].height, 3))
    const radialTerms = `${smooth} exp(−‖W₁(x − z)‖²) + ${rough} exp(−‖W₂(x − z)‖) + ${manhattan} exp(−Σ wⱼ|xⱼ − zⱼ|)`
    return `${radialTerms} + one curve for each column`
  }
  const gamma = formatNumber(kernel.gamma)
  if (kernel.kind === 'rbf') return `exp(−${gamma} ‖x − z‖²)`
  if (kernel.kind === 'laplace') return `exp(−${gamma} ‖x − z‖)`
  const inner = `${gamma} x·z ${kernel.coef0 < 0 ? '−' : '+'} ${formatNumber(Math.abs(kernel.coef0))}`
  return kernel.kind === 'polynomial' ? `(${inner})^${kernel.degree}` : `tanh(${inner})`
}

/** Writes a relative duality gap. */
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

/** Counts the solver's work, as "146 SMO steps in 3 machines". */
function describeSteps({ status, settings }: Pick<ModelFacts, 'status' | 'settings'>): string {
  const { steps, solvers, machines } = status
  const stepKind = solvers.length > 1 ? 'solver' : stepName(solvers[0], lossOf(settings))
  const count = counted(steps, `${stepKind} step`)
  return machines > 1 ? `${count} in ${counted(machines, 'machine')}` : count
}

/** Returns what follows the verdict in the window's status bar, which leaves the evidence to the Solver panel. */
export function describeEffort(model: Pick<ModelFacts, 'status' | 'settings'>): string {
  const { verdict, exit } = model.status
  return verdict === 'unfinished' ? `${whyUnfinished[exit]} · ${describeSteps(model)}` : describeSteps(model)
}

/** Returns the evidence for the verdict, as "duality gap 0.002% · 146 SMO steps". */
export function describeStatus(model: Pick<ModelFacts, 'status' | 'settings'>): string {
  const { verdict, gap, exit, machines } = model.status
  const gapPhrase = `${machines > 1 ? 'largest duality gap' : 'duality gap'} ${formatGap(gap)}`
  const reasons = {
    optimal: isOnBasis(model.status) ? ['within its basis', gapPhrase] : [gapPhrase],
    converged: ['this kernel is indefinite, so no gap can prove an optimum'],
    unfinished: [whyUnfinished[exit], gapPhrase]
  }
  return [...reasons[verdict], describeSteps(model)].join(' · ')
}

/** Says why the solver was chosen, as "58 unknowns in the primal against 4,601 in the dual". */
export function describeSolverChoice({ settings, svm }: Pick<Model, 'settings' | 'svm'>): string {
  const rowCount = svm.machines.reduce((max, machine) => Math.max(max, trainingRowCount(machine)), 0)
  const columnCount = widthOf(svm.vectors)
  const problem = { ...settings, kernel: svm.kernel, matrix: svm.vectors }
  const usesNu = svm.machines[0].equivalent !== undefined
  const { solver, reason } = chooseSolver(problem, rowCount, usesNu)

  // The primal has a weight for each column, plus the bias. The dual has a multiplier for each row.
  const unknowns = { primal: formatCount(columnCount + 1), dual: formatCount(rowCount) }
  const chosenSide = solver === 'primal' ? 'primal' : 'dual'
  const otherSide = solver === 'primal' ? 'dual' : 'primal'
  const chosen = `${unknowns[chosenSide]} unknowns in the ${chosenSide}`
  const other = `${unknowns[otherSide]} in the ${otherSide}`
  const phrases = {
    basis: `${counted(svm.vectors.rows, 'unknown')} on the basis against ${unknowns.dual} in the dual`,
    kernel: 'only the dual can use this kernel',
    nu: 'only the dual can use ν',
    sparse: `a row has few of its ${formatCount(columnCount)} columns, so a step in the dual costs little`,
    asked: `as you asked, with ${chosen} against ${other}`,
    'fewer-unknowns': `${chosen} against ${other}`,
    cheaper: `at this C, ${chosen} cost less than ${other}`
  }
  return phrases[reason]
}

/** Names a model that may not have been fitted yet, as "the RBF model with C = 10". */
export function describeSettings(settings: FitSettings): string {
  const { kernel, cost, nu } = settings
  const name = isRadial(kernel) ? kernelNames[kernel] : kernel
  if (nu !== null) return `the ${name} model with ν = ${formatNumber(nu)}`
  if (cost === 'hard') return `the ${name} model with a hard margin`
  const loss = lossOf(settings) === 'squared' ? ' and the squared loss' : ''
  return `the ${name} model with C = ${formatNumber(cost)}${loss}`
}
