import { type Choices, type DecidedSettings, decideSettings } from '#core/defaults/decide'
import { profileTable } from '#core/defaults/profile'
import { takenColumns } from '#core/settings/change'
import { checkSettings, defaultSettings } from '#core/settings/settings'
import { splitColumns } from '#core/splits/split'
import { columnNamed, type Table } from '#core/table/table'
import type { Work } from '#core/work'
import { withNamesOf } from './spelt-settings'

/** Checks the user's choices against the table, and decides all that they leave open. */
export async function completeSettings(table: Table, typed: Choices, work: Work): Promise<DecidedSettings> {
  const choices = withNamesOf(table, typed)
  const { split, features, transforms, ...rest } = { ...defaultSettings, ...choices }
  const named = [
    ...takenColumns({ ...rest, split }),
    ...splitColumns(split),
    ...features,
    ...transforms.map(({ column }) => column)
  ]
  for (const name of named) columnNamed(table, name)
  const { settings, reasons } = decideSettings(await profileTable(table, choices, work), choices)
  return { settings: checkSettings(settings), reasons }
}
