// From the user's settings to all that the search may vary.
import { without } from '../../named'
import { valuesAt } from '../../numeric/arrays'
import { meanAndDeviation } from '../../numeric/statistics'
import { type FitPlan, planFit } from '../../pipeline/fit'
import { extremeValues } from '../../relevance/extreme-values'
import { findGiveAway } from '../../relevance/give-away'
import { takenColumns } from '../../settings/change'
import { exclusionOf } from '../../settings/defaults'
import { goalOf, shapeOf } from '../../settings/goal'
import { repeatedIdentifier } from '../../settings/identifiers'
import {
  badSettings,
  defaultSettings,
  type FitSettings,
  pickSettings,
  type SettingName
} from '../../settings/settings'
import { isProse } from '../../settings/text-defaults'
import { holdoutSplit } from '../../splits/split'
import type { Engine } from '../../svm/engine'
import type { Table } from '../../table/table'
import { findsOutliers, isRegression } from '../../tasks/by-task'
import { readTarget } from '../../tasks/tasks'
import type { Work } from '../../work'
import type { SearchSpace } from './configuration'

/** What the search sets, unless it is fixed. */
const searchedByBest = [
  'kernel',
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

export interface PlannedSearch {
  plan: FitPlan
  space: SearchSpace
  /** The identifier that the search chose to split by. */
  groupedBy: string | null
  /** Training rows with an extreme target, which would decide every comparison by luck. */
  untested: Set<number>
}

export async function planSearch(
  table: Table,
  given: FitSettings,
  fixed: SettingName[],
  engine: Engine,
  work: Work
): Promise<PlannedSearch> {
  const open = searchedByBest.filter((name) => !fixed.includes(name))
  const reset = { ...given, ...pickSettings(defaultSettings, open), tuned: null, refit: false }
  if (reset.cost === 'hard')
    throw badSettings('A search needs a number for C. Leave it open, or fit a hard margin without a search.')
  if (findsOutliers(reset))
    throw badSettings('A search needs a target to judge by, and finding unusual rows has none.')
  const target = readTarget(table, reset)
  // The search may change the class weights, and the goal must not follow them.
  reset.goal ??= goalOf(given, shapeOf(target))
  const random = reset.split.by === 'random' && !fixed.includes('split')
  const groupedBy = random
    ? repeatedIdentifier({ table, target, rows: holdoutSplit(table, target, reset).train })
    : null
  const grouped: FitSettings = groupedBy ? { ...reset, split: { by: 'group', column: groupedBy } } : reset

  const [taken, chosen] = [
    takenColumns(grouped),
    new Set(given.features.filter((name) => name !== groupedBy))
  ]
  const spare = table.columns.filter((column) => {
    if (fixed.includes('features') || chosen.has(column.name)) return false
    const splits = grouped.split.by === 'time' && grouped.split.column === column.name
    return (
      (splits || !taken.includes(column.name)) && (exclusionOf(table, column) === 'date' || isProse(column))
    )
  })
  const leaks = await findGiveAway(
    spare.filter(({ type }) => type === 'date'),
    { table, target, rows: holdoutSplit(table, target, grouped).train },
    work
  )
  const added = without(spare, leaks?.columns ?? [])
  for (const { name } of added) chosen.add(name)
  const features = table.columns.map(({ name }) => name).filter((name) => chosen.has(name))
  const plan = planFit(table, { ...grouped, features }, engine)

  const { trainingRows, settings } = plan
  const untested = new Set(isRegression(target) ? extremeValues(target, trainingRows)?.rows : [])
  const deviationOf = (rows: Int32Array): number =>
    (isRegression(target) ? meanAndDeviation(valuesAt(target.values, rows)).deviation : 0) || 1
  const spread =
    deviationOf(trainingRows.filter((row) => !untested.has(row))) /
    (settings.scale === 'none' ? 1 : deviationOf(trainingRows))
  const dates = added.filter(({ type }) => type === 'date').map(({ name }) => name)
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
