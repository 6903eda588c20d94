import type { Worth } from '#core/evaluate/worth'
import { paddedRange } from '#core/numeric/axis'
import { formatCount } from '#core/phrases'
import { chartedCurve, measureOf, measureTitle } from '#presentation/worth'
import { type Content, markup, type Markup } from './html'
import { HALF_WIDTH, legend, pathData, pixel, plot, type PlotAxis, type Scales } from './plot'
import { classColours, MUTED } from './style'

const [BLUE, ORANGE] = classColours
const SIZE: [number, number] = [HALF_WIDTH, 160]

const dashed = (data: string): Markup =>
  markup`<path d="${data}" fill="none" stroke="${MUTED}" stroke-dasharray="4 3"/>`
const solid = (data: string): Markup =>
  markup`<path d="${data}" fill="none" stroke="${BLUE}" stroke-width="2"/>`
const dot = (x: number, y: number): Markup => markup`<circle cx="${x}" cy="${y}" r="4.5" fill="${ORANGE}"/>`

export function gainChart(worth: Worth, positive: string): Markup {
  const { plan, population } = worth
  const curve = chartedCurve(worth)
  const points = curve.map((action) => ({ rows: action.rows, ...measureOf(action) }))
  const x: PlotAxis = {
    title: `Rows acted on, of ${formatCount(population)}`,
    range: paddedRange([0, curve[curve.length - 1].rows || 1], 0.02)
  }
  const y: PlotAxis = {
    title: curve[0].gain ? 'Gain' : `“${positive}” reached`,
    range: paddedRange(
      points.flatMap(({ interval, atRandom }) => [...interval, atRandom]),
      0.06
    )
  }
  const draw = (scales: Scales): Content => {
    const path = (height: (point: (typeof points)[number]) => number, along = points): string =>
      pathData(
        along.flatMap((point) => [point.rows, height(point)]),
        scales
      )
    const band = `${path(({ interval }) => interval[0])}L${path(({ interval }) => interval[1], points.toReversed()).slice(1)}Z`
    return [
      markup`<path d="${band}" fill="${BLUE}" fill-opacity="0.18"/>`,
      dashed(path(({ atRandom }) => atRandom)),
      solid(path(({ value }) => value)),
      plan && dot(scales.x(plan.rows), scales.y(measureOf(plan).value))
    ]
  }
  return markup`<figure>${plot(measureTitle(curve[0], positive), x, y, SIZE, draw)}${legend([
    [solid('M-7 0H7'), 'with the model'],
    [dashed('M-7 0H7'), 'at random'],
    [dot(0, 0), 'this plan']
  ])}</figure>`
}

export function decileChart({ deciles, rate }: Worth, positive: string): Markup {
  const x: PlotAxis = {
    title: 'Tenths of the ranking, from the top',
    range: [-0.5, 9.5],
    levels: deciles.map((_, tenth) => String(tenth + 1))
  }
  const most = Math.max(...deciles.map((own) => own.rate)) || 1
  const y: PlotAxis = { title: `Are “${positive}”`, range: [0, 1.05 * most], share: true }
  const draw = (scales: Scales): Content => [
    deciles.map(
      (own, tenth) =>
        markup`<rect x="${scales.x(tenth - 0.4)}" y="${scales.y(own.rate)}" width="${pixel(scales.x(0.8) - scales.x(0))}" height="${pixel(scales.y(0) - scales.y(own.rate))}" fill="${BLUE}"/>`
    ),
    dashed(pathData([-0.5, rate, 9.5, rate], scales))
  ]
  return markup`<figure>${plot('Lift by decile', x, y, SIZE, draw)}${legend([[dashed('M-7 0H7'), 'among all rows']])}</figure>`
}
