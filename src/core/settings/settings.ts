import { z } from 'zod'
import { canonicalJson } from '../canonical-json'
import { MarginError, type Remedy, type Warning } from '../errors'
import { isRadial, type KernelKind } from '../svm/kernel'
import { findsOutliers, type TaskName } from '../tasks/by-task'
import { USUAL_OUTLIER_SHARE } from '../tasks/outliers'
import type { Effect, Setting } from './setting'
import { declared } from './table'

// All that follows from the table of settings.

type Declared = typeof declared
export type SettingName = keyof Declared
/** What the user asks for. */
export type FitSettings = { [Name in SettingName]: Declared[Name]['usual'] }
export type Affecting<Some extends Effect> = {
  [Name in SettingName]: Declared[Name]['affects'] extends Some ? Name : never
}[SettingName]

export const settingTable: Record<SettingName, Setting<SettingName>> = declared
export const settingNames = Object.keys(declared) as SettingName[]

function byName<Name extends SettingName>(names: Name[], valueOf: (name: Name) => unknown): object {
  return Object.fromEntries(names.map((name) => [name, valueOf(name)]))
}

export function schemaOf<Name extends SettingName>(
  names: Name[]
): z.ZodObject<{ [Each in Name]: Declared[Each]['schema'] }> {
  return z.object(byName(names, (name) => declared[name].schema)) as never
}

export const fitSettingsSchema = schemaOf(settingNames)
export const defaultSettings = byName(settingNames, (name) => declared[name].usual) as FitSettings

export function affecting<Some extends Effect>(...effects: Some[]): Affecting<Some>[] {
  return settingNames.filter((name) => effects.includes(declared[name].affects as Some)) as Affecting<Some>[]
}

/** What acting on a row costs and gains, and how many rows can be acted on. */
export const stakeNames = affecting('worth')
export type Stakes = Pick<FitSettings, Affecting<'worth'>>

export function hasStakes({ benefit, capacity }: Stakes): boolean {
  return benefit !== null || capacity !== null
}

export function pickSettings<Name extends SettingName>(
  settings: Pick<FitSettings, Name>,
  names: Name[]
): Pick<FitSettings, Name> {
  return byName(names, (name) => settings[name]) as Pick<FitSettings, Name>
}

/** Equal for settings that agree in all but the `free` ones, whatever the order of their keys. */
export function settingsKey(settings: Partial<FitSettings>, free: SettingName[] = []): string {
  return canonicalJson(settingNames.filter((name) => !free.includes(name)).map((name) => settings[name]))
}

export function agreeIn(names: SettingName[], first: FitSettings, second: FitSettings): boolean {
  const unlike = names.filter((name) => first[name] !== second[name])
  return settingsKey(pickSettings(first, unlike)) === settingsKey(pickSettings(second, unlike))
}

export function applies(name: SettingName, kernel: KernelKind, task: TaskName | undefined): boolean {
  const { kernels, tasks } = settingTable[name]
  return (kernels?.includes(kernel) ?? true) && (tasks?.some((own) => own === task) ?? true)
}

/** What a task states by ν, when that is given, in place of the setting itself. */
export function replacedByNu({ nu }: Pick<FitSettings, 'nu'>, task: TaskName): SettingName | null {
  const replaced: Record<TaskName, SettingName> = { classify: 'cost', regress: 'epsilon', outliers: 'cost' }
  return nu === null ? null : replaced[task]
}

/** Unusual rows are sought among all the rows, each judged without itself, so none need be set aside. */
export function defaultsFor(task: TaskName | null | undefined): FitSettings {
  return findsOutliers({ task: task ?? null })
    ? { ...defaultSettings, holdout: 0, folds: 0, nu: USUAL_OUTLIER_SHARE }
    : defaultSettings
}

function conflictWithOutliers({
  kernel,
  holdout,
  folds,
  select,
  goal,
  transforms,
  threshold
}: FitSettings): MarginError | null {
  const refuse = (cause: string, label: string, change: Partial<FitSettings>): MarginError =>
    badSettings(`A search for unusual rows ${cause}.`, { label, change })
  if (!isRadial(kernel))
    return refuse(
      'goes by the distances between them, and so needs the RBF or the Laplace kernel',
      'Use RBF',
      { kernel: 'rbf' }
    )
  if (holdout + folds > 0)
    return refuse(
      'ranks every row, each without its own support, so it has no holdout and no folds',
      'Use every row',
      { holdout: 0, folds: 0 }
    )
  if (threshold !== null && threshold < 0)
    return refuse(
      'flags no row within its frontier, so its threshold cannot be negative. Flag a larger share',
      'Use the frontier',
      { threshold: null }
    )
  if (select) return refuse('has no target to select features by', 'Keep all the features', { select: null })
  if (goal) return refuse('has no target for a metric to judge', 'Drop the metric', { goal: null })
  const others = transforms.filter(({ kind }) => kind !== 'means')
  return others.length < transforms.length
    ? refuse('has no target to take means of', 'Drop the target means', { transforms: others })
    : null
}

/** A linear fit of a long table is quick without a basis, and ignores it. */
function conflictWithBasis({ basis, kernel, coef0, nu, cost, loss }: FitSettings): MarginError | null {
  if (basis === null || kernel === 'linear') return null
  const refuse = (need: string): MarginError =>
    badSettings(`A fit on a basis needs ${need}.`, { label: 'Fit without a basis', change: { basis: null } })
  if (kernel === 'sigmoid' || (kernel === 'polynomial' && (coef0 ?? 0) < 0))
    return refuse('a positive definite kernel, which this is not')
  if (nu !== null) return refuse('C and a target, and cannot use ν')
  if (cost === 'hard') return refuse('a number for C, and cannot have a hard margin')
  return loss === 'hinge' ? refuse('the squared loss, and cannot use the hinge loss') : null
}

/** Why these settings cannot go together, if they cannot. */
export function conflictIn(settings: FitSettings): MarginError | null {
  const { solver, kernel, probability, threshold, nu, cost, loss } = settings
  if (nu !== null && solver === 'primal')
    return badSettings('The primal solver needs C and ε, and cannot use ν. Choose the dual solver.', {
      label: 'Choose the solver for me',
      change: { solver: 'auto' }
    })
  if (nu !== null && cost === 'hard')
    return badSettings(
      'A hard margin has no row inside it, so it cannot have a ν. Choose one or the other.',
      {
        label: 'Use ν',
        change: { cost: 1 }
      }
    )
  if (loss === 'squared' && (nu !== null || cost === 'hard'))
    return badSettings(
      `${nu === null ? 'A hard margin' : 'ν'} goes with the hinge loss, and not with the squared loss.`,
      {
        label: 'Use the hinge loss',
        change: { loss: 'hinge' }
      }
    )
  if (solver === 'primal' && kernel !== 'linear')
    return badSettings('The primal solver needs the linear kernel. Choose that kernel, or the dual solver.', {
      label: 'Choose the solver for me',
      change: { solver: 'auto' }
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

export function checkSettings(unchecked: unknown): FitSettings {
  const parsed = fitSettingsSchema.safeParse(unchecked)
  const refusal = parsed.success ? conflictIn(parsed.data) : badSettings(parsed.error.issues[0].message)
  if (refusal) throw refusal
  return parsed.data as FitSettings
}

/** The sentence that refuses a value for one setting, or null if it will do. */
export function refusalOf(name: SettingName, value: unknown): string | null {
  return declared[name].schema.safeParse(value).error?.issues[0].message ?? null
}

export type FitWarning = Warning<Partial<FitSettings>>
