import { MarginError } from '../errors'
import { type Column, countGaps, GAP, hasLevels, type Table, tiedTo } from '../table/table'
import { MOST_CLASSES } from '../tasks/target'
import { anyWord, IDENTIFIER_NAME, wordsOf } from './column-names'
import { hasWords } from './text-defaults'

/** Why a column is not a feature unless the user asks for it. */
export type Exclusion = (typeof exclusions)[number]
export const exclusions = ['identifier', 'text', 'constant', 'empty', 'date'] as const

/** These name measurements too, as in "air quality index", so they count only if hardly a value repeats. */
const DOUBTFUL_NAME = /(^| )(key|index|idx|row|no)$|(?<!pa|b|ac|gr|qu|val)id$/
/** With fewer rows, distinct values are no evidence that a column names them. */
const LEAST_ROWS_TO_JUDGE = 10
/** A shorter rising run could be years or doses. */
const LEAST_RISING_ROWS = 200

interface Census {
  present: number
  /** Counted only as far as `enough`. */
  distinct: number
}

export function census(column: Column, enough: number): Census {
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
  if (column.type === 'text') return hasWords(column) ? 'text' : 'identifier'
  return column.type === 'date' ? 'date' : null
}

/** Every usable column but those in `taken`: the target, and a column that splits the rows. */
export function defaultFeatures(table: Table, taken: string[]): string[] {
  const unwanted = new Set([...taken, ...tiedTo(table.columns, taken.at(0) ?? '')])
  return table.columns
    .filter((column) => !unwanted.has(column.name) && !exclusionOf(table, column))
    .map(({ name }) => name)
}

const TARGET_NAME = /^(target|labels?|class(es)?|outcome|response|y)$/
/** These name what happened to a row, where they have few values. */
const EVENT_WORD = anyWord(`
  churn(ed)? attrition exited left retained renewed cancell?ed fraud(ulent)? default(ed)? delinquent bad converted conversion
  purchased? subscribed responded clicked won approved accepted survived died readmitted diagnosis fail(ed|ure) defective
  spam late returned outcome result target label`)
const STATUS_WORD = anyWord('status stage decision')
/** Something that the row's subject is or has, or that came before. */
const TRAIT_WORD = anyWord(`
  marital marriage employment job housing home residence relationship smoking education checking savings account
  prev(ious)? prior past last history num count times days months`)
const AMOUNT_WORD = anyWord('price sales revenue profit salary charges rating quality score satisfaction')
/** These describe or file a row, and often come last. */
const DESCRIPTIVE_WORD = anyWord(`
  region country city state county zip postcode territory gender sex age owner rep manager agent channel source
  department branch currency month quarter weekday notes? comments? by latitude longitude lat lon lng`)
const CLASS_NAME = /^(species|variety)$/
const MOST_OUTCOMES = 8

/**
 * A column that is named as the target or after the dataset, else as an outcome, else the last. A table of numbers
 * behind one leading category follows the other common layout, the class first.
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
  const named = (pattern: RegExp, among = plausible): Column[] =>
    among.filter(({ name }) => pattern.test(wordsOf(name)))
  const outcomes = (pattern: RegExp): Column[] =>
    named(pattern).filter(
      (column) =>
        !TRAIT_WORD.test(wordsOf(column.name)) && census(column, MOST_OUTCOMES + 1).distinct <= MOST_OUTCOMES
    )
  const categories = plausible.filter(hasLevels)
  const last = plausible.at(-1) ?? table.columns[table.columns.length - 1]
  const hasCoordinates = named(/^x$/, table.columns).length > 0
  const undescriptive = plausible.filter(({ name }) => !DESCRIPTIVE_WORD.test(wordsOf(name)))
  const inOrder = [
    plausible.filter(
      ({ name }) =>
        wordsOf(name) === wordsOf(datasetName) ||
        (TARGET_NAME.test(wordsOf(name)) && !(hasCoordinates && wordsOf(name) === 'y'))
    ),
    categories.length === 1 && categories[0] === plausible[0] && plausible.length > 8 ? categories : [],
    outcomes(EVENT_WORD),
    outcomes(STATUS_WORD),
    // A last column with gaps is seldom what a table was made to explain.
    countGaps(last) > 0 ? named(CLASS_NAME) : [],
    undescriptive.includes(last) ? [last] : named(AMOUNT_WORD, undescriptive),
    undescriptive
  ]
  return (inOrder.find((columns) => columns.length > 0)?.at(-1) ?? last).name
}
