// Proposes what a step's dialog starts with: the key of a join, what a row stands for, and the period of a series.
import { namesSubject, wordsOf } from '../defaults/column-names'
import { holdsWholeNumbers, identifiesRows } from '../defaults/exclusion'
import { lettersOf, nameSimilarity } from '../formulas/nearest-name'
import { groupByColumn, groupRows } from '../table/group-rows'
import { type Column, hasLevels, type Table, type ValueColumn } from '../table/table'
import { headOf } from '../table/take-rows'
import { timelineOf } from './earlier'
import { distinctTexts, lenientKey } from './match-keys'
import { unitsFor } from './periods'
import type { PeriodUnit, StepOf } from './step'
import { spanOfDays } from './summarise'

/** Only the first columns and rows of a large table are looked at. */
const MAX_COLUMNS = 60
const MAX_ROWS = 200_000
const MAX_TRIED_VALUES = 1000
/** The least share of one side's values that the other side must have, for a pair to be part of a key. */
const MIN_MATCHED_SHARE = 0.5
/** A series is regular in a unit if this share of its neighbouring rows are exactly one period apart. */
const MIN_REGULAR_SHARE = 0.6
const TIME_NAME = /(^| )(year|period|week|month|day|time|step)( |$)/

type KeyNames = StepOf<'join'>['on'][number]

interface KeyCandidate {
  name: string
  values: Set<string>
  /** The values that are looked for in the other table. */
  tried: string[]
  /** The number of distinct values, as a share of the rows. */
  uniqueness: number
}

const couldBeKey = (column: Column): boolean => column.type !== 'number' || holdsWholeNumbers(column)

function keyCandidates(table: Table): KeyCandidate[] {
  const { rowCount, columns } = headOf(table, MAX_ROWS)
  return columns
    .slice(0, MAX_COLUMNS)
    .filter(couldBeKey)
    .map((column) => {
      const texts = distinctTexts(column).texts.slice(0, MAX_ROWS)
      // The other column's type is not yet known, so both case and leading zeros are ignored.
      const values = new Set(texts.map((text) => lenientKey(lenientKey(text, false), true)))
      values.delete('')
      return {
        name: column.name,
        values,
        tried: [...values].slice(0, MAX_TRIED_VALUES),
        uniqueness: values.size / rowCount
      }
    })
}

function shareFoundIn({ tried }: KeyCandidate, other: KeyCandidate): number {
  return tried.filter((value) => other.values.has(value)).length / Math.max(1, tried.length)
}

/** The column "customer" or "customer id" also goes with the column "id" of a table named "customers". */
function namesAgree(own: string, other: string, otherTable: string): number {
  const refersToTable = Math.max(
    nameSimilarity(own, otherTable),
    nameSimilarity(own, `${otherTable} ${other}`)
  )
  return Math.max(nameSimilarity(own, other), namesSubject(other) ? refersToTable : 0)
}

/** Suggests the columns on which two tables match. Returns none if no pair of columns has a value in common. */
export function suggestKey(own: Table, other: Table, otherName: string): KeyNames[] {
  const otherCandidates = keyCandidates(other)
  const pairs = keyCandidates(own).flatMap((first) =>
    otherCandidates.map((second) => {
      const shares = [shareFoundIn(first, second), shareFoundIn(second, first)]
      // Small counts such as 1 to 5 all occur among any row numbers, so a match in one direction is not enough.
      const overlap = Math.sqrt(shares[0] * shares[1])
      const uniqueness = Math.max(first.uniqueness, second.uniqueness)
      const agreement = namesAgree(first.name, second.name, otherName)
      const score = Math.sqrt(overlap) * (0.25 + uniqueness + agreement ** 2)
      return { own: first.name, other: second.name, share: Math.max(...shares), uniqueness, score }
    })
  )
  const [best] = pairs.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)
  if (!best) return []
  // If neither table has each value once, the key may have several columns, such as a shop and a date.
  const isNamesake = (pair: typeof best): boolean =>
    pair !== best && lettersOf(pair.own) === lettersOf(pair.other) && pair.share >= MIN_MATCHED_SHARE
  const key = best.uniqueness < 1 ? [best, ...pairs.filter(isNamesake)] : [best]
  const isUniqueIn = (table: Table, names: string[]): boolean => {
    const columns = table.columns.filter(({ name }) => names.includes(name))
    return groupRows(columns, table.rowCount).firstRows.length === table.rowCount
  }
  const otherNames = key.map((pair) => pair.other)
  const length = key.findIndex((_, at) => isUniqueIn(other, otherNames.slice(0, at + 1))) + 1
  return key.slice(0, Math.max(1, length)).map((pair) => ({ own: pair.own, other: pair.other }))
}

/** What a table's values suggest for the steps that group its rows. */
export interface TableHints {
  /** The column that names what several rows have in common, such as a customer. */
  subject: string | null
  time: string | null
  /** The columns that identify one time series, such as a shop. Empty if the table is a single series. */
  series: string[]
  unit: PeriodUnit
  /** The columns of numbers that are amounts, and not codes. */
  amounts: string[]
  /** For each column of dates, its first day and the day after its last. */
  spans: { name: string; start: number; end: number }[]
}

/** Finds the longest unit in which a series has a row for nearly every period. If there is none, rows are counted. */
export function suggestUnit(time: ValueColumn, keys: Column[]): PeriodUnit {
  const groupsOfRows = groupRows(keys, time.values.length)
  const isRegular = (unit: PeriodUnit): boolean => {
    const { rows, groups, periods } = timelineOf(time.values, groupsOfRows, unit)
    let neighbourCount = 0
    let regularCount = 0
    for (let at = 1; at < rows.length; at++) {
      if (groups[at] !== groups[at - 1] || time.values[rows[at]] === time.values[rows[at - 1]]) continue
      neighbourCount++
      if (periods[at] - periods[at - 1] === 1) regularCount++
    }
    return neighbourCount > 0 && regularCount >= MIN_REGULAR_SHARE * neighbourCount
  }
  return unitsFor(time.type).find(isRegular) ?? 'row'
}

export function tableHints(table: Table): TableHints {
  const head = headOf(table, MAX_ROWS)
  const columns = head.columns.slice(0, MAX_COLUMNS)
  const repeats = (column: Column): boolean => {
    const count = groupByColumn(column).firstRows.length
    return count > 1 && count < head.rowCount
  }
  const repeating = columns.filter(
    (column) => column.type !== 'date' && couldBeKey(column) && repeats(column)
  )
  const labels = repeating.filter((column) => hasLevels(column) || namesSubject(column.name))
  const subject = labels.find(({ name }) => namesSubject(name)) ?? labels.at(0)
  const values = columns.filter((column) => !hasLevels(column))
  const time =
    values.find(({ type }) => type === 'date') ?? values.find(({ name }) => TIME_NAME.test(wordsOf(name)))

  const occursOnceWithin = (keys: Column[]): boolean =>
    time !== undefined && groupRows([time, ...keys], head.rowCount).firstRows.length === head.rowCount
  const candidates = [[], ...labels.map((label) => [label]), labels.slice(0, 2)]
  const series = candidates.find(occursOnceWithin) ?? (subject ? [subject] : [])
  const isAmount = (column: Column): boolean =>
    column.type === 'number' && column !== time && !namesSubject(column.name) && !identifiesRows(head, column)
  return {
    subject: subject?.name ?? null,
    time: time?.name ?? null,
    series: series.map(({ name }) => name),
    unit: time ? suggestUnit(time, series) : 'row',
    amounts: columns.filter(isAmount).map(({ name }) => name),
    spans: table.columns.flatMap((column) => {
      const span = column.type === 'date' ? spanOfDays(column.values) : null
      return span ? [{ name: column.name, start: span.start, end: span.end }] : []
    })
  }
}

/** By default an outcome covers the last quarter of the rows' days, but no more than this. */
const MAX_OUTCOME_DAYS = 90

export function usualOutcomeDays({ start, end }: { start: number; end: number }): number {
  return Math.max(1, Math.min(MAX_OUTCOME_DAYS, Math.round((end - start) / 4)))
}
