// Joins a file of keys and true values to rows that were scored earlier.
import { MarginError } from '#core/errors'
import { noMemo } from '#core/memo'
import { without } from '#core/named'
import { quoted, quotedList } from '#core/phrases'
import { findColumn } from '#core/steps/context'
import { joinTable } from '#core/steps/join'
import { suggestKey } from '#core/steps/suggest'
import { allRows, cellAt, type Column, MAX_NAMES_LISTED, type Table } from '#core/table/table'
import type { Work } from '#core/work'

export interface JoinedOutcomes {
  /** The names of the key's columns among the scored rows. */
  key: string[]
  /** The outcome of each scored row, as text. It is empty where none was found. */
  cells: string[]
}

function noOutcomes(message: string): MarginError {
  return new MarginError('no-outcomes', message)
}

/** The outcome is the column that has the target's name, or else the only one that is not part of the key. */
export async function joinOutcomes(
  scored: Table,
  outcomes: Table & { name: string },
  target: string,
  work: Work
): Promise<JoinedOutcomes> {
  const named = findColumn(outcomes, target)
  const own = { ...scored, columns: without(scored.columns, [target]) }
  const on = suggestKey(
    own,
    { ...outcomes, columns: without(outcomes.columns, named ? [named] : []) },
    outcomes.name
  )
  if (on.length === 0)
    throw noOutcomes(
      `${quoted(outcomes.name)} shares no key with the scored rows. It needs a column such as an id that they have too.`
    )
  const keyNames = on.map(({ other }) => other)
  const others = without(outcomes.columns, keyNames)
  const outcome: Column | undefined = named ?? (others.length === 1 ? others[0] : undefined)
  if (!outcome) {
    const names = outcomes.columns.map(({ name }) => name)
    throw noOutcomes(
      `Margin cannot tell which column of ${quoted(outcomes.name)} holds the true values. ` +
        `Name it ${quoted(target)}. The columns are ${quotedList(names, MAX_NAMES_LISTED)}.`
    )
  }

  const omitted = without(others, [outcome]).map(({ name }) => name)
  const context = { tables: new Map([[outcomes.name, outcomes]]), memo: noMemo, work }
  const { table } = await joinTable(
    own,
    { kind: 'join', table: outcomes.name, on, omitted, summary: null },
    context
  )
  const joined = table.columns[table.columns.length - 1]
  const cells = Array.from(allRows(table.rowCount), (row) => String(cellAt(joined, row) ?? ''))
  return { key: on.map(({ own }) => own), cells }
}
