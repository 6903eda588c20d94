import { type Cell, type Column, columnNamed, hasLevels, type Table } from '../table/table'
import { type CategoryFeature, categoryKind } from './category-feature'
import type { Encoding, FeatureKind, Scaling } from './feature-kind'
import type { SourceColumn } from './source-column'
import { type ValueFeature, valueKind } from './value-feature'

export type Feature = ValueFeature | CategoryFeature

const featureKinds: Record<Feature['type'], FeatureKind<Feature>> = {
  number: valueKind,
  date: valueKind,
  category: categoryKind
}

/** All that is learnt from the training rows in order to turn any row into numbers. */
export interface Preparation {
  scaling: Scaling
  features: Feature[]
  columns: number
}

/** A feature's value in the user's units: a number, days since 1970, a level, or null for a gap. */
export type FeatureValue = number | string | null

/** An encoding, at its place in the prepared matrix. */
export type Block = Encoding & { start: number; width: number }

/** `columnNamed` for many names, where a search for each would be slow on a wide table. */
export function columnFinder(table: Table): (name: string) => Column {
  const byName = new Map(table.columns.map((column) => [column.name, column]))
  return (name) => byName.get(name) ?? columnNamed(table, name)
}

export function fitPreparation(
  table: Table,
  rows: Int32Array,
  names: string[],
  scaling: Scaling
): Preparation {
  let columns = 0
  const features = names.map(columnFinder(table)).map((column) => {
    const kind = featureKinds[hasLevels(column) ? 'category' : column.type]
    const feature = kind.fit(column, rows, columns, scaling)
    columns += featureWidth(feature)
    return feature
  })
  return { scaling, features, columns }
}

/** The columns that a table needs in order to be scored, each once. */
export function sourceColumns({ features }: Preparation): SourceColumn[] {
  const sources = features.flatMap((feature) => featureKinds[feature.type].sources(feature))
  return [...new Map(sources.map((source) => [source.name, source])).values()]
}

const blocksByFeature = new WeakMap<Feature, Block[]>()

export function blocksOf(feature: Feature): Block[] {
  let [blocks, end] = [blocksByFeature.get(feature), feature.start]
  if (!blocks) {
    blocks = featureKinds[feature.type].encodings(feature).map((encoding) => {
      const [start, width] = [end, encoding.names.length]
      end += width
      return { start, width, ...encoding }
    })
    blocksByFeature.set(feature, blocks)
  }
  return blocks
}

export function featureWidth(feature: Feature): number {
  return blocksOf(feature).reduce((sum, { width }) => sum + width, 0)
}

/** "mass", "island = Dream": one name for each prepared column. */
export function preparedColumnNames({ features }: Preparation): string[] {
  return features.flatMap(blocksOf).flatMap(({ names }) => names)
}

/** A feature's cell in the user's units, from a whole prepared row. */
export function decodedCell(feature: Feature, row: Float64Array): Cell {
  const own = row.subarray(feature.start, feature.start + featureWidth(feature))
  return featureKinds[feature.type].decode(feature, own)
}
