import type { Cell, Column } from '../table/table'
import type { Expression } from './expression'
import type { SourceColumn } from './source-column'

export const scalings = ['standard', 'minmax', 'none'] as const
export type Scaling = (typeof scalings)[number]

/** One prepared column, (expression − shift) / scale. Or, if `oneHot`, several 0/1 columns, of which the expression picks one. */
export interface Encoding {
  names: string[]
  expression: Expression
  shift: number
  scale: number
  oneHot: boolean
}

/** `Fitted` is plain data, which model files store. Its `start` is its first column in the prepared matrix. */
export interface FeatureKind<Fitted extends { start: number }> {
  /** Learns from `rows` alone. */
  fit(column: Column, rows: Int32Array, start: number, scaling: Scaling): Fitted
  sources(feature: Fitted): SourceColumn[]
  encodings(feature: Fitted): Encoding[]
  /** From the feature's own prepared columns back to the user's units. */
  decode(feature: Fitted, prepared: Float64Array): Cell
}
