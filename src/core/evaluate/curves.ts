// The points of the ROC, precision–recall and calibration charts, and of a regression's curve of errors.
import { type Interval, wilsonInterval } from '../numeric/intervals'
import { byTask } from '../tasks/by-task'
import { absoluteErrors } from '../tasks/number-metrics'
import {
  evidenceFor,
  type TestPredictions,
  type ClassTestPredictions,
  type NumberTestPredictions
} from '../tasks/test-predictions'
import { averagePrecision, rocArea, type ThresholdCounts, thresholdCountsOf } from '../tasks/threshold-counts'

/** A chart cannot resolve more points than this. The areas under the curves always use every row. */
const MAX_POINTS = 400
const CALIBRATION_BINS = 10

export interface Point {
  x: number
  y: number
}

export interface CalibrationBin {
  rows: number
  /** The mean predicted probability of the bin's rows. */
  predicted: number
  /** The share of the bin's rows that actually belong to the class. */
  observed: number
  interval: Interval
}

/** The curves of one class against the rest. */
export interface ClassCurves {
  task: 'classify'
  name: string
  /** The class's share of the rows. */
  share: number
  /** x is the false-alarm rate, y the recall. */
  roc: Point[]
  rocAuc: number
  /** x is the recall, y the precision. */
  precisionRecall: Point[]
  averagePrecision: number
  /** Null for a model without probabilities. */
  calibration: CalibrationBin[] | null
}

export interface NumberCurves {
  task: 'regress'
  /** y is the share of the rows whose error is at most x. */
  errors: Point[]
}

export type Curves = ClassCurves | NumberCurves

/**
 * Returns the curves of the named class. The default is the last class, which is the positive one if there are two.
 * Returns null unless the rows contain both that class and another.
 */
export function curvesOf(tested: TestPredictions, className: string | null): Curves | null {
  return byTask<TestPredictions, Curves | null>(tested, {
    classify: (predictions) => classCurves(predictions, className),
    regress: errorCurve
  })
}

function classCurves(tested: ClassTestPredictions, className: string | null): ClassCurves | null {
  const namedLabel = tested.classes.findIndex((name) => name === className)
  const label = namedLabel < 0 ? tested.classes.length - 1 : namedLabel
  const counts = thresholdCountsOf(tested, label)
  if (!counts) return null
  const { positives, negatives, hits, falseAlarms } = counts
  const steps = visibleSteps(counts, MAX_POINTS)
  const precisionRecall = steps.map((step) => ({
    x: hits[step] / positives,
    y: hits[step] / (hits[step] + falseAlarms[step])
  }))
  return {
    task: 'classify',
    name: tested.classes[label],
    share: positives / (positives + negatives),
    roc: [
      { x: 0, y: 0 },
      ...steps.map((step) => ({ x: falseAlarms[step] / negatives, y: hits[step] / positives }))
    ],
    rocAuc: rocArea(counts),
    precisionRecall: [{ x: 0, y: precisionRecall[0].y }, ...precisionRecall],
    averagePrecision: averagePrecision(counts),
    calibration: tested.probabilities && calibrationBins(tested, label)
  }
}

/**
 * Selects the threshold steps to draw: the first, the last, and about `maxPoints` in between. They are spaced evenly
 * along the ROC curve, so that a rare class keeps its detail.
 */
export function visibleSteps(
  { positives, negatives, hits, falseAlarms }: ThresholdCounts,
  maxPoints: number
): number[] {
  // The distance along the curve is the recall plus the false-alarm rate, so the whole curve has length 2.
  const curveLength = 2
  const sectionOf = (step: number): number =>
    Math.floor(((hits[step] / positives + falseAlarms[step] / negatives) * maxPoints) / curveLength)
  const last = hits.length - 1
  return [...hits.keys()].filter(
    (step) => step === 0 || step === last || sectionOf(step) !== sectionOf(step - 1)
  )
}

/** The bins are of equal width, and empty ones are left out. Merging sparse bins would let their errors cancel. */
function calibrationBins(tested: ClassTestPredictions, label: number): CalibrationBin[] {
  const bins = Array.from({ length: CALIBRATION_BINS }, () => ({ rows: 0, total: 0, members: 0 }))
  evidenceFor(tested, label).forEach((probability, at) => {
    const bin = bins[Math.min(CALIBRATION_BINS - 1, Math.floor(probability * CALIBRATION_BINS))]
    bin.rows++
    bin.total += probability
    if (tested.actual[at] === label) bin.members++
  })
  return bins
    .filter(({ rows }) => rows > 0)
    .map(({ rows, total, members }) => ({
      rows,
      predicted: total / rows,
      observed: members / rows,
      interval: wilsonInterval(members / rows, rows)
    }))
}

function errorCurve(tested: NumberTestPredictions): NumberCurves {
  const sorted = absoluteErrors(tested).sort()
  const count = Math.min(MAX_POINTS, sorted.length)
  const points = Array.from({ length: count }, (_, point) => {
    const rowsWithin = Math.ceil(((point + 1) * sorted.length) / count)
    return { x: sorted[rowsWithin - 1], y: rowsWithin / sorted.length }
  })
  return { task: 'regress', errors: [{ x: 0, y: 0 }, ...points] }
}
