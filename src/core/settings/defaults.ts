import { MarginError } from '../errors'
import { type Column, countGaps, GAP, hasLevels, type Table } from '../table/table'
import { MOST_CLASSES } from '../tasks/target'

/** Why a column is not a feature unless the user asks for it. */
export type Exclusion = (typeof exclusions)[number]
export const exclusions = ['identifier', 'text', 'constant', 'empty', 'date'] as const

/** Such a column may well repeat, as a customer does. */
const IDENTIFIER_NAME = /(^| )(id|uuid|guid|rownames?|serial|number|nr|ref|#)$|^id |^unnamed \d+$/
/** These name measurements too, as in "air quality index", so they count only if hardly a value repeats. */
const DOUBTFUL_NAME = /(^| )(key|index|idx|row|no)$|(?<!pa|b|ac|gr|qu|val)id$/
const OUTCOME_NAME = /^(species|diagnosis|survived|churn(ed)?|(is )?fraud|default(ed)?|result|variety)$/
const TARGET_NAME = /^(target|label|labels|class|classes|outcome|response|y)$/
/** With fewer rows, distinct values are no evidence that a column names them. */
const LEAST_ROWS_TO_JUDGE = 10
/** A shorter rising run could be years or doses. */
const LEAST_RISING_ROWS = 200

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
  return isNamedAsIdentifier(table, column) || countsRows(table, column)
}

function isNamedAsIdentifier({ rowCount }: Table, column: Column): boolean {
  const words = wordsOf(column.name)
  const sure = IDENTIFIER_NAME.test(words)
  if (!sure && !DOUBTFUL_NAME.test(words)) return false
  if (!hasLevels(column) && column.values.some((value) => value % 1)) return false
  const enough = Math.max(
    LEAST_ROWS_TO_JUDGE,
    sure ? Math.min(0.3 * rowCount, 1000) : Math.min(0.95 * rowCount, 100_000)
  )
  return census(column, enough).distinct >= enough
}

/** A leading 0, 1, 2… or 1, 2, 3…, or a long run of rising whole numbers, unless it is all that there is to learn from. */
function countsRows({ columns, rowCount }: Table, column: Column): boolean {
  if (hasLevels(column) || column !== columns[0] || columns.length <= 2) return false
  const { values } = column
  if (!values.every((value, row) => Number.isInteger(value) && (row === 0 || value > values[row - 1])))
    return false
  return (
    rowCount >= LEAST_RISING_ROWS ||
    ((values[0] === 0 || values[0] === 1) && values[rowCount - 1] === values[0] + rowCount - 1)
  )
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
 * A last column with gaps is seldom what a table was made to explain, so it yields to a usual outcome's name.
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
  const last = plausible.at(-1) ?? table.columns[table.columns.length - 1]
  const outcome =
    countGaps(last) > 0 ? plausible.findLast(({ name }) => OUTCOME_NAME.test(wordsOf(name))) : undefined
  return (marked ?? leading ?? outcome ?? last).name
}

function isCoordinate(table: Table, name: string): boolean {
  return wordsOf(name) === 'y' && table.columns.some((column) => wordsOf(column.name) === 'x')
}
