// The settings' type, schema and defaults, all derived from table.ts, and functions to compare and validate settings.
import { z } from 'zod'
import { canonicalJson } from '../canonical-json'
import { MarginError, type Remedy, type Warning } from '../errors'
import { isTermKind } from '../features/terms'
import { isRadial, type KernelKind } from '../svm/kernel'
import { findsOutliers, type TaskName } from '../tasks/by-task'
import { DEFAULT_OUTLIER_SHARE } from '../tasks/outliers'
import type { Effect, Setting } from './setting'
import { settingDefinitions } from './table'

type Definitions = typeof settingDefinitions
export type SettingName = keyof Definitions
/** A value for every setting. */
export type FitSettings = { [Name in SettingName]: Definitions[Name]['plainValue'] }
/** The names of the settings that have one of these effects. */
export type SettingWithEffect<Chosen extends Effect> = {
  [Name in SettingName]: Definitions[Name]['affects'] extends Chosen ? Name : never
}[SettingName]

export const settingTable: Record<SettingName, Setting<SettingName>> = settingDefinitions
export const settingNames = Object.keys(settingDefinitions) as SettingName[]

function byName<Name extends SettingName>(names: Name[], valueOf: (name: Name) => unknown): object {
  return Object.fromEntries(names.map((name) => [name, valueOf(name)]))
}

export function schemaOf<Name extends SettingName>(
  names: Name[]
): z.ZodObject<{ [Each in Name]: Definitions[Each]['schema'] }> {
  return z.object(byName(names, (name) => settingDefinitions[name].schema)) as never
}

export const fitSettingsSchema = schemaOf(settingNames)
export const defaultSettings = byName(
  settingNames,
  (name) => settingDefinitions[name].plainValue
) as FitSettings

/** The names of the settings that have one of these effects. */
export function settingsAffecting<Chosen extends Effect>(...effects: Chosen[]): SettingWithEffect<Chosen>[] {
  return settingNames.filter((name) =>
    effects.includes(settingDefinitions[name].affects as Chosen)
  ) as SettingWithEffect<Chosen>[]
}

/**
 * The "stakes" are the settings used to compute expected gain: the cost, benefit and success rate of acting on a row,
 * and how many rows can be acted on.
 */
export const stakeNames = settingsAffecting('worth')
export type Stakes = Pick<FitSettings, SettingWithEffect<'worth'>>

export function hasStakes({ benefit, benefitBy, capacity }: Stakes): boolean {
  return benefit !== null || benefitBy !== null || capacity !== null
}

export function pickSettings<Name extends SettingName>(
  settings: Pick<FitSettings, Name>,
  names: Name[]
): Pick<FitSettings, Name> {
  return byName(names, (name) => settings[name]) as Pick<FitSettings, Name>
}

/** Returns a key that is equal for settings that differ only in the `ignored` settings or in field order. */
export function settingsKey(settings: Partial<FitSettings>, ignored: SettingName[] = []): string {
  return canonicalJson(settingNames.filter((name) => !ignored.includes(name)).map((name) => settings[name]))
}

/** True if `first` and `second` have equal values for all the named settings. */
export function agreeIn(names: SettingName[], first: FitSettings, second: FitSettings): boolean {
  // Identical values need not be serialised, which saves time on a long list of features.
  const notIdentical = names.filter((name) => first[name] !== second[name])
  return settingsKey(pickSettings(first, notIdentical)) === settingsKey(pickSettings(second, notIdentical))
}

/** True if a setting has any effect with this kernel and task. */
export function applies(name: SettingName, kernel: KernelKind, task: TaskName | undefined): boolean {
  const { kernels, tasks } = settingTable[name]
  const suitsKernel = !kernels || kernels.includes(kernel)
  const suitsTask = !tasks || (task !== undefined && tasks.includes(task))
  return suitsKernel && suitsTask
}

/** Returns the setting that ν replaces in this task, or null if ν is not set. */
export function replacedByNu({ nu }: Pick<FitSettings, 'nu'>, task: TaskName): SettingName | null {
  const replaced: Record<TaskName, SettingName> = { classify: 'cost', regress: 'epsilon', outliers: 'cost' }
  return nu === null ? null : replaced[task]
}

const defaultsByTask: Record<TaskName, FitSettings> = {
  classify: defaultSettings,
  regress: defaultSettings,
  // Outlier detection scores every row by leave-one-out, so it needs no holdout or folds.
  outliers: { ...defaultSettings, holdout: 0, folds: 0, nu: DEFAULT_OUTLIER_SHARE }
}

/** Returns the table-independent defaults for a task. */
export function defaultsFor(task: TaskName | null | undefined): FitSettings {
  return task ? defaultsByTask[task] : defaultSettings
}

function conflictWithOutliers(settings: FitSettings): MarginError | null {
  const { kernel, holdout, folds, select, goal, transforms, threshold } = settings
  if (!isRadial(kernel))
    return badSettings(
      'A search for unusual rows goes by the distances between them, and so needs the RBF or the Laplace kernel.',
      { label: 'Use RBF', change: { kernel: 'rbf' } }
    )
  if (holdout > 0 || folds > 0)
    return badSettings(
      'A search for unusual rows judges every row against all the others, so it has no holdout and no folds.',
      { label: 'Use every row', change: { holdout: 0, folds: 0 } }
    )
  if (threshold !== null && threshold < 0)
    return badSettings(
      'A search for unusual rows flags no row within its frontier, so its threshold cannot be negative. Flag a larger share.',
      { label: 'Use the frontier', change: { threshold: null } }
    )
  if (select)
    return badSettings('A search for unusual rows has no target to select features by.', {
      label: 'Keep all the features',
      change: { select: null }
    })
  if (goal)
    return badSettings('A search for unusual rows has no target for a metric to judge.', {
      label: 'Drop the metric',
      change: { goal: null }
    })
  if (transforms.some(({ kind }) => kind === 'means'))
    return badSettings('A search for unusual rows has no target to take means of.', {
      label: 'Drop the target means',
      change: { transforms: transforms.filter(({ kind }) => kind !== 'means') }
    })
  return null
}

/**
 * True if the kernel is not positive definite. The dual is then not concave, and only the hinge loss's upper bounds
 * on λ keep it finite.
 */
export function hasIndefiniteKernel({ kernel, coef0 }: FitSettings): boolean {
  return kernel === 'sigmoid' || (kernel === 'polynomial' && (coef0 ?? 0) < 0)
}

function conflictWithBasis(settings: FitSettings): MarginError | null {
  const { basis, kernel, nu, cost, loss } = settings
  // The linear kernel ignores the basis, since it is fast on long tables without one.
  if (basis === null || kernel === 'linear') return null
  const remedy = { label: 'Fit without a basis', change: { basis: null } }
  if (hasIndefiniteKernel(settings))
    return badSettings('A fit on a basis needs a positive definite kernel, which this is not.', remedy)
  if (nu !== null) return badSettings('A fit on a basis needs C and a target, and cannot use ν.', remedy)
  if (cost === 'hard')
    return badSettings('A fit on a basis needs a number for C, and cannot have a hard margin.', remedy)
  if (loss === 'hinge')
    return badSettings('A fit on a basis needs the squared loss, and cannot use the hinge loss.', remedy)
  return null
}

/** Returns the reason why these settings cannot go together, or null if they can. */
export function conflictIn(settings: FitSettings): MarginError | null {
  const { solver, kernel, probability, threshold, nu, cost, loss } = settings
  const automaticSolver = { label: 'Choose the solver for me', change: { solver: 'auto' as const } }
  if (nu !== null && solver === 'primal')
    return badSettings(
      'The primal solver needs C and ε, and cannot use ν. Choose the dual solver.',
      automaticSolver
    )
  if (nu !== null && cost === 'hard')
    return badSettings(
      'A hard margin has no row inside it, so it cannot have a ν. Choose one or the other.',
      { label: 'Use ν', change: { cost: 1 } }
    )
  if (loss === 'squared' && (nu !== null || cost === 'hard')) {
    const subject = nu === null ? 'A hard margin' : 'ν'
    return badSettings(`${subject} goes with the hinge loss, and not with the squared loss.`, {
      label: 'Use the hinge loss',
      change: { loss: 'hinge' }
    })
  }
  if (loss === 'squared' && settings.basis === null && hasIndefiniteKernel(settings))
    return badSettings('The squared loss needs a positive definite kernel, which this is not.', {
      label: 'Use the hinge loss',
      change: { loss: 'hinge' }
    })
  if (solver === 'primal' && kernel !== 'linear')
    return badSettings(
      'The primal solver needs the linear kernel. Choose that kernel, or the dual solver.',
      automaticSolver
    )
  if (
    kernel === 'learnt' &&
    settings.transforms.some(({ column, kind }) => isTermKind(kind) && settings.features.includes(column))
  )
    return badSettings(
      'The learnt kernel cannot read free text. Choose another kernel, or leave the text out.',
      {
        label: 'Use the linear kernel',
        change: { kernel: 'linear' }
      }
    )
  if (!probability && (settings.benefitBy !== null || settings.costBy !== null))
    return badSettings('To rank rows by their expected gain, the model needs probabilities.', {
      label: 'Add probabilities',
      change: { probability: true }
    })
  if (probability && threshold !== null && !(threshold > 0 && threshold < 1))
    return badSettings('With probabilities on, the threshold must lie between 0 and 1.', {
      label: 'Use the usual threshold',
      change: { threshold: null }
    })
  return conflictWithBasis(settings) ?? (findsOutliers(settings) ? conflictWithOutliers(settings) : null)
}

export function badSettings(message: string, remedy?: Remedy<Partial<FitSettings>>): MarginError {
  return new MarginError('bad-settings', message, { usage: true, remedies: remedy && [remedy] })
}

/** Parses settings, and throws if a value is invalid or two of them conflict. */
export function checkSettings(unchecked: unknown): FitSettings {
  const parsed = fitSettingsSchema.safeParse(unchecked)
  if (!parsed.success) throw badSettings(parsed.error.issues[0].message)
  const conflict = conflictIn(parsed.data)
  if (conflict) throw conflict
  return parsed.data
}

/** Returns the error message for an invalid value of one setting, or null if the value is valid. */
export function refusalOf(name: SettingName, value: unknown): string | null {
  return settingDefinitions[name].schema.safeParse(value).error?.issues[0].message ?? null
}

export type FitWarning = Warning<Partial<FitSettings>>
