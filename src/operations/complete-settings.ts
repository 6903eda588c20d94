import { type Choices, type DecidedSettings, decideSettings } from '#core/defaults/decide'
import { profileTable } from '#core/defaults/profile'
import { takenColumns } from '#core/settings/change'
import { checkSettings, defaultSettings, type FitSettings } from '#core/settings/settings'
import { splitColumns } from '#core/splits/split'
import { columnNamed, type Table } from '#core/table/table'
import type { Work } from '#core/work'
import { respellColumns } from './respell-columns'

/** Checks the user's choices against the table, and fills in the defaults for all other settings. */
export async function completeSettings(table: Table, typed: Choices, work: Work): Promise<DecidedSettings> {
  const choices = respellColumns(table, typed)
  checkColumnsExist(table, { ...defaultSettings, ...choices })
  const profile = await profileTable(table, choices, work)
  const { settings, reasons } = decideSettings(profile, choices)
  return { settings: checkSettings(settings), reasons }
}

function checkColumnsExist(table: Table, settings: FitSettings): void {
  const names = [
    ...takenColumns(settings),
    ...splitColumns(settings.split),
    ...settings.features,
    ...settings.transforms.map(({ column }) => column)
  ]
  // `columnNamed` throws if the table has no such column.
  for (const name of names) columnNamed(table, name)
}
