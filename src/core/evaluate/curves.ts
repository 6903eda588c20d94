import { type Interval, wilson } from '../numeric/intervals'
import { byTask } from '../tasks/by-task'
import { absoluteErrors } from '../tasks/number-metrics'
import {
  evidenceFor,
  type TestPredictions,
  type ClassTestPredictions,
  type NumberTestPredictions
} from '../tasks/test-predictions'
import { averagePrecision, rocArea, type ThresholdCounts, thresholdCountsOf } from '../tasks/threshold-counts'

/** More than a chart can show apart. Areas always use every row. */
const MOST_POINTS = 400
const CALIBRATION_BINS = 10

export interface Point {
  x: number
  y: number
}

export interface CalibrationBin {
  rows: number
  /** The mean probability that its rows were given. */
  predicted: number
  /** The share of them that are of the class. */
  observed: number
  interval: Interval
}

/** One class against the rest. */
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
  /** Null without probabilities. */
  calibration: CalibrationBin[] | null
}

export interface NumberCurves {
  task: 'regress'
  /** y is the share of the rows whose error is at most x. */
  errors: Point[]
}

export type Curves = ClassCurves | NumberCurves

/** For the named class, or else the last, which of two is the positive one. Null if the rows lack it, or all others. */
export function curvesOf(tested: TestPredictions, className: string | null): Curves | null {
  return byTask<TestPredictions, Curves | null>(tested, {
    classify: (own) => classCurves(own, className),
    regress: errorCurve
  })
}

function classCurves(tested: ClassTestPredictions, className: string | null): ClassCurves | null {
  const named = tested.classes.findIndex((name) => name === className)
  const label = named < 0 ? tested.classes.length - 1 : named
  const counted = thresholdCountsOf(tested, label)
  if (!counted) return null
  const { positives, negatives, hits, falseAlarms } = counted
  const steps = visibleSteps(counted, MOST_POINTS)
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
    rocAuc: rocArea(counted),
    precisionRecall: [{ x: 0, y: precisionRecall[0].y }, ...precisionRecall],
    averagePrecision: averagePrecision(counted),
    calibration: tested.probabilities && calibrationBins(tested, label)
  }
}

/** The first step, the last, and about `most` between, evenly along the ROC curve so that a rare class keeps its detail. */
export function visibleSteps(
  { positives, negatives, hits, falseAlarms }: ThresholdCounts,
  most: number
): number[] {
  const stretch = (step: number): number =>
    Math.floor(((hits[step] / positives + falseAlarms[step] / negatives) * most) / 2)
  return [...hits.keys()].filter(
    (step) => step === 0 || step === hits.length - 1 || stretch(step) !== stretch(step - 1)
  )
}

/** Bins of equal width, less the empty ones. Merging sparse bins would let their errors cancel. */
function calibrationBins(tested: ClassTestPredictions, label: number): CalibrationBin[] {
  const bins = Array.from({ length: CALIBRATION_BINS }, () => ({ rows: 0, total: 0, members: 0 }))
  evidenceFor(tested, label).forEach((probability, at) => {
    const bin = bins[Math.min(CALIBRATION_BINS - 1, Math.floor(probability * CALIBRATION_BINS))]
    bin.rows++
    bin.total += probability
    bin.members += Number(tested.actual[at] === label)
  })
  return bins
    .filter(({ rows }) => rows > 0)
    .map(({ rows, total, members }) => ({
      rows,
      predicted: total / rows,
      observed: members / rows,
      interval: wilson(members / rows, rows)
    }))
}

function errorCurve(tested: NumberTestPredictions): NumberCurves {
  const sorted = absoluteErrors(tested).sort()
  const count = Math.min(MOST_POINTS, sorted.length)
  const points = Array.from({ length: count }, (_, point) => {
    const within = Math.ceil(((point + 1) * sorted.length) / count)
    return { x: sorted[within - 1], y: within / sorted.length }
  })
  return { task: 'regress', errors: [{ x: 0, y: 0 }, ...points] }
}
