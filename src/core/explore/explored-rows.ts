import type { TrainingRows } from '../relevance/training-rows'
import type { FitSettings } from '../settings/settings'
import { holdoutSplit } from '../splits/split'
import { allRows, type Table } from '../table/table'
import type { Target } from '../tasks/target'
import { readTarget } from '../tasks/tasks'

/** The settings that determine the target and the split into training and held-out rows. */
export type HoldoutSettings = Pick<
  FitSettings,
  'target' | 'task' | 'extremes' | 'holdout' | 'seed' | 'split'
> &
  Partial<Pick<FitSettings, 'positive'>>

/** The rows that an Explore view may use: the training rows if there is a target, and otherwise all rows. */
export interface ExploredRows {
  table: Table
  target: Target | null
  rows: Int32Array
}

export function trainingRowsOf(table: Table, settings: HoldoutSettings): TrainingRows {
  const target = readTarget(table, { positive: null, ...settings })
  return { table, target, rows: holdoutSplit(table, target, settings).train }
}

export function wholeTable(table: Table): ExploredRows {
  return { table, target: null, rows: allRows(table.rowCount) }
}
