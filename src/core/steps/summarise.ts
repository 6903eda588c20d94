// Computes a summary's measures for groups of rows, and the step that makes one row for each key.
import { parseIsoDate } from '../formulas/terms'
import { minAndMax } from '../numeric/statistics'
import { quoted } from '../phrases'
import { groupRows } from '../table/group-rows'
import { levelTypeFor } from '../table/levels'
import { arraysOf, type Column, type Derivation, formatDate, hasLevels, type Table } from '../table/table'
import { NO_GROUP } from './aggregates'
import {
  badStep,
  bareColumn,
  derivationFrom,
  type NamedInput,
  neededColumn,
  type PeriodNote,
  pickCells,
  pickRows,
  type StepContext,
  type StepResult,
  withNewColumns
} from './context'
import { computeMeasure } from './measures'
import type { Period, StepOf, Summary } from './step'

/** The first day of some dates, and the day after their last. Returns null if all are missing. */
export function spanOfDays(times: Float64Array): { start: number; end: number; undatedRows: number } | null {
  const [min, max] = minAndMax(times)
  let undatedRows = 0
  for (let row = 0; row < times.length; row++) if (Number.isNaN(times[row])) undatedRows++
  return max < min ? null : { start: Math.floor(min), end: Math.floor(max) + 1, undatedRows }
}

export function timesIn(table: NamedInput, name: string): Float64Array {
  const column = neededColumn(table, name)
  if (hasLevels(column))
    throw badStep(`${quoted(column.name)} holds text, so it cannot put the rows in order. Read it as dates.`)
  return column.values
}

/** Places a period on a table's dates. Returns null if the summary has none. */
function placePeriod(table: NamedInput, { time, period }: Summary, context: StepContext): PeriodNote | null {
  if (!period) return null
  const column = time === null ? null : neededColumn(table, time)
  const span = column?.type === 'date' ? spanOfDays(column.values) : null
  if (!span) throw badStep('To split the rows at a date, choose a column that holds dates.')
  const cutoff = context.isForPrediction ? span.end : cutoffOf(period, span.end)
  if (cutoff <= span.start || (cutoff >= span.end && !context.isForPrediction)) {
    const [first, last, day] = [span.start, span.end - 1, cutoff].map((days) => formatDate(days, false))
    throw badStep(`The rows run from ${first} to ${last}, so they cannot be split at ${day}.`)
  }
  const from = Math.max(span.start, cutoff - period.historyDays)
  const to = Math.min(span.end, cutoff + period.outcomeDays)
  const lackingDays = period.historyDays - (cutoff - from)
  return { code: 'period', from, cutoff, to, lackingDays, undatedRows: span.undatedRows }
}

function cutoffOf({ cutoff, outcomeDays }: Period, end: number): number {
  return (cutoff === null ? null : parseIsoDate(cutoff)) ?? end - outcomeDays
}

/** Takes the rows whose times lie outside a span out of their groups. */
function within(groupOfRow: Int32Array, times: Float64Array, [from, to]: [number, number]): Int32Array {
  const kept = new Int32Array(groupOfRow.length)
  for (let row = 0; row < kept.length; row++)
    kept[row] = times[row] >= from && times[row] < to ? groupOfRow[row] : NO_GROUP
  return kept
}

export interface SummaryResult {
  /** Each column has one row for each group. */
  columns: Column[]
  /** The group of each row that the measures cover, which leaves out the rows outside a period's history. */
  measuredGroups: Int32Array
  notes: PeriodNote[]
}

export async function summariseGroups(
  table: NamedInput,
  groups: { groupOfRow: Int32Array; groupCount: number },
  summary: Summary,
  context: StepContext
): Promise<SummaryResult> {
  const { memo, work } = context
  const times = summary.time === null ? null : timesIn(table, summary.time)
  const placed = placePeriod(table, summary, context)
  const groupsIn = (span: [number, number]): Int32Array =>
    times
      ? memo.get([groups.groupOfRow, times], span, () => within(groups.groupOfRow, times, span))
      : groups.groupOfRow
  const columns: Column[] = []

  async function addMeasures(
    measures: Summary['measures'],
    groupOfRow: Int32Array,
    describe: (inputs: string[]) => Derivation
  ): Promise<void> {
    const grouping = { groupOfRow, groupCount: groups.groupCount, times }
    for (const measure of measures) {
      const { column, inputs } = computeMeasure(measure, {
        table,
        grouping,
        cutoff: placed?.cutoff ?? null,
        memo
      })
      columns.push({ ...column, derived: describe(inputs) })
      await work.checkpoint()
    }
  }

  if (!placed) {
    await addMeasures(summary.measures, groups.groupOfRow, (inputs) => derivationFrom(table, inputs))
    return { columns, measuredGroups: groups.groupOfRow, notes: [] }
  }
  // The features and the outcomes read different rows, so neither is computed from the other.
  const history = groupsIn([placed.from, placed.cutoff])
  await addMeasures(summary.measures, history, (inputs) => ({ ...derivationFrom(table, inputs), inputs: [] }))
  if (!context.isForPrediction) {
    const outcomes = summary.period?.outcomes ?? []
    await addMeasures(outcomes, groupsIn([placed.cutoff, placed.to]), () => ({ inputs: [], isOutcome: true }))
  }
  return { columns, measuredGroups: history, notes: [placed] }
}

function keyColumn(table: Table, key: Column, cells: Column, isOnlyKey: boolean): Column {
  const column = bareColumn(cells, key.name)
  const derived = { ...derivationFrom(table, [key.name]), isKey: isOnlyKey }
  derived.inputs = derived.inputs.filter((name) => name !== key.name)
  return hasLevels(column) ? { ...column, type: levelTypeFor(column), derived } : { ...column, derived }
}

/** Lists the groups that have at least one row. */
function occupiedGroups(groupOfRow: Int32Array, groupCount: number): Int32Array {
  const isOccupied = new Uint8Array(groupCount)
  for (let row = 0; row < groupOfRow.length; row++)
    if (groupOfRow[row] !== NO_GROUP) isOccupied[groupOfRow[row]] = 1
  return Int32Array.from(isOccupied.keys()).filter((group) => isOccupied[group])
}

/** With a period, only the keys that occur in its history get a row, since the others were unknown at the cutoff. */
export async function summariseRows(
  table: Table,
  step: StepOf<'summarise'>,
  context: StepContext
): Promise<StepResult> {
  const { memo } = context
  const keys = step.keys.map((name) => neededColumn(table, name))
  const { groupOfRow, firstRows } = memo.get(keys.flatMap(arraysOf), 'groups', () =>
    groupRows(keys, table.rowCount)
  )
  const groupCount = firstRows.length
  const summarised = await summariseGroups(table, { groupOfRow, groupCount }, step.summary, context)
  const keyColumns = keys.map((key) =>
    keyColumn(table, key, pickCells(key, firstRows, memo), keys.length === 1)
  )
  const everyKey = withNewColumns({ rowCount: groupCount, columns: [] }, [
    ...keyColumns,
    ...summarised.columns
  ])
  const { measuredGroups, notes } = summarised
  if (!step.summary.period) return { table: everyKey }
  const known = memo.get([measuredGroups], 'occupied', () => occupiedGroups(measuredGroups, groupCount))
  return { table: pickRows(everyKey, known, memo), notes }
}
