// Describes a dataset's steps, and what each did, in plain words.
import { describeAbsentLevel } from '#core/formulas/check-typed'
import { FormulaError } from '#core/formulas/formula-error'
import { parseFormula, type Syntax } from '#core/formulas/parse'
import { counted, formatCount, listed, quoted, quotedList } from '#core/phrases'
import type { PeriodNote, StepNote } from '#core/steps/context'
import type { StepEffect } from '#core/steps/run'
import type { Correction, EarlierValue, PeriodUnit, Step, StepOf, Summary } from '#core/steps/step'
import { type Formula, formatDate } from '#core/table/table'

const MAX_NAMED = 3

/** A step in one sentence, and the lines that spell it out. */
export interface StepWords {
  title: string
  details: string[]
}

const comparisonWords: Record<string, string> = {
  '=': 'is',
  '<>': 'is not',
  '<': 'is under',
  '<=': 'is at most',
  '>': 'is over',
  '>=': 'is at least'
}
const dateComparisonWords: Record<string, string> = {
  '<': 'is before',
  '>': 'is after',
  '>=': 'is on or after',
  '<=': 'is on or before'
}

const isDate = (node: Syntax): boolean => node.kind === 'text' && /^\d{4}-\d\d-\d\d$/.test(node.value)

function operandWords(node: Syntax): string | null {
  if (node.kind === 'column') return node.name
  if (node.kind === 'number') return String(node.value)
  if (node.kind === 'text') return isDate(node) ? node.value : quoted(node.value)
  return null
}

/** Returns null for a condition that has no plain wording. */
function conditionWords(node: Syntax, { isNegated = false, isNested = false } = {}): string | null {
  if (node.kind !== 'call') return null
  const name = node.name.toUpperCase()
  const [first, second] = node.arguments.map(operandWords)
  const [inner] = node.arguments
  if (name === 'NOT' && !isNegated) return conditionWords(inner, { isNegated: true })
  if (name === 'ISBLANK' && first) return `${first} ${isNegated ? 'has a value' : 'is missing'}`
  if (name === 'ISNUMBER' && inner.kind === 'call' && inner.name.toUpperCase() === 'SEARCH') {
    const [part, text, start] = inner.arguments.map(operandWords)
    return part && text && start === undefined
      ? `${text} ${isNegated ? 'does not contain' : 'contains'} ${part}`
      : null
  }
  if (isNegated) return null
  if (name in comparisonWords && first && second) {
    const dateWords = isDate(node.arguments[1]) ? dateComparisonWords[name] : undefined
    return `${first} ${dateWords ?? comparisonWords[name]} ${second}`
  }
  if (name !== 'AND' && name !== 'OR') return null
  const parts = node.arguments.map((argument) => conditionWords(argument, { isNested: true }))
  if (parts.includes(null)) return null
  const words = parts.join(` ${name.toLowerCase()} `)
  return isNested ? `(${words})` : words
}

function describeCondition(condition: string): string {
  try {
    return conditionWords(parseFormula(condition)) ?? condition
  } catch (error) {
    // A step that is switched off need not be valid.
    if (error instanceof FormulaError) return condition
    throw error
  }
}

const describeFormula = ({ name, text }: Formula): string => `${name} = ${text}`

function summaryDetails({ measures, time, period }: Summary): string[] {
  if (!period) return measures.map(describeFormula)
  const days = counted(period.outcomeDays, 'day')
  const span = period.cutoff === null ? `the last ${days}` : `${days} starting on ${period.cutoff}`
  return [
    `The outcome uses ${span} (dated by ${quoted(time ?? '')}):`,
    ...period.outcomes.map(describeFormula),
    `The features use the ${counted(period.historyDays, 'day')} before that:`,
    ...measures.map(describeFormula)
  ]
}

export const periodNouns: Record<PeriodUnit, string> = {
  row: 'row',
  number: 'period',
  hour: 'hour',
  day: 'day',
  week: 'week',
  month: 'month',
  quarter: 'quarter',
  year: 'year'
}

/** Describes an earlier value, as in "sales 1 month before". It also serves as the new column's name. */
export function describeEarlierValue(
  { column, back, window }: Omit<EarlierValue, 'name'>,
  unit: PeriodUnit
): string {
  const noun = periodNouns[unit]
  if (window === 1) return `${column} ${counted(back, noun)} before`
  const span =
    back === 1 ? `the last ${counted(window, noun)}` : `${back} to ${counted(back + window - 1, noun)} before`
  return `mean ${column} of ${span}`
}

function earlierWords({ time, unit, groups, values, ahead }: StepOf<'earlier'>): StepWords {
  const within = groups.length > 0 ? `, for each ${quotedList(groups)}` : ''
  const details = values.map((value) => {
    const words = describeEarlierValue(value, unit)
    return words === value.name ? words : `${value.name} = ${words}`
  })
  if (ahead > 0) details.push(`Adds rows for the next ${counted(ahead, periodNouns[unit])}`)
  return { title: `Add earlier values by ${quoted(time)}${within}`, details }
}

export function describeCorrection({ column, label, old, value }: Correction): string {
  const [before, after] = [old, value].map((text) => (text === '' ? 'missing' : quoted(text)))
  return `${column} of ${label}: from ${before} to ${after}`
}

function joinWords({ table, on, summary }: StepOf<'join'>): StepWords {
  const keys = on.map(({ own, other }) => (own === other ? quoted(own) : `${quoted(own)} = ${quoted(other)}`))
  const what = summary ? 'a summary of' : 'the columns of'
  return {
    title: `Add ${what} ${quoted(table)}, by ${listed(keys)}`,
    details: summary ? summaryDetails(summary) : []
  }
}

export function describeStep(step: Step): StepWords {
  const titled = (title: string): StepWords => ({ title, details: [] })
  switch (step.kind) {
    case 'formula':
      return { title: `Add the column ${quoted(step.name)}`, details: [step.text] }
    case 'where':
      return titled(`${step.keep ? 'Keep' : 'Leave out'} the rows where ${describeCondition(step.condition)}`)
    case 'selection':
      return titled(`${step.keep ? 'Keep' : 'Leave out'} the rows that were selected`)
    case 'distinct':
      return titled(
        step.columns.length > 0
          ? `Keep the first row for each ${quotedList(step.columns, MAX_NAMED)}`
          : 'Remove duplicate rows'
      )
    case 'rename': {
      const renames = step.renames.map(({ from, to }) => `${quoted(from)} to ${quoted(to)}`)
      return titled(`Rename ${listed(renames.slice(0, MAX_NAMED), renames.length)}`)
    }
    case 'remove':
      return titled(`Remove ${quotedList(step.columns, MAX_NAMED)}`)
    case 'correct':
      return {
        title: `Correct ${counted(step.corrections.length, 'cell')}`,
        details: step.corrections.map(describeCorrection)
      }
    case 'summarise':
      return { title: `Make one row per ${quotedList(step.keys)}`, details: summaryDetails(step.summary) }
    case 'join':
      return joinWords(step)
    case 'earlier':
      return earlierWords(step)
  }
}

/** Describes a step for a report or a model file, without any cell of the data. */
export function describeStepForOthers(step: Step): StepWords {
  const words = describeStep(step)
  return step.kind === 'correct' ? { ...words, details: [] } : words
}

/** Says how a step changed the table's size, as in "9,120 → 800 rows". */
export function describeEffect({ rowsBefore, rowsAfter, addedColumns }: StepEffect): string {
  const rows = counted(rowsAfter, 'row')
  const parts = [rowsBefore === rowsAfter ? rows : `${formatCount(rowsBefore)} → ${rows}`]
  if (addedColumns > 0) parts.push(counted(addedColumns, 'new column'))
  return parts.join(', ')
}

export function describeEffectInFull({ rowsBefore, rowsAfter, addedColumns }: StepEffect): string {
  const before = rowsBefore === rowsAfter ? '' : ` in place of ${formatCount(rowsBefore)}`
  const columns = addedColumns > 0 ? `, with ${counted(addedColumns, 'new column')}` : ''
  return `The result has ${counted(rowsAfter, 'row')}${before}${columns}.`
}

const spanWords = (from: number, end: number): string =>
  `${formatDate(from, false)} to ${formatDate(end - 1, false)}`

function describePeriod({ from, cutoff, to, undatedRows }: PeriodNote): string {
  const outcome = to > cutoff ? `, and the outcome from ${spanWords(cutoff, to)}` : ''
  const undated = undatedRows > 0 ? ` The step ignores ${counted(undatedRows, 'row')} without a date.` : ''
  return `The features come from ${spanWords(from, cutoff)}${outcome}.${undated}`
}

export function describeStepNote(note: StepNote): { message: string; isWarning: boolean } {
  const warning = (message: string): { message: string; isWarning: boolean } => ({ message, isWarning: true })
  switch (note.code) {
    case 'period':
      return { message: describePeriod(note), isWarning: note.undatedRows > 0 }
    case 'matched':
      if (note.rows === note.of) return { message: 'Every row found a match.', isWarning: false }
      return warning(
        `${formatCount(note.rows)} of ${counted(note.of, 'row')} found a match. The other ${formatCount(note.of - note.rows)} did not, such as ${listed(note.examples.map(quoted))}.`
      )
    case 'undefined':
      return warning(`The formula gives no value in ${counted(note.rows, 'row')}.`)
    case 'absent-level':
      return warning(describeAbsentLevel(note))
    case 'rows-gone':
      return warning(`The table no longer has ${formatCount(note.count)} of the selected rows.`)
    case 'stale-corrections':
      return warning(
        `${counted(note.count, 'correction')} no longer ${note.count === 1 ? 'applies' : 'apply'}, because the row is gone or its cell has changed.`
      )
    case 'no-earlier-value':
      return {
        message: `${quoted(note.column)} is missing in ${counted(note.rows, 'row')}, for lack of an earlier value.`,
        isWarning: false
      }
  }
}
