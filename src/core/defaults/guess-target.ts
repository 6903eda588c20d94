// Guesses which column the user wants to predict.
import { MarginError } from '../errors'
import { type Column, countMissing, hasLevels, type Table } from '../table/table'
import { MAX_CLASSES } from '../tasks/target'
import { anyWord, wordsOf } from './column-names'
import { countValues, exclusionOf } from './exclusion'

const TARGET_NAME = /^(target|labels?|class(es)?|outcome|response|y)$/
/**
 * Words for an event that happened to a row. A column with such a name and few distinct values is likely the target.
 */
const EVENT_WORD = anyWord(`
  churn(ed)? attrition exited left retained renewed cancell?ed fraud(ulent)? default(ed)? delinquent bad converted conversion
  purchased? subscribed responded clicked won approved accepted survived died readmitted diagnosis fail(ed|ure) defective
  spam late returned outcome result target label`)
const STATUS_WORD = anyWord('status stage decision')
/** Words for an attribute or the history of a row's subject. A column with such a name is not an outcome. */
const TRAIT_WORD = anyWord(`
  marital marriage employment job housing home residence relationship smoking education checking savings account
  prev(ious)? prior past last history num count times days months`)
const AMOUNT_WORD = anyWord('price sales revenue profit salary charges rating quality score satisfaction')
/** Words for columns that only describe or categorise a row. They often come last, but are rarely the target. */
const DESCRIPTIVE_WORD = anyWord(`
  region country city state county zip postcode territory gender sex age owner rep manager agent channel source
  department branch currency month quarter weekday notes? comments? by latitude longitude lat lon lng`)
const CLASS_NAME = /^(species|variety)$/
const YEAR_NAME = /(^| )year$/
const MAX_OUTCOMES = 8
/**
 * If a table has more plausible targets than this, and only the first is a category, the first is taken as the class.
 */
const MANY_COLUMNS = 8

/** True for a column that could be a target. */
function isPlausible(table: Table, column: Column): boolean {
  if (exclusionOf(table, column) || YEAR_NAME.test(wordsOf(column.name))) return false
  const { present, distinct } = countValues(column, hasLevels(column) ? MAX_CLASSES + 1 : 2)
  return present > table.rowCount / 2 && distinct > 1 && distinct <= MAX_CLASSES
}

function namedLike(pattern: RegExp, columns: Column[]): Column[] {
  return columns.filter(({ name }) => pattern.test(wordsOf(name)))
}

function namedAsTarget(plausible: Column[], table: Table, datasetName: string): Column[] {
  // If the table also has a column "x", then "y" is a coordinate and not a target.
  const hasCoordinates = table.columns.some(({ name }) => wordsOf(name) === 'x')
  return plausible.filter((column) => {
    const name = wordsOf(column.name)
    if (name === wordsOf(datasetName)) return true
    return TARGET_NAME.test(name) && !(hasCoordinates && name === 'y')
  })
}

function classInFirstColumn(plausible: Column[]): Column[] {
  const categories = plausible.filter(hasLevels)
  const isClassFirst =
    categories.length === 1 && categories[0] === plausible[0] && plausible.length > MANY_COLUMNS
  return isClassFirst ? categories : []
}

function namedAsOutcome(pattern: RegExp, plausible: Column[]): Column[] {
  return namedLike(pattern, plausible).filter(
    (column) =>
      !TRAIT_WORD.test(wordsOf(column.name)) && countValues(column, MAX_OUTCOMES + 1).distinct <= MAX_OUTCOMES
  )
}

/** Returns the name of the likeliest target. */
export function defaultTarget(table: Table, datasetName: string): string {
  if (table.columns.length < 2) {
    throw new MarginError(
      'no-features',
      'This table has one column. A model needs one to predict and at least one to predict it from.'
    )
  }
  const plausible = table.columns.filter((column) => isPlausible(table, column))
  const last = plausible.at(-1) ?? table.columns[table.columns.length - 1]
  const notDescriptive = plausible.filter(({ name }) => !DESCRIPTIVE_WORD.test(wordsOf(name)))
  // The guesses are in order of priority. The target is the last column of the first guess that is not empty.
  const guesses = [
    table.columns.filter(({ derived }) => derived?.isOutcome).slice(0, 1),
    namedAsTarget(plausible, table, datasetName),
    classInFirstColumn(plausible),
    namedAsOutcome(EVENT_WORD, plausible),
    namedAsOutcome(STATUS_WORD, plausible),
    // A last column with missing values is rarely the target, so prefer a column named like a class.
    countMissing(last) > 0 ? namedLike(CLASS_NAME, plausible) : [],
    notDescriptive.includes(last) ? [last] : namedLike(AMOUNT_WORD, notDescriptive),
    notDescriptive
  ]
  const found = guesses.find((columns) => columns.length > 0)
  return (found?.at(-1) ?? last).name
}
