/*
 * A column leaks the target when it determines the target alone: by its values, or by a mark (leak-marks.ts).
 * Honest measurements can be that good too, in a small table or alongside others, as the petals of an iris are.
 * So a column that is only nearly perfect counts as a leak only if nothing else in the table comes close.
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
/** With this many rows, a measurement does not separate the classes perfectly by luck. */
const ROWS_BEYOND_LUCK = 200

/** From this relevance, a column determines the classes but for a few slips. */
const PERFECT_FOR_CLASSES = 0.985
const PERFECT_FOR_NUMBERS = 0.995
const NEARLY_PERFECT_FOR_CODES = 0.9
const NEARLY_PERFECT_FOR_MEASUREMENTS = 0.95
/** Another column with this relevance shows that the classes are simply easy to tell apart. */
const STRONG_RELEVANCE = 0.45

/** An amount with this share of zeros is also searched for marks, as the two classes "0" and "not 0". */
const MIN_ZERO_SHARE = 0.1
/** A class needs this many rows before it means anything that they all have one value. */
const MIN_ROWS_WITH_ONE_VALUE = 10

/** One column that leaks the target. */
export interface Leak {
  column: string
  mark: LeakMark | null
  /** True if it leaks by measurements, which may be known beforehand. Marks and codes were most likely recorded afterwards. */
  isMeasurement: boolean
}

/** All the leaks of a table, as one finding. */
export interface Leakage {
  target: string
  columns: string[]
  /** The first column's mark, if it leaks by one. */
  mark: LeakMark | null
}

/** Live refits ask about the same rows again and again, so each column remembers its latest relevance. */
const relevanceCache = new WeakMap<Column, { sampleKey: number; relevance: number }>()

/** Finds those of the columns that leak the target on the training rows. */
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
    // An amount may well be 0 wherever a measurement is, so for a number only missing values count as a mark.
    if (mark && (hasClasses(target) || mark.cell === null)) {
      leaks.push({ column: column.name, mark, isMeasurement: false })
    } else if (await determinesTarget(column, relevances[index], sample, work)) {
      const areCodes = hasClasses(target) && holdsCodes(column, target, sample.rows)
      leaks.push({ column: column.name, mark: null, isMeasurement: !areCodes })
    }
  }
  return leaks
}

/** Returns null if none of the columns leaks. */
export async function findLeakage(
  columns: Column[],
  training: TrainingRows,
  work: Work
): Promise<Leakage | null> {
  const leaks = await findLeaks(columns, training, work)
  if (leaks.length === 0) return null
  return { target: training.target.name, columns: leaks.map(({ column }) => column), mark: leaks[0].mark }
}

/** Turns an amount that is often 0 into two classes. It gives null for any other number. */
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

/** A hash of the task, the rows and their values of the target. */
function hashSample(target: Target, rows: Int32Array): number {
  const answers = byTask<Target, ArrayLike<number>>(target, {
    classify: ({ labels }) => labels,
    regress: ({ values }) => values,
    outliers: refuseWithoutTarget
  })
  // The length of the task's name tells labels from numbers that happen to be equal.
  let hash = target.task.length
  for (const row of rows) hash = avalanche(avalanche(hash + row) + hashOf(answers[row]))
  return hash
}

async function determinesTarget(
  column: Column,
  relevance: number,
  sample: TrainingRows,
  work: Work
): Promise<boolean> {
  const { table, target, rows } = sample
  if (relevance < NEARLY_PERFECT_FOR_CODES) return false
  const others = table.columns.filter((other) => other !== column && other.name !== target.name)
  const canJudgeMeasurements = others.length > 0 && rows.length >= MIN_ROWS_FOR_MEASUREMENTS
  return byTask(target, {
    // A number that follows a date closely has a trend, and not a leak.
    regress: async () => column.type !== 'date' && canJudgeMeasurements && relevance >= PERFECT_FOR_NUMBERS,
    async classify(classTarget) {
      const areCodes = holdsCodes(column, classTarget, rows)
      if (!areCodes && (relevance < NEARLY_PERFECT_FOR_MEASUREMENTS || !canJudgeMeasurements)) return false
      if (relevance >= PERFECT_FOR_CLASSES && (areCodes || rows.length >= ROWS_BEYOND_LUCK)) return true
      const otherRelevances = await measureRelevances(others, sample, work)
      return otherRelevances.every((other) => other < STRONG_RELEVANCE)
    },
    outliers: refuseWithoutTarget
  })
}

/** True for levels, and for numbers that have hardly more values than there are classes, or one value for a whole class. */
function holdsCodes(column: Column, { classes, labels }: ClassTarget, rows: Int32Array): boolean {
  if (hasLevels(column)) return true
  const countValues = (group: Iterable<number>): number =>
    new Set(Array.from(group, (row) => column.values[row])).size
  if (countValues(rows) <= classes.length + 1) return true
  const rowsByClass = [...Map.groupBy(rows, (row) => labels[row]).values()]
  return rowsByClass.some(
    (classRows) => classRows.length >= MIN_ROWS_WITH_ONE_VALUE && countValues(classRows) === 1
  )
}
