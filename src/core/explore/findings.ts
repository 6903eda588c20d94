import { describeGiveAway } from '#presentation/give-away'
import { formatPercent } from '#presentation/numbers'
import { counted, quotedList } from '../phrases'
import { findGiveAway } from '../relevance/give-away'
import type { TrainingRows } from '../relevance/training-rows'
import { type Exclusion, exclusionOf } from '../settings/defaults'
import { allRows, type Column, columnNamed, countGaps, isGap, type Table } from '../table/table'
import { countByClass, RARE_SHARE } from '../tasks/target'
import type { Work } from '../work'
import { findDuplicates } from './duplicates'

/** Something to know before fitting. What it carries decides its remedies. */
export interface Finding {
  code: 'give-away' | 'rare-classes' | 'no-target' | 'duplicates' | 'mostly-empty' | Exclusion
  message: string
  /** Columns to leave out of the fit. */
  columns?: string[]
  /** Rows to look at. */
  rows?: Int32Array
  /** Rows that a new dataset could do without. */
  spare?: Int32Array
}

const MOSTLY = 0.5

/** Each reason, after one name and after several. */
const reasons: Record<Exclusion, [string, string]> = {
  identifier: [
    'is an identifier: it names rows, and says nothing of new ones',
    'are identifiers: they name rows, and say nothing of new ones'
  ],
  text: ['is free text, which hardly repeats', 'are free text, which hardly repeats'],
  constant: ['is constant, so it tells no rows apart', 'are constant, so they tell no rows apart'],
  empty: ['is empty in every row', 'are empty in every row'],
  date: [
    'is a date, and new rows usually come later than any here',
    'are dates, and new rows usually come later than any here'
  ]
}

/** What holds of the table whatever the target is. */
export async function tableFindings(table: Table, work: Work): Promise<Finding[]> {
  const byReason = new Map<Exclusion | 'mostly-empty' | null, Column[]>()
  for (const [index, column] of table.columns.entries()) {
    work.report({ message: 'Looking over the columns', fraction: index / table.columns.length })
    await work.checkpoint()
    const reason = exclusionOf(table, column) ?? (gapShare(table, column) > MOSTLY ? 'mostly-empty' : null)
    byReason
      .set(reason, byReason.get(reason) ?? [])
      .get(reason)
      ?.push(column)
  }
  const unused = (Object.keys(reasons) as Exclusion[]).map((code): Finding | null => {
    const columns = byReason.get(code)?.map(({ name }) => name)
    return columns
      ? { code, columns, message: `${quotedList(columns)} ${reasons[code][Number(columns.length > 1)]}.` }
      : null
  })
  const repeated = await duplicates(table, byReason.get('identifier') ?? [], work)
  return [repeated, mostlyEmpty(table, byReason.get('mostly-empty') ?? []), ...unused].filter(
    (finding) => finding !== null
  )
}

/** What holds of the target, judged on its training rows. */
export async function targetFindings(scope: TrainingRows, work: Work): Promise<Finding[]> {
  const { table, target } = scope
  const usable = table.columns.filter((column) => column.name !== target.name && !exclusionOf(table, column))
  const giveAway = await findGiveAway(usable, scope, work)
  return [
    giveAway && {
      code: 'give-away' as const,
      columns: giveAway.columns,
      message: describeGiveAway(giveAway)
    },
    rareClasses(scope),
    withoutTarget(scope)
  ].filter((finding) => finding !== null)
}

function gapShare({ rowCount }: Table, column: Column): number {
  return countGaps(column) / rowCount
}

function mostlyEmpty(table: Table, sparse: Column[]): Finding | null {
  if (sparse.length === 0) return null
  const columns = sparse.map(({ name }) => name)
  const fact =
    sparse.length === 1
      ? `is empty in ${formatPercent(gapShare(table, sparse[0]), 0)} of the rows`
      : 'are empty in most rows'
  return {
    code: 'mostly-empty',
    columns,
    message: `${quotedList(columns)} ${fact}, so there is little to learn from.`
  }
}

async function duplicates(table: Table, identifiers: Column[], work: Work): Promise<Finding | null> {
  const compared = table.columns.filter((column) => !identifiers.includes(column))
  if (compared.length === 0) return null
  work.report({ message: 'Looking for duplicate rows', fraction: null })
  const { repeats, involved } = await findDuplicates(compared, table.rowCount, work)
  if (repeats.length === 0) return null
  const apart =
    identifiers.length > 0
      ? `, apart from ${quotedList(
          identifiers.map(({ name }) => name),
          2
        )}`
      : ''
  const fact = `${counted(repeats.length, 'row duplicates', 'rows duplicate')} an earlier one (${formatPercent(repeats.length / table.rowCount)})${apart}.`
  return {
    code: 'duplicates',
    rows: involved,
    spare: repeats,
    message: `${fact} A record that was entered twice can be both learnt and tested on, which flatters the score.`
  }
}

function rareClasses({ target, rows }: TrainingRows): Finding | null {
  if (target.task !== 'classify') return null
  const counts = countByClass(target, rows)
  const isRare = counts.map((count) => count === 1 || count < (RARE_SHARE * rows.length) / counts.length)
  const names = target.classes.filter((_, label) => isRare[label])
  if (names.length === 0) return null
  const rare = target.rows.filter((row) => isRare[target.labels[row]])
  const size = counted(
    counts.reduce((sum, count, label) => sum + (isRare[label] ? count : 0), 0),
    'training row'
  )
  const fact =
    names.length === 1
      ? `The class ${quotedList(names)} is rare, with ${size}`
      : `The classes ${quotedList(names)} are rare, with ${size} in all`
  return {
    code: 'rare-classes',
    rows: rare,
    message: `${fact}. A model may neglect ${names.length === 1 ? 'it' : 'them'} and still look accurate.`
  }
}

function withoutTarget({ table, target }: TrainingRows): Finding | null {
  if (target.rows.length === table.rowCount) return null
  const column = columnNamed(table, target.name)
  const rows = allRows(table.rowCount).filter((row) => isGap(column, row))
  return {
    code: 'no-target',
    rows,
    message: `${counted(rows.length, 'row has', 'rows have')} no “${target.name}”. A fit leaves such rows out.`
  }
}
