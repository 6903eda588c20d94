// Prepends a dataset's rows to the new rows that are scored, if a step needs earlier periods, as a lag does.
import { findNamed } from '../named'
import { allRows, hasLevels, type Table, type ValueColumn } from '../table/table'
import { takeRows } from '../table/take-rows'
import { appendRows } from '../update/append'
import { findColumn } from './context'
import { nameInFile } from './follow-renames'
import { calendars } from './periods'
import { activeSteps, type Step, type StepOf } from './step'

export interface Continuation {
  /** The dataset's rows from before the new ones, and then the new ones. */
  table: Table
  /** The steps to run on them. */
  steps: Step[]
  /** Keeps the rows of the steps' result that are to be scored. */
  newRowsOf(result: Table): Table
}

function timeOf(step: Step): string | null {
  if (step.kind === 'earlier') return step.time
  return step.kind === 'summarise' && step.summary.period ? step.summary.time : null
}

/** Finds a step's time column in the files. If an earlier step computes it, guesses the first column of dates. */
function timeInFiles(table: Table, name: string): ValueColumn | undefined {
  const named = findColumn(table, name)
  return named && !hasLevels(named) ? named : table.columns.find((column) => column.type === 'date')
}

function rowsFrom(
  result: Table,
  { time, unit }: StepOf<'earlier'>,
  start: ValueColumn,
  first: number
): Table {
  const column = findColumn(result, time)
  if (!column || hasLevels(column) || column.type !== start.type) return result
  const periodOf = unit === 'row' ? (value: number): number => value : calendars[unit].periodOf
  const rows = allRows(result.rowCount).filter((row) => !(periodOf(column.values[row]) < periodOf(first)))
  return takeRows(result, rows)
}

/** `loadHistory` gives the dataset's rows before any step. It is called only if a step looks back. */
export async function continueHistory(
  incoming: Table,
  steps: Step[],
  loadHistory: () => Promise<Table>
): Promise<Continuation> {
  const alone = { table: incoming, steps, newRowsOf: (result: Table): Table => result }
  const lookingBack = activeSteps(steps).findLast((step) => timeOf(step) !== null)
  const time = lookingBack && timeInFiles(incoming, nameInFile(steps, timeOf(lookingBack) ?? ''))
  if (!lookingBack || !time) return alone
  const history = await loadHistory()
  const earlierTime = findNamed(history.columns, time.name)
  if (!earlierTime || hasLevels(earlierTime)) return alone

  const first = time.values.reduce((min, value) => (value < min ? value : min), Infinity)
  const earlierRows = allRows(history.rowCount).filter((row) => earlierTime.values[row] < first)
  const table = appendRows([takeRows(history, earlierRows), incoming])
  if (lookingBack.kind !== 'earlier') return { ...alone, table }

  // A file that lacks a lagged column already lists the periods to forecast, so the step must not add rows for more.
  const lacksLaggedColumn = lookingBack.values.some(({ column }) => {
    const name = nameInFile(steps, column)
    return findColumn(history, name) && !findColumn(incoming, name)
  })
  return {
    table,
    steps: steps.map((step) => (step === lookingBack && lacksLaggedColumn ? { ...step, ahead: 0 } : step)),
    newRowsOf: (result) => rowsFrom(result, lookingBack, time, first)
  }
}
