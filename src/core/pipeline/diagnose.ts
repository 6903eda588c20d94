import type { Preparation } from '../features/preparation'
import { among, without } from '../named'
import { sparseVariance } from '../numeric/matrix'
import { sampleRows, seededRandom } from '../numeric/random'
import { extremeValues, mistypedRows } from '../tasks/extreme-values'
import { findLeakage } from '../relevance/leakage'
import type { FitSettings } from '../settings/settings'
import { isRadial, type Kernel, kernelAt } from '../svm/kernel'
import { isOnBasis, type Svm } from '../svm/svm'
import { columnNamed, countMissing, hasLevels, type Table } from '../table/table'
import { findsOutliers, hasClasses, isRegression } from '../tasks/by-task'
import type { FittedClasses } from '../tasks/fitted-target'
import { negativeRows } from '../tasks/regression'
import { type ClassTarget, RARE_SHARE } from '../tasks/target'
import type { Work } from '../work'
import { solverStatus } from './facts'
import { isFinished, type Predictor } from './model'
import type { FitNote } from './notes'
import { predictRows } from './predict'
import type { FitContext } from './training'

const MANY_CLASSES = 50
const UNEVEN_RANGES = 100
const NEARLY_ALL = 0.9

/** What is wrong with a fit of these rows, or with its data. */
export async function diagnose(
  context: FitContext,
  rows: Int32Array,
  predictor: Predictor,
  settings: FitSettings,
  work: Work
): Promise<FitNote[]> {
  const { table, target } = context
  const { fittedTarget, preparation, svm } = predictor
  if (findsOutliers(target)) {
    const unfinished: FitNote[] = isFinished(svm)
      ? []
      : [{ code: 'unfinished', exit: solverStatus(svm).exit }]
    const sampled: FitNote[] =
      rows.length < target.rows.length
        ? [{ code: 'unranked-rows', rows: target.rows.length - rows.length }]
        : []
    return [
      ...unfinished,
      ...sampled,
      ...[
        unevenRanges(preparation),
        pooledLevels(preparation),
        unplacedLevels(table, preparation),
        undefinedValues(table, settings.features)
      ].filter((note) => !!note)
    ]
  }
  const used = new Set(preparation.features.filter(({ type }) => type !== 'text').map(({ name }) => name))
  const found = await findLeakage(
    table.columns.filter(({ name }) => used.has(name)),
    { table, target, rows },
    work
  )
  const missing = countMissing(columnNamed(table, target.name))
  const extreme = isRegression(target) && extremeValues(target, target.rows)
  const notes: (FitNote | false | null)[] = [
    !isFinished(svm) && { code: 'unfinished', exit: solverStatus(svm).exit },
    found && { code: 'give-away', found },
    extreme && { code: 'extreme-target', found: extreme, areMistyped: mistypedRows(target).length > 0 },
    missing > 0 && { code: 'missing-target', rows: missing },
    ...(hasClasses(target) && hasClasses(fittedTarget) ? classNotes(target, fittedTarget, settings) : []),
    unevenRanges(preparation),
    pooledLevels(preparation),
    unplacedLevels(table, preparation),
    undefinedValues(table, [target.name, ...used]),
    await negativePredictions(table, rows, predictor, settings, work),
    await onePrediction(table, rows, predictor, settings, work),
    nearlyAllSupport(predictor, rows.length, settings)
  ]
  return notes.filter((note) => !!note)
}

function classNotes(
  target: ClassTarget,
  { classes, counts }: FittedClasses,
  settings: FitSettings
): (FitNote | false)[] {
  const total = counts.reduce((sum, count) => sum + count, 0)
  const unseen = target.classes.filter((name) => !classes.includes(name))
  const single = classes.filter((_, label) => counts[label] === 1)
  const rarest = Math.min(...counts.filter((count) => count > 1))
  const neglected =
    settings.classWeights === 'equal' &&
    settings.cost !== 'hard' &&
    rarest < (RARE_SHARE * total) / classes.length
  return [
    unseen.length > 0 && { code: 'unseen-class', classes: unseen },
    single.length > 0 && { code: 'single-row-class', classes: single },
    classes.length > MANY_CLASSES && { code: 'many-classes', classes },
    neglected && { code: 'rare-class', name: classes[counts.indexOf(rarest)], share: rarest / total }
  ]
}

function unevenRanges({ scaling, features }: Preparation): FitNote | null {
  if (scaling !== 'none') return null
  const spreads = features
    .filter(({ transforms }) => !transforms || transforms[0].kind === 'value')
    .map((feature) => ({ name: feature.name, spread: 'deviation' in feature ? feature.deviation : 0.5 }))
    .filter(({ spread }) => spread > 0)
    .sort((a, b) => a.spread - b.spread)
  const narrow = spreads.at(0)
  const wide = spreads.at(-1)
  if (!narrow || !wide || wide.spread < UNEVEN_RANGES * narrow.spread) return null
  return { code: 'unscaled', wide: wide.name, narrow: narrow.name, ratio: wide.spread / narrow.spread }
}

function pooledLevels({ features }: Preparation): FitNote | null {
  const names = features
    .filter((feature) => feature.type === 'category' && feature.pooled.length > 0)
    .filter(({ transforms }) => !transforms?.some(({ kind }) => kind === 'means' || kind === 'order'))
    .map(({ name }) => name)
  return names.length > 0 ? { code: 'pooled-levels', features: names } : null
}

/** A level that was mistyped, or is new this month, would else go unnoticed. */
function unplacedLevels(table: Table, { features }: Preparation): FitNote | null {
  for (const feature of features.filter((one) => one.type === 'category')) {
    for (const transform of feature.transforms ?? []) {
      const column = columnNamed(table, feature.name)
      if (!hasLevels(column) || (transform.kind !== 'order' && transform.kind !== 'merge')) continue
      const named = transform.kind === 'order' ? transform.levels : transform.groups.flat()
      const absent = without(named, column.levels)
      const unlisted = transform.kind === 'order' ? without(column.levels, named) : []
      if (unlisted.length > 0 || (transform.kind === 'merge' && absent.length > 0))
        return { code: 'unplaced-levels', feature: feature.name, absent, unlisted }
    }
  }
  return null
}

function undefinedValues({ columns }: Table, names: string[]): FitNote | null {
  const found = among(columns, names).flatMap(({ name, computed }) =>
    computed?.undefinedRows ? [{ name, rows: computed.undefinedRows }] : []
  )
  return found.length > 0 ? { code: 'undefined-values', columns: found } : null
}

async function negativePredictions(
  table: Table,
  rows: Int32Array,
  predictor: Predictor,
  { seed }: FitSettings,
  work: Work
): Promise<FitNote | null> {
  const { fittedTarget } = predictor
  if (!isRegression(fittedTarget) || !fittedTarget.neverNegative || fittedTarget.log || fittedTarget.floored)
    return null
  const sample = sampleRows(rows, 1000, seededRandom(seed, 'diagnosis'))
  const { length } = negativeRows(fittedTarget, await predictRows(predictor, table, sample, work))
  return length > 0 ? { code: 'negative-predictions', rows: length, checkedRows: sample.length } : null
}

/** Nearly every model shows a second class within its first few rows, so look at more only if not. */
export async function onePrediction(
  table: Table,
  rows: Int32Array,
  predictor: Predictor,
  { seed }: FitSettings,
  work: Work
): Promise<FitNote | null> {
  let note: FitNote | null = null
  for (const size of hasClasses(predictor.fittedTarget) ? [64, 1000, 20_000] : []) {
    const sample = sampleRows(rows, size, seededRandom(seed, 'diagnosis'))
    const predicted = await predictRows(predictor, table, sample, work)
    if (!hasClasses(predicted) || predicted.labels.some((label) => label !== predicted.labels[0])) return null
    note = {
      code: 'one-prediction',
      name: predicted.classes[predicted.labels[0]],
      checkedRows: sample.length
    }
  }
  return note
}

function nearlyAllSupport(
  { svm: { vectors, machines, kernel }, fittedTarget }: Predictor,
  rows: number,
  settings: FitSettings
): FitNote | null {
  // With many classes a row is a support vector of some pair as a matter of course, so judge by machine.
  const sum = (count: (cases: Svm['machines'][number]['certificate']['rowsByCase']) => number): number =>
    machines.reduce((total, { certificate }) => total + count(certificate.rowsByCase), 0)
  const clear = sum((cases) => cases.clear)
  const on = sum((cases) => cases.on)
  const bounded = sum((cases) => cases.inside + cases.wrong)
  // Under the squared loss every row with any error is a support vector, which in noisy data is nearly all.
  if (settings.loss === 'squared' && !(isRadial(kernel.kind) && reachesOnlyItself(vectors, kernel)))
    return null
  if (rows < 20 || isOnBasis({ machines }) || on + bounded < NEARLY_ALL * (clear + on + bounded)) return null
  const memorises =
    settings.loss === 'squared' ||
    (kernel.kind === 'rbf' && on > bounded && !vectors.sparse) ||
    (isRadial(kernel.kind) && settings.gamma !== null && reachesOnlyItself(vectors, kernel))
  // The Laplace kernel's cusp lets it pass through most rows, even at its best. So do a text's many words.
  if (((kernel.kind === 'laplace' && on > bounded) || vectors.sparse) && !memorises) return null
  // With ν, the user has chosen the share.
  if (settings.nu !== null && !memorises) return null
  return {
    code: 'all-support-vectors',
    cause: memorises ? 'gamma' : isRegression(fittedTarget) ? 'epsilon' : 'cost'
  }
}

/** The default γ gives a typical pair a kernel value near e⁻²; below e⁻²⁰, such pairs no longer see each other. */
function reachesOnlyItself(vectors: Svm['vectors'], kernel: Kernel): boolean {
  const { values, columns, rows } = vectors
  const half = Math.floor(rows / 2)
  let squares = 0
  for (let cell = 0; cell < half * columns; cell++)
    squares += (values[cell] - values[cell + half * columns]) ** 2
  return kernelAt(kernel, squares / half + 2 * sparseVariance(vectors)) < Math.exp(-20)
}
