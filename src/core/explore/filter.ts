// Defines the row filters of the Data tab, and applies them to a table.
import { z } from 'zod'
import { MarginError } from '../errors'
import {
  type Column,
  columnNamed,
  type ColumnType,
  MISSING,
  hasLevels,
  isMissing,
  type LevelColumn,
  type Table
} from '../table/table'

const testSchema = z.discriminatedUnion('kind', [
  /** The range includes both ends. For dates, the ends are whole days since 1970. */
  z.object({ kind: z.literal('between'), from: z.number().nullable(), to: z.number().nullable() }),
  z.object({ kind: z.literal('among'), levels: z.array(z.string()) }),
  z.object({ kind: z.literal('contains'), text: z.string().max(1000) }),
  z.object({ kind: z.literal('missing') })
])

/** A negated filter keeps exactly the rows that fail the test, including rows with a missing value. */
export const filterSchema = z.object({ column: z.string(), test: testSchema, negated: z.boolean() })

export type Filter = z.infer<typeof filterSchema>
export type FilterTest = Filter['test']

/** The tests available for each column type, with the most common first. */
export const testsFor: Record<ColumnType, FilterTest['kind'][]> = {
  number: ['between', 'missing'],
  date: ['between', 'missing'],
  category: ['among', 'contains', 'missing'],
  text: ['contains', 'among', 'missing']
}

/** Sets `kept` to 0 for each row that fails the filter. */
export function applyFilter(table: Table, { column, test, negated }: Filter, kept: Uint8Array): void {
  const passes = compileTest(columnNamed(table, column), test)
  for (let row = 0; row < kept.length; row++) if (kept[row] && passes(row) === negated) kept[row] = 0
}

function compileTest(column: Column, test: FilterTest): (row: number) => boolean {
  if (test.kind === 'missing') return (row) => isMissing(column, row)
  if (test.kind === 'between' && !hasLevels(column)) {
    const { values } = column
    const from = test.from ?? -Infinity
    const to = test.to ?? Infinity
    // A range of dates includes the whole of its last day.
    return column.type === 'date'
      ? (row) => values[row] >= from && values[row] < to + 1
      : (row) => values[row] >= from && values[row] <= to
  }
  if (test.kind !== 'between' && hasLevels(column)) {
    const flags =
      test.kind === 'contains' ? levelsContaining(column, test.text) : levelsAmong(column, test.levels)
    return (row) => column.codes[row] !== MISSING && flags[column.codes[row]] === 1
  }
  throw new MarginError(
    'bad-filter',
    `The filter on “${column.name}” does not suit a ${column.type} column. Remove it, or change the column’s type.`
  )
}

/** Returns a flag for each level: 1 if it contains the text, ignoring case. */
export function levelsContaining({ levels }: LevelColumn, text: string): Uint8Array {
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'iu')
  const flags = new Uint8Array(levels.length)
  for (let code = 0; code < levels.length; code++) if (pattern.test(levels[code])) flags[code] = 1
  return flags
}

function levelsAmong({ levels }: LevelColumn, chosen: string[]): Uint8Array {
  const names = new Set(chosen)
  return Uint8Array.from(levels, (level) => (names.has(level) ? 1 : 0))
}
