// A number that is really a code, such as a postcode, can be given a category's transforms.
// The model then reads it as a category.
import { numbersAsLevels } from '../table/numbers-as-levels'
import type { Table } from '../table/table'
import { makesCategory, type Transform } from './transform'

interface FeatureSettings {
  features: string[]
  transforms: Transform[]
}

/** Names the features that have a transform which reads their values as levels. */
export function featuresReadAsLevels({ features, transforms }: FeatureSettings): Set<string> {
  const featureNames = new Set(features)
  const levelTransforms = transforms.filter(
    ({ column, kind }) => featureNames.has(column) && makesCategory(kind)
  )
  return new Set(levelTransforms.map(({ column }) => column))
}

/** Returns the table as a model with these settings reads it. Its fingerprint stays the same. */
export function withCodesAsLevels(table: Table, settings: FeatureSettings): Table {
  const names = featuresReadAsLevels(settings)
  const columns = table.columns.map((column) =>
    column.type === 'number' && names.has(column.name) ? numbersAsLevels(column) : column
  )
  const isUnchanged = columns.every((column, index) => column === table.columns[index])
  return isUnchanged ? table : { ...table, columns }
}
