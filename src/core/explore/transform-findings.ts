// Finds the columns that a transform, or another type, would make more useful.
import { MAX_LEVELS } from '../features/category-feature'
import type { Transform } from '../features/transform'
import { smallUnit } from '../features/value-transforms'
import { valuesAt } from '../numeric/arrays'
import { sampleRows, seededRandom } from '../numeric/random'
import { meanAndDeviation, meanOf, quantilesOf } from '../numeric/statistics'
import { CODE_NAME, wordsOf } from '../defaults/column-names'
import { exclusionOf } from '../defaults/exclusion'
import { type Column, type DateColumn, hasLevels, type LevelColumn, type NumberColumn } from '../table/table'
import { isRegression } from '../tasks/by-task'
import type { Work } from '../work'
import type { TrainingRows } from '../relevance/training-rows'

/** A finding offers `transforms` for the columns in `names`. Its statistics describe the first column. */
export type TransformFinding = { names: string[]; transforms: Transform[] } & (
  | { code: 'long-tail' | 'long-tailed-target'; median: number; highest: number }
  | { code: 'many-levels'; levels: number }
  | { code: 'numbered-levels'; levels: number }
)

const SAMPLE_ROWS = 20_000
const MIN_DISTINCT_VALUES = 20
/** A long tail has more skewness than this. For comparison, an exponential distribution has 2. */
const MIN_SKEWNESS = 1.75
/** A column with fewer rows per distinct value than this is more likely an identifier than a category code. */
const MIN_ROWS_PER_CODE = 1.5
const MIN_DAYS_FOR_WEEKDAY = 14
const MIN_DAYS_FOR_MONTH = 360

function skewness(values: Float64Array): number {
  const { mean, deviation } = meanAndDeviation(values)
  return meanOf(values.map((value) => ((value - mean) / deviation) ** 3))
}

/** True if the values are never negative, are strongly skewed, and are far less skewed after taking logarithms. */
function hasLongTail(values: Float64Array): boolean {
  if (values.some((value) => value < 0) || new Set(values).size < MIN_DISTINCT_VALUES) return false
  const rawSkewness = skewness(values)
  if (!(rawSkewness > MIN_SKEWNESS)) return false
  const offset = values.includes(0) ? smallUnit(values) : 0
  return Math.abs(skewness(values.map((value) => Math.log(value + offset)))) < rawSkewness / 2
}

function countDistinct({ values }: NumberColumn): number {
  return new Set(values.filter((value) => !Number.isNaN(value))).size
}

/** True for whole numbers that repeat, under a name such as "region code". */
function holdsCodes(column: NumberColumn, rowCount: number): boolean {
  if (column.computed || !CODE_NAME.test(wordsOf(column.name))) return false
  if (column.values.some((value) => Math.abs(value % 1) > 0)) return false
  const codeCount = countDistinct(column)
  return codeCount > 2 && codeCount < rowCount / MIN_ROWS_PER_CODE
}

/**
 * Suggests transforms for a date: always the trend, and also the weekday, month or hour if the data covers
 * enough of them.
 */
export function dateTransforms({ name: column, values, hasTime }: DateColumn): Transform[] {
  const days = new Set(values.map(Math.floor).filter((day) => !Number.isNaN(day)))
  const [first, last] = quantilesOf(Float64Array.from(days), [0, 1])
  const weekdays = new Set(Array.from(days, (day) => ((day % 7) + 7) % 7))
  const transforms: Transform[] = [{ column, kind: 'trend' }]
  if (last - first >= MIN_DAYS_FOR_WEEKDAY && weekdays.size > 1) transforms.push({ column, kind: 'weekday' })
  if (last - first >= MIN_DAYS_FOR_MONTH) transforms.push({ column, kind: 'month' })
  if (hasTime) transforms.push({ column, kind: 'hour' })
  return transforms
}

export async function transformFindings(
  { table, target, rows }: TrainingRows,
  work: Work
): Promise<TransformFinding[]> {
  const sample = sampleRows(rows, SAMPLE_ROWS, seededRandom(0, 'long tails'))
  const longTailed: NumberColumn[] = []
  const withCodes: NumberColumn[] = []
  const withManyLevels: LevelColumn[] = []
  for (const column of table.columns) {
    await work.checkpoint()
    const isTarget = column.name === target.name
    if (exclusionOf(table, column)) continue
    // Only a regression's target can be transformed.
    if (isTarget && !isRegression(target)) continue
    if (column.type === 'number') {
      if (!isTarget && holdsCodes(column, table.rowCount)) withCodes.push(column)
      else if (hasLongTail(presentValues(column, sample))) longTailed.push(column)
    } else if (hasLevels(column) && column.levels.length > MAX_LEVELS) {
      withManyLevels.push(column)
    }
  }

  const findings: TransformFinding[] = []
  for (const [isTarget, columns] of Map.groupBy(longTailed, ({ name }) => name === target.name)) {
    const [median, highest] = quantilesOf(presentValues(columns[0], sample), [0.5, 1])
    findings.push({
      code: isTarget ? 'long-tailed-target' : 'long-tail',
      names: namesOf(columns),
      median,
      highest,
      transforms: columns.map(({ name }) => ({ column: name, kind: 'log' }))
    })
  }
  if (withCodes.length > 0) {
    findings.push({
      code: 'numbered-levels',
      names: namesOf(withCodes),
      levels: countDistinct(withCodes[0]),
      transforms: withCodes.map((column) => ({
        column: column.name,
        kind: countDistinct(column) > MAX_LEVELS ? 'means' : 'levels'
      }))
    })
  }
  if (withManyLevels.length > 0) {
    findings.push({
      code: 'many-levels',
      names: namesOf(withManyLevels),
      levels: withManyLevels[0].levels.length,
      transforms: withManyLevels.map(({ name }) => ({ column: name, kind: 'means' }))
    })
  }
  return findings
}

function presentValues({ values }: NumberColumn, rows: Int32Array): Float64Array {
  return valuesAt(values, rows).filter((value) => !Number.isNaN(value))
}

function namesOf(columns: Column[]): string[] {
  return columns.map(({ name }) => name)
}
