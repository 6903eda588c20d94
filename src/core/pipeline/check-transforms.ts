import { featuresByLevel } from '../features/codes'
import { makesCategory, type Transform } from '../features/transform'
import { among, placeOf } from '../named'
import { counted, quotedList } from '../phrases'
import { badSettings, type FitSettings } from '../settings/settings'
import { columnNamed, hasLevels, type Table } from '../table/table'
import { isRegression } from '../tasks/by-task'
import type { Target } from '../tasks/target'

/** Refuses what the target cannot have, and a merge or an order that names none of its column's levels. */
export function checkTransforms(table: Table, target: Target, { transforms, features }: FitSettings): void {
  for (const transform of transforms) {
    const refuse = (message: string): never => {
      const others = transforms.filter((other) => other !== transform)
      throw badSettings(message, { label: 'Drop the transform', change: { transforms: others } })
    }
    const { column: name, kind } = transform
    if (name === target.name) {
      if (kind !== 'log') refuse(`“${name}” is the target, and its only transform is “log”.`)
      if (!isRegression(target))
        return refuse(
          `A logarithm is for a target that is a number, and “${name}” is being predicted as classes.`
        )
      const negative = target.rows.filter((row) => target.values[row] < 0)
      if (negative.length > 0)
        refuse(
          `“${name}” has ${counted(negative.length, 'negative value')}, the first in row ${negative[0] + 1}, and so has no logarithm.`
        )
    } else if ((transform.kind === 'merge' || transform.kind === 'order') && placeOf(features, name) >= 0) {
      const column = columnNamed(table, name)
      const named = transform.kind === 'merge' ? transform.groups.flat() : transform.levels
      if (hasLevels(column) && !named.some((level) => column.levels.includes(level)))
        refuse(
          `“${name}” has none of the levels ${quotedList(named)}. Its levels are ${quotedList(column.levels, 12)}.`
        )
    }
  }
}

/** Refuses a number that is to be read as codes, where something else needs it as a number. */
export function checkCodes(table: Table, settings: FitSettings): void {
  const { transforms, features, weightBy, split } = settings
  const inFormulas = new Set(among(table.columns, features).flatMap(({ computed }) => computed?.inputs ?? []))
  for (const { name, type, computed } of among(table.columns, [...featuresByLevel(settings)])) {
    if (type !== 'number') continue
    const isByLevel = ({ column, kind }: Transform): boolean => column === name && makesCategory(kind)
    const isNumberToo =
      !!computed ||
      inFormulas.has(name) ||
      name === weightBy ||
      (split.by === 'time' && split.column === name) ||
      transforms.some((transform) => transform.column === name && !isByLevel(transform))
    if (isNumberToo)
      throw badSettings(
        `“${name}” cannot be read as codes, because a formula or another setting needs it as a number.`,
        {
          label: 'Read it as a number',
          change: { transforms: transforms.filter((transform) => !isByLevel(transform)) }
        }
      )
  }
}
