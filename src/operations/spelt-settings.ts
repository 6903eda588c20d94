import { spellerFor } from '#core/predict/match-columns'
import type { FitSettings } from '#core/settings/settings'
import { withSplitNames } from '#core/splits/split'
import type { Table } from '#core/table/table'

/** Forgives the case and padding of the columns' names, as prediction does. */
export function withNamesOf<Given extends Partial<FitSettings>>(table: Table, given: Given): Given {
  const spelt = spellerFor(table.columns.map(({ name }) => name))
  const { target, features, transforms, split } = given
  return {
    ...given,
    ...(target !== undefined && { target: spelt(target) }),
    ...(features && { features: features.map(spelt) }),
    ...(transforms && { transforms: transforms.map((one) => ({ ...one, column: spelt(one.column) })) }),
    ...(split && { split: withSplitNames(split, spelt) })
  }
}
