import type { Transform } from '../features/transform'
import { among, without } from '../named'
import { type ExtremeValues, extremeValues } from '../tasks/extreme-values'
import { findLeakage, type Leakage } from '../relevance/leakage'
import type { TrainingRows } from '../relevance/training-rows'
import { type Exclusion, exclusionOf, exclusions } from '../defaults/exclusion'
import { allRows, type Column, columnNamed, countMissing, isMissing, type Table } from '../table/table'
import { hasClasses, isRegression } from '../tasks/by-task'
import { countByClass, RARE_SHARE } from '../tasks/target'
import type { Work } from '../work'
import { findDuplicates } from './duplicates'
import { dateTransforms, type TransformFinding, transformFindings } from './transform-findings'

/** The actions that a finding offers. The window shows a button for each field that is present. */
interface Remedies {
  /** Transforms that the user can apply. */
  transforms?: Transform[]
  /** Columns that the user can leave out of the fit. */
  columns?: string[]
  /** Rows that the user can view. */
  rows?: Int32Array
  /** Rows that the user can drop, by making a new dataset without them. */
  removableRows?: Int32Array
}

/** A finding is something about the data that the user should know before fitting. */
export type Finding = Remedies &
  (
    | ({ code: 'leakage' } & Leakage)
    | { code: 'rare-classes'; rows: Int32Array; classes: string[]; trainingRows: number }
    | { code: 'extreme-values'; rows: Int32Array; removableRows: Int32Array; found: ExtremeValues[] }
    | { code: 'no-target'; rows: Int32Array; target: string }
    | {
        code: 'duplicates'
        rows: Int32Array
        removableRows: Int32Array
        share: number
        identifiers: string[]
      }
    /** `share` is the share of missing values in the first of the columns. */
    | { code: 'mostly-empty'; columns: string[]; share: number }
    | TransformFinding
    | { code: Exclusion; columns: string[] }
  )

const MOSTLY_EMPTY_SHARE = 0.5

/** Returns the findings that do not depend on the target. */
export async function tableFindings(table: Table, work: Work): Promise<Finding[]> {
  const problems: (ColumnProblem | null)[] = []
  for (const column of table.columns) {
    work.report({ message: 'Looking over the columns', fraction: problems.length / table.columns.length })
    await work.checkpoint()
    problems.push(problemOf(table, column))
  }
  const names = table.columns.map(({ name }) => name)
  const namesByProblem = Map.groupBy(names, (_, index) => problems[index])
  const namesWith = (problem: ColumnProblem): string[] => namesByProblem.get(problem) ?? []

  const identifiers = [...namesWith('identifier'), ...namesWith('personal')]
  const findings = await duplicateFindings(table, identifiers, work)

  const mostlyEmpty = namesWith('mostly-empty')
  if (mostlyEmpty.length > 0) {
    const share = missingShare(table, columnNamed(table, mostlyEmpty[0]))
    findings.push({ code: 'mostly-empty', columns: mostlyEmpty, share })
  }
  for (const code of exclusions) {
    const columns = namesWith(code)
    if (columns.length > 0) findings.push(exclusionFinding(table, code, columns))
  }
  return findings
}

/** Returns the findings about the target and its relation to the other columns. */
export async function targetFindings(training: TrainingRows, work: Work): Promise<Finding[]> {
  const usable = usableColumns(training)
  const findings: Finding[] = []
  const leakage = await findLeakage(usable, training, work)
  if (leakage) findings.push({ code: 'leakage', ...leakage })
  return [
    ...findings,
    ...(await extremeValueFindings(training, usable, work)),
    ...rareClassFindings(training),
    ...missingTargetFindings(training),
    ...(await transformFindings(training, work))
  ]
}

/** Lists the columns that a fit would use as features by default. */
export function usableColumns({ table, target }: TrainingRows): Column[] {
  return table.columns.filter((column) => column.name !== target.name && !exclusionOf(table, column))
}

type ColumnProblem = Exclusion | 'mostly-empty'

function problemOf(table: Table, column: Column): ColumnProblem | null {
  const exclusion = exclusionOf(table, column)
  if (exclusion) return exclusion
  return missingShare(table, column) > MOSTLY_EMPTY_SHARE ? 'mostly-empty' : null
}

/**
 * Builds the finding for columns that are excluded by default. For dates it offers transforms, such as the
 * weekday.
 */
function exclusionFinding(table: Table, code: Exclusion, columns: string[]): Finding {
  if (code !== 'date') return { code, columns }
  const dates = among(table.columns, columns).filter((column) => column.type === 'date')
  return dates.length > 0 ? { code, columns, transforms: dates.flatMap(dateTransforms) } : { code, columns }
}

function missingShare({ rowCount }: Table, column: Column): number {
  return countMissing(column) / rowCount
}

/** Identifiers are ignored, since a record that was entered twice may have two different identifiers. */
async function duplicateFindings(table: Table, identifiers: string[], work: Work): Promise<Finding[]> {
  const compared = without(table.columns, identifiers)
  if (compared.length === 0) return []
  work.report({ message: 'Looking for duplicate rows', fraction: null })
  const { repeats, repeatsAndOriginals } = await findDuplicates(compared, table.rowCount, work)
  if (repeats.length === 0) return []
  const share = repeats.length / table.rowCount
  return [{ code: 'duplicates', rows: repeatsAndOriginals, removableRows: repeats, share, identifiers }]
}

/**
 * Looks for values that may be typing mistakes, first in the target and then in the features. It reads the
 * held-out rows too, since correcting the data is not model selection.
 */
async function extremeValueFindings(
  { table, target }: TrainingRows,
  usable: Column[],
  work: Work
): Promise<Finding[]> {
  const columns = [...usable]
  if (isRegression(target)) columns.unshift(columnNamed(table, target.name))
  const everyRow = allRows(table.rowCount)
  const found: ExtremeValues[] = []
  for (const column of columns) {
    await work.checkpoint()
    if (column.type !== 'number') continue
    const extremes = extremeValues(column, everyRow)
    if (extremes) found.push(extremes)
  }
  if (found.length === 0) return []
  const rows = Int32Array.from(new Set(found.flatMap((extremes) => [...extremes.rows]))).sort()
  return [{ code: 'extreme-values', rows, removableRows: rows, found }]
}

function rareClassFindings({ target, rows }: TrainingRows): Finding[] {
  if (!hasClasses(target)) return []
  const counts = countByClass(target, rows)
  const isRare = counts.map((count) => count === 1 || count < (RARE_SHARE * rows.length) / counts.length)
  const classes = target.classes.filter((_, label) => isRare[label])
  if (classes.length === 0) return []
  const rareRows = target.rows.filter((row) => isRare[target.labels[row]])
  const trainingRows = counts.reduce((sum, count, label) => sum + (isRare[label] ? count : 0), 0)
  return [{ code: 'rare-classes', rows: rareRows, classes, trainingRows }]
}

function missingTargetFindings({ table, target }: TrainingRows): Finding[] {
  if (target.rows.length === table.rowCount) return []
  const column = columnNamed(table, target.name)
  const rows = allRows(table.rowCount).filter((row) => isMissing(column, row))
  return [{ code: 'no-target', rows, target: target.name }]
}
