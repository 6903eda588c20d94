// What the search chooses besides C and γ, and the settings that each choice comes to.
import { MOST_LEVELS } from '../../features/category-feature'
import type { Transform, TransformKind } from '../../features/transform'
import { without } from '../../named'
import { aimsAtMean } from '../../settings/goal'
import type { FitSettings, SettingName } from '../../settings/settings'
import { isProse } from '../../settings/text-defaults'
import type { Loss } from '../../svm/engine'
import type { KernelKind } from '../../svm/kernel'
import { type Column, columnsNamed, hasLevels, type Table } from '../../table/table'

/** How numbers are prepared, the simplest first. */
export const numberForms = ['values', 'clipped', 'ranks', 'ramps', 'fineRamps'] as const
export type NumberForm = (typeof numberForms)[number]

/** What the search sets, unless the user has. */
export const searchedByBest = [
  'kernel',
  'loss',
  'cost',
  'gamma',
  'epsilon',
  'nu',
  'classWeights',
  'scaleRounds',
  'threshold',
  'solver',
  'basis',
  'coef0'
] satisfies SettingName[]

export interface Configuration {
  kernel: KernelKind
  loss: Loss
  numbers: NumberForm
  scaleRounds: number
  /** Whether the dates that the search may leave out are used. */
  dates: boolean
  /** Target means, for categories of many levels. */
  means: boolean
  /** Runs of letters, for free text. */
  letters: boolean
  logTarget: boolean
  balanced: boolean
  /** As a share of the target's spread. */
  epsilon: number
}

/** The table, and what the user has settled of it. */
export interface SearchSpace {
  table: Table
  /** With all the features that may be used, and only the user's own transforms. */
  settings: FitSettings
  /** How many the winner will learn from. */
  rows: number
  /** These keep their values. */
  fixed: SettingName[]
  /** The dates among the features that the search may leave out. */
  dates: string[]
  /** The target's deviation without its extreme values, as the solver sees it. 1 for classes. */
  spread: number
}

const MANY_LEVELS = 12
/** A category of more levels than this is better known by its means alone. */
const TOO_MANY_LEVELS = 60
const KNOTS: Partial<Record<NumberForm, number>> = { ramps: 9, fineRamps: 49 }
/** Knots grow fewer to keep all the ramps within so many columns, and so many cells. */
const MOST_RAMPS = 500
const MOST_RAMP_CELLS = 6e7

/** The features whose transforms are the search's to choose. */
export function openColumns({ table, settings }: SearchSpace): Column[] {
  const own = settings.transforms.map(({ column }) => column)
  return columnsNamed(table, without(settings.features, own))
}

export function hasManyLevels(column: Column): boolean {
  return hasLevels(column) && column.levels.length > MANY_LEVELS && !isProse(column)
}

/** True for a category with too many levels for each to have a column. */
export function needsMeans(column: Column): boolean {
  return hasLevels(column) && column.levels.length > MOST_LEVELS
}

/** Under 3, ramps would add nothing. */
export function knotsFor(space: SearchSpace, numbers: NumberForm): number {
  const count = openColumns(space).filter((column) => !hasLevels(column)).length
  const most = Math.min(MOST_RAMPS, MOST_RAMP_CELLS / space.rows)
  return count === 0 ? 0 : Math.min(KNOTS[numbers] ?? 0, 1 + Math.floor(most / count))
}

function kindsFor(column: Column, { kernel, numbers, means, letters }: Configuration): TransformKind[] {
  if (isProse(column)) return letters ? ['words', 'pairs', 'letters'] : ['words', 'pairs']
  if (hasLevels(column))
    return !(means || needsMeans(column)) || !hasManyLevels(column)
      ? []
      : column.levels.length > TOO_MANY_LEVELS
        ? ['means']
        : ['levels', 'means']
  const ramps: TransformKind[] = numbers in KNOTS ? ['ramps'] : []
  const gaps: TransformKind[] = numbers !== 'values' && column.values.includes(NaN) ? ['gaps'] : []
  if (column.type === 'date')
    return ['trend', ...ramps, 'weekday', 'month', ...(column.hasTime ? (['hour'] as const) : []), ...gaps]
  if (numbers === 'values') return []
  if (numbers === 'fineRamps' || (numbers === 'ramps' && kernel === 'linear')) return [...ramps, ...gaps]
  return ['clip', ...(numbers === 'ranks' ? (['rank'] as const) : ramps), ...gaps]
}

/** All but C and γ. */
export function settingsOf(space: SearchSpace, configuration: Configuration): FitSettings {
  const { settings, fixed, dates, spread } = space
  const { kernel, loss, numbers, scaleRounds, logTarget, balanced, epsilon } = configuration
  const unused = new Set(configuration.dates ? [] : dates)
  const knots = knotsFor(space, numbers)
  const transforms = openColumns(space)
    .filter(({ name }) => !unused.has(name))
    .flatMap((column) =>
      kindsFor(column, configuration).map(
        (kind) => ({ column: column.name, kind, ...(kind === 'ramps' && { knots }) }) as Transform
      )
    )
  const chosen: Partial<FitSettings> = {
    kernel,
    loss,
    total: logTarget && aimsAtMean(settings) ? 'match' : settings.total,
    scaleRounds,
    classWeights: balanced ? 'balanced' : 'equal',
    epsilon: Number((epsilon * (logTarget ? 1 : spread)).toPrecision(2))
  }
  return {
    ...settings,
    ...Object.fromEntries(Object.entries(chosen).filter(([name]) => !fixed.includes(name as SettingName))),
    features: settings.features.filter((name) => !unused.has(name)),
    transforms: [
      ...settings.transforms,
      ...transforms,
      ...(logTarget ? [{ column: settings.target, kind: 'log' } as const] : [])
    ]
  }
}

/** Lower is simpler: to explain, to export and to fit again. */
export function complexityOf({
  kernel,
  numbers,
  scaleRounds,
  dates,
  means,
  letters,
  logTarget
}: Configuration): number {
  return (
    Number(kernel !== 'linear') +
    numberForms.indexOf(numbers) / 2 +
    scaleRounds +
    Number(dates) +
    Number(means) +
    Number(letters) +
    Number(logTarget)
  )
}
