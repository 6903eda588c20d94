/*
 * A column gives the target away when it settles it alone, by its values, by where its gaps are, or by where it
 * departs from one usual value.
 * Measurements can be that good too, in a small table or in company, as the petals of an iris are.
 * So a column that is only nearly perfect counts if nothing else in the table comes close.
 */
import { hashOf } from '../numeric/hash'
import { avalanche } from '../numeric/random'
import { type Cell, cellAt, type Column, hasLevels, isMissing } from '../table/table'
import { byTask, hasClasses, isRegression } from '../tasks/by-task'
import { type ClassTarget, noTarget, type Target } from '../tasks/target'
import type { Work } from '../work'
import { rankByRelevance } from './relevance'
import { evenSample, type TrainingRows } from './training-rows'

const SAMPLE = 1000
/** Levels of relevance: perfect but for a slip, nearly so for codes and for measurements, and a serious rival. */
const CERTAIN = 0.985
const NEARLY_FOR_CODES = 0.9
const NEARLY = 0.95
const RIVAL = 0.45
const CERTAIN_FOR_NUMBERS = 0.995
/** A mark may fall on this share of the other classes' rows that it would by chance. */
const STRAY_BESIDE_GAPS = 0.05
const STRAY_BESIDE_VALUES = 0.02
const LEAST_ROWS = 20
const LEAST_ROWS_FOR_MEASUREMENTS = 50
const ROWS_BEYOND_LUCK = 200
/** The share of a class that a mark must cover. A cell that is filled only afterwards is often left empty then too. */
const LEAST_COVER = { byValue: 0.5, byBeingFilled: 0.15 }
const LEAST_ZERO_SHARE = 0.1

export interface Leakage {
  target: string
  columns: string[]
  /** Set when the first column gives it away by having, or lacking, one cell. */
  mark: TellingMark | null
}

interface TellingMark {
  /** Null is the gap. */
  cell: Cell
  /** Whether having that cell marks the class, or having any other. */
  equal: boolean
  className: string
  /** The share of the class's rows that are so marked, and of the other rows. */
  ownShare: number
  otherShare: number
}

/** Live refits ask about the same rows again and again. */
const judged = new WeakMap<Column, { key: number; relevance: number }>()

/** One column that gives the target away. */
export interface Leak {
  column: string
  mark: TellingMark | null
  /** It does so by measurements, which may be known beforehand. Marks and codes were most likely recorded afterwards. */
  isMeasurement: boolean
}

/** Those of `columns` that give the target away on the training rows. */
export async function findLeaks(columns: Column[], training: TrainingRows, work: Work): Promise<Leak[]> {
  const { target } = training
  const sample = { ...training, rows: evenSample(training, SAMPLE) }
  if (sample.rows.length < LEAST_ROWS) return []
  const relevances = await relevancesOf(columns, sample, work)
  const classes = hasClasses(target) ? target : zeroOrNot(target, sample.rows)
  const leaks: Leak[] = []
  for (const [index, column] of columns.entries()) {
    const mark = classes && tellingMark(column, classes, sample.rows, training.rows)
    // An amount may well be 0 wherever a measurement is, so for a number only missing values count.
    if (mark && (hasClasses(target) || mark.cell === null)) {
      leaks.push({ column: column.name, mark, isMeasurement: false })
    } else if (await settles(column, relevances[index], sample, work)) {
      const isMeasurement = !hasClasses(target) || !holdsCodes(column, target, sample.rows)
      leaks.push({ column: column.name, mark: null, isMeasurement })
    }
  }
  return leaks
}

/** The leaks as one finding. Null if there are none. */
function leakageOf(target: string, leaks: Leak[]): Leakage | null {
  return leaks.length > 0 ? { target, columns: leaks.map(({ column }) => column), mark: leaks[0].mark } : null
}

export async function findLeakage(
  columns: Column[],
  training: TrainingRows,
  work: Work
): Promise<Leakage | null> {
  return leakageOf(training.target.name, await findLeaks(columns, training, work))
}

/** An amount that is often 0, as two classes. Null for any other target. */
function zeroOrNot(target: Target, sample: Int32Array): ClassTarget | null {
  if (!isRegression(target)) return null
  const { name, rows, values } = target
  if (sample.filter((row) => values[row] === 0).length < LEAST_ZERO_SHARE * sample.length) return null
  const labels = Int32Array.from(values, (value) => (value === 0 ? 0 : 1))
  return { task: 'classify', name, rows, classes: ['0', 'not 0'], labels }
}

async function relevancesOf(
  columns: Column[],
  { table, target, rows }: TrainingRows,
  work: Work
): Promise<number[]> {
  const key = keyOf(target, rows)
  const unknown = columns.filter((column) => judged.get(column)?.key !== key)
  if (unknown.length > 0) {
    const quietly: Work = { stopping: false, report: () => undefined, checkpoint: () => work.checkpoint() }
    const ranking = await rankByRelevance(table, unknown, target, rows, quietly)
    const byName = new Map(ranking.columns.map(({ name, relevance }) => [name, relevance]))
    for (const column of unknown) judged.set(column, { key, relevance: byName.get(column.name) ?? 0 })
  }
  return columns.map((column) => judged.get(column)?.relevance ?? 0)
}

function keyOf(target: Target, rows: Int32Array): number {
  const answers = byTask<Target, ArrayLike<number>>(target, {
    outliers: noTarget,
    classify: ({ labels }) => labels,
    regress: ({ values }) => values
  })
  return rows.reduce((key, row) => avalanche(avalanche(key + row) + hashOf(answers[row])), target.task.length)
}

async function settles(
  column: Column,
  relevance: number,
  sample: TrainingRows,
  work: Work
): Promise<boolean> {
  const { table, target, rows } = sample
  if (relevance < NEARLY_FOR_CODES) return false
  const others = table.columns.filter((other) => other !== column && other.name !== target.name)
  const judgeable = others.length > 0 && rows.length >= LEAST_ROWS_FOR_MEASUREMENTS
  return byTask(target, {
    outliers: noTarget,
    // A number that follows a date closely has a trend.
    regress: async () => column.type !== 'date' && judgeable && relevance >= CERTAIN_FOR_NUMBERS,
    async classify(classes) {
      const codes = holdsCodes(column, classes, rows)
      if (!codes && (relevance < NEARLY || !judgeable)) return false
      if (relevance >= CERTAIN && (codes || rows.length >= ROWS_BEYOND_LUCK)) return true
      return (await relevancesOf(others, sample, work)).every((rival) => rival < RIVAL)
    }
  })
}

/** Levels, or numbers that are no measurement: hardly more of them than classes, or one value for a whole class. */
function holdsCodes(column: Column, { classes, labels }: ClassTarget, rows: Int32Array): boolean {
  if (hasLevels(column)) return true
  const byClass = [...Map.groupBy(rows, (row) => labels[row]).values()]
  const distinct = (some: Iterable<number>): number =>
    new Set(Array.from(some, (row) => column.values[row])).size
  return (
    distinct(rows) <= classes.length + 1 || byClass.some((own) => own.length >= 10 && distinct(own) === 1)
  )
}

/** A row with what the column holds where nothing has happened: 0 or else the least number, or the commonest level. */
function usualRow(column: Column, sample: Int32Array): number {
  if (hasLevels(column))
    return [...Map.groupBy(sample, (row) => column.codes[row]).values()].reduce((a, b) =>
      b.length > a.length ? b : a
    )[0]
  const { values } = column
  return (
    sample.find((row) => values[row] === 0) ??
    sample.reduce((a, b) => (values[a] <= values[b] || Number.isNaN(values[b]) ? a : b))
  )
}

/** Found if the gaps, the values, or the unusual values cover most of one class and next to nothing else. */
function tellingMark(
  column: Column,
  { classes, labels }: ClassTarget,
  sample: Int32Array,
  rows: Int32Array
): TellingMark | null {
  const cells = hasLevels(column) ? column.codes : column.values
  const gap = sample.find((row) => isMissing(column, row))
  const usual = usualRow(column, sample)
  const marks = [
    ...(gap === undefined ? [] : [false, true].map((equal) => ({ like: gap, equal }))),
    // Of many classes, it is no surprise that a measurement or a trait is found in only one.
    ...(classes.length === 2 ? [{ like: usual, equal: false }] : [])
  ]
  for (const { like, equal } of marks) {
    const isMarked = (row: number): boolean => Object.is(cells[row] + 0, cells[like] + 0) === equal
    const sizes = new Int32Array(classes.length)
    const marked = new Int32Array(classes.length)
    for (const row of sample) {
      sizes[labels[row]]++
      if (isMarked(row)) marked[labels[row]]++
    }
    const total = marked.reduce((sum, count) => sum + count)
    const label = marked.indexOf(Math.max(...marked))
    const share = sizes[label] / sample.length
    const isFilled = like === gap && !equal
    const leastCover = isFilled && classes.length === 2 ? LEAST_COVER.byBeingFilled : LEAST_COVER.byValue
    const stray = like === gap ? STRAY_BESIDE_GAPS : STRAY_BESIDE_VALUES
    if (
      marked[label] < leastCover * sizes[label] ||
      1 - marked[label] / total > stray * (1 - share) ||
      share ** marked[label] >= 1e-6
    )
      continue
    const shareIn = (own: boolean): number => {
      const some = rows.filter((row) => (labels[row] === label) === own)
      return some.filter(isMarked).length / some.length
    }
    return {
      cell: cellAt(column, like),
      equal,
      className: classes[label],
      ownShare: shareIn(true),
      otherShare: shareIn(false)
    }
  }
  return null
}
