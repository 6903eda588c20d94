import type { Column, ColumnType, Table } from '../table/table'
import { hasClasses } from '../tasks/by-task'
import { countByClass, hasRareClass, MOST_CLASSES } from '../tasks/target'
import { naturalTask, readTarget } from '../tasks/tasks'
import { anyWord, wordsOf } from './column-names'
import { census, type Exclusion, exclusionOf } from './defaults'
import type { FitSettings } from './settings'

/** Where the window departs from the command's defaults: a rare class counts as much as any other, and Y is positive. */
export function targetDefaults(table: Table, column: Column): Partial<FitSettings> {
  if (column.type === 'date' || !hasClasses({ task: naturalTask(column) })) return {}
  const { distinct } = census(column, MOST_CLASSES + 1)
  if (distinct < 2 || distinct > MOST_CLASSES) return {}
  const target = readTarget(
    { ...table, columns: [column] },
    { target: column.name, task: null, positive: null }
  )
  if (!hasClasses(target)) return {}
  const positive =
    target.classes.length === 2 && target.classes.find((name) => /^(y|t|ja|oui|s[ií])$/i.test(name))
  return {
    ...(positive && { positive }),
    ...(hasRareClass(countByClass(target, target.rows)) && { classWeights: 'balanced' })
  }
}

const LEAST_MARKS = 4
const CODE_WORD = anyWord('labels? class(es)? digit type code category cluster')

/** A few whole numbers with hardly a hole between them, such as 1 to 10, unless the name says that they are codes. */
export function isRating(column: Column): boolean {
  if (
    column.type !== 'number' ||
    !hasClasses({ task: naturalTask(column) }) ||
    CODE_WORD.test(wordsOf(column.name))
  )
    return false
  const marks = [...new Set(column.values)].filter((mark) => !Number.isNaN(mark))
  return marks.length >= LEAST_MARKS && Math.max(...marks) - Math.min(...marks) <= marks.length + 1
}

export interface FitColumn extends Pick<Column, 'computed'> {
  name: string
  type: ColumnType
  /** Why it starts unticked, if it does. */
  exclusion: Exclusion | null
  /** What the window starts from when this is the target. */
  asTarget: Partial<FitSettings>
}

export function fitColumns(table: Table): FitColumn[] {
  return table.columns.map((column) => ({
    name: column.name,
    type: column.type,
    exclusion: exclusionOf(table, column),
    asTarget: targetDefaults(table, column),
    computed: column.computed
  }))
}
