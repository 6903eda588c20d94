// The step that a dialog starts with. It follows from what the table's values suggest.
import type { TableOutline } from '#contract/steps'
import { findNamed, without } from '#core/named'
import type { EarlierValue, Period, PeriodUnit, Step, StepKind, Summary } from '#core/steps/step'
import { usualOutcomeDays } from '#core/steps/suggest'
import type { Formula } from '#core/table/table'
import { measureOf } from '#presentation/measures'
import { describeEarlierValue } from '#presentation/steps'

/** The kinds of step that have a dialog. A selection is made in the table, and has nothing to edit. */
export type DialogKind = Exclude<StepKind, 'selection'>

const MAX_SUGGESTED_AMOUNTS = 4
const MAX_SUGGESTED_CATEGORIES = 3
/** The commonest level of a column with more levels than this would make a poor feature. */
const MAX_SUGGESTED_LEVELS = 50
const USUAL_WINDOWS: Partial<Record<PeriodUnit, number>> = { hour: 24, day: 7, week: 4, quarter: 4 }
const USUAL_WINDOW = 3

export function usualSummary({ columns, hints }: TableOutline, keys: string[]): Summary {
  const amounts = without(hints.amounts, keys).slice(0, MAX_SUGGESTED_AMOUNTS)
  const categories = without(columns, keys)
    .filter(
      ({ type, levelCount = 0 }) =>
        type === 'category' && levelCount > 1 && levelCount <= MAX_SUGGESTED_LEVELS
    )
    .slice(0, MAX_SUGGESTED_CATEGORIES)
  const measures = [
    measureOf('rows'),
    ...amounts.flatMap((name) => [measureOf('sum', name), measureOf('average', name)]),
    ...categories.map(({ name }) => measureOf('mode', name))
  ]
  return { measures, time: hints.time, period: null }
}

/** The measures of how long ago things happened, which a cutoff makes possible. */
export function recencyMeasures(time: string): Formula[] {
  return [measureOf('sinceLatest', time), measureOf('sinceFirst', time)]
}

export function usualPeriod(span: { start: number; end: number }): Period {
  const outcomeDays = usualOutcomeDays(span)
  const historyDays = Math.max(1, span.end - outcomeDays - span.start)
  return { cutoff: null, outcomeDays, historyDays, outcomes: [measureOf('stopped')] }
}

export function earlierValue(value: Omit<EarlierValue, 'name'>, unit: PeriodUnit): EarlierValue {
  return { ...value, name: describeEarlierValue(value, unit) }
}

/** `column` is the one that the user started from, or else the target. */
export function newStep(kind: DialogKind, outline: TableOutline, column: string | null): Step {
  const { columns, hints } = outline
  const chosen = findNamed(columns, column)?.name
  switch (kind) {
    case 'formula':
      return { kind, name: '', text: '' }
    case 'where':
      return { kind, condition: '', keep: true }
    case 'distinct':
      return { kind, columns: [] }
    case 'rename':
      return { kind, renames: [{ from: chosen ?? columns[0].name, to: chosen ?? columns[0].name }] }
    case 'remove':
      return { kind, columns: [] }
    case 'correct':
      return { kind, corrections: [] }
    case 'summarise': {
      const keys = [hints.subject ?? columns[0].name]
      return { kind, keys, summary: usualSummary(outline, keys) }
    }
    case 'join':
      return { kind, table: '', on: [], omitted: [], summary: null }
    case 'earlier': {
      const { time, unit, series, amounts } = hints
      const source = findNamed(amounts, chosen) ?? amounts.at(-1) ?? columns[0].name
      const windows = [1, USUAL_WINDOWS[unit] ?? USUAL_WINDOW]
      const values = windows.map((window) => earlierValue({ column: source, back: 1, window }, unit))
      return { kind, time: time ?? '', unit, groups: series, values, ahead: 0 }
    }
  }
}

/** Says what a step still lacks before it can be tried, or returns null. */
export function whatIsLacking(step: Step): string | null {
  switch (step.kind) {
    case 'formula':
      return step.text.trim() ? null : 'Type [ to choose a column, or type the first letters of a function.'
    case 'where':
      return step.condition.trim()
        ? null
        : 'Type a condition, such as [amount] > 0. Type [ to choose a column.'
    case 'rename':
      return step.renames.every(({ from, to }) => to.trim() && to !== from) ? null : 'Type the new name.'
    case 'remove':
      return step.columns.length > 0 ? null : 'Choose the columns to remove.'
    case 'summarise':
      return step.keys.length > 0 ? null : 'Choose a column to group by, such as the customer.'
    case 'join':
      if (step.table === '') return 'Choose the other table.'
      return step.on.length > 0 ? null : 'Choose the columns on which the two tables match.'
    case 'earlier':
      return step.time === '' ? 'Choose the column that puts the rows in order.' : null
    default:
      return null
  }
}
