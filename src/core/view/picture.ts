import { z } from 'zod'
import type { FeatureValue } from '../features/preparation'
import type { Axis, Range, Viewport } from '../numeric/axis'

/** "margin" is for classes; "predicted" and "residuals" are for regression. */
const viewKinds = ['features', 'margin', 'principal', 'predicted', 'residuals'] as const
export type ViewKind = (typeof viewKinds)[number]

const range = z.tuple([z.number(), z.number()]).refine(([from, to]) => from < to)
const rows = z.array(z.number().int().min(0))

export const featureValueSchema = z.union([z.number(), z.string(), z.null()])
export const classPairSchema = z.tuple([z.string(), z.string()]).nullable().default(null)

/** Where the features that are not on an axis are held. */
const sliceSchema = z.object({
  /** At the middle of these table rows; with none, of all the training rows. */
  through: rows.default([]),
  moved: z.array(z.tuple([z.string(), featureValueSchema])).default([])
})

export const pictureRequestSchema = z.object({
  view: z.enum(viewKinds),
  /** The features on the axes of the Features view. A null y puts the target there. */
  x: z.string(),
  y: z.string().nullable(),
  slice: sliceSchema.prefault({}),
  /** Among many classes, the two whose margins are drawn. */
  pair: classPairSchema,
  viewport: z.object({ x: range, y: range }).nullable().default(null),
  /** Rows to draw even if the sample lacks them. */
  alsoRows: rows.max(1000).default([])
})

export type PictureRequest = z.output<typeof pictureRequestSchema>
export type Slice = PictureRequest['slice']

/** x₀, y₀, x₁, y₁ … in the axes' units. */
export type Path = Float64Array

/** Closed rings, filled by the even–odd rule in a tint of the group's colour. Later fills cover earlier ones. */
export interface Fill {
  group: number
  /** Deep is beyond the margin. */
  tint: 'pale' | 'deep'
  rings: Path[]
}

/** A border parts two of many regions. */
export interface Line {
  kind: 'boundary' | 'margin' | 'border'
  paths: Path[]
}

export interface Shapes {
  fills: Fill[]
  lines: Line[]
  /** Where a group's name fits inside its region. */
  names: { group: number; x: number; y: number }[]
}

export interface PicturePoints {
  rows: Int32Array
  x: Float64Array
  y: Float64Array
  /** −1 for a class that training never saw. */
  groups: Int32Array
  opacity: Float32Array
  /** Support vectors. */
  ringed: Uint8Array
  /** Held-out rows. */
  hollow: Uint8Array
  /** Errors: rows whose own prediction is wrong or, in regression, far out. */
  crossed: Uint8Array
}

/** One more fact about each point. With `names`, the values are places among them, and −1 says nothing. */
export interface Detail {
  label: string
  values: Float64Array | Int32Array
  names?: string[]
}

export interface HeldFeature {
  name: string
  value: FeatureValue
  /** For a number or date: the span of its training values. */
  range?: Range
  dates?: boolean
  levels?: (string | null)[]
  text?: boolean
}

export interface Loading {
  name: string
  x: number
  y: number
}

/** A view of a model as plain geometry, which the window and the report each paint in their own way. */
export interface Picture {
  title: string
  /** What is drawn, and from which rows. */
  caption: string
  x: Axis
  y: Axis
  /** Classes, or bands of a number from low to high. */
  groups: { kind: 'classes' | 'bands'; names: string[] }
  points: PicturePoints
  details: Detail[]
  shapes: Shapes
  /** The legend's words for the solid lines, the dashed lines and the crosses. */
  key: { boundary: string; margin: string; error: string; ring: string }
  /** Of the table that the rows are counted in. */
  rowCount: number
  held?: HeldFeature[]
  /** The heaviest first. */
  loadings?: Loading[]
}

export function rectangle({ x, y }: Viewport): Path {
  return Float64Array.of(x[0], y[0], x[1], y[0], x[1], y[1], x[0], y[1])
}

/** More than a few thousand points only hide each other, and each has a score in every machine. */
export function mostPoints(machines: number): number {
  return Math.min(5000, Math.floor(2 ** 23 / machines))
}
