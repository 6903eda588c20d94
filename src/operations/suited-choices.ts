// Adapts choices made for one table to another table: a later version of it, or a different dataset.
import type { Choices } from '#core/defaults/decide'
import { reopenSettings } from '#core/defaults/edit-choices'
import { defaultTarget } from '#core/defaults/guess-target'
import { suits } from '#core/features/transform'
import { among, findNamed, without } from '#core/named'
import { defaultSettings, type SettingName } from '#core/settings/settings'
import { carrySettingsTo } from '#core/settings/tuned'
import { splitColumns } from '#core/splits/split'
import { allRows, cellAt, columnNamed, hasLevels, type Table } from '#core/table/table'
import { isRegression, needsTarget } from '#core/tasks/by-task'

/**
 * Removes the choices that refer to columns or classes not in `table`. If the target is absent, returns only a
 * guessed target.
 */
export function adaptChoices(table: Table, datasetName: string, earlier: Choices | null): Choices {
  if (!earlier || !suitsTarget(table, earlier)) return { target: defaultTarget(table, datasetName) }

  const choices = reopenSettings(earlier, unsuitedSettings(table, earlier))
  if (choices.features) choices.features = among(choices.features, table.columns)
  if (choices.transforms)
    choices.transforms = choices.transforms.filter((transform) => {
      const column = findNamed(table.columns, transform.column)
      return column && suits(transform, column.type)
    })
  if (Array.isArray(choices.classWeights))
    choices.classWeights = among(choices.classWeights, distinctCells(table, choices.target))
  if (choices.tuned) choices.tuned = carrySettingsTo(table, { ...defaultSettings, ...choices }).tuned
  return choices
}

function suitsTarget(table: Table, choices: Choices): boolean {
  if (choices.target === '' && !needsTarget(choices)) return true
  return findNamed(table.columns, choices.target) !== undefined
}

function unsuitedSettings(table: Table, choices: Choices): SettingName[] {
  const { target, task, split, positive } = choices
  const names: SettingName[] = []
  if (split && without(splitColumns(split), table.columns).length > 0) names.push('split')
  for (const name of ['weightBy', 'benefitBy', 'costBy'] as const)
    if (choices[name] && findNamed(table.columns, choices[name])?.type !== 'number') names.push(name)
  if (positive && !distinctCells(table, target).includes(positive)) names.push('positive')
  if (task && isRegression({ task }) && hasLevels(columnNamed(table, target))) names.push('task', 'goal')
  return names
}

/** Returns a column's distinct values as strings, which is the form that class names have. */
function distinctCells(table: Table, name: string): string[] {
  const column = findNamed(table.columns, name)
  if (!column) return []
  const cells = Array.from(allRows(table.rowCount), (row) => String(cellAt(column, row)))
  return [...new Set(cells)]
}
