// The views that plot each row's exact score on the x axis. Each class has a lane, which is a horizontal strip one
// unit high.
import { categoryAxis, paddedRange, type Range, type Viewport } from '#core/numeric/axis'
import { jitter } from '#core/numeric/hash'
import { shortenedApart } from '#core/short-names'
import { classesOf, cutScore, leadOverRivals, machineIndexOf, pairNamed } from '#core/view/decision'
import { type Fill, type Picture, type PictureRequest, rectangle, type Shapes } from '#core/view/picture'
import { frontierShapes, type ScoreGrid, twoClassShapes } from '#core/view/score-shapes'
import type { ScoredSample } from '#core/view/scored-sample'
import { describeDrawnRows } from './captions'
import { axisRange } from './layout'
import { markRows } from './marks'

/** The axis's title names two classes, each in at most this many characters. */
const MAX_SIDE_LENGTH = 24
/**
 * The density of a lane's scores is a histogram of this many bins, smoothed by a Gaussian of this deviation in bins.
 */
const BINS = 80
const SMOOTHING_BINS = 2.5
/**
 * The largest vertical jitter, in lane heights: `min` where a lane's scores are sparsest, and `max` where they are
 * densest.
 */
const JITTER_LIMITS = { min: 0.04, max: 0.42 }
/** The x axis always extends at least this far on each side of 0, so that both margins are in view. */
const MIN_EXTENT = 1.2
/** The index by which `jitter` knows the vertical axis. */
const Y_AXIS = 1

/** Returns the largest jitter for each bin of a lane, from the bins' row counts. */
function spreadByBin(counts: Float64Array): Float64Array {
  const density = counts.map((_, bin) =>
    counts.reduce(
      (sum, count, other) => sum + count * Math.exp(-0.5 * ((other - bin) / SMOOTHING_BINS) ** 2),
      0
    )
  )
  const peak = Math.max(...density)
  // A power below 1 keeps the thin tails visible.
  return density.map(
    (value) => JITTER_LIMITS.min + (JITTER_LIMITS.max - JITTER_LIMITS.min) * (value / peak) ** 0.7
  )
}

interface SwarmOptions {
  scores: Float64Array
  /** Each row's lane, or −1 if it has none. */
  lanes: Float64Array
  laneCount: number
  range: Range
}

/** Returns each row's y position. The jitter is larger where scores are denser, so a lane looks like a violin plot. */
function swarmHeights(
  { rows }: ScoredSample,
  { scores, lanes, laneCount, range }: SwarmOptions
): Float64Array {
  const [from, to] = range
  const binOf = (score: number): number =>
    Math.max(0, Math.min(BINS - 1, Math.floor((BINS * (score - from)) / (to - from))))
  const counts = Array.from({ length: laneCount }, () => new Float64Array(BINS))
  lanes.forEach((lane, at) => {
    if (lane >= 0) counts[lane][binOf(scores[at])]++
  })
  const spreads = counts.map(spreadByBin)
  return lanes.map((lane, at) =>
    lane >= 0 ? lane + spreads[lane][binOf(scores[at])] * jitter(rows[at], Y_AXIS) : NaN
  )
}

/**
 * Returns a grid of the viewport's four corners. The score equals x, so no other nodes are needed to trace the shapes.
 */
function cornerGrid({ x, y }: Viewport): ScoreGrid {
  return { x: Float64Array.from(x), y: Float64Array.from(y), scores: [...x, ...x] }
}

/** The score that the horizontal axis shows. */
interface ScoreAxis {
  title: string
  explanation: string
  /** The labels of the classes that have a lane, from the bottom up. */
  laneLabels: number[]
  scores: Float64Array
}

function pairScoreAxis({ model, scores, actual }: ScoredSample, pair: [number, number]): ScoreAxis {
  const classes = classesOf(model)
  const machine = machineIndexOf(classes.length, ...pair)
  const machineCount = model.svm.machines.length
  const [negative, positive] = shortenedApart(
    pair.map((label) => classes[label]),
    MAX_SIDE_LENGTH
  )
  return {
    title: `Score f(x): ${negative} to the left, ${positive} to the right`,
    explanation:
      classes.length > 2
        ? `The exact score of each ${negative} and ${positive} row in that pair’s machine.`
        : 'Each row’s exact score, from all the features.',
    laneLabels: pair,
    scores: actual.map((_, at) => scores[at * machineCount + machine])
  }
}

function closestRivalAxis({ model, scores, actual }: ScoredSample): ScoreAxis {
  const classes = classesOf(model)
  const machineCount = model.svm.machines.length
  return {
    title: 'Score f(x) for the row’s own class, against its closest rival',
    explanation:
      'Each row’s exact score in its hardest pair: to the right of 0, its class beats every other.',
    laneLabels: [...classes.keys()].reverse(),
    scores: actual.map((label, at) =>
      label < 0 ? NaN : leadOverRivals(classes.length, label, scores, at * machineCount)
    )
  }
}

/**
 * Colours each side of the cut by its class. If a threshold or calibration has moved the cut away from 0, adds a light
 * line at 0.
 */
function pairShapes(viewport: Viewport, pair: [number, number], cut: number): Shapes {
  const { fills, lines, names } = twoClassShapes(cornerGrid(viewport), cut)
  if (cut !== 0)
    lines.unshift({ kind: 'border', paths: [Float64Array.of(0, viewport.y[0], 0, viewport.y[1])] })
  return { fills: fills.map((fill) => ({ ...fill, group: pair[fill.group] })), lines, names }
}

/** Colours each lane to the right of 0, where its class wins. */
function closestRivalShapes(viewport: Viewport, laneLabels: number[]): Shapes {
  const fills = laneLabels.map((group, lane): Fill => {
    const ring = rectangle({ x: [0, Math.max(0, viewport.x[1])], y: [lane - 0.5, lane + 0.5] })
    return { group, tint: 'pale', rings: [ring] }
  })
  return { fills, lines: twoClassShapes(cornerGrid(viewport)).lines, names: [] }
}

/**
 * Shows the scores of one pair of classes. With more than two classes and no chosen pair, shows each row's score
 * against its closest rival class.
 */
export function marginView(sample: ScoredSample, request: PictureRequest): Picture {
  const { model, actual } = sample
  const classes = classesOf(model)
  const chosenPair = pairNamed(model, request.pair)
  const pair: [number, number] | null = classes.length === 2 ? [0, 1] : chosenPair
  const scoreAxis = pair ? pairScoreAxis(sample, pair) : closestRivalAxis(sample)
  const { laneLabels } = scoreAxis

  const lanes = actual.map((label) => laneLabels.indexOf(label))
  const scores = scoreAxis.scores.map((score, at) => (lanes[at] < 0 ? NaN : score))
  const range = paddedRange([...axisRange(sample, scores), -MIN_EXTENT, MIN_EXTENT], 0)
  const laneNames = laneLabels.map((label) => classes[label])
  const y = categoryAxis(model.fittedTarget.name, laneNames)
  const positions = {
    x: scores,
    y: swarmHeights(sample, { scores, lanes, laneCount: laneLabels.length, range })
  }
  const viewport = request.viewport ?? { x: range, y: y.range }

  const cut = classes.length === 2 ? cutScore(model) : 0
  const marks = markRows(sample, positions, { pair: chosenPair })
  const drawnRows = describeDrawnRows(sample, positions, viewport)
  const rowsSentence = chosenPair
    ? `They come from ${drawnRows[0].toLowerCase()}${drawnRows.slice(1)}`
    : drawnRows
  return {
    ...marks,
    title: `The margin of ${model.fittedTarget.name}`,
    caption: `${scoreAxis.explanation} ${rowsSentence}`,
    x: { title: scoreAxis.title, range },
    y,
    shapes: pair ? pairShapes(viewport, pair, cut) : closestRivalShapes(viewport, laneLabels),
    // The score is on the axis, so only the actual and the predicted class remain as details.
    details: marks.details.slice(0, 2),
    key: { ...marks.key, margin: 'margins, at −1 and +1', boundary: pair ? marks.key.boundary : 'boundary' }
  }
}

/** Shows how unusual each row is, with one lane for the known cases and one for the rest. */
export function outlierScoreView(sample: ScoredSample, request: PictureRequest): Picture {
  const { model, rows, scores, knownCases } = sample
  const laneNames = knownCases ? ['other rows', 'known cases'] : ['rows']
  const lanes = Float64Array.from(rows, (row) => (knownCases?.[row] === 1 ? 1 : 0))
  const range = paddedRange([...scores, 0])
  const y = categoryAxis(knownCases ? model.settings.target : '', laneNames)
  const positions = {
    x: scores,
    y: swarmHeights(sample, { scores, lanes, laneCount: laneNames.length, range })
  }
  const viewport = request.viewport ?? { x: range, y: y.range }
  return {
    ...markRows(sample, positions),
    title: 'How unusual each row is',
    caption: `Each row’s exact score, from all the features, as if the row were new. ${describeDrawnRows(sample, positions, viewport)}`,
    x: { title: 'Score: usual to the left, unusual to the right', range },
    y,
    shapes: frontierShapes(cornerGrid(viewport), cutScore(model))
  }
}
