import type { Cell, Column } from '../table/table'
import type { Expression } from './expression'
import type { SourceColumn } from './source-column'
import type { Transform } from './transform'

export const scalings = ['standard', 'minmax', 'none'] as const
export type Scaling = (typeof scalings)[number]

export interface Scaled {
  shift: number
  scale: number
}

export const UNSCALED: Scaled = { shift: 0, scale: 1 }

/** One prepared column, (expression − shift) / scale. Or, if `oneHot`, several 0/1 columns, of which the expression picks one. */
export interface Encoding extends Scaled {
  names: string[]
  expression: Expression
  oneHot: boolean
}

/** The target as numbers, one for each training row: its values, or 1 for the rows of a class and else 0. */
export interface Response {
  name: string
  values: Float64Array
}

export interface FeatureChoices {
  scaling: Scaling
  /** The column's own, which suit its type. With none it is prepared in the usual way. */
  transforms: Transform[]
  responses(): Response[]
  /** A column that never varied is prepared so that any other value makes a row unusual. */
  marksDepartures?: boolean
}

/** `Fitted` is plain data, which model files store. Its `start` is its first column in the prepared matrix. */
export interface FeatureKind<Fitted extends { start: number }> {
  /** Learns from `rows` alone. */
  fit(column: Column, rows: Int32Array, start: number, choices: FeatureChoices): Fitted
  sources(feature: Fitted): SourceColumn[]
  encodings(feature: Fitted): Encoding[]
  /** From the feature's own prepared columns back to the user's units. Null if they do not tell. */
  decode(feature: Fitted, prepared: Float64Array): Cell
}
