import type { ClassCurves, NumberCurves, Point } from '#core/evaluate/curves'
import type { Evaluation } from '#core/evaluate/evaluation'
import { paddedRange } from '#core/numeric/axis'
import { formatCount, shortened } from '#core/phrases'
import { mix } from '#presentation/colours'
import { formatMetric } from '#presentation/metrics'
import { formatPercent } from '#presentation/numbers'
import { type Content, figure, markup, type Markup } from './html'
import {
  FULL_WIDTH,
  HALF_WIDTH,
  LETTER,
  pathData,
  pixel,
  plot,
  type PlotAxis,
  type Scales,
  svg
} from './plot'
import { classColours, MUTED } from './style'

const [BLUE, ORANGE] = classColours
const HALF: [number, number] = [HALF_WIDTH, 280]

export interface Bar {
  name: string
  value: number
  text: string
}

function shareAxis(title: string): PlotAxis {
  return { title, range: [-0.01, 1.01], share: true }
}

function line(points: Point[], scales: Scales): Markup {
  return markup`<path d="${pathData(
    points.flatMap(({ x, y }) => [x, y]),
    scales
  )}" fill="none" stroke="${BLUE}" stroke-width="2" stroke-linejoin="round"/>`
}

function reference(ends: number[], scales: Scales): Markup {
  return markup`<path d="${pathData(ends, scales)}" stroke="${MUTED}" stroke-dasharray="4 3"/>`
}

function chart(
  title: string,
  x: PlotAxis,
  y: PlotAxis,
  draw: (scales: Scales) => Content,
  caption: string
): Markup {
  return figure(title, plot(title, x, y, HALF, draw), caption)
}

/** `rows` says which rows it rests on. */
export function errorChart({ errors }: NumberCurves, target: string, rows: string): Markup {
  const title = 'How large the errors are'
  const sizes: PlotAxis = {
    title: `Size of the error in ${target}`,
    range: paddedRange(
      errors.map(({ x }) => x),
      0.01
    )
  }
  return figure(
    title,
    plot(title, sizes, shareAxis('Rows within that error'), [FULL_WIDTH, 230], (scales) =>
      line(errors, scales)
    ),
    `On ${rows}.`
  )
}

/** Each is half a page wide. */
export function curveCharts(curves: ClassCurves, rows: string): Markup[] {
  const { name, roc, precisionRecall, share, calibration } = curves
  const recall = shareAxis(`Recall: share of ${name} found`)
  const charts = [
    chart(
      'ROC curve',
      shareAxis('False alarms among the other rows'),
      recall,
      (scales) => [reference([0, 0, 1, 1], scales), line(roc, scales)],
      `Each point is a threshold, on ${rows}. Area ${formatMetric('rocAuc', curves.rocAuc)}; guessing (dashed) gives 0.5.`
    ),
    chart(
      'Precision against recall',
      recall,
      shareAxis('Precision: alarms that are right'),
      (scales) => [reference([0, share, 1, share], scales), line(precisionRecall, scales)],
      `On the same rows. Area ${formatMetric('averagePrecision', curves.averagePrecision)}; guessing (dashed) has a precision of ${formatPercent(share)}.`
    )
  ]
  if (!calibration) return charts
  const bins = (scales: Scales): Content =>
    calibration.map(({ predicted: x, observed, interval }) => [
      markup`<path d="${pathData([x, interval[0], x, interval[1]], scales)}" stroke="${BLUE}" stroke-opacity="0.5"/>`,
      markup`<circle cx="${scales.x(x)}" cy="${scales.y(observed)}" r="3.5" fill="${BLUE}"/>`
    ])
  const caption =
    'Rows grouped by their probability, with 95% intervals. True probabilities lie on the dashed line.'
  return [
    ...charts,
    chart(
      'Are the probabilities right?',
      shareAxis(`Probability given to ${name}`),
      shareAxis(`Share that were ${name}`),
      (scales) => [reference([0, 0, 1, 1], scales), bins(scales)],
      caption
    )
  ]
}

/** Shaded by the share of each actual class: blue where it is right, orange where not. */
export function confusionChart({ classes, confusion }: Evaluation, rows: string, width: number): Markup {
  const left = 26 + Math.ceil(LETTER * Math.max(...classes.map(({ name }) => shortened(name, 14).length)))
  const wide = Math.min(120, (width - left) / classes.length)
  const high = Math.min(wide, Math.max(22, 220 / classes.length))
  const fontSize = Math.min(
    14,
    Math.floor(wide / (0.62 * formatCount(Math.max(...confusion.flat())).length + 0.4))
  )
  const cells = confusion.map((counts, actual) =>
    counts.map((count, predicted) => {
      const depth = count === 0 ? 0 : 0.1 + (0.4 * count) / classes[actual].rows
      const x = pixel(predicted * wide)
      const y = pixel(actual * high)
      const fill = mix('#f8f9fa', actual === predicted ? BLUE : ORANGE, depth)
      return [
        markup`<rect x="${x}" y="${y}" width="${pixel(wide - 1)}" height="${pixel(high - 1)}" fill="${fill}"/>`,
        (count > 0 || classes.length < 6) &&
          markup`<text x="${pixel(x + wide / 2)}" y="${pixel(y + high / 2 + fontSize / 3)}" font-size="${fontSize}">${formatCount(count)}</text>`
      ]
    })
  )
  // Names that would not fit over their columns are slanted.
  const slanted = classes.some(({ name }) => shortened(name, 14).length * LETTER > wide)
  const top = slanted ? left * 0.75 + 14 : 38
  const names = classes.map(({ name }, place) => [
    markup`<text x="-6" y="${pixel((place + 0.5) * high + 4)}" text-anchor="end">${shortened(name, 14)}</text>`,
    markup`<text transform="translate(${pixel((place + 0.5) * wide)} -7)${slanted && ' rotate(-60)'}"${slanted && markup` text-anchor="start"`}>${shortened(name, 14)}</text>`
  ])
  const across = wide * classes.length
  const down = high * classes.length
  const body = markup`<g transform="translate(${left} ${top})" text-anchor="middle">${cells}<g fill="${MUTED}">${names}</g>
<text x="${pixel(across / 2)}" y="${12 - top}">Predicted</text><text transform="translate(${11 - left} ${pixel(down / 2)}) rotate(-90)">Actual</text></g>`
  return figure(
    'Where it is right and wrong',
    svg('Confusion matrix', width + (slanted ? 40 : 0), Math.ceil(top + down + 4), body),
    `Counts of ${rows}. The diagonal is right.`
  )
}

/** Bars from zero, each labelled with its value. */
export function barChart(title: string, axisTitle: string, bars: Bar[], caption: string): Markup {
  const left = 10 + Math.ceil(LETTER * Math.max(...bars.map(({ name }) => shortened(name, 40).length)))
  const least = Math.min(0, ...bars.map(({ value }) => value))
  const most = Math.max(0, ...bars.map(({ value }) => value))
  const at = (value: number): number =>
    pixel(left + ((FULL_WIDTH - left - 110) * (value - least)) / (most - least || 1))
  const drawn = bars.map(({ name, value, text }, place) => {
    const y = place * 21
    const from = at(Math.min(0, value))
    const to = at(Math.max(0, value))
    return markup`<text x="${left - 8}" y="${y + 14}" text-anchor="end">${shortened(name, 40)}</text>
<rect x="${from}" y="${y + 3}" width="${pixel(to - from)}" height="14" fill="${value < 0 ? ORANGE : BLUE}"/><text x="${to + 6}" y="${y + 14}" fill="${MUTED}">${text}</text>`
  })
  const bottom = bars.length * 21
  const axis = markup`<path d="M${at(0)} 0V${bottom}" stroke="${MUTED}"/><text x="${(left + FULL_WIDTH) / 2 - 55}" y="${bottom + 18}" text-anchor="middle">${axisTitle}</text>`
  return figure(title, svg(title, FULL_WIDTH, bottom + 24, [drawn, axis]), caption)
}
