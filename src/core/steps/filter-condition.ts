// Writes the Data tab's filters as a condition, so that they can become a step.
import type { Filter } from '../explore/filter'
import { bracketed } from '../formulas/tokens'
import { findNamed } from '../named'
import { type Column, formatDate } from '../table/table'

const text = (value: string): string => `"${value.replaceAll('"', '""')}"`

function combine(name: 'AND' | 'OR', conditions: string[]): string {
  return conditions.length === 1 ? conditions[0] : `${name}(${conditions.join(', ')})`
}

function conditionOf({ column: name, test, negated }: Filter, isDate: boolean): string {
  const column = bracketed(name)
  const negatedIfAsked = (condition: string): string => (negated ? `NOT(${condition})` : condition)
  switch (test.kind) {
    case 'missing':
      return negatedIfAsked(`ISBLANK(${column})`)
    case 'contains':
      return negatedIfAsked(`ISNUMBER(SEARCH(${text(test.text.replace(/[*?~]/g, '~$&'))}, ${column}))`)
    case 'among': {
      const comparisons = test.levels.map((level) => `${column} ${negated ? '<>' : '='} ${text(level)}`)
      return combine(negated ? 'AND' : 'OR', comparisons)
    }
    case 'between': {
      const value = (number: number): string => (isDate ? text(formatDate(number, false)) : String(number))
      const ends: string[] = []
      if (test.from !== null) ends.push(`${column} ${negated ? '<' : '>='} ${value(test.from)}`)
      // A range of dates includes the whole of its last day.
      if (test.to !== null && isDate) ends.push(`${column} ${negated ? '>=' : '<'} ${value(test.to + 1)}`)
      if (test.to !== null && !isDate) ends.push(`${column} ${negated ? '>' : '<='} ${value(test.to)}`)
      // A negated filter also keeps the rows whose value is missing.
      return negated ? combine('OR', [...ends, `ISBLANK(${column})`]) : combine('AND', ends)
    }
  }
}

/** Returns the condition that holds for the rows that pass all the filters. */
export function filterCondition(filters: Filter[], columns: Pick<Column, 'name' | 'type'>[]): string {
  const isDate = ({ column }: Filter): boolean => findNamed(columns, column)?.type === 'date'
  return combine(
    'AND',
    filters.map((filter) => conditionOf(filter, isDate(filter)))
  )
}
