// Builds the search space for the best model from the user's settings.
import { exclusionOf } from '../../defaults/exclusion'
import { makesCategory, type Transform } from '../../features/transform'
import { among, without } from '../../named'
import { valuesAt } from '../../numeric/arrays'
import { meanAndDeviation } from '../../numeric/statistics'
import { type FitPlan, planFit } from '../../pipeline/fit'
import { findLeakage } from '../../relevance/leakage'
import { goalOf, targetShapeOf } from '../../settings/goal'
import {
  badSettings,
  defaultSettings,
  type FitSettings,
  pickSettings,
  type SettingName
} from '../../settings/settings'
import { holdoutSplit } from '../../splits/split'
import { columnsTiedToTarget } from '../../table/lineage'
import { type Column, columnNamed, type Table } from '../../table/table'
import { isRegression, needsTarget } from '../../tasks/by-task'
import { extremeValues } from '../../tasks/extreme-values'
import type { Goal } from '../../tasks/metrics'
import { readTarget } from '../../tasks/tasks'
import type { Work } from '../../work'
import type { SearchContext } from '../evaluator'
import { searchedByBest, type SearchSpace } from './configuration'

export interface BestSearchContext extends SearchContext, FitPlan {
  space: SearchSpace
  goal: Goal
  /** The column that the rows are grouped by, if the user did not name it. */
  groupedBy: string | null
  /**
   * Training rows with an extreme target. They are used for fitting but not for testing, where they would dominate
   * every comparison.
   */
  extremeRows: Set<number>
}

/**
 * Returns the transforms that the search must keep: the user's own, and defaults that read a number as a category or
 * a logarithm.
 */
function keptTransforms(
  table: Table,
  { transforms }: FitSettings,
  choices: Partial<FitSettings>
): Transform[] {
  const reinterpreting = transforms.filter(
    ({ column, kind }) =>
      columnNamed(table, column).type === 'number' && (makesCategory(kind) || kind === 'log')
  )
  const keptColumns = new Set([...(choices.transforms ?? []), ...reinterpreting].map(({ column }) => column))
  return transforms.filter(({ column }) => keptColumns.has(column))
}

/** Resets the settings that the search will choose to their table-independent defaults. */
function startingSettings(table: Table, complete: FitSettings, choices: Partial<FitSettings>): FitSettings {
  // The loss is not reset, because its default was chosen to suit the target.
  const openSettings = searchedByBest.filter((name) => !(name in choices) && name !== 'loss')
  const settings: FitSettings = {
    ...complete,
    ...pickSettings(defaultSettings, openSettings),
    transforms: keptTransforms(table, complete, choices),
    tuned: null,
    refit: false
  }
  if (settings.cost === 'hard')
    throw badSettings('A search needs a number for C. Leave it open, or fit a hard margin without a search.')
  if (!needsTarget(settings))
    throw badSettings('A search needs a target to judge by, and finding unusual rows has none.')
  // Fix the goal now. The default goal depends on the class weights, which the search may change.
  return { ...settings, goal: goalOf(complete, targetShapeOf(readTarget(table, settings))) }
}

/**
 * Finds the date columns that are not default features and do not leak. Their parts may still help in combination
 * with other columns.
 */
async function findUnusedDates(table: Table, settings: FitSettings, work: Work): Promise<Column[]> {
  const { split } = settings
  const target = readTarget(table, settings)
  const unavailable = [...settings.features, ...columnsTiedToTarget(table.columns, settings.target)]
  if (split.by === 'group') unavailable.push(split.column)
  const dates = without(table.columns, unavailable).filter((column) => exclusionOf(table, column) === 'date')
  const rows = holdoutSplit(table, target, settings).train
  const leakage = await findLeakage(dates, { table, target, rows }, work)
  return without(dates, leakage?.columns ?? [])
}

function measureTargetSpread({ target, trainingRows, settings }: FitPlan, extremeRows: Set<number>): number {
  if (!isRegression(target)) return 1
  const deviationOf = (rows: Int32Array): number =>
    meanAndDeviation(valuesAt(target.values, rows)).deviation || 1
  const usualRows = trainingRows.filter((row) => !extremeRows.has(row))
  // Unless scaling is off, the solver sees the target divided by its deviation over all the training rows.
  const solverUnit = settings.scale === 'none' ? 1 : deviationOf(trainingRows)
  return deviationOf(usualRows) / solverUnit
}

function findOptionalDates({ table, settings }: FitPlan, features: string[]): string[] {
  const transformed = settings.transforms.map(({ column }) => column)
  const dates = without(features, transformed).filter((name) => columnNamed(table, name).type === 'date')
  // If all the features are dates, none is optional.
  return dates.length < features.length ? dates : []
}

/**
 * Plans the search. `complete` has a value for every setting. `choices` has the user's own settings, which the search
 * keeps.
 */
export async function planSearch(
  table: Table,
  complete: FitSettings,
  choices: Partial<FitSettings>,
  { engine, work }: Pick<SearchContext, 'engine' | 'work'>
): Promise<BestSearchContext> {
  const fixed = Object.keys(choices) as SettingName[]
  const start = startingSettings(table, complete, choices)
  const choosesFeatures = !fixed.includes('features')
  const addedDates = choosesFeatures ? await findUnusedDates(table, start, work) : []
  const features = among(table.columns, [...start.features, ...addedDates]).map(({ name }) => name)

  const plan = planFit(table, { ...start, features }, engine)
  const { target, trainingRows, settings } = plan
  const extremeRows = new Set(isRegression(target) ? extremeValues(target, trainingRows)?.rows : [])
  return {
    ...plan,
    work,
    goal: goalOf(settings, targetShapeOf(target)),
    groupedBy: start.split.by === 'group' && !fixed.includes('split') ? start.split.column : null,
    extremeRows,
    space: {
      table: plan.table,
      settings,
      fixed,
      targetSpread: measureTargetSpread(plan, extremeRows),
      trainingRowCount: trainingRows.length,
      optionalDates: choosesFeatures ? findOptionalDates(plan, features) : []
    }
  }
}
