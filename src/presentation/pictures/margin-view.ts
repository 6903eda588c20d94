import { laneAxis, paddedRange, type Range } from '#core/numeric/axis'
import { jitter } from '#core/numeric/hash'
import { classesOf, cutScore, leadOf, machineOf, pairNamed } from '#core/view/decision'
import { type Picture, type PictureRequest, rectangle, type Shapes } from '#core/view/picture'
import { frontierShapes, twoClassShapes } from '#core/view/score-shapes'
import type { ScoredSample } from '#core/view/scored-sample'
import { marksOf, rangeOf, rowWords } from './marks'

const BINS = 80
const BLUR_BINS = 2.5
const SWARM = { thinnest: 0.04, widest: 0.42 }

/** Spreads each lane's rows more widely where they crowd, so that the lane shows the shape of its scores. */
function swarm(
  { rows }: ScoredSample,
  x: Float64Array,
  lanes: Float64Array,
  laneCount: number,
  [from, to]: Range
): Float64Array {
  const binOf = (value: number): number =>
    Math.max(0, Math.min(BINS - 1, Math.floor((BINS * (value - from)) / (to - from))))
  const counts = Array.from({ length: laneCount }, () => new Float64Array(BINS))
  lanes.forEach((lane, at) => lane >= 0 && counts[lane][binOf(x[at])]++)
  const widths = counts.map((own) => {
    const density = own.map((_, bin) =>
      own.reduce((sum, count, other) => sum + count * Math.exp(-0.5 * ((other - bin) / BLUR_BINS) ** 2), 0)
    )
    const peak = Math.max(...density)
    return density.map((value) => SWARM.thinnest + (SWARM.widest - SWARM.thinnest) * (value / peak) ** 0.7)
  })
  return lanes.map((lane, at) => (lane >= 0 ? lane + widths[lane][binOf(x[at])] * jitter(rows[at], 1) : NaN))
}

interface Scored {
  title: string
  explanation: string
  /** The classes that have a lane, from the bottom up. */
  lanes: number[]
  scores: Float64Array
}

function byMachine({ model, scores, actual }: ScoredSample, pair: [number, number]): Scored {
  const classes = classesOf(model)
  const machine = machineOf(classes.length, ...pair)
  const machines = model.svm.machines.length
  const [negative, positive] = pair.map((label) => classes[label])
  return {
    title: `Score f(x): ${negative} to the left, ${positive} to the right`,
    explanation:
      classes.length > 2
        ? `The exact score of each ${negative} and ${positive} row in that pair’s machine.`
        : 'Each row’s exact score, from all the features.',
    lanes: pair,
    scores: actual.map((_, at) => scores[at * machines + machine])
  }
}

function byLead({ model, scores, actual }: ScoredSample): Scored {
  const classes = classesOf(model)
  return {
    title: 'Score f(x) for the row’s own class, against its closest rival',
    explanation:
      'Each row’s exact score in its hardest pair: to the right of 0, its class beats every other.',
    lanes: [...classes.keys()].reverse(),
    scores: actual.map((label, at) =>
      label < 0 ? NaN : leadOf(classes.length, label, scores, at * model.svm.machines.length)
    )
  }
}

export function marginView(sample: ScoredSample, request: PictureRequest): Picture {
  const { model, actual } = sample
  const classes = classesOf(model)
  const chosen = pairNamed(model, request.pair)
  const pair: [number, number] | null = classes.length === 2 ? [0, 1] : chosen
  const { title, explanation, lanes, scores } = pair ? byMachine(sample, pair) : byLead(sample)
  const rowLanes = actual.map((label) => lanes.indexOf(label))
  const x = scores.map((score, at) => (rowLanes[at] < 0 ? NaN : score))
  const axes = {
    x: { title, range: paddedRange([...rangeOf(sample, x), -1.2, 1.2], 0) },
    y: laneAxis(
      model.fittedTarget.name,
      lanes.map((label) => classes[label])
    )
  }
  const positions = { x, y: swarm(sample, x, rowLanes, lanes.length, axes.x.range) }
  const viewport = request.viewport ?? { x: axes.x.range, y: axes.y.range }
  // The score is x itself, so the corners of the view are all the grid that its shapes need.
  const grid = {
    x: Float64Array.from(viewport.x),
    y: Float64Array.from(viewport.y),
    scores: [...viewport.x, ...viewport.x]
  }
  const cut = classes.length === 2 ? cutScore(model) : 0
  const sides = twoClassShapes(grid, cut)
  const shapes: Shapes = pair
    ? { ...sides, fills: sides.fills.map((fill) => ({ ...fill, group: lanes[fill.group] })) }
    : {
        fills: lanes.map((group, lane) => ({
          group,
          tint: 'pale',
          rings: [rectangle({ x: [0, Math.max(0, viewport.x[1])], y: [lane - 0.5, lane + 0.5] })]
        })),
        lines: sides.lines,
        names: []
      }
  if (cut !== 0)
    shapes.lines.unshift({ kind: 'border', paths: [Float64Array.of(0, viewport.y[0], 0, viewport.y[1])] })
  const marks = marksOf(sample, positions, { pair: chosen })
  const rowsDrawn = rowWords(sample, positions, viewport)
  return {
    ...marks,
    ...axes,
    shapes,
    title: `The margin of ${model.fittedTarget.name}`,
    caption: `${explanation} ${chosen ? `They come from ${rowsDrawn[0].toLowerCase()}${rowsDrawn.slice(1)}` : rowsDrawn}`,
    details: marks.details.slice(0, 2),
    key: { ...marks.key, margin: 'margins, at −1 and +1', ...(pair ? {} : { boundary: 'boundary' }) }
  }
}

/** Every row's exact score, in a lane for the known cases and one for the rest. */
export function frontierView(sample: ScoredSample, request: PictureRequest): Picture {
  const { model, rows, scores, known } = sample
  const lanes = Float64Array.from(rows, (row) => Number(known?.[row] === 1))
  const axes = {
    x: { title: 'Score: usual to the left, unusual to the right', range: paddedRange([...scores, 0]) },
    y: laneAxis(known ? model.settings.target : '', known ? ['other rows', 'known cases'] : ['rows'])
  }
  const positions = { x: scores, y: swarm(sample, scores, lanes, known ? 2 : 1, axes.x.range) }
  const viewport = request.viewport ?? { x: axes.x.range, y: axes.y.range }
  const [x, y] = [viewport.x, viewport.y].map((range) => Float64Array.from(range))
  return {
    ...marksOf(sample, positions),
    ...axes,
    shapes: frontierShapes({ x, y, scores: [...x, ...x] }, cutScore(model)),
    title: 'How unusual each row is',
    caption: `Each row’s exact score, from all the features and without its own support. ${rowWords(sample, positions, viewport)}`
  }
}
