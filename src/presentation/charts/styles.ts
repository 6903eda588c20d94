// How classes, models and bands of values look, in the window and in the report alike.
import { mix } from '../colours'

/** The colours of classes and series, as "#rrggbb". The window's palette follows its light or dark theme. */
export type Palette = readonly string[]

/**
 * chart.js's names for marker shapes. "rectRot" is a diamond. Four shapes and nine colours make 36 distinct markers.
 */
const MARKER_SHAPES = ['circle', 'triangle', 'rect', 'rectRot'] as const
export type MarkerShape = (typeof MARKER_SHAPES)[number]

const DASH_PATTERNS = [[], [7, 3], [2, 2], [9, 3, 2, 3]]

/** The palette's indexes of the colours for low to high values: blue, violet, pink, orange and gold. */
const BAND_RAMP = [0, 5, 3, 1, 4]

/** The radius of a marker whose point gives none, in pixels. */
export const MARKER_RADIUS = 3.5
/** The opacity of the band that shows a line's intervals. */
export const BAND_OPACITY = 0.18

export interface ClassStyle {
  colour: string
  shape: MarkerShape
}

export interface LineStyle {
  colour: string
  dash: number[]
}

/**
 * The marker of the class with this index. With two classes, the positive class has index 1, so its marker is always
 * the same.
 */
export function classStyle(palette: Palette, index: number): ClassStyle {
  return { colour: palette[index % palette.length], shape: MARKER_SHAPES[index % MARKER_SHAPES.length] }
}

/**
 * The style of one of several lines. They differ in their dashes too, for readers who cannot tell the colours apart.
 */
export function lineStyle(palette: Palette, index: number): LineStyle {
  return { colour: palette[index % palette.length], dash: DASH_PATTERNS[index % DASH_PATTERNS.length] }
}

/** The marker of one of the bands into which a numeric target is cut, counted from the lowest. */
export function bandStyle(palette: Palette, band: number, bandCount: number): ClassStyle {
  const lastStop = BAND_RAMP.length - 1
  const position = (band * lastStop) / Math.max(1, bandCount - 1)
  const stop = Math.min(lastStop - 1, Math.floor(position))
  const colour = mix(palette[BAND_RAMP[stop]], palette[BAND_RAMP[stop + 1]], position - stop)
  return { colour, shape: 'circle' }
}
