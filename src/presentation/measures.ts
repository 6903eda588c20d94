// The measures that the window offers in words, and the formula behind each.
import { bracketed } from '#core/formulas/tokens'
import type { ColumnType, Formula } from '#core/table/table'

export interface MeasureForm {
  label: string
  /** The types of column that it takes. Empty if it takes no column. */
  types: ColumnType[]
  /** True if it makes sense only where the rows are split at a date. */
  needsCutoff?: boolean
  /** `column` is in brackets. */
  text(column: string): string
  name(column: string): string
}

const ANY: ColumnType[] = ['number', 'date', 'category', 'text']

function ofColumn(label: string, aggregate: string, types: ColumnType[], word: string): MeasureForm {
  return { label, types, text: (column) => `${aggregate}(${column})`, name: (column) => `${word} ${column}` }
}

function daysSince(which: 'latest' | 'first', aggregate: string): MeasureForm {
  return {
    label: `Days since the ${which}`,
    types: ['date'],
    needsCutoff: true,
    text: (column) => `DAYS(CUTOFF(), ${aggregate}(${column}))`,
    name: () => `days since ${which}`
  }
}

function ofRows(label: string, text: string, name: string, needsCutoff = false): MeasureForm {
  return { label, types: [], needsCutoff, text: () => text, name: () => name }
}

export const measureForms = {
  rows: ofRows('Number of rows', 'COUNT()', 'rows'),
  sum: ofColumn('Sum of', 'SUM', ['number'], 'total'),
  average: ofColumn('Average of', 'AVERAGE', ['number', 'date'], 'average'),
  median: ofColumn('Median of', 'MEDIAN', ['number', 'date'], 'median'),
  min: ofColumn('Min of', 'MIN', ['number', 'date'], 'min'),
  max: ofColumn('Max of', 'MAX', ['number', 'date'], 'max'),
  first: ofColumn('First', 'FIRST', ANY, 'first'),
  last: ofColumn('Latest', 'LAST', ANY, 'latest'),
  mode: ofColumn('Commonest', 'MODE', ANY, 'usual'),
  distinct: ofColumn('Number of different', 'DISTINCT', ANY, 'different'),
  count: ofColumn('Number of values in', 'COUNT', ANY, 'values in'),
  sinceLatest: daysSince('latest', 'MAX'),
  sinceFirst: daysSince('first', 'MIN'),
  stopped: ofRows('Has no rows (yes or no)', 'IF(COUNT() = 0, "yes", "no")', 'stopped', true),
  returned: ofRows('Has rows (yes or no)', 'IF(COUNT() > 0, "yes", "no")', 'came back', true)
} satisfies Record<string, MeasureForm>

export type MeasureFormName = keyof typeof measureForms

export function measureOf(form: MeasureFormName, column = ''): Formula {
  const { name, text } = measureForms[form]
  return { name: name(column), text: text(bracketed(column)) }
}

/** Recognises a measure's formula as one of the forms. Returns null for any other formula. */
export function formOfMeasure(text: string): { form: MeasureFormName; column: string } | null {
  const column = /\[((?:[^\]]|\]\])*)\]/.exec(text)?.[1].replaceAll(']]', ']') ?? ''
  const form = (Object.keys(measureForms) as MeasureFormName[]).find(
    (name) => measureOf(name, column).text === text
  )
  return form ? { form, column } : null
}
