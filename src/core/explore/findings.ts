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

/** What a finding carries decides its remedies: columns to leave out, rows to look at, rows to do without, transforms. */
type Remedies = { transforms?: Transform[]; columns?: string[]; rows?: Int32Array; spare?: Int32Array }

/** Something to know before fitting. */
export type Finding = Remedies &
  (
    | ({ code: 'give-away' } & Leakage)
    | { code: 'rare-classes'; rows: Int32Array; classes: string[]; trainingRows: number }
    | { code: 'extreme-values'; rows: Int32Array; spare: Int32Array; found: ExtremeValues[] }
    | { code: 'no-target'; rows: Int32Array; target: string }
    | { code: 'duplicates'; rows: Int32Array; spare: Int32Array; share: number; identifiers: string[] }
    /** `share` is that of the first column's gaps. */
    | { code: 'mostly-empty'; columns: string[]; share: number }
    | TransformFinding
    | { code: Exclusion; columns: string[] }
  )

const MOSTLY = 0.5

/** What holds of the table whatever the target is. */
export async function tableFindings(table: Table, work: Work): Promise<Finding[]> {
  const reasons: (Exclusion | 'mostly-empty' | null)[] = []
  for (const column of table.columns) {
    work.report({ message: 'Looking over the columns', fraction: reasons.length / table.columns.length })
    await work.checkpoint()
    reasons.push(exclusionOf(table, column) ?? (missingShare(table, column) > MOSTLY ? 'mostly-empty' : null))
  }
  const names = table.columns.map(({ name }) => name)
  const byReason = Map.groupBy(names, (_, at) => reasons[at])
  const findings: Finding[] = await duplicates(
    table,
    [...(byReason.get('identifier') ?? []), ...(byReason.get('personal') ?? [])],
    work
  )
  const sparse = byReason.get('mostly-empty')
  if (sparse)
    findings.push({
      code: 'mostly-empty',
      columns: sparse,
      share: missingShare(table, columnNamed(table, sparse[0]))
    })
  for (const code of exclusions) {
    const columns = byReason.get(code)
    const dates = among(table.columns, (code === 'date' && columns) || []).filter(
      (column) => column.type === 'date'
    )
    if (columns)
      findings.push({ code, columns, ...(dates.length > 0 && { transforms: dates.flatMap(dateTransforms) }) })
  }
  return findings
}

/** What holds of the target, judged on its training rows. */
export async function targetFindings(training: TrainingRows, work: Work): Promise<Finding[]> {
  const { table, target } = training
  const usable = table.columns.filter((column) => column.name !== target.name && !exclusionOf(table, column))
  const giveAway = await findLeakage(usable, training, work)
  const findings: Finding[] = giveAway ? [{ code: 'give-away', ...giveAway }] : []
  return [
    ...findings,
    ...(await extremes(training, usable, work)),
    ...rareClasses(training),
    ...withoutTarget(training),
    ...(await transformFindings(training, work))
  ]
}

function missingShare({ rowCount }: Table, column: Column): number {
  return countMissing(column) / rowCount
}

async function duplicates(table: Table, identifiers: string[], work: Work): Promise<Finding[]> {
  const compared = without(table.columns, identifiers)
  if (compared.length === 0) return []
  work.report({ message: 'Looking for duplicate rows', fraction: null })
  const { repeats, involved } = await findDuplicates(compared, table.rowCount, work)
  const share = repeats.length / table.rowCount
  return share > 0 ? [{ code: 'duplicates', rows: involved, spare: repeats, share, identifiers }] : []
}

/** The target's come first. Slips are looked for in every row, since finding them chooses nothing. */
async function extremes({ table, target }: TrainingRows, usable: Column[], work: Work): Promise<Finding[]> {
  const [found, every]: [ExtremeValues[], Int32Array] = [[], allRows(table.rowCount)]
  for (const column of [...(isRegression(target) ? [columnNamed(table, target.name)] : []), ...usable]) {
    await work.checkpoint()
    const own = column.type === 'number' && extremeValues(column, every)
    if (own) found.push(own)
  }
  const rows = Int32Array.from(new Set(found.flatMap((own) => [...own.rows]))).sort()
  return found.length > 0 ? [{ code: 'extreme-values', rows, spare: rows, found }] : []
}

function rareClasses({ target, rows }: TrainingRows): Finding[] {
  if (!hasClasses(target)) return []
  const counts = countByClass(target, rows)
  const isRare = counts.map((count) => count === 1 || count < (RARE_SHARE * rows.length) / counts.length)
  const classes = target.classes.filter((_, label) => isRare[label])
  if (classes.length === 0) return []
  const rare = target.rows.filter((row) => isRare[target.labels[row]])
  const trainingRows = counts.reduce((sum, count, label) => sum + (isRare[label] ? count : 0), 0)
  return [{ code: 'rare-classes', rows: rare, classes, trainingRows }]
}

function withoutTarget({ table, target }: TrainingRows): Finding[] {
  if (target.rows.length === table.rowCount) return []
  const column = columnNamed(table, target.name)
  const rows = allRows(table.rowCount).filter((row) => isMissing(column, row))
  return [{ code: 'no-target', rows, target: target.name }]
}
