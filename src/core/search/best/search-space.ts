// From the user's settings to all that the search may vary.
import { exclusionOf } from '../../defaults/exclusion'
import { makesCategory, type Transform } from '../../features/transform'
import { among, without } from '../../named'
import { valuesAt } from '../../numeric/arrays'
import { meanAndDeviation } from '../../numeric/statistics'
import { type FitPlan, planFit } from '../../pipeline/fit'
import { extremeValues } from '../../tasks/extreme-values'
import { findLeakage } from '../../relevance/leakage'
import { goalOf, shapeOf } from '../../settings/goal'
import {
  badSettings,
  defaultSettings,
  type FitSettings,
  pickSettings,
  type SettingName
} from '../../settings/settings'
import { holdoutSplit } from '../../splits/split'
import type { Engine } from '../../svm/engine'
import { type Column, columnNamed, type Table, tiedTo } from '../../table/table'
import { findsOutliers, isRegression } from '../../tasks/by-task'
import { readTarget } from '../../tasks/tasks'
import type { Work } from '../../work'
import { searchedByBest, type SearchSpace } from './configuration'

export interface PlannedSearch {
  plan: FitPlan
  space: SearchSpace
  /** The column that the rows are grouped by, if the user did not name it. */
  groupedBy: string | null
  /** Training rows with an extreme target, which would decide every comparison by luck. */
  untested: Set<number>
}

/** The transforms that the search leaves alone: the user's own, and those that make a number a category or take its logarithm. */
function settledTransforms(
  table: Table,
  { transforms }: FitSettings,
  given: Partial<FitSettings>
): Transform[] {
  const decisive = transforms.filter(
    ({ column, kind }) =>
      columnNamed(table, column).type === 'number' && (makesCategory(kind) || kind === 'log')
  )
  const settled = new Set([...(given.transforms ?? []), ...decisive].map(({ column }) => column))
  return transforms.filter(({ column }) => settled.has(column))
}

/** The dates that are no features by default. Their parts may still help beside the other columns. */
async function spareDates(table: Table, settings: FitSettings, work: Work): Promise<Column[]> {
  const target = readTarget(table, settings)
  const unwanted = [...settings.features, ...tiedTo(table.columns, settings.target)]
  const dates = without(table.columns, unwanted).filter(
    (column) =>
      exclusionOf(table, column) === 'date' &&
      !(settings.split.by === 'group' && settings.split.column === column.name)
  )
  const leaks = await findLeakage(
    dates,
    { table, target, rows: holdoutSplit(table, target, settings).train },
    work
  )
  return without(dates, leaks?.columns ?? [])
}

/** `decided` are the complete settings, and `given` those of them that the user chose, which the search keeps. */
export async function planSearch(
  read: Table,
  decided: FitSettings,
  given: Partial<FitSettings>,
  engine: Engine,
  work: Work
): Promise<PlannedSearch> {
  const fixed = Object.keys(given) as SettingName[]
  // The loss starts at its default, which suits the target.
  const open = searchedByBest.filter((name) => !fixed.includes(name) && name !== 'loss')
  const reset: FitSettings = {
    ...decided,
    ...pickSettings(defaultSettings, open),
    transforms: settledTransforms(read, decided, given),
    tuned: null,
    refit: false
  }
  if (reset.cost === 'hard')
    throw badSettings('A search needs a number for C. Leave it open, or fit a hard margin without a search.')
  if (findsOutliers(reset))
    throw badSettings('A search needs a target to judge by, and finding unusual rows has none.')
  // The search may change the class weights, and the goal must not follow them.
  reset.goal = goalOf(decided, shapeOf(readTarget(read, reset)))

  const choosesFeatures = !fixed.includes('features')
  const added = choosesFeatures ? await spareDates(read, reset, work) : []
  const features = among(read.columns, [...reset.features, ...added]).map(({ name }) => name)
  const plan = planFit(read, { ...reset, features }, engine)
  const { table, target } = plan
  const groupedBy = reset.split.by === 'group' && !fixed.includes('split') ? reset.split.column : null

  const { trainingRows, settings } = plan
  const untested = new Set(isRegression(target) ? extremeValues(target, trainingRows)?.rows : [])
  const deviationOf = (rows: Int32Array): number =>
    (isRegression(target) ? meanAndDeviation(valuesAt(target.values, rows)).deviation : 0) || 1
  const spread =
    deviationOf(trainingRows.filter((row) => !untested.has(row))) /
    (settings.scale === 'none' ? 1 : deviationOf(trainingRows))
  const untransformed = without(
    choosesFeatures ? features : [],
    settings.transforms.map(({ column }) => column)
  )
  const dates = untransformed.filter((name) => columnNamed(table, name).type === 'date')
  // A table of nothing but dates cannot do without them.
  return {
    plan,
    groupedBy,
    untested,
    space: {
      table,
      settings,
      fixed,
      spread,
      rows: trainingRows.length,
      dates: dates.length < features.length ? dates : []
    }
  }
}
