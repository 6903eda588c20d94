// The checks of diagnose.ts that concern the data: the target, and how the features were prepared.
import type { Feature, Preparation } from '../features/preparation'
import { among, without } from '../named'
import { sumOf } from '../numeric/statistics'
import { findLeakage } from '../relevance/leakage'
import { columnNamed, countMissing, formulasFor, hasLevels, type Table } from '../table/table'
import { hasClasses } from '../tasks/by-task'
import { extremeValues, mistypedRows } from '../tasks/extreme-values'
import { type ClassTarget, type NumberTarget, RARE_SHARE, type Target } from '../tasks/target'
import type { Work } from '../work'
import type { ModelWithoutWarnings } from './model'
import type { FitNote } from './notes'

const MANY_CLASSES = 50
/** Unscaled features get a note if one deviation is at least 100 times another. */
const UNEVEN_SPREAD_RATIO = 100
/** The largest standard deviation that a 0/1 column can have. */
const ONE_HOT_DEVIATION = 0.5

export async function checkLeakage(
  features: string[],
  training: { table: Table; target: Target; rows: Int32Array },
  work: Work
): Promise<FitNote[]> {
  const names = new Set(features)
  const columns = training.table.columns.filter(({ name }) => names.has(name))
  const found = await findLeakage(columns, training, work)
  return found ? [{ code: 'give-away', found }] : []
}

export function checkMissingTarget(table: Table, target: Target): FitNote[] {
  const rows = countMissing(columnNamed(table, target.name))
  return rows > 0 ? [{ code: 'missing-target', rows }] : []
}

export function checkExtremeTarget(target: NumberTarget): FitNote[] {
  const found = extremeValues(target, target.rows)
  return found ? [{ code: 'extreme-target', found, areMistyped: mistypedRows(target).length > 0 }] : []
}

/** Adds notes for classes with no training row or only one, for very many classes, and for an unweighted rare class. */
export function checkClasses(
  target: ClassTarget,
  { fittedTarget, settings }: ModelWithoutWarnings
): FitNote[] {
  if (!hasClasses(fittedTarget)) return []
  const { classes, counts } = fittedTarget
  const notes: FitNote[] = []
  const unseenClasses = target.classes.filter((name) => !classes.includes(name))
  if (unseenClasses.length > 0) notes.push({ code: 'unseen-class', classes: unseenClasses })
  const singleRowClasses = classes.filter((_, label) => counts[label] === 1)
  if (singleRowClasses.length > 0) notes.push({ code: 'single-row-class', classes: singleRowClasses })
  if (classes.length > MANY_CLASSES) notes.push({ code: 'many-classes', classes })

  const total = sumOf(counts)
  const rarestCount = Math.min(...counts.filter((count) => count > 1))
  const isRare = rarestCount < (RARE_SHARE * total) / classes.length
  if (isRare && settings.classWeights === 'equal' && settings.cost !== 'hard')
    notes.push({ code: 'rare-class', name: classes[counts.indexOf(rarestCount)], share: rarestCount / total })
  return notes
}

export function checkPreparation(table: Table, preparation: Preparation): FitNote[] {
  return [
    ...checkUnevenSpreads(preparation),
    ...checkPooledLevels(preparation),
    ...checkUnplacedLevels(table, preparation)
  ]
}

/** Without scaling, a feature with a large spread dominates a feature with a small one. */
function checkUnevenSpreads({ scaling, features }: Preparation): FitNote[] {
  if (scaling !== 'none') return []
  const spreadOf = (feature: Feature): number =>
    'deviation' in feature ? feature.deviation : ONE_HOT_DEVIATION
  const bySpread = features
    .filter(({ transforms }) => !transforms || transforms[0].kind === 'value')
    .filter((feature) => spreadOf(feature) > 0)
    .sort((a, b) => spreadOf(a) - spreadOf(b))
  const narrow = bySpread.at(0)
  const wide = bySpread.at(-1)
  if (!narrow || !wide || spreadOf(wide) < UNEVEN_SPREAD_RATIO * spreadOf(narrow)) return []
  return [
    { code: 'unscaled', wide: wide.name, narrow: narrow.name, ratio: spreadOf(wide) / spreadOf(narrow) }
  ]
}

/**
 * Adds a note for categories whose rarest levels share one column, unless target means or an order distinguish those
 * levels.
 */
function checkPooledLevels({ features }: Preparation): FitNote[] {
  const names = features
    .filter((feature) => feature.type === 'category' && feature.pooled.length > 0)
    .filter(({ transforms }) => !transforms?.some(({ kind }) => kind === 'means' || kind === 'order'))
    .map(({ name }) => name)
  return names.length > 0 ? [{ code: 'pooled-levels', features: names }] : []
}

/**
 * Adds a note for the first order or merge that does not match its column's levels, as when a level is mistyped or new.
 */
function checkUnplacedLevels(table: Table, { features }: Preparation): FitNote[] {
  for (const feature of features) {
    if (feature.type !== 'category') continue
    for (const transform of feature.transforms ?? []) {
      const column = columnNamed(table, feature.name)
      if (!hasLevels(column) || (transform.kind !== 'order' && transform.kind !== 'merge')) continue
      const namedLevels = transform.kind === 'order' ? transform.levels : transform.groups.flat()
      const absent = without(namedLevels, column.levels)
      const unlisted = transform.kind === 'order' ? without(column.levels, namedLevels) : []
      if (unlisted.length > 0 || (transform.kind === 'merge' && absent.length > 0))
        return [{ code: 'unplaced-levels', feature: feature.name, absent, unlisted }]
    }
  }
  return []
}

/** Adds a note for computed columns whose formula is undefined in some rows, for example through division by 0. */
export function checkUndefinedValues(table: Table, names: string[]): FitNote[] {
  const columns = among(table.columns, formulasFor(table, names)).flatMap(({ name, computed }) =>
    computed?.undefinedRows ? [{ name, rows: computed.undefinedRows }] : []
  )
  return columns.length > 0 ? [{ code: 'undefined-values', columns }] : []
}
