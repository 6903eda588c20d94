import type { Cell, Column } from '../table/table'
import type { Expression } from './expression'
import type { SourceColumn } from './source-column'
import type { Transform } from './transform'

export const scalings = ['standard', 'minmax', 'none'] as const
export type Scaling = (typeof scalings)[number]

export interface ShiftAndScale {
  shift: number
  scale: number
}

export const UNSCALED: ShiftAndScale = { shift: 0, scale: 1 }

/**
 * An encoding makes one prepared column, (expression − shift) / scale. If `oneHot`, it makes several 0/1 columns
 * instead, and the expression gives the offset of the one that is 1.
 */
export interface Encoding extends ShiftAndScale {
  names: string[]
  expression: Expression
  oneHot: boolean
}

/** The target as a number for each training row. That is its value, or else 1 for the rows of one class and 0 for others. */
export interface Response {
  name: string
  values: Float64Array
}

export interface FeatureChoices {
  scaling: Scaling
  /** These are the column's transforms, which suit its type. With none, it is prepared in the usual way. */
  transforms: Transform[]
  responses(): Response[]
  /** If true, a column that never varied is prepared so that any other value makes a row unusual. */
  marksDepartures?: boolean
}

/**
 * How one type of column becomes numbers. `FittedFeature` is plain data, which model files store. Its `start` is its
 * first column in the prepared matrix.
 */
export interface FeatureKind<FittedFeature extends { start: number }> {
  /** Learns from `rows` alone. */
  fit(column: Column, rows: Int32Array, start: number, choices: FeatureChoices): FittedFeature
  sources(feature: FittedFeature): SourceColumn[]
  encodings(feature: FittedFeature): Encoding[]
  /** Converts the feature's prepared columns back to the user's units. It gives null if they do not tell the value. */
  decode(feature: FittedFeature, prepared: Float64Array): Cell
}
