// The view of a regression over time: each row's actual value as a point, and the predictions as a line.
import { paddedRange } from '#core/numeric/axis'
import { meanOf } from '#core/numeric/statistics'
import { columnNamed, hasLevels } from '#core/table/table'
import type { FittedNumber } from '#core/tasks/fitted-target'
import {
  type Fill,
  type Line,
  type Path,
  type Picture,
  type PictureRequest,
  rectangle,
  timeColumnOf
} from '#core/view/picture'
import { Role, type ScoredSample } from '#core/view/scored-sample'
import { describeDrawnRows } from './captions'
import { axisRange } from './layout'
import { markRows } from './marks'

/** A line through more moments than this would be a smear, so it then goes through the means of periods. */
const MAX_MOMENTS = 800
const PERIOD_COUNT = 120

/** Groups the sample's rows by their moment, or by period if there are too many moments. The earliest come first. */
function groupByPeriod(times: Float64Array, [from, to]: [number, number]): number[][] {
  const inView = [...times.keys()].filter((at) => times[at] >= from && times[at] <= to)
  inView.sort((a, b) => times[a] - times[b])
  const byMoment = Map.groupBy(inView, (at) => times[at])
  if (byMoment.size <= MAX_MOMENTS) return [...byMoment.values()]
  const periodOf = (at: number): number => Math.floor((PERIOD_COUNT * (times[at] - from)) / (to - from))
  return [...Map.groupBy(inView, periodOf).values()]
}

function pathOfMeans(periods: number[][], times: Float64Array, values: ArrayLike<number>): Path {
  const corners = periods.flatMap((members) => [
    meanOf(Float64Array.from(members, (at) => times[at])),
    meanOf(Float64Array.from(members, (at) => values[at]))
  ])
  return Float64Array.from(corners)
}

/** Returns null for a model whose rows are not split by time. */
export function timeView(
  sample: ScoredSample,
  { name }: FittedNumber,
  request: PictureRequest
): Picture | null {
  const { model, table, rows, roles, actual, predicted } = sample
  const timeName = timeColumnOf(model)
  const column = timeName === null ? null : columnNamed(table, timeName)
  if (!column || hasLevels(column)) return null

  const times = Float64Array.from(rows, (row) => column.values[row])
  const positions = { x: times, y: actual }
  const valueRanges = [...axisRange(sample, actual), ...axisRange(sample, Float64Array.from(predicted))]
  const full = { x: paddedRange(times, 0.01), y: paddedRange(valueRanges, 0) }
  const viewport = request.viewport ?? full

  const periods = groupByPeriod(times, viewport.x)
  const showsMeans = periods.some((members) => members.length > 1)
  const lines: Line[] = []
  if (showsMeans) lines.push({ kind: 'margin', paths: [pathOfMeans(periods, times, actual)] })
  if (periods.length > 0) lines.push({ kind: 'boundary', paths: [pathOfMeans(periods, times, predicted)] })

  const heldOutTimes = times.filter((time, at) => roles[rows[at]] === Role.heldOut && Number.isFinite(time))
  const fills: Fill[] = []
  const sentences = ['The points are the actual values.']
  if (heldOutTimes.length > 0) {
    const shaded = rectangle({ x: [Math.min(...heldOutTimes), full.x[1]], y: viewport.y })
    fills.push({ group: 0, tint: 'deep', rings: [shaded] })
    sentences.push('The held-out period is shaded.')
  }

  const marks = markRows(sample, positions)
  return {
    ...marks,
    title: `Actual and predicted ${name} over time`,
    caption: [...sentences, describeDrawnRows(sample, positions, viewport)].join(' '),
    x: { title: column.name, range: full.x, dates: column.type === 'date' },
    y: { title: name, range: full.y },
    groups: { kind: 'bands', names: ['actual'] },
    shapes: { fills, lines, names: [] },
    key: { ...marks.key, boundary: showsMeans ? 'mean predicted' : 'predicted', margin: 'mean actual' }
  }
}
