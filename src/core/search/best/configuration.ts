// A configuration holds everything that the search for the best model chooses, except C and γ. This file converts a
// configuration to fit settings.
import { MAX_LEVELS } from '../../features/category-feature'
import { DEFAULT_KNOTS, type Transform, type TransformKind } from '../../features/transform'
import { without } from '../../named'
import { aimsAtMean } from '../../settings/goal'
import { type FitSettings, pickSettings, type SettingName } from '../../settings/settings'
import { isProse, usualTerms } from '../../settings/text-defaults'
import type { Loss } from '../../svm/engine'
import type { KernelKind } from '../../svm/kernel'
import {
  type Column,
  columnsNamed,
  hasLevels,
  type LevelColumn,
  type Table,
  type ValueColumn
} from '../../table/table'

/** The ways to encode numeric columns, the simplest first. Ramps are piecewise-linear encodings. */
export const numberForms = ['values', 'clipped', 'ranks', 'ramps'] as const
export type NumberForm = (typeof numberForms)[number]

/** The settings that the search chooses, unless the user has specified them. */
export const searchedByBest = [
  'kernel',
  'loss',
  'cost',
  'gamma',
  'epsilon',
  'nu',
  'classWeights',
  'kernelSteps',
  'scaleRounds',
  'threshold',
  'solver',
  'basis',
  'coef0'
] satisfies SettingName[]

/** `margin auto --json` prints these fields. */
export interface Configuration {
  kernel: KernelKind
  loss: Loss
  numbers: NumberForm
  /** Whether the optional dates are used. */
  dates: boolean
  /** Whether categories get target means: see `mayUseMeans`. */
  means: boolean
  /** Whether free text is also split into runs of letters. */
  letters: boolean
  /** Whether the terms of free text are weighted by their odds. */
  odds: boolean
  logTarget: boolean
  /** Whether the class weights are balanced. */
  balanced: boolean
  /** ε, as a share of the target's spread. */
  epsilon: number
  /** The number of basis rows, or null for an exact fit. */
  basis: number | null
}

export type ConfigurationChange = Partial<Configuration>

/** The table, and the constraints on the search. */
export interface SearchSpace {
  table: Table
  /**
   * The starting settings. They list every feature that may be used, and only the transforms that the search must
   * keep.
   */
  settings: FitSettings
  /** The number of rows that the winner will be trained on. */
  trainingRowCount: number
  /** The settings that the user specified, which the search must not change. */
  fixed: SettingName[]
  /** The dates among the features that the search may leave out. */
  optionalDates: string[]
  /** The target's standard deviation without its extreme values, in the solver's units. Always 1 for classification. */
  targetSpread: number
}

/** A category with more levels than this may gain from target means. */
const MANY_LEVELS = 12
/** With more levels than this, target means replace the one-hot columns instead of being added to them. */
const TOO_MANY_LEVELS = 60
/** From this many rows, ramps have `FINE_KNOTS`. They can then follow a jump at a single value. */
export const ROWS_FOR_FINE_RAMPS = 10_000
const FINE_KNOTS = 49
/** Limits on the total number of ramp columns and ramp cells. The knot count is reduced to stay within both. */
const MAX_RAMPS = 500
const MAX_RAMP_CELLS = 6e7

/** The features whose transforms the search may choose. */
export function openColumns({ table, settings }: SearchSpace): Column[] {
  const transformed = settings.transforms.map(({ column }) => column)
  return columnsNamed(table, without(settings.features, transformed))
}

/** The learnt kernel treats all the levels of a category as equally far apart, so even three gain from an order. */
export function mayUseMeans(column: Column, kernel: KernelKind): boolean {
  const maxPlainLevels = kernel === 'learnt' ? 2 : MANY_LEVELS
  return hasLevels(column) && column.levels.length > maxPlainLevels && !isProse(column)
}

/** True for a category with too many levels for each to have a column. */
export function needsMeans(column: Column): boolean {
  return hasLevels(column) && column.levels.length > MAX_LEVELS
}

/** Returns the number of knots for each numeric column's ramps. */
export function countKnots(space: SearchSpace): number {
  const numberCount = openColumns(space).filter((column) => !hasLevels(column)).length
  if (numberCount === 0) return 0
  const affordableRamps = Math.min(MAX_RAMPS, MAX_RAMP_CELLS / space.trainingRowCount)
  const maxKnots = space.trainingRowCount >= ROWS_FOR_FINE_RAMPS ? FINE_KNOTS : DEFAULT_KNOTS
  return Math.min(maxKnots, 1 + Math.floor(affordableRamps / numberCount))
}

function transformsForLevels(
  column: LevelColumn,
  { kernel, means, letters, odds }: Configuration
): TransformKind[] {
  if (isProse(column)) {
    const kinds: TransformKind[] = [...usualTerms]
    if (letters) kinds.push('letters')
    if (odds) kinds.push('odds')
    return kinds
  }
  const usesMeans = (means || needsMeans(column)) && mayUseMeans(column, kernel)
  if (!usesMeans) return []
  return column.levels.length > TOO_MANY_LEVELS ? ['means'] : ['levels', 'means']
}

function transformsForValues(column: ValueColumn, { numbers }: Configuration): TransformKind[] {
  const hasRamps = numbers === 'ramps'
  const kinds: TransformKind[] = []
  if (column.type === 'date') {
    kinds.push('trend')
    if (hasRamps) kinds.push('ramps')
    kinds.push('weekday', 'month')
    if (column.hasTime) kinds.push('hour')
  } else if (numbers !== 'values') {
    kinds.push(hasRamps ? 'ramps' : 'clip')
    if (numbers === 'ranks') kinds.push('rank')
  }
  if (numbers !== 'values' && column.values.includes(NaN)) kinds.push('gaps')
  return kinds
}

function transformsFor(column: Column, configuration: Configuration, knots: number): Transform[] {
  const kinds = hasLevels(column)
    ? transformsForLevels(column, configuration)
    : transformsForValues(column, configuration)
  return kinds.map((kind) =>
    kind === 'ramps' ? { column: column.name, kind, knots } : ({ column: column.name, kind } as Transform)
  )
}

/** Returns the fit settings for a configuration. C and γ are not yet tuned. */
export function settingsOf(space: SearchSpace, configuration: Configuration): FitSettings {
  const { settings, fixed, optionalDates, targetSpread } = space
  const { kernel, loss, dates, logTarget, balanced, epsilon, basis } = configuration
  const unusedDates = dates ? [] : optionalDates
  const knots = countKnots(space)
  const columns = without(openColumns(space), unusedDates)
  const transforms = [
    ...settings.transforms,
    ...columns.flatMap((column) => transformsFor(column, configuration, knots))
  ]
  if (logTarget) transforms.push({ column: settings.target, kind: 'log' })

  const configured: FitSettings = {
    ...settings,
    kernel,
    loss,
    basis,
    total: logTarget && aimsAtMean(settings) ? 'match' : settings.total,
    classWeights: balanced ? 'balanced' : 'equal',
    epsilon: Number((epsilon * (logTarget ? 1 : targetSpread)).toPrecision(2))
  }
  const features = without(settings.features, unusedDates)
  return { ...configured, ...pickSettings(settings, fixed), features, transforms }
}

/** Any other kernel has a complexity of 1. */
const kernelComplexities: Partial<Record<KernelKind, number>> = { linear: 0, learnt: 2 }

const onePointIfUsed = (isUsed: boolean): number => (isUsed ? 1 : 0)

/** How much harder each choice makes a model to explain, to export and to fit again. */
const complexityPoints: { [Name in keyof Configuration]: (value: Configuration[Name]) => number } = {
  kernel: (kernel) => kernelComplexities[kernel] ?? 1,
  numbers: (form) => numberForms.indexOf(form) / 2,
  dates: onePointIfUsed,
  means: onePointIfUsed,
  letters: onePointIfUsed,
  odds: () => 0,
  logTarget: onePointIfUsed,
  loss: () => 0,
  balanced: () => 0,
  epsilon: () => 0,
  basis: () => 0
}

const configurationFields = Object.keys(complexityPoints) as (keyof Configuration)[]

/** Of two configurations that tie, the one with the lower complexity wins. */
export function complexityOf(configuration: Configuration): number {
  const pointsFor = <Name extends keyof Configuration>(name: Name): number =>
    complexityPoints[name](configuration[name])
  return configurationFields.reduce((sum, name) => sum + pointsFor(name), 0)
}
