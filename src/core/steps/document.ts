// A list of steps together with what it expects of its files, as a steps file or a model file holds it.
import type { ColumnChoices, ReadOptions } from '../table/read-options'
import type { Column } from '../table/table'
import type { Step } from './step'

/** The read options of an earlier file, and its resulting columns. */
export interface EarlierReading {
  options: ReadOptions
  columns: Pick<
    ColumnChoices,
    'name' | 'type' | 'decimalMark' | 'dateOrder' | 'timeZones' | 'gaps' | 'dash'
  >[]
}

export interface TableReading extends EarlierReading {
  name: string
  /** The name of the column that says which file each row is from, or null if there is none. */
  fileColumn: string | null
  /** Where a joined table's file lies, relative to the steps file. */
  path?: string
}

export interface StepsDocument {
  /** The first table is the one that the steps start from. Joins name the others. */
  tables: TableReading[]
  steps: Step[]
}

type ColumnNotation = EarlierReading['columns'][number]

/**
 * Describes the columns of a table's files. The last file that has a column describes it, except that a category
 * never overrides an earlier file's numbers or dates.
 */
export function columnNotations(
  files: { columns: (ColumnNotation & Pick<Column, 'computed'>)[] }[]
): ColumnNotation[] {
  const byName = new Map<string, ColumnNotation>()
  const allColumns = files.flatMap(({ columns }) => columns)
  for (const { name, type, decimalMark, dateOrder, timeZones, gaps, dash, computed } of allColumns) {
    if (computed) continue
    const known = byName.get(name)
    // A column without values is read as a category, which says nothing of its type.
    const keepsType = known && type === 'category' && known.type !== 'text'
    if (!keepsType) byName.set(name, { name, type, decimalMark, dateOrder, timeZones, gaps, dash })
  }
  return [...byName.values()]
}
