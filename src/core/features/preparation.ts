import { MarginError } from '../errors'
import { among, findNamed, without } from '../named'
import {
  type Cell,
  type Column,
  columnsNamed,
  type Formula,
  formulasFor,
  hasLevels,
  type Table
} from '../table/table'
import { type CategoryFeature, categoryKind } from './category-feature'
import type { Encoding, FeatureKind, Response, Scaling } from './feature-kind'
import { withScales } from './learnt-scales'
import type { LevelSource, SourceColumn, ValueSource } from './source-column'
import { isTermKind } from './terms'
import { type TextFeature, textKind } from './text-feature'
import { suits, type Transform, transformsByColumn, transformTypes } from './transform'
import { type ValueFeature, valueKind } from './value-feature'

export type Feature = (ValueFeature | CategoryFeature | TextFeature) & {
  /** Learnt from the target: each of its prepared columns is multiplied by one. */
  scales?: number[]
}

const featureKinds: Record<Feature['type'], FeatureKind<Feature>> = {
  number: valueKind,
  date: valueKind,
  category: categoryKind,
  text: textKind
}

/** All that is learnt from the training rows in order to turn any row into numbers. */
export interface Preparation {
  scaling: Scaling
  features: Feature[]
  /** The dense ones. Free text adds sparse ones. */
  columns: number
  /** Those behind the features that are computed, and the columns that only they read. */
  formulas?: Formula[]
  inputs?: (ValueSource | LevelSource)[]
  /** How the target's cells were read, so that new rows are judged by a target that is read alike. */
  targetCells?: Pick<ValueSource, 'gaps' | 'dash'>
}

/** A feature's value in the user's units: a number, days since 1970, a level, or null for a gap. */
export type FeatureValue = number | string | null

/** An encoding, at its place in the prepared matrix. */
export type Block = Encoding & { start: number; width: number }

/** The settings that say how columns are prepared. */
export interface PreparationSettings {
  features: string[]
  scale: Scaling
  transforms: Transform[]
  target?: string
  /** As in `FeatureChoices`. */
  marksDepartures?: boolean
}

function targetCellsOf({ columns }: Table, target = ''): Preparation['targetCells'] {
  const column = findNamed(columns, target)
  if (column?.type !== 'number' || !(column.gaps || column.dash)) return undefined
  return { gaps: column.gaps, dash: column.dash }
}

function checkTransforms({ name, type }: Column, own: Transform[], all: Transform[]): void {
  const unsuited = own.find((transform) => !suits(transform, type))
  if (!unsuited) return
  throw new MarginError(
    'bad-transform',
    `The transform “${unsuited.kind}” is for a ${transformTypes[unsuited.kind][0]} column, and “${name}” is a ${type} column. Choose another transform, or change the column’s type.`,
    {
      usage: true,
      remedies: [
        { label: 'Drop the transform', change: { transforms: all.filter((one) => one !== unsuited) } }
      ]
    }
  )
}

export function fitPreparation(
  table: Table,
  rows: Int32Array,
  settings: PreparationSettings,
  responses: () => Response[] = () => []
): Preparation {
  const scaling = settings.scale
  const byColumn = transformsByColumn(settings.transforms)
  const used = columnsNamed(table, settings.features)
  const { marksDepartures } = settings
  let columns = 0
  const features = used.map((column) => {
    const transforms = byColumn.get(column.name) ?? []
    checkTransforms(column, transforms, settings.transforms)
    const isText = transforms.some(({ kind }) => isTermKind(kind))
    const kind = featureKinds[isText ? 'text' : hasLevels(column) ? 'category' : column.type]
    const feature = kind.fit(column, rows, columns, { scaling, transforms, responses, marksDepartures })
    columns += featureWidth(feature)
    return feature
  })
  const formulas = formulasFor(table, settings.features)
  const targetCells = targetCellsOf(table, settings.target)
  if (formulas.length === 0) return { scaling, features, columns, targetCells }

  const read = used.flatMap(({ computed }) => computed?.inputs ?? [])
  const inputs = without(among(table.columns, read), used)
    .filter(({ computed }) => !computed)
    .map((column): ValueSource | LevelSource => {
      const plain = { scaling, transforms: [], responses }
      if (hasLevels(column)) {
        const { start, ...source } = categoryKind.fit(column, rows, 0, plain)
        return source
      }
      const { start, shift, scale, deviation, ...source } = valueKind.fit(column, rows, 0, plain)
      return source
    })
  return { scaling, features, columns, targetCells, formulas, inputs }
}

/** The columns that a table needs in order to be scored, each once. */
export function sourceColumns(preparation: Preparation): SourceColumn[] {
  const { formulas = [], inputs = [] } = preparation
  return [...without(featureColumns(preparation), formulas), ...inputs]
}

/** The columns that the features are made of, computed ones too, each once. */
export function featureColumns({ features }: Preparation): SourceColumn[] {
  const sources = features.flatMap((feature) => featureKinds[feature.type].sources(feature))
  return [...new Map(sources.map((source) => [source.name, source])).values()]
}

const blocksByFeature = new WeakMap<Feature, Block[]>()

export function blocksOf(feature: Feature): Block[] {
  let blocks = blocksByFeature.get(feature)
  let end = feature.start
  if (!blocks) {
    const encodings = featureKinds[feature.type].encodings(feature)
    blocks = (feature.scales ? withScales(encodings, feature.scales) : encodings).map((encoding) => {
      const start = end
      const width = encoding.names.length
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

/** `scales` are by prepared column. */
export function scaledBy(preparation: Preparation, scales: number[]): Preparation {
  const features = preparation.features.map((feature) => ({
    ...feature,
    scales: scales.slice(feature.start, feature.start + featureWidth(feature))
  }))
  return { ...preparation, features }
}

/** "mass", "island = Dream": one name for each prepared column. */
export function preparedColumnNames({ features }: Preparation): string[] {
  return features.flatMap(blocksOf).flatMap(({ names }) => names)
}

/** A feature's cell in the user's units, from a whole prepared row. */
export function decodedCell(feature: Feature, row: Float64Array): Cell {
  const own = row.subarray(feature.start, feature.start + featureWidth(feature))
  const { scales } = feature
  // Rounding makes a level's column exactly 1 again.
  const unscaled = scales ? own.map((value, column) => Number((value / scales[column]).toPrecision(15))) : own
  return featureKinds[feature.type].decode(feature, unscaled)
}
