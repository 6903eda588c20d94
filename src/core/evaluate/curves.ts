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

/** A chart cannot show more points apart. The areas under the curves always use every row. */
const MAX_POINTS = 400
const CALIBRATION_BINS = 10

export interface Point {
  x: number
  y: number
}

export interface CalibrationBin {
  rows: number
  /** This is the mean probability that its rows were given. */
  predicted: number
  /** This is the share of its rows that are of the class. */
  observed: number
  interval: Interval
}

/** The curves of one class against the rest. */
export interface ClassCurves {
  task: 'classify'
  name: string
  /** This is the class's share of the rows. */
  share: number
  /** x is the false-alarm rate, y the recall. */
  roc: Point[]
  rocAuc: number
  /** x is the recall, y the precision. */
  precisionRecall: Point[]
  averagePrecision: number
  /** This is null for a model without probabilities. */
  calibration: CalibrationBin[] | null
}

export interface NumberCurves {
  task: 'regress'
  /** y is the share of the rows whose error is at most x. */
  errors: Point[]
}

export type Curves = ClassCurves | NumberCurves

/**
 * Returns the curves of the named class, or else of the last, which of two is the positive one. Gives null unless the
 * rows hold both that class and another.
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
 * Thins the thresholds to the first, the last, and about `most` between. They are spaced evenly along the ROC curve,
 * so that a rare class keeps its detail.
 */
export function visibleSteps(
  { positives, negatives, hits, falseAlarms }: ThresholdCounts,
  most: number
): number[] {
  // The recall and the false-alarm rate add up to a distance along the curve, from 0 to 2.
  const sectionOf = (step: number): number =>
    Math.floor(((hits[step] / positives + falseAlarms[step] / negatives) * most) / 2)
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
