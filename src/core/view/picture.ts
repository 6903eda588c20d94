// The types of a picture, which is one view of a model as plain geometry, and of the request for a picture.
import { z } from 'zod'
import type { FeatureValue } from '../features/preparation'
import type { Axis, Range, Viewport } from '../numeric/axis'
import type { Model } from '../pipeline/model'
import { isRegression } from '../tasks/by-task'

/**
 * The "margin" view is for classes and unusual rows. "predicted" and "residuals" are for regression, and "time" is for
 * a regression whose rows are split by time.
 */
const viewKinds = ['features', 'margin', 'principal', 'predicted', 'residuals', 'time'] as const
export type ViewKind = (typeof viewKinds)[number]

const range = z.tuple([z.number(), z.number()]).refine(([from, to]) => from < to)
const rows = z.array(z.number().int().min(0))

export const featureValueSchema = z.union([z.number(), z.string(), z.null()])
export const classPairSchema = z.tuple([z.string(), z.string()]).nullable().default(null)

/** The fixed values of the features that are not on an axis. */
const sliceSchema = z.object({
  /**
   * The features are held at the median or commonest value of these table rows. If empty, all training rows are used.
   */
  through: rows.default([]),
  /** Values that the user has set, by feature name. They override `through`. */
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

/** A path's corners as x₀, y₀, x₁, y₁ and so on, in the axes' units. */
export type Path = Float64Array

/** Closed rings, filled by the even–odd rule in a tint of the group's colour. Later fills cover earlier ones. */
export interface Fill {
  group: number
  /** A region beyond the margin has the deep tint. */
  tint: 'pale' | 'deep'
  rings: Path[]
}

/**
 * A "boundary" is where the prediction changes. A "margin" is dashed. A "border" is a lighter line, used when there
 * are many regions.
 */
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
  /** Each point's index among the groups. It is −1 for a class that training never saw. */
  groups: Int32Array
  opacity: Float32Array
  /** Support vectors are ringed. */
  ringed: Uint8Array
  /** Held-out rows are hollow. */
  hollow: Uint8Array
  /** A row is crossed if its class is predicted wrongly or, in regression, its error is large. */
  crossed: Uint8Array
}

/**
 * An extra value for each point, shown in tooltips. If `names` is set, the values are indexes into it, and −1 means no
 * value.
 */
export interface Detail {
  label: string
  values: Float64Array | Int32Array
  names?: string[]
}

/** A feature that is held at one value, with the range or levels that its input control offers. */
export interface HeldFeature {
  name: string
  value: FeatureValue
  /** The span of a number's or a date's training values. */
  range?: Range
  dates?: boolean
  levels?: (string | null)[]
  text?: boolean
}

/** A prepared column's weight in the first and the second principal component. */
export interface Loading {
  name: string
  x: number
  y: number
}

/** A view of a model as plain geometry, which the window and the report each paint in their own way. */
export interface Picture {
  title: string
  /** Says what is drawn, and from which rows. */
  caption: string
  x: Axis
  y: Axis
  /** The groups are classes, or bands of a number from low to high. */
  groups: { kind: 'classes' | 'bands'; names: string[] }
  points: PicturePoints
  details: Detail[]
  shapes: Shapes
  /** The legend's words for the solid lines, the dashed lines, the crosses and the rings. */
  key: { boundary: string; margin: string; error: string; ring: string }
  /** The number of rows in the table that `points.rows` refers to. */
  rowCount: number
  held?: HeldFeature[]
  /** The largest loading comes first. */
  loadings?: Loading[]
}

/** The column along which the "time" view is drawn. It is null for a model that has no such view. */
export function timeColumnOf({
  settings,
  fittedTarget
}: Pick<Model, 'settings' | 'fittedTarget'>): string | null {
  return isRegression(fittedTarget) && settings.split.by === 'time' ? settings.split.column : null
}

export function rectangle({ x, y }: Viewport): Path {
  return Float64Array.of(x[0], y[0], x[1], y[0], x[1], y[1], x[0], y[1])
}

/** More points than this would only hide each other. */
const MAX_POINTS = 5000
/** Each point has a score in every machine, and this many scores take 64 MB. */
const MAX_SCORES = 2 ** 23

export function maxPoints(machineCount: number): number {
  return Math.min(MAX_POINTS, Math.floor(MAX_SCORES / machineCount))
}
