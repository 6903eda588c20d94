import { MarginError } from '../errors'
import { type Column, countMissing, hasLevels, type Table } from '../table/table'
import { MOST_CLASSES } from '../tasks/target'
import { anyWord, wordsOf } from './column-names'
import { census, exclusionOf } from './exclusion'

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
    countMissing(last) > 0 ? named(CLASS_NAME) : [],
    undescriptive.includes(last) ? [last] : named(AMOUNT_WORD, undescriptive),
    undescriptive
  ]
  return (inOrder.find((columns) => columns.length > 0)?.at(-1) ?? last).name
}
