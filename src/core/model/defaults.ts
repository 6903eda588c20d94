import { MarginError } from '../errors'
import { type Column, GAP, hasLevels, type Table } from '../table/table'
import { MOST_CLASSES } from './target'

/** Why a column is not a feature unless the user asks for it. */
export type Exclusion = 'identifier' | 'text' | 'constant' | 'empty' | 'date'

export const exclusionWords: Record<Exclusion, string> = {
  identifier: 'an identifier',
  text: 'free text',
  constant: 'constant',
  empty: 'empty',
  date: 'a date'
}

const IDENTIFIER_NAME =
  /(^| )(id|uuid|guid|key|index|idx|row|rownames?|serial|number|no|nr|ref|#)$|^id |^unnamed \d+$/
const TARGET_NAME = /^(target|label|labels|class|classes|outcome|response|y)$/
/** With fewer rows, distinct values are no evidence that a column names them. */
const LEAST_ROWS_TO_JUDGE = 10

function wordsOf(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\d#]+/gu, ' ')
    .trim()
}

interface Census {
  present: number
  /** Counted only as far as `enough`. */
  distinct: number
}

function census(column: Column, enough: number): Census {
  const cells = hasLevels(column) ? column.codes : column.values
  const gap = hasLevels(column) ? GAP : NaN
  const seen = new Set<number>()
  let present = 0
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row]
    if (cell === gap || Number.isNaN(cell)) continue
    present++
    if (seen.size < enough) seen.add(cell)
  }
  return { present, distinct: seen.size }
}

function namesRows(table: Table, column: Column): boolean {
  if (column.identifier) return true
  if (table.rowCount < LEAST_ROWS_TO_JUDGE || column.type === 'date') return false
  if (IDENTIFIER_NAME.test(wordsOf(column.name))) {
    if (!hasLevels(column) && column.values.some((value) => value % 1)) return false
    const enough = Math.max(LEAST_ROWS_TO_JUDGE, Math.min(0.3 * table.rowCount, 1000))
    if (census(column, enough).distinct >= enough) return true
  }
  if (hasLevels(column)) return false
  // A leading 0, 1, 2… or 1, 2, 3… counts the rows, unless it is all that there is to learn from.
  const first = column.values[0]
  const leads = column === table.columns[0] && table.columns.length > 2 && (first === 0 || first === 1)
  return leads && column.values.every((value, row) => value === first + row)
}

export function exclusionOf(table: Table, column: Column): Exclusion | null {
  const { present, distinct } = census(column, 2)
  if (present === 0) return 'empty'
  // A gap is a level of a category, so "x or blank" still tells rows apart.
  if (distinct === 1 && (present === table.rowCount || !hasLevels(column))) return 'constant'
  if (namesRows(table, column)) return 'identifier'
  if (column.type === 'text')
    return column.levels.slice(0, 100).some((level) => level.includes(' ')) ? 'text' : 'identifier'
  return column.type === 'date' ? 'date' : null
}

/** Every usable column but those in `taken`: the target, and a column that splits the rows. */
export function defaultFeatures(table: Table, taken: string[]): string[] {
  return table.columns
    .filter((column) => !taken.includes(column.name) && !exclusionOf(table, column))
    .map(({ name }) => name)
}

/**
 * The last plausible column, unless a name marks another: "label", or the dataset's own name. A
 * table of numbers behind one leading category follows the other common layout, the class first.
 */
export function defaultTarget(table: Table, datasetName: string): string {
  if (table.columns.length < 2) {
    throw new MarginError(
      'no-features',
      'This table has one column. A model needs one to predict and at least one to predict it from.'
    )
  }
  const plausible = table.columns.filter((column) => {
    if (exclusionOf(table, column) || /(^| )year$/.test(wordsOf(column.name))) return false
    const { present, distinct } = census(column, hasLevels(column) ? MOST_CLASSES + 1 : 2)
    return present > table.rowCount / 2 && distinct > 1 && distinct <= MOST_CLASSES
  })
  const marked = plausible.findLast(
    ({ name }) =>
      wordsOf(name) === wordsOf(datasetName) ||
      (TARGET_NAME.test(wordsOf(name)) && !isCoordinate(table, name))
  )
  const categories = plausible.filter(hasLevels)
  const leading =
    categories.length === 1 && categories[0] === plausible[0] && plausible.length > 8
      ? categories[0]
      : undefined
  return (marked ?? leading ?? plausible.at(-1) ?? table.columns[table.columns.length - 1]).name
}

function isCoordinate(table: Table, name: string): boolean {
  return wordsOf(name) === 'y' && table.columns.some((column) => wordsOf(column.name) === 'x')
}
