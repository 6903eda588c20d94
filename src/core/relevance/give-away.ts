/*
 * A column gives the target away when it settles it alone, by its values or by where its gaps are.
 * Measurements can be that good too, in a small table or in company, as the petals of an iris are.
 * So a column that is only nearly perfect counts if nothing else in the table comes close.
 */
import { hashOf } from '../numeric/hash'
import { avalanche } from '../numeric/random'
import { type Column, hasLevels, isGap } from '../table/table'
import { byTask, hasClasses } from '../tasks/by-task'
import type { ClassTarget, Target } from '../tasks/target'
import type { Work } from '../work'
import { rankByRelevance } from './relevance'
import { evenSample, type TrainingRows } from './training-rows'

const SAMPLE = 1000
/** Levels of relevance: perfect but for a slip, nearly so for codes and for measurements, and a serious rival. */
const [CERTAIN, NEARLY_FOR_CODES, NEARLY, RIVAL] = [0.985, 0.9, 0.95, 0.45]
const CERTAIN_FOR_NUMBERS = 0.995
const [LEAST_ROWS, LEAST_ROWS_FOR_MEASUREMENTS, ROWS_BEYOND_LUCK] = [20, 50, 200]

export interface GiveAway {
  target: string
  columns: string[]
  /** Set when the first column gives it away by its gaps, and not by its values. */
  gaps: TellingGaps | null
}

interface TellingGaps {
  /** Whether it is a gap that marks the class, or having a value. */
  empty: boolean
  className: string
  /** The share of the class's rows that are so marked, and of the other rows. */
  ownShare: number
  otherShare: number
}

/** Live refits ask about the same rows again and again. */
const judged = new WeakMap<Column, { key: number; relevance: number }>()

/** Those of `columns` that give the target away on the training rows. Null if none does. */
export async function findGiveAway(
  columns: Column[],
  training: TrainingRows,
  work: Work
): Promise<GiveAway | null> {
  const { target } = training
  const sample = { ...training, rows: evenSample(training, SAMPLE) }
  if (sample.rows.length < LEAST_ROWS) return null
  const relevances = await relevancesOf(columns, sample, work)
  const found: GiveAway = { target: target.name, columns: [], gaps: null }
  for (const [index, column] of columns.entries()) {
    const gaps = hasClasses(target) ? tellingGaps(column, target, sample.rows, training.rows) : null
    if (!gaps && !(await settles(column, relevances[index], sample, work))) continue
    if (found.columns.length === 0) found.gaps = gaps
    found.columns.push(column.name)
  }
  return found.columns.length > 0 ? found : null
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
    regress: async () => judgeable && relevance >= CERTAIN_FOR_NUMBERS,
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

/** Found if the gaps, or the values, cover most of one class and next to nothing else. */
function tellingGaps(
  column: Column,
  { classes, labels }: ClassTarget,
  sample: Int32Array,
  rows: Int32Array
): TellingGaps | null {
  if (!sample.some((row) => isGap(column, row))) return null
  const [sizes, gaps] = [new Int32Array(classes.length), new Int32Array(classes.length)]
  for (const row of sample) {
    sizes[labels[row]]++
    if (isGap(column, row)) gaps[labels[row]]++
  }
  const signs = [false, true].map((gap) => {
    const marked = gap ? gaps : sizes.map((size, label) => size - gaps[label])
    const total = marked.reduce((sum, count) => sum + count)
    const label = marked.indexOf(Math.max(...marked))
    const share = sizes[label] / sample.length
    const telling =
      marked[label] >= sizes[label] / 2 &&
      1 - marked[label] / total <= 0.05 * (1 - share) &&
      share ** marked[label] < 1e-6
    return { gap, label, telling }
  })
  const sign = signs.find(({ telling }) => telling)
  if (!sign) return null
  const shareIn = (own: boolean): number => {
    const some = rows.filter((row) => (labels[row] === sign.label) === own)
    return some.filter((row) => isGap(column, row) === sign.gap).length / some.length
  }
  return {
    empty: sign.gap,
    className: classes[sign.label],
    ownShare: shareIn(true),
    otherShare: shareIn(false)
  }
}
