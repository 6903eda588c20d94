// A number that is really a code, such as a postcode, is given a category's transforms. The model then reads it as a category.
import { numbersAsLevels } from '../table/numbers-as-levels'
import type { Table } from '../table/table'
import { makesCategory, type Transform } from './transform'

/** The features that have a transform of levels. */
export function featuresByLevel({
  features,
  transforms
}: {
  features: string[]
  transforms: Transform[]
}): Set<string> {
  const used = new Set(features)
  const byLevel = transforms.filter(({ column, kind }) => used.has(column) && makesCategory(kind))
  return new Set(byLevel.map(({ column }) => column))
}

/** The table as a model with these settings reads it. Its fingerprint stays the same. */
export function withCodesAsLevels(
  table: Table,
  settings: { features: string[]; transforms: Transform[] }
): Table {
  const names = featuresByLevel(settings)
  const columns = table.columns.map((column) =>
    column.type === 'number' && names.has(column.name) ? numbersAsLevels(column) : column
  )
  return columns.every((column, place) => column === table.columns[place]) ? table : { ...table, columns }
}
