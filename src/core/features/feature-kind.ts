// The interface that each type of feature implements: number or date, category, and text.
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

/** The target as a number for each training row: its value in regression, or a 0/1 indicator of one class. */
export interface Response {
  name: string
  values: Float64Array
}

export interface FeatureChoices {
  scaling: Scaling
  /** The column's transforms, already checked against its type. If empty, the column gets the default preparation. */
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
  /**
   * Converts the feature's prepared columns back to the user's units. Returns null if the value cannot be recovered.
   */
  decode(feature: FittedFeature, prepared: Float64Array): Cell
}
