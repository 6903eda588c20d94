// What a table's values say about how to model one of its columns. decide.ts turns that into settings.
import { MarginError } from '../errors'
import { MOST_LEVELS } from '../features/category-feature'
import type { TransformKind } from '../features/transform'
import { among, findNamed, without } from '../named'
import { valuesAt } from '../numeric/arrays'
import { meanAndDeviation } from '../numeric/statistics'
import { findLeaks, type Leak } from '../relevance/leakage'
import { rankByRelevance } from '../relevance/relevance'
import { defaultSettings, type FitSettings } from '../settings/settings'
import { isProse, usualTerms } from '../settings/text-defaults'
import { holdoutSplit, type SplitRule, stratifiedSample } from '../splits/split'
import {
  type Column,
  columnNamed,
  type ColumnType,
  type Computed,
  hasLevels,
  type Table,
  tiedTo
} from '../table/table'
import { findsOutliers, hasClasses, isRegression, type TaskName } from '../tasks/by-task'
import { mistypedRows, withoutMistypedRows } from '../tasks/extreme-values'
import { countByClass, type Target } from '../tasks/target'
import { naturalTask, readTarget } from '../tasks/tasks'
import { unreported, type Work } from '../work'
import { countCopies } from './copies'
import { findTimeAxis, heldOutDays, tellingDateParts, type TimeAxis } from './dates'
import { type Evidence, evidenceFrom } from './evidence'
import { census, type Exclusion, exclusionOf } from './exclusion'
import { findCodes, isSortedIdentifier } from './numbered-labels'
import { transformsForNumber } from './number-shapes'
import { wordsTell } from './prose'
import { isRating } from './rating'
import { findSubjects, type Subjects } from './subjects'

/** The choices that a profile depends on. */
export type ProfiledChoices = Pick<FitSettings, 'target'> &
  Partial<Pick<FitSettings, 'task' | 'holdout' | 'seed' | 'split'>>

export interface ColumnProfile {
  name: string
  type: ColumnType
  computed?: Computed
  /** Why it is no feature unless the user asks for it. */
  exclusion: Exclusion | 'leak' | null
  /** How it is best prepared, where that is not the usual way for its type. */
  transforms: TransformKind[]
}

export interface TargetProfile {
  task: TaskName
  /** The task if the user names none. */
  defaultTask: TaskName
  /** It is a few whole numbers whose order means something, and so a number by default. */
  isRating: boolean
  /** With two classes, the second is the positive one unless the user says otherwise. */
  classes: { name: string; rows: number }[]
  /** No feature comes near to separating the classes by itself. */
  classesOverlap: boolean
  neverNegative: boolean
  /** It is never negative, and many values are small beside its spread, as with amounts that are often 0. */
  isLopsided: boolean
  /** The few values, if any, that lie far beyond all others, and their rows. */
  extremes: { row: number; value: number }[]
}

/** What makes rows depend on each other, so that a random split would flatter a model. */
export type Dependency =
  | ({ by: 'time'; heldOutDays: number } & TimeAxis)
  | ({ by: 'group' } & Subjects)
  | { by: 'copies'; columns: string[]; count: number }

/** Plain JSON, so that the window can hold it. */
export interface TableProfile {
  of: ProfiledChoices
  columns: ColumnProfile[]
  /** Null if there is no target, or it cannot be predicted. */
  target: TargetProfile | null
  dependency: Dependency | null
  leaks: Leak[]
}

/** Where the most relevant feature explains less than this share of the classes, they overlap. */
const OVERLAP_RELEVANCE = 0.5
const ROWS_FOR_RELEVANCE = 2000

export function profiledChoices({ target, task, holdout, seed, split }: ProfiledChoices): ProfiledChoices {
  return { target, task, holdout, seed, split }
}

export function splitFor(dependency: Dependency | null): SplitRule {
  if (!dependency) return { by: 'random' }
  return dependency.by === 'copies'
    ? { by: 'copies', columns: dependency.columns }
    : { by: dependency.by, column: dependency.column }
}

/** Looks at the target only in rows that are not held out, but for its own counts and range. */
export async function profileTable(
  table: Table,
  choices: ProfiledChoices,
  work: Work
): Promise<TableProfile> {
  work.report({ message: 'Looking over the columns', fraction: null })
  const columns: ColumnProfile[] = []
  for (const column of table.columns) {
    await work.checkpoint()
    const { name, type, computed } = column
    const exclusion = exclusionOf(table, column)
    columns.push({ name, type, ...(computed && { computed }), exclusion, transforms: [] })
  }
  const of = profiledChoices(choices)
  const withoutTarget = { of, columns, target: null, dependency: null, leaks: [] }
  if (findsOutliers({ task: choices.task ?? null })) return withoutTarget
  try {
    return { of, ...(await profileWithTarget(table, columns, choices, work)) }
  } catch (error) {
    // The fit gives the same refusal, with its remedies.
    if (error instanceof MarginError && error.code !== 'cancelled') return withoutTarget
    throw error
  }
}

async function profileWithTarget(
  table: Table,
  columns: ColumnProfile[],
  choices: ProfiledChoices,
  work: Work
): Promise<Omit<TableProfile, 'of'>> {
  const targetColumn = columnNamed(table, choices.target)
  const rating = isRating(table, targetColumn)
  const defaultTask = rating ? 'regress' : naturalTask(targetColumn)
  const whole = readTarget(table, {
    target: choices.target,
    task: choices.task ?? defaultTask,
    positive: null
  })
  const target = isRegression(whole) ? withoutMistypedRows(whole) : whole
  const candidates = without(table.columns, [target.name, ...tiedTo(table.columns, target.name)])
  const exclusionFor = ({ name }: Column): ColumnProfile['exclusion'] | undefined =>
    findNamed(columns, name)?.exclusion
  const usable = candidates.filter((column) => exclusionFor(column) === null)
  const { holdout = defaultSettings.holdout, seed = defaultSettings.seed } = choices
  const evidenceUnder = (split: SplitRule): Evidence => {
    const { train } = holdoutSplit(table, target, { split, holdout, seed })
    return evidenceFrom({ table, target, rows: train }, usable)
  }

  const atRandom = evidenceUnder({ by: 'random' })
  const axis = findTimeAxis(atRandom, holdout)
  // Rows of one year are alike, but a year is no subject.
  const subjects = findSubjects(atRandom).filter(({ column }) => column !== axis?.column)
  await work.checkpoint()
  const naming = [
    ...subjects.slice(0, 1).map(({ column }) => column),
    ...subjects.flatMap(({ column }) => (findNamed(columns, column)?.type === 'number' ? [] : [column])),
    ...usable.filter((column) => isSortedIdentifier(column, atRandom)).map(({ name }) => name)
  ]
  const compared = [...without(usable, naming), ...candidates.filter(isProse)]
  const byTime = axis && { by: 'time' as const, ...axis, heldOutDays: heldOutDays(axis, atRandom, holdout) }
  const dependency = dependencyAmong({ ...atRandom, usable: compared }, subjects.at(0), byTime)
  await work.checkpoint()

  const split = choices.split ?? splitFor(dependency)
  // Later rows are about the same subjects, so a model over time may learn each one's level.
  const recurring = among(candidates, split.by === 'time' ? recurringSubjects(subjects) : []).filter(
    (column) => exclusionFor(column) !== 'personal'
  )
  // Times that are numbers may have passed for row numbers.
  const numberedTimes = among(candidates, dependency?.by === 'time' ? [dependency.column] : []).filter(
    ({ type }) => type === 'number'
  )
  const identifiers = without(naming, [...recurring, ...numberedTimes])
  const features = without(usable, [...naming, ...numberedTimes])
  const evidence = { ...(split.by === 'random' ? atRandom : evidenceUnder(split)), usable: features }
  const others = candidates.filter((column) => exclusionFor(column) === 'date' || isProse(column))
  const found = await findLeaks([...features, ...others], evidence, work)
  // A measurement may decide the target in all honesty. And without the only features there would be no model.
  const recorded = found.filter(({ isMeasurement }) => !isMeasurement)
  const leaks = recorded.length < features.length + others.length ? recorded : []
  const leaking = leaks.map(({ column }) => column)
  const kept = { ...evidence, usable: without(features, leaking) }
  const transforms = await transformsFor(kept, without(others, leaking), work)

  for (const column of recurring) transforms.set(column.name, asCategory(column))
  for (const { name } of numberedTimes) transforms.set(name, [])

  const excluded = new Map<string, ColumnProfile['exclusion']>([
    ...[...transforms.keys()].map((name) => [name, null] as const),
    ...leaking.map((name) => [name, 'leak'] as const),
    ...identifiers.map((name) => [name, findNamed(columns, name)?.exclusion ?? 'identifier'] as const)
  ])
  return {
    columns: columns.map((column) => ({
      ...column,
      exclusion: excluded.has(column.name) ? (excluded.get(column.name) ?? null) : column.exclusion,
      transforms: transforms.get(column.name) ?? []
    })),
    target: {
      ...profileOfTarget(whole),
      defaultTask,
      isRating: rating,
      classesOverlap: await classesOverlap(kept, work)
    },
    dependency,
    leaks
  }
}

/**
 * A drift over time comes first, since new rows are then later rows of the same subjects. That does not hold where each
 * subject has one outcome, which is then known for those subjects already.
 */
function dependencyAmong(
  evidence: Evidence,
  subjects: Subjects | undefined,
  byTime: Extract<Dependency, { by: 'time' }> | null
): Dependency | null {
  if (byTime?.drifts && !subjects?.hasOneTarget) return byTime
  if (subjects) return { by: 'group', ...subjects }
  const compared = evidence.usable.filter(({ computed }) => !computed)
  const count = countCopies(compared, evidence.table.rowCount)
  if (count > 0) return { by: 'copies', columns: compared.map(({ name }) => name), count }
  return byTime?.sign === 'order' ? byTime : null
}

/** The column of the subjects, if each one's outcome changes from row to row. */
function recurringSubjects(subjects: Subjects[]): string[] {
  return subjects
    .slice(0, 1)
    .filter(({ hasOneTarget }) => !hasOneTarget)
    .map(({ column }) => column)
}

function hasManyLevels(column: Column): boolean {
  return census(column, MOST_LEVELS + 1).distinct > MOST_LEVELS
}

/** The transforms that make a column of labels a category. */
function asCategory(column: Column): TransformKind[] {
  if (hasManyLevels(column)) return ['means']
  return column.type === 'category' ? [] : ['levels']
}

/** By name, the features that need transforms. A date or a text that says nothing of the target gets none. */
async function transformsFor(
  evidence: Evidence,
  datesAndTexts: Column[],
  work: Work
): Promise<Map<string, TransformKind[]>> {
  const transforms = new Map<string, TransformKind[]>()
  for (const column of findCodes(evidence)) transforms.set(column.name, asCategory(column))
  for (const column of without(evidence.usable, [...transforms.keys()])) {
    await work.checkpoint()
    const kinds = column.type === 'number' ? transformsForNumber(column, evidence) : asCategory(column)
    if (kinds.length > 0) transforms.set(column.name, kinds)
  }

  const isAllThereIs = evidence.usable.length === 0
  for (const column of datesAndTexts) {
    await work.checkpoint()
    if (column.type === 'date') {
      const parts = tellingDateParts(column, evidence)
      if (parts.length > 0 || isAllThereIs) transforms.set(column.name, parts.length > 0 ? parts : ['trend'])
    } else if (hasLevels(column) && (isAllThereIs || wordsTell(column, evidence))) {
      transforms.set(column.name, usualTerms)
    }
  }
  return transforms
}

async function classesOverlap({ table, target, rows, usable }: Evidence, work: Work): Promise<boolean> {
  if (!hasClasses(target)) return false
  const sample = stratifiedSample(target, rows, ROWS_FOR_RELEVANCE, 0)
  const { columns } = await rankByRelevance(table, usable, target, sample, unreported(work))
  return (columns.at(0)?.relevance ?? 0) < OVERLAP_RELEVANCE
}

function profileOfTarget(target: Target): Omit<TargetProfile, 'defaultTask' | 'isRating' | 'classesOverlap'> {
  const classes = hasClasses(target)
    ? countByClass(target, target.rows).map((rows, label) => ({ name: target.classes[label], rows }))
    : []
  if (!isRegression(target))
    return { task: target.task, classes, neverNegative: false, isLopsided: false, extremes: [] }
  const mistyped = mistypedRows(target)
  const usualRows = target.rows.filter((row) => !mistyped.includes(row))
  const values = valuesAt(target.values, usualRows)
  const { mean, deviation } = meanAndDeviation(values)
  const neverNegative = values.every((value) => value >= 0)
  return {
    task: target.task,
    classes,
    neverNegative,
    isLopsided: neverNegative && mean < 1.1 * deviation,
    extremes: Array.from(mistyped, (row) => ({ row, value: target.values[row] }))
  }
}
