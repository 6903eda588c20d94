// What a table's values say about how to model one of its columns. decide.ts turns that into settings.
import { MarginError } from '../errors'
import type { TransformKind } from '../features/transform'
import { findNamed, without } from '../named'
import { valuesAt } from '../numeric/arrays'
import { meanAndDeviation } from '../numeric/statistics'
import { findLeaks, type Leak } from '../relevance/leakage'
import { rankByRelevance } from '../relevance/relevance'
import { defaultSettings, type FitSettings } from '../settings/settings'
import { isProse } from '../settings/text-defaults'
import { holdoutSplit, type SplitRule, stratifiedSample } from '../splits/split'
import {
  type Column,
  columnNamed,
  type ColumnType,
  type ComputedInfo,
  type Table,
  columnsTiedToTarget
} from '../table/table'
import { hasClasses, isRegression, needsTarget, type TaskName } from '../tasks/by-task'
import { mistypedRows, withoutMistypedRows } from '../tasks/extreme-values'
import { type ClassTarget, countByClass, type Target } from '../tasks/target'
import { naturalTask, readTarget } from '../tasks/tasks'
import { unreported, type Work } from '../work'
import { chooseTransforms, transformsForLabels } from './column-transforms'
import { chooseDependency, type Dependency, splitFor } from './dependency'
import { sampleTrainingRows, type TrainingSample } from './training-sample'
import { type Exclusion, exclusionOf } from './exclusion'
import { isSortedIdentifier } from './numbered-labels'
import { isRating } from './rating'
import { findSubjects, type Subjects } from './subjects'
import { countHeldOutDays, findTimeAxis } from './time-axis'

/** The choices that a profile depends on. */
export type ProfiledChoices = Pick<FitSettings, 'target'> &
  Partial<Pick<FitSettings, 'task' | 'holdout' | 'seed' | 'split'>>

export interface ColumnProfile {
  name: string
  type: ColumnType
  computed?: ComputedInfo
  /** Why it is not a feature unless the user asks for it. It is null for a feature. */
  exclusion: Exclusion | 'leak' | null
  /** How it is best prepared, where that is not the usual way for its type. */
  transforms: TransformKind[]
}

export interface TargetProfile {
  task: TaskName
  /** The task if the user names none. */
  defaultTask: TaskName
  /** True if it is a few whole numbers whose order means something, which makes it a number by default. */
  isRating: boolean
  /** With two classes, the second is the positive one unless the user says otherwise. */
  classes: { name: string; rows: number }[]
  /** True if no feature comes near to separating the classes by itself. */
  classesOverlap: boolean
  neverNegative: boolean
  /** True if it is never negative, and many values are small beside its spread, as with amounts that are often 0. */
  isLopsided: boolean
  /** The few values, if any, that lie far beyond all others, and their rows. */
  extremes: { row: number; value: number }[]
}

/** A profile is plain JSON, so that the window can hold it. */
export interface TableProfile {
  /** The choices that it was made for. */
  choices: ProfiledChoices
  columns: ColumnProfile[]
  /** It is null if there is no target, or the target cannot be predicted. */
  target: TargetProfile | null
  dependency: Dependency | null
  leaks: Leak[]
}

/** Where the most relevant feature explains less than this share of the classes, they overlap. */
const OVERLAP_RELEVANCE = 0.5
const ROWS_FOR_RELEVANCE = 2000
/** A target that is never negative is lopsided if its mean is under this many standard deviations. */
const LOPSIDED_MEAN = 1.1

export function profiledChoices({ target, task, holdout, seed, split }: ProfiledChoices): ProfiledChoices {
  return { target, task, holdout, seed, split }
}

/** Columns are compared with the target only in rows that are not held out. Only the target's own counts and extremes use all rows. */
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
    const profile: ColumnProfile = { name, type, exclusion: exclusionOf(table, column), transforms: [] }
    if (computed) profile.computed = computed
    columns.push(profile)
  }
  const withoutTarget: TableProfile = {
    choices: profiledChoices(choices),
    columns,
    target: null,
    dependency: null,
    leaks: []
  }
  if (!needsTarget(choices)) return withoutTarget
  try {
    return await addTarget(table, withoutTarget, work)
  } catch (error) {
    // The fit will give the same refusal, with its remedies.
    if (error instanceof MarginError && error.code !== 'cancelled') return withoutTarget
    throw error
  }
}

/** What the steps of profiling with a target have in common. */
interface ProfilingContext {
  /** The columns as their own values describe them, before any is compared with the target. */
  profiles: ColumnProfile[]
  /** All the columns but the target and those that a formula ties to it. */
  available: Column[]
  holdout: number
  work: Work
}

/** How the rows relate to each other. */
interface RowStructure {
  dependency: Dependency | null
  /** The subjects that the rows would be split by, if there are any. */
  subjects: Subjects | undefined
  /** The columns that turn out to name subjects or to number the rows. */
  identifiers: string[]
}

/** Completes a profile with all that depends on the target. */
async function addTarget(table: Table, profile: TableProfile, work: Work): Promise<TableProfile> {
  const { choices, columns: profiles } = profile
  const { holdout = defaultSettings.holdout, seed = defaultSettings.seed } = choices
  const targetColumn = columnNamed(table, choices.target)
  const isTargetRating = isRating(table, targetColumn)
  const defaultTask = isTargetRating ? 'regress' : naturalTask(targetColumn)
  const fullTarget = readTarget(table, {
    target: choices.target,
    task: choices.task ?? defaultTask,
    positive: null
  })
  const target = isRegression(fullTarget) ? withoutMistypedRows(fullTarget) : fullTarget

  const available = without(table.columns, [target.name, ...columnsTiedToTarget(table.columns, target.name)])
  const context = { profiles, available, holdout, work }
  const plainFeatures = available.filter((column) => exclusionIn(profiles, column) === null)
  function sampleUnder(split: SplitRule): TrainingSample {
    const { train } = holdoutSplit(table, target, { split, holdout, seed })
    return sampleTrainingRows({ table, target, rows: train }, plainFeatures)
  }

  // The split depends on the rows' structure, so that is found on a random one. All else uses the split's own training rows.
  const randomSample = sampleUnder({ by: 'random' })
  const structure = await findRowStructure(context, randomSample)
  const split = choices.split ?? splitFor(structure.dependency)
  const sample = split.by === 'random' ? randomSample : sampleUnder(split)
  const { columns, leaks, features } = await profileColumns(context, sample, structure, split)

  const targetProfile: TargetProfile = {
    task: fullTarget.task,
    defaultTask,
    isRating: isTargetRating,
    classes: hasClasses(fullTarget) ? countClasses(fullTarget) : [],
    classesOverlap: await classesOverlap({ ...sample, features }, work),
    ...profileNumbers(fullTarget)
  }
  return { ...profile, columns, target: targetProfile, dependency: structure.dependency, leaks }
}

function exclusionIn(profiles: ColumnProfile[], { name }: Column): ColumnProfile['exclusion'] | undefined {
  return findNamed(profiles, name)?.exclusion
}

async function findRowStructure(
  { available, holdout, work }: ProfilingContext,
  sample: TrainingSample
): Promise<RowStructure> {
  const axis = findTimeAxis(sample, holdout)
  // The rows of one year are alike, but a year is not a subject.
  const allSubjects = findSubjects(sample).filter(({ column }) => column !== axis?.column)
  await work.checkpoint()

  // Apart from the first, a column of numbers that looks like subjects may be a measurement, so it stays a feature.
  const subjectColumns = allSubjects
    .map(({ column }) => column)
    .filter((name, index) => index === 0 || columnNamed(sample.table, name).type !== 'number')
  const rowNumbers = sample.features.filter((column) => isSortedIdentifier(column, sample))
  const identifiers = [...subjectColumns, ...rowNumbers.map(({ name }) => name)]

  const subjects = allSubjects.at(0)
  const contents = [...without(sample.features, identifiers), ...available.filter(isProse)]
  const byTime = axis && {
    by: 'time' as const,
    ...axis,
    heldOutDays: countHeldOutDays(axis, sample, holdout)
  }
  const dependency = chooseDependency({ ...sample, features: contents }, subjects, byTime)
  await work.checkpoint()
  return { dependency, subjects, identifiers }
}

/** The columns that look like identifiers, but that the rows' structure makes features. */
function structuralFeatures(
  { profiles, available }: ProfilingContext,
  { dependency, subjects }: RowStructure,
  split: SplitRule
): { subjectColumn?: Column; timeColumn?: Column } {
  // Later rows are about the same subjects, so a model over time may learn each one's level, unless that is its only outcome.
  const learnsSubjects = split.by === 'time' && subjects && !subjects.hasOneTarget
  const subjectColumn = learnsSubjects ? findNamed(available, subjects.column) : undefined
  const isPersonal = subjectColumn && exclusionIn(profiles, subjectColumn) === 'personal'
  // Times that are numbers may have passed for row numbers.
  const timeColumn = dependency?.by === 'time' ? findNamed(available, dependency.column) : undefined
  return {
    subjectColumn: isPersonal ? undefined : subjectColumn,
    timeColumn: timeColumn?.type === 'number' ? timeColumn : undefined
  }
}

/** Finds the columns to leave out as leaks. */
async function findExcludedLeaks(columns: Column[], sample: TrainingSample, work: Work): Promise<Leak[]> {
  // A measurement may determine the target in all honesty, so it stays.
  const leaks = (await findLeaks(columns, sample, work)).filter(({ isMeasurement }) => !isMeasurement)
  // If every column leaks, they all stay, since there would be no model without them.
  return leaks.length < columns.length ? leaks : []
}

/** Settles each column's exclusion and transforms. `features` are the plain features that remain. */
async function profileColumns(
  context: ProfilingContext,
  sample: TrainingSample,
  structure: RowStructure,
  split: SplitRule
): Promise<{ columns: ColumnProfile[]; leaks: Leak[]; features: Column[] }> {
  const { profiles, available, work } = context
  const { subjectColumn, timeColumn } = structuralFeatures(context, structure, split)
  const plainColumns = without(sample.features, structure.identifiers).filter(
    (column) => column !== timeColumn
  )
  const datesAndTexts = available.filter(
    (column) => exclusionIn(profiles, column) === 'date' || isProse(column)
  )

  const leaks = await findExcludedLeaks([...plainColumns, ...datesAndTexts], sample, work)
  const leaking = leaks.map(({ column }) => column)
  const features = without(plainColumns, leaking)
  const transforms = await chooseTransforms({ ...sample, features }, without(datesAndTexts, leaking), work)
  if (subjectColumn) transforms.set(subjectColumn.name, transformsForLabels(subjectColumn))
  if (timeColumn) transforms.set(timeColumn.name, [])

  function exclusionFor({ name, exclusion }: ColumnProfile): ColumnProfile['exclusion'] {
    const isStructural = name === subjectColumn?.name || name === timeColumn?.name
    if (!isStructural && findNamed(structure.identifiers, name)) return exclusion ?? 'identifier'
    if (findNamed(leaking, name)) return 'leak'
    // A column that was given transforms is a feature, even if it is a date or a text.
    return transforms.has(name) ? null : exclusion
  }
  const columns = profiles.map((profile) => ({
    ...profile,
    exclusion: exclusionFor(profile),
    transforms: transforms.get(profile.name) ?? []
  }))
  return { columns, leaks, features }
}

async function classesOverlap(
  { table, target, rows, features }: TrainingSample,
  work: Work
): Promise<boolean> {
  if (!hasClasses(target)) return false
  const sample = stratifiedSample(target, rows, ROWS_FOR_RELEVANCE, 0)
  const { columns } = await rankByRelevance(features, { table, target, rows: sample }, unreported(work))
  return (columns.at(0)?.relevance ?? 0) < OVERLAP_RELEVANCE
}

function countClasses(target: ClassTarget): TargetProfile['classes'] {
  return countByClass(target, target.rows).map((rows, label) => ({ name: target.classes[label], rows }))
}

/** The facts that only a target of numbers has. */
function profileNumbers(target: Target): Pick<TargetProfile, 'neverNegative' | 'isLopsided' | 'extremes'> {
  if (!isRegression(target)) return { neverNegative: false, isLopsided: false, extremes: [] }
  const mistyped = mistypedRows(target)
  const usualRows = target.rows.filter((row) => !mistyped.includes(row))
  const values = valuesAt(target.values, usualRows)
  const { mean, deviation } = meanAndDeviation(values)
  const neverNegative = values.every((value) => value >= 0)
  return {
    neverNegative,
    isLopsided: neverNegative && mean < LOPSIDED_MEAN * deviation,
    extremes: Array.from(mistyped, (row) => ({ row, value: target.values[row] }))
  }
}
