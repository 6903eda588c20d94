// A chart as plain data. The window paints it with chart.js, and the report paints it as SVG.
import type { Point } from '#core/evaluate/curves'
import type { Interval } from '#core/numeric/intervals'
import type { MarkerShape } from './styles'

export interface ChartAxis {
  title: string
  /** True if the values are shares, which are shown as percentages. */
  share?: boolean
  /** True if the ticks must be whole numbers. */
  whole?: boolean
  /** If `min` or `max` is omitted, it is taken from the data. */
  min?: number
  max?: number
}

export interface ChartPoint extends Point {
  /** The window adds this to the point's tooltip. */
  note?: string
  /** The radius of the point's marker, in pixels. */
  radius?: number
  /** The 95% interval of y. */
  interval?: Interval
}

/** A series of points that are joined by a line. */
export interface ChartLine {
  label: string
  points: ChartPoint[]
  colour: string
  /** The lengths of the dashes and the spaces between them, in pixels. The line is solid by default. */
  dash?: number[]
  /** The points are marked only if this is given. */
  marker?: MarkerShape
  /** If true, the line is drawn as steps: each point's y extends back to the previous point's x. */
  stepped?: boolean
  /** How the points' intervals are drawn. By default they are not drawn. */
  intervals?: 'band' | 'errorBars'
  /** Excludes the line from tooltips, for a line whose y values have no meaning. */
  noTooltip?: boolean
}

/** A line for comparison, such as the result of guessing. It is drawn thin, grey and dashed. */
export interface ReferenceLine {
  label: string
  points: Point[]
}

export interface LineChartDescription {
  title: string
  /** Says which rows the chart shows, and how to read it. */
  caption: string
  x: ChartAxis
  y: ChartAxis
  lines: ChartLine[]
  referenceLines?: ReferenceLine[]
}

export interface ChartBar {
  name: string
  value: number
  /** A whisker reaches this far to each side of the value. With 0 there is none. */
  spread: number
  colour: string
  /** The value in words, which the report prints beside the bar. */
  valueText?: string
  tooltip: string
}

/** Horizontal bars that start at zero. The window or the report may show only the first few. */
export interface BarChartDescription {
  title: string
  caption: string
  axisTitle: string
  bars: ChartBar[]
  /** An entry with `line` stands for the whiskers. */
  legend: { text: string; colour: string; line?: boolean }[]
}

/** An axis from 0% to 100%. */
export function shareAxis(title: string): ChartAxis {
  return { title, share: true, min: 0, max: 1 }
}

export function verticalLine(x: number, [bottom, top]: Interval): Point[] {
  return [
    { x, y: bottom },
    { x, y: top }
  ]
}
