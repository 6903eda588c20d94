// Profiles a table for modelling a given target: collects the facts from which decide.ts chooses the default settings.
import { MarginError } from '../errors'
import type { TransformKind } from '../features/transform'
import { findNamed, without } from '../named'
import { valuesAt } from '../numeric/arrays'
import { meanAndDeviation } from '../numeric/statistics'
import { findLeaks, type Leak } from '../relevance/leakage'
import { defaultSettings, type FitSettings } from '../settings/settings'
import { isProse } from '../settings/text-defaults'
import { holdoutSplit, type SplitRule } from '../splits/split'
import { columnsTiedToTarget } from '../table/lineage'
import {
  type Column,
  columnNamed,
  type ColumnType,
  type ComputedInfo,
  type Derivation,
  type Table
} from '../table/table'
import { hasClasses, isRegression, needsTarget, type TaskName } from '../tasks/by-task'
import { mistypedRows, withoutMistypedRows } from '../tasks/extreme-values'
import { type ClassTarget, countByClass, type Target } from '../tasks/target'
import { naturalTask, readTarget } from '../tasks/tasks'
import type { Work } from '../work'
import { chooseTransforms, transformsForLabels } from './column-transforms'
import { chooseDependency, type Dependency, splitFor } from './dependency'
import { sampleTrainingRows, type TrainingSample } from './training-sample'
import { type Exclusion, exclusionOf } from './exclusion'
import { columnsUnknownAhead } from './future-rows'
import { isSortedIdentifier } from './numbered-labels'
import { isRating } from './rating'
import { findSubjects, type Subjects } from './subjects'
import { countHeldOutDays, findTimeAxis } from './time-axis'
import { areUnevenAndOverlapping } from './uneven-classes'

/** The choices that a profile depends on. */
export type ProfiledChoices = Pick<FitSettings, 'target'> &
  Partial<Pick<FitSettings, 'task' | 'holdout' | 'seed' | 'split'>>

export interface ColumnProfile {
  name: string
  type: ColumnType
  computed?: ComputedInfo
  derived?: Derivation
  /** True for a number or a date with a missing value. */
  hasMissingValues: boolean
  /** Why the column is excluded from the default features, or null if it is included. */
  exclusion: Exclusion | 'leak' | 'unknown-ahead' | null
  /** The column's default transforms. Empty if the standard encoding for its type is used. */
  transforms: TransformKind[]
}

export interface TargetProfile {
  task: TaskName
  /** The task to use if the user does not specify one. */
  defaultTask: TaskName
  /** True if the target has a few ordered integer values. The default task is then regression. */
  isRating: boolean
  /** The classes and their row counts. With two classes, the second is positive by default. */
  classes: { name: string; rows: number }[]
  /** True if some class is clearly smaller than the others, and no single feature comes close to separating them. */
  isUnevenAndOverlapping: boolean
  neverNegative: boolean
  /**
   * True if the target is never negative and its mean is small relative to its spread, as with amounts that are often
   * 0.
   */
  isLopsided: boolean
  /** The few target values, if any, that lie far beyond all others, with their rows. */
  extremes: { row: number; value: number }[]
}

/** The facts about a table from which defaults are decided. Plain JSON, so that it can be sent to the window. */
export interface TableProfile {
  /** The choices that the profile was made for. */
  choices: ProfiledChoices
  columns: ColumnProfile[]
  /** Null if there is no target, or the target cannot be predicted. */
  target: TargetProfile | null
  dependency: Dependency | null
  leaks: Leak[]
}

/** A target that is never negative is lopsided if its mean is under this many standard deviations. */
const LOPSIDED_MEAN = 1.1

export function profiledChoices({ target, task, holdout, seed, split }: ProfiledChoices): ProfiledChoices {
  return { target, task, holdout, seed, split }
}

/**
 * Profiles a table. Columns are compared with the target only on training rows. The target's class counts and extreme
 * values use all rows.
 */
export async function profileTable(
  table: Table,
  choices: ProfiledChoices,
  work: Work
): Promise<TableProfile> {
  work.report({ message: 'Looking over the columns', fraction: null })
  const columns: ColumnProfile[] = []
  for (const column of table.columns) {
    await work.checkpoint()
    const { name, type, computed, derived } = column
    const hasMissingValues = 'values' in column && column.values.includes(NaN)
    const exclusion = exclusionOf(table, column)
    const profile: ColumnProfile = { name, type, hasMissingValues, exclusion, transforms: [] }
    if (computed) profile.computed = computed
    if (derived) profile.derived = derived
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
    // Ignore the error here. The fit will raise the same error, and show it with its remedies.
    if (error instanceof MarginError && error.code !== 'cancelled') return withoutTarget
    throw error
  }
}

/** The inputs shared by the steps of `addTarget`. */
interface ProfilingContext {
  /** The column profiles before any column is compared with the target. */
  profiles: ColumnProfile[]
  /** All columns except the target and the columns linked to it by a formula. */
  available: Column[]
  holdout: number
  work: Work
}

/** How the rows relate to each other. */
interface RowStructure {
  dependency: Dependency | null
  /** The subjects that the rows would be split by, if there are any. */
  subjects: Subjects | undefined
  /** The columns found to be subject identifiers or row numbers. */
  identifiers: string[]
}

/** Adds the parts of a profile that depend on the target. */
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

  // The default split depends on the row structure, so the structure is detected on a random split. The later steps use
  // the training rows of the actual split.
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
    isUnevenAndOverlapping:
      hasClasses(fullTarget) && (await areUnevenAndOverlapping(fullTarget, { ...sample, features }, work)),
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
  // Rows with the same time are similar too, but the time column does not identify subjects.
  const allSubjects = findSubjects(sample).filter(({ column }) => column !== axis?.column)
  await work.checkpoint()

  // Exclude the subject columns from the features. A numeric one other than the first may really be a measurement, so
  // it is kept.
  const subjectColumns = allSubjects
    .map(({ column }) => column)
    .filter((name, index) => index === 0 || columnNamed(sample.table, name).type !== 'number')
  const rowNumbers = sample.features.filter((column) => isSortedIdentifier(column, sample))
  const identifiers = [...subjectColumns, ...rowNumbers.map(({ name }) => name)]

  const subjects = allSubjects.at(0)
  const comparedColumns = [...without(sample.features, identifiers), ...available.filter(isProse)]
  const byTime = axis && {
    by: 'time' as const,
    ...axis,
    heldOutDays: countHeldOutDays(axis, sample, holdout)
  }
  const dependency = chooseDependency({ ...sample, features: comparedColumns }, subjects, byTime)
  await work.checkpoint()
  return { dependency, subjects, identifiers }
}

/** Returns the subject and time columns that should be features, although they look like identifiers. */
function structuralFeatures(
  { profiles, available }: ProfilingContext,
  { dependency, subjects }: RowStructure,
  split: SplitRule
): { subjectColumn?: Column; timeColumn?: Column } {
  // With a split by time, the test rows have the same subjects as the training rows, so the subject is a useful
  // feature. If each subject has a single outcome, it would leak the target instead.
  const learnsSubjects = split.by === 'time' && subjects && !subjects.hasOneTarget
  const subjectColumn = learnsSubjects ? findNamed(available, subjects.column) : undefined
  const isPersonal = subjectColumn && exclusionIn(profiles, subjectColumn) === 'personal'
  // A numeric time column may have been mistaken for row numbers.
  const timeColumn = dependency?.by === 'time' ? findNamed(available, dependency.column) : undefined
  return {
    subjectColumn: isPersonal ? undefined : subjectColumn,
    timeColumn: timeColumn?.type === 'number' ? timeColumn : undefined
  }
}

/** Finds the columns to leave out as leaks. */
async function findExcludedLeaks(columns: Column[], sample: TrainingSample, work: Work): Promise<Leak[]> {
  // A measurement can legitimately determine the target, so it is not excluded.
  const leaks = (await findLeaks(columns, sample, work)).filter(({ isMeasurement }) => !isMeasurement)
  // If every column leaks, exclude none, since the model needs at least one feature.
  return leaks.length < columns.length ? leaks : []
}

/** Decides each column's exclusion and transforms. The returned `features` are the ordinary features that remain. */
async function profileColumns(
  context: ProfilingContext,
  sample: TrainingSample,
  structure: RowStructure,
  split: SplitRule
): Promise<{ columns: ColumnProfile[]; leaks: Leak[]; features: Column[] }> {
  const { profiles, available, work } = context
  const { subjectColumn, timeColumn } = structuralFeatures(context, structure, split)
  const candidates = without(sample.features, structure.identifiers).filter((column) => column !== timeColumn)
  const unknownAhead = columnsUnknownAhead(sample.table, candidates, sample.target.name, split)
  const plainColumns = without(candidates, unknownAhead)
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
    if (findNamed(unknownAhead, name)) return 'unknown-ahead'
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

function countClasses(target: ClassTarget): TargetProfile['classes'] {
  return countByClass(target, target.rows).map((rows, label) => ({ name: target.classes[label], rows }))
}

/** Returns the profile fields that apply only to a numeric target. */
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
