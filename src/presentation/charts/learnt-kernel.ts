// The charts of what a learnt kernel found: how much each feature counts, and one feature's curve.
import type { FeatureShare, LearntCurve } from '#core/explain/learnt-features'
import { formatDate } from '#core/table/table'
import { byTask } from '#core/tasks/by-task'
import { type FittedTarget, loggedName } from '#core/tasks/fitted-target'
import { formatNumber, formatPercent } from '../numbers'
import type { BarChartDescription, LineChartDescription } from './description'

export function sharesChart(shares: FeatureShare[], colour: string): BarChartDescription {
  return {
    title: 'What the kernel learnt',
    caption:
      'How far each feature moves the score, alone or together with others. A feature near 0 is ignored. Click a bar for its curve.',
    axisTitle: 'Share of the effect on the score, in %',
    bars: shares.map(({ name, share }) => ({
      name,
      value: 100 * share,
      spread: 0,
      colour,
      valueText: formatPercent(share),
      tooltip: formatPercent(share)
    })),
    legend: [{ text: 'share of the effect', colour }]
  }
}

export interface CurveContext {
  feature: string
  fittedTarget: FittedTarget
  /** The class that the curve is for, if there are more than two. */
  label: number
  colour: string
}

const CURVE_CAPTION =
  'How the score changes with this feature, averaged over the other features. It describes the model, and not cause and effect.'

function curveAxisTitle({ fittedTarget, label }: CurveContext): string {
  return byTask(fittedTarget, {
    classify: ({ classes }) => `Added to the score for ${classes[classes.length === 2 ? 1 : label]}`,
    regress: (target) => `Added to ${loggedName(target)}`,
    outliers: () => 'Added to the score'
  })
}

export function valueCurveChart(
  { type, points }: Extract<LearntCurve, { points: unknown }>,
  context: CurveContext
): LineChartDescription {
  const { feature, colour } = context
  const origin = type === 'date' ? Math.floor(points[0].x) : 0
  const linePoints = points.map(({ x, y }) => ({
    x: x - origin,
    y,
    note: type === 'date' ? formatDate(x, false) : undefined
  }))
  return {
    title: `The curve of ${feature}`,
    caption: CURVE_CAPTION,
    x: { title: type === 'date' ? `${feature}, in days since ${formatDate(origin, false)}` : feature },
    y: { title: curveAxisTitle(context) },
    lines: [{ label: feature, points: linePoints, colour }]
  }
}

export function levelCurveChart(
  { levels }: Extract<LearntCurve, { levels: unknown }>,
  context: CurveContext
): BarChartDescription {
  const { feature, colour } = context
  const largestFirst = levels.toSorted((a, b) => Math.abs(b.y) - Math.abs(a.y))
  return {
    title: `The curve of ${feature}`,
    caption: CURVE_CAPTION,
    axisTitle: curveAxisTitle(context),
    bars: largestFirst.map(({ name, y }) => ({
      name,
      value: y,
      spread: 0,
      colour,
      tooltip: formatNumber(y, 3)
    })),
    legend: [{ text: feature, colour }]
  }
}
