import { columnNameResolver } from '#core/predict/match-columns'
import type { FitSettings } from '#core/settings/settings'
import { withSplitNames } from '#core/splits/split'
import type { Table } from '#core/table/table'

/** Replaces each column name in the settings with the table's spelling, ignoring case and surrounding spaces. */
export function respellColumns<Settings extends Partial<FitSettings>>(
  table: Table,
  settings: Settings
): Settings {
  const respell = columnNameResolver(table.columns.map(({ name }) => name))
  const { target, features, transforms, split } = settings
  const result = { ...settings }
  if (target !== undefined) result.target = respell(target)
  if (features) result.features = features.map(respell)
  if (transforms)
    result.transforms = transforms.map((transform) => ({ ...transform, column: respell(transform.column) }))
  if (split) result.split = withSplitNames(split, respell)
  return result
}
