import { suits } from '#core/features/transform'
import { findNamed } from '#core/named'
import { quotedList } from '#core/phrases'
import { takenColumns } from '#core/settings/change'
import { defaultFeatures, defaultTarget, exclusionOf } from '#core/settings/defaults'
import {
  checkSettings,
  defaultSettings,
  defaultsFor,
  type FitSettings,
  fitSettingsSchema,
  type FitWarning
} from '#core/settings/settings'
import { textFeatures, withProse, withWords } from '#core/settings/text-defaults'
import { carriedTo } from '#core/settings/tuned'
import { allRows, cellAt, columnNamed, computedFrom, type Table } from '#core/table/table'
import { findsOutliers } from '#core/tasks/by-task'
import { exclusionWords } from '#presentation/settings'
import { withNamesOf } from './spelt-settings'

export type GivenSettings = Partial<FitSettings> & Pick<FitSettings, 'target'>

/** Fills in what the user left unsaid, and tells which columns that leaves out. */
export function completeSettings(
  table: Table,
  typed: GivenSettings
): { settings: FitSettings; warnings: FitWarning[] } {
  const given = withNamesOf(table, typed)
  const taken = takenColumns({ ...defaultSettings, ...given })
  const transformed = given.transforms?.map(({ column }) => column) ?? []
  for (const name of [...taken, ...(given.features ?? []), ...transformed]) columnNamed(table, name)
  // To give a column a transform is to ask for it, even a date or an identifier. So is to compute it from the
  // target, which the fit then refuses.
  const wanted = new Set([
    ...defaultFeatures(table, taken),
    ...[...transformed, ...computedFrom(table.columns, given.target)].filter((name) => !taken.includes(name))
  ])
  const features = given.features ?? table.columns.map(({ name }) => name).filter((name) => wanted.has(name))
  const texts = features.filter(
    (name) => given.features && exclusionOf(table, columnNamed(table, name)) === 'text'
  )
  const transforms = withWords(given.transforms ?? [], texts)
  const usual = { ...defaultsFor(given.task), task: given.task ?? null }
  const kernel =
    textFeatures({ features, transforms }).length > 0 && !findsOutliers(usual) ? 'linear' : usual.kernel
  const settings = checkSettings({ ...usual, kernel, ...given, features, transforms })
  return { settings, warnings: given.features ? [] : unusedColumns(table, settings) }
}

export function unusedColumns(table: Table, settings: FitSettings): FitWarning[] {
  const used = new Set([...takenColumns(settings), ...settings.features])
  const unused = Map.groupBy(
    table.columns.filter(({ name }) => !used.has(name)),
    (column) => exclusionOf(table, column)
  )
  const reasons = [...unused].map(
    ([why, columns]) =>
      `${quotedList(columns.map(({ name }) => name))} (${why ? exclusionWords[why] : 'tied to the target by a formula'})`
  )
  return reasons.length > 0
    ? [{ code: 'unused-columns', message: `Not used as features: ${reasons.join('; ')}.` }]
    : []
}

/** Remembered settings less whatever this table no longer has; or, without any that fit, the defaults. */
export function startingSettings(table: Table, datasetName: string, remembered: unknown): FitSettings {
  const names = new Set(table.columns.map(({ name }) => name))
  const kept = fitSettingsSchema.safeParse({ ...defaultSettings, ...Object(remembered) }).data
  if (!kept || !(names.has(kept.target) || (findsOutliers(kept) && kept.target === ''))) {
    const target = defaultTarget(table, datasetName)
    return withProse(table, { ...defaultSettings, target, features: defaultFeatures(table, [target]) }, [
      target
    ])
  }
  const split =
    kept.split.by === 'random' || names.has(kept.split.column) ? kept.split : defaultSettings.split
  const weightBy = findNamed(table.columns, kept.weightBy)?.type === 'number' ? kept.weightBy : null
  const features = kept.features.filter((name) => names.has(name))
  const transforms = kept.transforms.filter(
    (transform) => names.has(transform.column) && suits(transform, columnNamed(table, transform.column).type)
  )
  return carriedTo(table, { ...kept, ...amongClasses(table, kept), split, weightBy, features, transforms })
}

/** Drops the mention of any class that this table lacks. */
function amongClasses(table: Table, { target, positive, classWeights }: FitSettings): Partial<FitSettings> {
  if (target === '' || (positive === null && !Array.isArray(classWeights))) return {}
  const column = columnNamed(table, target)
  const present = new Set(Array.from(allRows(table.rowCount), (row) => String(cellAt(column, row))))
  const weights = Array.isArray(classWeights)
    ? classWeights.filter(({ name }) => present.has(name))
    : classWeights
  return { positive: present.has(positive ?? '') ? positive : null, classWeights: weights }
}
