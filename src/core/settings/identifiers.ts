import { seededRandom, shuffle } from '../numeric/random'
import { meanAndDeviation, meanOf } from '../numeric/statistics'
import type { TrainingRows } from '../relevance/training-rows'
import { groupNumbers } from '../splits/split'
import { type Column, hasLevels } from '../table/table'
import { byTask } from '../tasks/by-task'
import { noTarget, type Target } from '../tasks/target'
import { IDENTIFIER_NAME, wordsOf } from './column-names'
import { hasWords } from './text-defaults'

const SUBJECT_NAME =
  /(^| )(patient|customer|client|subject|user|account|member|person|participant|respondent|household|employee|student|device|session|name|email)( (code|key|name|no))?$/
const LEAST_GROUPS = 10
/** Of the rows, at least this share repeats an earlier row's identifier. */
const LEAST_REPEATS = 0.05
/** Rows of one identifier differ by at most this share of what any two rows do. */
const ALIKE = 0.9

/** A column of this name says who or what a row is about. */
export function namesSubject(name: string): boolean {
  const words = wordsOf(name)
  return IDENTIFIER_NAME.test(words) || SUBJECT_NAME.test(words)
}

function mayIdentify(column: Column): boolean {
  if (column.type === 'date' || (!hasLevels(column) && column.values.some((value) => value % 1))) return false
  const codes = column.type === 'text' && !hasWords(column)
  return codes || namesSubject(column.name)
}

/**
 * A column that names who or what each row is about, repeats, and whose rows are alike in the target. A random split
 * then tests on subjects that the model has met. Of several, the one whose rows are most alike.
 */
export function repeatedIdentifier({ table, target, rows }: TrainingRows): string | null {
  const difference = byTask<Target, (a: number, b: number) => number>(target, {
    outliers: noTarget,
    classify:
      ({ labels }) =>
      (a, b) =>
        Number(labels[a] !== labels[b]),
    regress:
      ({ values }) =>
      (a, b) =>
        Math.abs(values[a] - values[b])
  })
  const shuffled = shuffle(rows.slice(), seededRandom(0, 'any two rows'))
  const usual = meanOf(Float64Array.from(rows, (row, at) => difference(row, shuffled[at])))
  let found: { name: string; mean: number } | null = null
  for (const { name } of table.columns.filter(
    (column) => column.name !== target.name && mayIdentify(column)
  )) {
    const [latest, differences]: number[][] = [[], []]
    groupNumbers(table, name, rows).forEach((group, at) => {
      if (group in latest) differences.push(difference(latest[group], rows[at]))
      latest[group] = rows[at]
    })
    if (
      latest.length < LEAST_GROUPS ||
      differences.length < Math.max(LEAST_GROUPS, LEAST_REPEATS * rows.length)
    )
      continue
    const { mean, deviation } = meanAndDeviation(Float64Array.from(differences))
    const error = Math.max(deviation, usual) / Math.sqrt(differences.length)
    if (mean + 3 * error < ALIKE * usual && mean < (found?.mean ?? Infinity)) found = { name, mean }
  }
  return found?.name ?? null
}
