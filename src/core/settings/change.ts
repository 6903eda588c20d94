// The rules between settings: what one change implies for the others.
import { among, findNamed, without } from '../named'
import { type Computed, tiedTo } from '../table/table'
import { isRadial } from '../svm/kernel'
import { findsOutliers } from '../tasks/by-task'
import type { Exclusion } from './defaults'
import {
  affecting,
  agreeIn,
  defaultSettings,
  defaultsFor,
  type FitSettings,
  pickSettings,
  type SettingName,
  settingNames,
  settingTable
} from './settings'
import { withWords } from './text-defaults'

/** The settings that a change of any of these puts back to their defaults. */
export function dependentsOf(names: SettingName[]): SettingName[] {
  return settingNames.filter((name) => settingTable[name].resetBy?.some((other) => names.includes(other)))
}

/** What the change itself sets is never reset. */
export function withChange(before: FitSettings, change: Partial<FitSettings>): FitSettings {
  const wanted = { ...before, ...change }
  const changed = settingNames.filter((name) => !agreeIn([name], before, wanted))
  return { ...before, ...pickSettings(defaultSettings, dependentsOf(changed)), ...change }
}

/** The target, and the columns that split and weight the rows. None of them is a feature. */
export function takenColumns({
  target,
  split,
  weightBy
}: Pick<FitSettings, 'target' | 'split'> & Partial<FitSettings>): string[] {
  return [target, split.by === 'random' ? '' : split.column, weightBy ?? ''].filter(Boolean)
}

/** For another fit, whose scores are on another scale. A threshold on the probability means the same in every fit. */
export function withoutScoreThreshold(settings: FitSettings): FitSettings {
  return settings.probability ? settings : { ...settings, threshold: null }
}

interface EditedColumn {
  name: string
  exclusion: Exclusion | null
  asTarget?: Partial<FitSettings>
  computed?: Computed
}

export interface EditedSettings {
  settings: FitSettings
  /** Features that were taken for the target or the split. Each is a feature again once it is free. */
  displaced: string[]
}

/** A new target brings its own defaults, and a goal the class weights that serve it, unless those were given by hand. */
function impliedBy(
  { target, goal }: Partial<FitSettings>,
  before: FitSettings,
  columns: EditedColumn[]
): Partial<FitSettings> {
  if (target !== undefined && target !== before.target) return findNamed(columns, target)?.asTarget ?? {}
  if (goal === before.goal || Array.isArray(before.classWeights)) return {}
  return goal === 'accuracy'
    ? { classWeights: 'equal' }
    : goal === 'balancedAccuracy'
      ? { classWeights: 'balanced' }
      : {}
}

/** What goes with taking up the search for unusual rows, with leaving it, and with another column of known cases. */
function impliedByTask(
  change: Partial<FitSettings>,
  before: FitSettings,
  columns: EditedColumn[]
): Partial<FitSettings> {
  const after = withChange(before, change)
  const own: SettingName[] = [
    'holdout',
    'folds',
    'split',
    'nu',
    'gamma',
    'select',
    'goal',
    'tuned',
    'solver',
    'basis',
    'cost',
    'classWeights',
    'probability',
    'classScores'
  ]
  if (findsOutliers(before) && findsOutliers(after)) return pickSettings(before, own)
  const fresh = pickSettings(defaultsFor(after.task), own)
  if (findsOutliers(before)) return { ...fresh, ...findNamed(columns, after.target)?.asTarget }
  if (!findsOutliers(after)) return {}
  const transforms = before.transforms.filter(
    ({ column, kind }) => kind !== 'means' && column !== before.target
  )
  return { ...fresh, transforms, kernel: isRadial(before.kernel) ? before.kernel : 'rbf' }
}

/** A user's change of settings, with all that it implies. `columns` are the table's. */
export function editSettings(
  { settings: before, displaced }: EditedSettings,
  change: Partial<FitSettings>,
  columns: EditedColumn[]
): EditedSettings {
  // Refitting on all rows is a last step: any other change goes back to the split.
  const next = withChange(before, {
    refit: false,
    ...impliedBy(change, before, columns),
    ...impliedByTask(change, before, columns),
    ...change
  })
  if (next.weightBy === next.target) next.weightBy = null
  // SMO suits every kernel, so that choice outlasts a change of kernel.
  if (before.solver === 'dual') next.solver = change.solver ?? 'dual'

  const [was, taken] = [takenColumns(before), takenColumns(next)]
  const newlyTaken = taken.filter((name) => !was.includes(name))
  const freed = was.filter((name) => !taken.includes(name))
  const usable = columns.filter(({ exclusion }) => !exclusion).map(({ name }) => name)
  // Someone who has chosen features by hand would not want a former target slipped in among them.
  const usesAll = usable.length - Number(usable.includes(before.target)) <= before.features.length
  const returning = freed.filter(
    (name) => displaced.includes(name) || (name === before.target && usesAll && usable.includes(name))
  )
  const chosen = new Set(change.features ?? [...before.features, ...returning])
  // What a formula ties to a new target would give it away.
  if (next.target !== before.target && !change.features)
    for (const name of tiedTo(columns, next.target)) chosen.delete(name)
  // The table's order, so that the same choice of features always gives the same model.
  const features = columns
    .map(({ name }) => name)
    .filter((name) => chosen.has(name) && name !== next.target && !newlyTaken.includes(name))
  // A feature's transforms are not a target's, nor the other way round.
  const turned = next.target === before.target ? [] : [before.target, next.target]
  const texts = without(
    among(
      columns.filter(({ exclusion }) => exclusion === 'text'),
      features
    ),
    before.features
  )
  const kept = change.transforms ?? next.transforms.filter(({ column }) => !turned.includes(column))
  const transforms = withWords(
    kept,
    texts.map(({ name }) => name)
  )
  const edited = { ...next, features, transforms }
  const sameFit = agreeIn(affecting('target', 'holdout', 'folds', 'features', 'fit'), before, edited)
  return {
    settings: sameFit || 'threshold' in change ? edited : withoutScoreThreshold(edited),
    displaced: [
      ...displaced.filter((name) => !freed.includes(name)),
      ...newlyTaken.filter((name) => before.features.includes(name))
    ]
  }
}
