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
  /** Both ends count. For dates they are whole days since 1970. */
  z.object({ kind: z.literal('between'), from: z.number().nullable(), to: z.number().nullable() }),
  z.object({ kind: z.literal('among'), levels: z.array(z.string()) }),
  z.object({ kind: z.literal('contains'), text: z.string().max(1000) }),
  z.object({ kind: z.literal('gap') })
])

/** A negated filter keeps exactly the rows that the plain one drops, gaps included. */
export const filterSchema = z.object({ column: z.string(), test: testSchema, negated: z.boolean() })

export type Filter = z.infer<typeof filterSchema>
export type FilterTest = Filter['test']

/** The tests that suit each type of column, the most usual first. */
export const testsFor: Record<ColumnType, FilterTest['kind'][]> = {
  number: ['between', 'gap'],
  date: ['between', 'gap'],
  category: ['among', 'contains', 'gap'],
  text: ['contains', 'among', 'gap']
}

/** Clears the flag of each row that fails the filter. */
export function applyFilter(table: Table, { column, test, negated }: Filter, kept: Uint8Array): void {
  const passes = rowTest(columnNamed(table, column), test)
  for (let row = 0; row < kept.length; row++) if (kept[row] && passes(row) === negated) kept[row] = 0
}

function rowTest(column: Column, test: FilterTest): (row: number) => boolean {
  if (test.kind === 'gap') return (row) => isMissing(column, row)
  if (test.kind === 'between' && !hasLevels(column)) {
    const { values } = column
    const from = test.from ?? -Infinity
    const to = test.to ?? Infinity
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

/** A flag for each level that holds the text, in any case. */
export function levelsContaining({ levels }: LevelColumn, text: string): Uint8Array {
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'iu')
  const flags = new Uint8Array(levels.length)
  for (let code = 0; code < levels.length; code++) if (pattern.test(levels[code])) flags[code] = 1
  return flags
}

function levelsAmong({ levels }: LevelColumn, chosen: string[]): Uint8Array {
  const names = new Set(chosen)
  return Uint8Array.from(levels, (level) => Number(names.has(level)))
}
