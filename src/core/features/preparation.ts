// Learns how to turn each feature into numeric ("prepared") columns, and lays those columns out in a matrix.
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
import { applyScales } from './learnt-scales'
import type { SourceColumn, ValueSource } from './source-column'
import { isTermKind } from './terms'
import { type TextFeature, textKind } from './text-feature'
import { suits, type Transform, transformsByColumn, transformTypes } from './transform'
import { type ValueFeature, valueKind } from './value-feature'

export type Feature = (ValueFeature | CategoryFeature | TextFeature) & {
  /** A multiplier for each of the feature's prepared columns, learnt from the target. */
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
  /** The number of dense prepared columns. Free text adds sparse columns, which are not counted. */
  columns: number
  /** The formulas that the computed features depend on. */
  formulas?: Formula[]
  /** The columns that only formulas read. */
  inputs?: SourceColumn[]
  /** How the target's cells were parsed, so that the true values of new rows are parsed in the same way. */
  targetCells?: Pick<ValueSource, 'gaps' | 'dash' | 'clock'>
}

/** A feature's value in the user's units: a number, days since 1970, a level, or null if it is missing. */
export type FeatureValue = number | string | null

/** An encoding, at its place in the prepared matrix. */
export type Block = Encoding & { start: number; width: number }

/** The settings that say how columns are prepared. */
export interface PreparationSettings {
  features: string[]
  scale: Scaling
  transforms: Transform[]
  target?: string
  /** If true, a column that never varied is prepared so that any other value makes a row unusual. */
  marksDepartures?: boolean
}

function targetCellsOf({ columns }: Table, target = ''): Preparation['targetCells'] {
  const column = findNamed(columns, target)
  if (column?.type !== 'number' || !(column.gaps || column.dash || column.clock)) return undefined
  return { gaps: column.gaps, dash: column.dash, clock: column.clock }
}

/** Refuses a transform that does not suit its column's type. */
function checkTransforms({ name, type }: Column, columnTransforms: Transform[], all: Transform[]): void {
  const unsuited = columnTransforms.find((transform) => !suits(transform, type))
  if (!unsuited) return
  throw new MarginError(
    'bad-transform',
    `The transform “${unsuited.kind}” is for a ${transformTypes[unsuited.kind][0]} column, and “${name}” is a ${type} column. Choose another transform, or change the column’s type.`,
    {
      usage: true,
      remedies: [
        { label: 'Drop the transform', change: { transforms: all.filter((other) => other !== unsuited) } }
      ]
    }
  )
}

function featureTypeOf(column: Column, transforms: Transform[]): Feature['type'] {
  if (transforms.some(({ kind }) => isTermKind(kind))) return 'text'
  return hasLevels(column) ? 'category' : column.type
}

/** Learns how to prepare each feature, from `rows` alone. Only the "means" transform asks for the `responses`. */
export function fitPreparation(
  table: Table,
  rows: Int32Array,
  settings: PreparationSettings,
  responses: () => Response[] = () => []
): Preparation {
  const { scale: scaling, marksDepartures } = settings
  const byColumn = transformsByColumn(settings.transforms)
  const usedColumns = columnsNamed(table, settings.features)
  const features: Feature[] = []
  let columns = 0
  for (const column of usedColumns) {
    const transforms = byColumn.get(column.name) ?? []
    checkTransforms(column, transforms, settings.transforms)
    const kind = featureKinds[featureTypeOf(column, transforms)]
    const feature = kind.fit(column, rows, columns, { scaling, transforms, responses, marksDepartures })
    features.push(feature)
    columns += featureWidth(feature)
  }
  const formulas = formulasFor(table, settings.features)
  const targetCells = targetCellsOf(table, settings.target)
  if (formulas.length === 0) return { scaling, features, columns, targetCells }

  const inputNames = usedColumns.flatMap(({ computed }) => computed?.inputs ?? [])
  const inputs = without(among(table.columns, inputNames), usedColumns)
    .filter(({ computed }) => !computed)
    .map((column) => describeFormulaInput(column, rows, scaling))
  return { scaling, features, columns, targetCells, formulas, inputs }
}

/**
 * Describes a column that a formula reads. The result is like a feature, without the fields for position and scaling.
 */
function describeFormulaInput(column: Column, rows: Int32Array, scaling: Scaling): SourceColumn {
  const { name, type, gaps } = column
  // Texts such as names are all different, so a list of them would only copy the training rows into the model.
  if (type === 'text')
    return { name, type, ...(gaps && { gaps }), trainingRows: rows.length, vocabularies: [] }
  const choices = { scaling, transforms: [], responses: () => [] }
  if (hasLevels(column)) {
    const { start, ...source } = categoryKind.fit(column, rows, 0, choices)
    return source
  }
  const { start, shift, scale, deviation, ...source } = valueKind.fit(column, rows, 0, choices)
  return source
}

/** Lists the columns that a table needs in order to be scored, each once. */
export function sourceColumns(preparation: Preparation): SourceColumn[] {
  const { formulas = [], inputs = [] } = preparation
  return [...without(featureColumns(preparation), formulas), ...inputs]
}

/** Lists the features' columns, including computed columns, without duplicates. */
export function featureColumns({ features }: Preparation): SourceColumn[] {
  const sources = features.flatMap((feature) => featureKinds[feature.type].sources(feature))
  return [...new Map(sources.map((source) => [source.name, source])).values()]
}

const blocksByFeature = new WeakMap<Feature, Block[]>()

export function blocksOf(feature: Feature): Block[] {
  let blocks = blocksByFeature.get(feature)
  if (!blocks) {
    blocks = layOutBlocks(feature)
    blocksByFeature.set(feature, blocks)
  }
  return blocks
}

function layOutBlocks(feature: Feature): Block[] {
  const unscaled = featureKinds[feature.type].encodings(feature)
  const encodings = feature.scales ? applyScales(unscaled, feature.scales) : unscaled
  const blocks: Block[] = []
  let { start } = feature
  for (const encoding of encodings) {
    const width = encoding.names.length
    blocks.push({ start, width, ...encoding })
    start += width
  }
  return blocks
}

/** Counts a feature's dense prepared columns. */
export function featureWidth(feature: Feature): number {
  return blocksOf(feature).reduce((sum, { width }) => sum + width, 0)
}

/** `scales` has one number for each prepared column. */
export function withLearntScales(preparation: Preparation, scales: number[]): Preparation {
  const features = preparation.features.map((feature) => ({
    ...feature,
    scales: scales.slice(feature.start, feature.start + featureWidth(feature))
  }))
  return { ...preparation, features }
}

/** Names each prepared column, as in "mass" or "island = Dream". */
export function preparedColumnNames({ features }: Preparation): string[] {
  return features.flatMap(blocksOf).flatMap(({ names }) => names)
}

/** Recovers a feature's cell, in the user's units, from a whole prepared row. */
export function decodeCell(feature: Feature, row: Float64Array): Cell {
  const cells = row.subarray(feature.start, feature.start + featureWidth(feature))
  const { scales } = feature
  // Rounding makes a level's column exactly 1 again.
  const unscaled = scales
    ? cells.map((value, column) => Number((value / scales[column]).toPrecision(15)))
    : cells
  return featureKinds[feature.type].decode(feature, unscaled)
}
