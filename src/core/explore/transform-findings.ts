// Columns that a transform, or another type, would make more useful.
import { MOST_LEVELS } from '../features/category-feature'
import type { Transform } from '../features/transform'
import { smallUnit } from '../features/value-transforms'
import { valuesAt } from '../numeric/arrays'
import { sampleRows, seededRandom } from '../numeric/random'
import { meanAndDeviation, meanOf, quantilesOf } from '../numeric/statistics'
import { CODE_NAME, wordsOf } from '../defaults/column-names'
import { exclusionOf } from '../defaults/exclusion'
import { type Column, type DateColumn, hasLevels, type NumberColumn } from '../table/table'
import { isRegression } from '../tasks/by-task'
import type { Work } from '../work'
import type { TrainingRows } from '../relevance/training-rows'

/** `transforms` are what it offers, for the columns that they name. */
export type TransformFinding = { transforms: Transform[] } &
  /** The figures are those of the first column. */
  (
    | { code: 'long-tail' | 'long-tailed-target'; names: string[]; median: number; highest: number }
    | { code: 'many-levels' | 'numbered-levels'; names: string[]; levels: number }
  )

const JUDGED_ROWS = 20_000
const LEAST_VALUES = 20
/** An exponential distribution has 2. */
const SKEWED = 1.75

function skewness(values: Float64Array): number {
  const { mean, deviation } = meanAndDeviation(values)
  return meanOf(values.map((value) => ((value - mean) / deviation) ** 3))
}

/** It is never negative, and its logarithm is far less lopsided than it is. */
function hasLongTail(values: Float64Array): boolean {
  if (values.some((value) => value < 0) || new Set(values).size < LEAST_VALUES) return false
  const own = skewness(values)
  if (!(own > SKEWED)) return false
  const offset = values.includes(0) ? smallUnit(values) : 0
  return Math.abs(skewness(values.map((value) => Math.log(value + offset)))) < own / 2
}

function numberedLevels(column: NumberColumn): number {
  if (column.computed || !CODE_NAME.test(wordsOf(column.name)) || column.values.some((value) => value % 1))
    return 0
  return new Set(column.values.filter((value) => !Number.isNaN(value))).size
}

/** The trend, and each part that these dates vary in often enough to be learnt. */
export function dateTransforms({ name: column, values, hasTime }: DateColumn): Transform[] {
  const days = new Set(values.map(Math.floor).filter((day) => !Number.isNaN(day)))
  const [first, last] = quantilesOf(Float64Array.from(days), [0, 1])
  const weekdays = new Set(Array.from(days, (day) => ((day % 7) + 7) % 7))
  const kinds = [
    'trend',
    last - first >= 14 && weekdays.size > 1 && 'weekday',
    last - first >= 360 && 'month',
    hasTime && 'hour'
  ] as const
  return kinds.flatMap((kind) => (kind ? [{ column, kind }] : []))
}

export async function transformFindings(
  { table, target, rows }: TrainingRows,
  work: Work
): Promise<TransformFinding[]> {
  const sample = sampleRows(rows, JUDGED_ROWS, seededRandom(0, 'long tails'))
  const present = ({ values }: NumberColumn): Float64Array =>
    valuesAt(values, sample).filter((value) => !Number.isNaN(value))
  const [tailed, coded, many]: [NumberColumn[], NumberColumn[], Column[]] = [[], [], []]
  for (const column of table.columns) {
    await work.checkpoint()
    const isTarget = column.name === target.name
    if (
      column.type === 'number' &&
      !isTarget &&
      !exclusionOf(table, column) &&
      numberedLevels(column) > 2 &&
      numberedLevels(column) < table.rowCount / 1.5
    )
      coded.push(column)
    else if (exclusionOf(table, column) || (isTarget && !isRegression(target))) continue
    else if (column.type === 'number' && hasLongTail(present(column))) tailed.push(column)
    else if (hasLevels(column) && column.levels.length > MOST_LEVELS) many.push(column)
  }
  const offer = (columns: Column[], kind: 'log' | 'levels' | 'means'): Transform[] =>
    columns.map(({ name }) => ({ column: name, kind }))
  const names = (columns: Column[]): string[] => columns.map(({ name }) => name)
  const findings: TransformFinding[] = []
  for (const [isTarget, columns] of Map.groupBy(tailed, ({ name }) => name === target.name)) {
    const [median, highest] = quantilesOf(present(columns[0]), [0.5, 1])
    findings.push({
      code: isTarget ? 'long-tailed-target' : 'long-tail',
      names: names(columns),
      median,
      highest,
      transforms: offer(columns, 'log')
    })
  }
  if (coded.length > 0) {
    findings.push({
      code: 'numbered-levels',
      names: names(coded),
      levels: numberedLevels(coded[0]),
      transforms: coded.flatMap((column) =>
        offer([column], numberedLevels(column) > MOST_LEVELS ? 'means' : 'levels')
      )
    })
  }
  if (many.length > 0 && hasLevels(many[0]))
    findings.push({
      code: 'many-levels',
      names: names(many),
      levels: many[0].levels.length,
      transforms: offer(many, 'means')
    })
  return findings
}
