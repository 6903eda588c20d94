/*
 * Detects target leakage: a column that determines the target by itself, either by its values or by a "mark", such as
 * being missing for exactly one class (see leak-marks.ts).
 *
 * A legitimate measurement can also predict the target very well, as petal length does for iris species. So a column
 * that predicts the classes only nearly perfectly is a leak only if no other column reaches `STRONG_RELEVANCE`.
 */
import { hashOf } from '../numeric/hash'
import { avalanche } from '../numeric/random'
import { type Column, hasLevels } from '../table/table'
import { byTask, hasClasses } from '../tasks/by-task'
import { type ClassTarget, refuseWithoutTarget, type NumberTarget, type Target } from '../tasks/target'
import { unreported, unstoppable, type Work } from '../work'
import { findLeakMark, type LeakMark } from './leak-marks'
import { rankByRelevance } from './relevance'
import { evenSample, type TrainingRows } from './training-rows'

const SAMPLE_ROWS = 1000
const MIN_ROWS = 20
const MIN_ROWS_FOR_MEASUREMENTS = 50
/** From this many rows, a measurement is unlikely to separate the classes perfectly by chance. */
const MIN_ROWS_FOR_PERFECT_MEASUREMENT = 200

/** From this relevance, a column determines the classes except for a few errors. */
const PERFECT_FOR_CLASSES = 0.985
const PERFECT_FOR_NUMBERS = 0.995
const NEARLY_PERFECT_FOR_LABELS = 0.9
const NEARLY_PERFECT_FOR_MEASUREMENTS = 0.95
/**
 * If another column reaches this relevance, the classes are just easy to separate, and a nearly perfect column is not
 * a leak.
 */
const STRONG_RELEVANCE = 0.45

/**
 * A numeric target with at least this share of zeros is also searched for marks, as the two classes "0" and "not 0".
 */
const MIN_ZERO_SHARE = 0.1
/** The minimum class size at which a constant value within the class counts as evidence. */
const MIN_ROWS_WITH_ONE_VALUE = 10

/** One column that leaks the target. */
export interface Leak {
  column: string
  /** The condition that identifies a class, or null if the column leaks by its values. */
  mark: LeakMark | null
  /**
   * True if the column is a numeric measurement, which may legitimately be known before the outcome. Such a leak is
   * reported but never excluded by default. Marks and labels were probably recorded after the outcome.
   */
  isMeasurement: boolean
}

/** A summary of all the leaking columns of a table, for one warning. */
export interface Leakage {
  target: string
  columns: string[]
  /** The first column's mark, if it leaks by one. */
  mark: LeakMark | null
}

/** Caches each column's latest relevance, because live refits repeatedly check the same rows. */
const relevanceCache = new WeakMap<Column, { sampleKey: number; relevance: number }>()

/** Returns a `Leak` for each column that leaks the target on the training rows. */
export async function findLeaks(columns: Column[], training: TrainingRows, work: Work): Promise<Leak[]> {
  const { target } = training
  const sample = { ...training, rows: evenSample(training, SAMPLE_ROWS) }
  if (sample.rows.length < MIN_ROWS) return []
  const relevances = await measureRelevances(columns, sample, work)
  const classes = byTask<Target, ClassTarget | null>(target, {
    classify: (classTarget) => classTarget,
    regress: (numberTarget) => asZeroOrNot(numberTarget, sample.rows),
    outliers: () => null
  })
  const leaks: Leak[] = []
  for (const [index, column] of columns.entries()) {
    const mark = classes && findLeakMark(column, classes, sample.rows, training.rows)
    // A numeric target can legitimately be 0 whenever a feature is 0, so only marks based on missing values count for
    // it.
    if (mark && (hasClasses(target) || mark.cell === null)) {
      leaks.push({ column: column.name, mark, isMeasurement: false })
    } else if (await determinesTarget(column, relevances[index], sample, work)) {
      const areLabels = hasClasses(target) && holdsLabels(column, target, sample.rows)
      leaks.push({ column: column.name, mark: null, isMeasurement: !areLabels })
    }
  }
  return leaks
}

/** Summarises the result of `findLeaks`. Returns null if no column leaks. */
export async function findLeakage(
  columns: Column[],
  training: TrainingRows,
  work: Work
): Promise<Leakage | null> {
  const leaks = await findLeaks(columns, training, work)
  if (leaks.length === 0) return null
  return { target: training.target.name, columns: leaks.map(({ column }) => column), mark: leaks[0].mark }
}

/** Converts a numeric target to the classes "0" and "not 0". Returns null if it has too few zeros. */
function asZeroOrNot({ name, rows, values }: NumberTarget, sample: Int32Array): ClassTarget | null {
  const zeroCount = sample.filter((row) => values[row] === 0).length
  if (zeroCount < MIN_ZERO_SHARE * sample.length) return null
  const labels = Int32Array.from(values, (value) => (value === 0 ? 0 : 1))
  return { task: 'classify', name, rows, classes: ['0', 'not 0'], labels }
}

async function measureRelevances(columns: Column[], sample: TrainingRows, work: Work): Promise<number[]> {
  const { table, target, rows } = sample
  const sampleKey = hashSample(target, rows)
  const uncached = columns.filter((column) => relevanceCache.get(column)?.sampleKey !== sampleKey)
  if (uncached.length > 0) {
    const ranking = await rankByRelevance(uncached, { table, target, rows }, unstoppable(unreported(work)))
    const byName = new Map(ranking.columns.map(({ name, relevance }) => [name, relevance]))
    for (const column of uncached)
      relevanceCache.set(column, { sampleKey, relevance: byName.get(column.name) ?? 0 })
  }
  return columns.map((column) => relevanceCache.get(column)?.relevance ?? 0)
}

/** Hashes the task, the rows and their target values. */
function hashSample(target: Target, rows: Int32Array): number {
  const targetValues = byTask<Target, ArrayLike<number>>(target, {
    classify: ({ labels }) => labels,
    regress: ({ values }) => values,
    outliers: refuseWithoutTarget
  })
  // The length of the task's name is only a seed. It makes class labels hash differently from equal numeric values.
  let hash = target.task.length
  for (const row of rows) hash = avalanche(avalanche(hash + row) + hashOf(targetValues[row]))
  return hash
}

async function determinesTarget(
  column: Column,
  relevance: number,
  sample: TrainingRows,
  work: Work
): Promise<boolean> {
  const { table, target, rows } = sample
  if (relevance < NEARLY_PERFECT_FOR_LABELS) return false
  const others = table.columns.filter((other) => other !== column && other.name !== target.name)
  const canJudgeMeasurements = others.length > 0 && rows.length >= MIN_ROWS_FOR_MEASUREMENTS
  return byTask(target, {
    // A date that closely predicts a numeric target indicates a trend, and not a leak.
    regress: async () => column.type !== 'date' && canJudgeMeasurements && relevance >= PERFECT_FOR_NUMBERS,
    async classify(classTarget) {
      const areLabels = holdsLabels(column, classTarget, rows)
      if (!areLabels && (relevance < NEARLY_PERFECT_FOR_MEASUREMENTS || !canJudgeMeasurements)) return false
      if (relevance >= PERFECT_FOR_CLASSES && (areLabels || rows.length >= MIN_ROWS_FOR_PERFECT_MEASUREMENT))
        return true
      const otherRelevances = await measureRelevances(others, sample, work)
      return otherRelevances.every((other) => other < STRONG_RELEVANCE)
    },
    outliers: refuseWithoutTarget
  })
}

/**
 * True if the column holds labels rather than measurements. That is the case if it has levels, has at most one value
 * more than there are classes, or is constant within some class.
 */
function holdsLabels(column: Column, { classes, labels }: ClassTarget, rows: Int32Array): boolean {
  if (hasLevels(column)) return true
  const countValues = (group: Iterable<number>): number =>
    new Set(Array.from(group, (row) => column.values[row])).size
  if (countValues(rows) <= classes.length + 1) return true
  const rowsByClass = [...Map.groupBy(rows, (row) => labels[row]).values()]
  return rowsByClass.some(
    (classRows) => classRows.length >= MIN_ROWS_WITH_ONE_VALUE && countValues(classRows) === 1
  )
}
