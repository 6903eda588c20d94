// The chart of the expected gain against the number of top-ranked rows that are acted on.
import type { Action, Worth } from '#core/evaluate/worth'
import { formatCount } from '#core/phrases'
import { describeInterval, describeWorthBasis, payoffOf } from '../worth'
import { type ChartLine, type ChartPoint, type LineChartDescription, verticalLine } from './description'
import type { Palette } from './styles'

const PLAN_RADIUS = 5
/** The curve is cut off once the loss is this many times the best gain, since a deeper loss would flatten the rest. */
const MAX_LOSS_RATIO = 2

export interface GainContext {
  /** The name of the positive class. */
  positive: string
  /** The most rows that can be acted on, if there is a limit. */
  capacity: number | null
  palette: Palette
}

function chartedActions({ curve, plan }: Worth): Action[] {
  if (!plan || plan.rows === 0) return curve
  const gains = curve.map(({ gain }) => gain?.value ?? 0)
  const bestGain = Math.max(...gains)
  const lastInView = gains.findLastIndex((gain) => gain >= -MAX_LOSS_RATIO * bestGain)
  // One more point is kept, so that the line crosses the limit.
  return curve.slice(0, lastInView + 2)
}

function actionPoint(action: Action): ChartPoint {
  const { value, interval } = payoffOf(action)
  return { x: action.rows, y: value, interval, note: `95%: ${describeInterval(action)}` }
}

export function gainChart(worth: Worth, { positive, capacity, palette }: GainContext): LineChartDescription {
  const [blue, orange] = palette
  const actions = chartedActions(worth)
  const maxRows = actions[actions.length - 1].rows

  const lines: ChartLine[] = [
    { label: 'model', colour: blue, points: actions.map(actionPoint), intervals: 'band' }
  ]
  if (worth.plan) {
    const point = { ...actionPoint(worth.plan), radius: PLAN_RADIUS }
    lines.push({ label: 'this plan', colour: orange, points: [point], marker: 'circle' })
  }
  if (capacity !== null && capacity < maxRows) {
    const heights = actions.flatMap((action) => payoffOf(action).interval)
    const points = verticalLine(capacity, [Math.min(...heights), Math.max(...heights)])
    lines.push({ label: 'capacity', colour: orange, dash: [2, 2], points, noTooltip: true })
  }
  return {
    title: 'Gain by the number of rows acted on',
    caption: `${describeWorthBasis(worth)}. The band is a 95% interval.`,
    x: { title: `Rows acted on, of ${formatCount(worth.population)}`, min: 0, max: maxRows, whole: true },
    y: { title: actions[0].gain ? 'Expected gain' : `“${positive}” reached` },
    lines,
    referenceLines: [
      {
        label: 'at random',
        points: actions.map((action) => ({ x: action.rows, y: payoffOf(action).atRandom }))
      }
    ]
  }
}
