// The step that adds the columns of another table. Every row stays, once and in its order.
import { MarginError } from '../errors'
import { findNamed, without } from '../named'
import { formatCount, quoted, unusedName } from '../phrases'
import { fingerprint } from '../table/fingerprint'
import { arraysOf, cellAt, type Column, type Table } from '../table/table'
import { NO_ROW } from '../table/take-rows'
import { countRows, NO_GROUP } from './aggregates'
import {
  badStep,
  findColumn,
  type NamedInput,
  namesOf,
  neededColumn,
  pickCells,
  type StepContext,
  type StepNote,
  type StepResult,
  withNewColumns
} from './context'
import { type KeyGroups, matchKeys } from './match-keys'
import type { StepOf, Summary } from './step'
import { summariseGroups } from './summarise'

const MAX_EXAMPLES = 5

/** One side of a join: a table and its key's columns. */
interface Side {
  table: NamedInput
  keys: Column[]
}

function describeKey(keys: Column[], row: number): string {
  return keys.map((key) => cellAt(key, row) ?? '(missing)').join(', ')
}

function groupsOf(listed: Side, referring: Side, { memo }: StepContext): KeyGroups {
  const pairs = listed.keys.map((key, at) => ({ listed: key, referring: referring.keys[at] }))
  const keys = [...listed.keys, ...referring.keys]
  const types = keys.map(({ type }) => type)
  return memo.get(keys.flatMap(arraysOf), types, () => matchKeys(pairs, listed.table.rowCount))
}

function matchNote({ table, keys }: Side, isMatched: (row: number) => boolean): StepNote {
  const examples = new Set<string>()
  let rows = 0
  for (let row = 0; row < table.rowCount; row++) {
    if (isMatched(row)) rows++
    else if (examples.size < MAX_EXAMPLES) examples.add(describeKey(keys, row))
  }
  return { code: 'matched', rows, of: table.rowCount, examples: [...examples] }
}

/** Finds the other table's row for each own row. Throws if there are several. */
function matchingRows(own: Side, other: Side, { listed, referring, groupCount }: KeyGroups): Int32Array {
  const rowOfGroup = new Int32Array(groupCount).fill(NO_ROW)
  for (let row = 0; row < listed.length; row++) if (listed[row] !== NO_GROUP) rowOfGroup[listed[row]] = row
  const sizes = countRows({ groupOfRow: listed, groupCount, times: null })
  const rows = new Int32Array(referring.length)
  for (let row = 0; row < rows.length; row++) {
    const group = referring[row]
    rows[row] = group === NO_GROUP ? NO_ROW : rowOfGroup[group]
    if (group !== NO_GROUP && sizes[group] > 1)
      throw new MarginError(
        'repeated-keys',
        `${quoted(other.table.name ?? '')} has ${formatCount(sizes[group])} rows for ` +
          `${quoted(describeKey(own.keys, row))}, but a join needs one row for each key. ` +
          `Summarise them, or match on more columns.`
      )
  }
  return rows
}

function lookUpColumns(own: Side, other: Side, omitted: string[], context: StepContext): StepResult {
  const groups = groupsOf(other, own, context)
  const rows = context.memo.get([groups], 'rows', () => matchingRows(own, other, groups))
  const omittedNames = omitted.flatMap((name) => findColumn(other.table, name)?.name ?? [])
  const taken = [...namesOf(own.table), ...namesOf(other.table)]
  const added = without(other.table.columns, [...other.keys, ...omittedNames]).map((column) => {
    const { computed, corrected, ...plain } = column
    const isClashing = findColumn(own.table, column.name) !== undefined
    const name = isClashing ? unusedName(`${column.name} (${other.table.name})`, taken) : column.name
    return { ...pickCells(plain, rows, context.memo), name }
  })
  return { table: withNewColumns(own.table, added), notes: [matchNote(own, (row) => rows[row] !== NO_ROW)] }
}

/**
 * Returns those of `names` whose cells are identical in both tables, as when a table is joined to a summary of itself.
 * A measure of such a column may leak the target, so it must keep that column among its inputs.
 */
function sharedInputs(own: Table, other: Table, names: string[]): string[] {
  const cellsOf = (table: Table, name: string): string | undefined => {
    const column = findNamed(table.columns, name)
    return column && fingerprint({ rowCount: table.rowCount, columns: [column] })
  }
  const isSameLength = own.rowCount === other.rowCount
  return names.filter(
    (name) => findNamed(own.columns, name) && isSameLength && cellsOf(own, name) === cellsOf(other, name)
  )
}

async function addSummary(
  own: Side,
  other: Side,
  summary: Summary,
  context: StepContext
): Promise<StepResult> {
  const { memo } = context
  const groups = groupsOf(own, other, context)
  const grouping = { groupOfRow: groups.referring, groupCount: groups.groupCount, times: null }
  const { columns, notes } = await summariseGroups(other.table, grouping, summary, context)
  const added = columns.map((column) => {
    const inputs = sharedInputs(own.table, other.table, column.derived?.inputs ?? [])
    // NO_GROUP is also NO_ROW, so a row whose key is missing gets missing values.
    return { ...pickCells(column, groups.listed, memo), derived: { ...column.derived, inputs } }
  })
  const sizes = memo.get([groups.referring], 'COUNT', () => countRows(grouping))
  const isMatched = (row: number): boolean => groups.listed[row] !== NO_GROUP && sizes[groups.listed[row]] > 0
  return { table: withNewColumns(own.table, added), notes: [matchNote(own, isMatched), ...notes] }
}

export function joinTable(
  table: Table,
  step: StepOf<'join'>,
  context: StepContext
): StepResult | Promise<StepResult> {
  const joined = context.tables.get(step.table)
  if (!joined) throw badStep(`There is no table named ${quoted(step.table)} to join.`)
  const otherTable = { ...joined, name: step.table }
  const own = { table, keys: step.on.map((pair) => neededColumn(table, pair.own)) }
  const other = { table: otherTable, keys: step.on.map((pair) => neededColumn(otherTable, pair.other)) }
  return step.summary
    ? addSummary(own, other, step.summary, context)
    : lookUpColumns(own, other, step.omitted, context)
}
