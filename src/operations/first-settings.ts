import { findNamed } from '#core/named'
import { editSettings } from '#core/settings/change'
import type { FitSettings } from '#core/settings/settings'
import { fitColumns } from '#core/settings/target-defaults'
import type { Table } from '#core/table/table'
import { findsOutliers } from '#core/tasks/by-task'
import { startingSettings } from './complete-settings'

export type TargetChoice = Pick<FitSettings, 'target' | 'task'>

/** What the window shows for a dataset at first. A choice of a column that the whole file lacks gives way to a guess. */
export function firstSettings(table: Table, datasetName: string, choice?: TargetChoice): FitSettings {
  const [usual, columns] = [startingSettings(table, datasetName, null), fitColumns(table)]
  const chosen =
    choice && (findsOutliers(choice) || findNamed(columns, choice.target)) ? choice : { target: usual.target }
  const change = { ...findNamed(columns, chosen.target)?.asTarget, ...chosen }
  return editSettings({ settings: usual, displaced: [] }, change, columns).settings
}
