import { conflictIn, type FitSettings } from '../settings/settings'
import type { Problem } from '../svm/engine'
import { estimateSeconds } from '../svm/parallel/estimate'

const SLOW_SECONDS = 90
const QUICK_SECONDS = 10
const USUAL_BASIS = 1000
/** Five more fits, each on four fifths of the rows, at a cost that grows with their square. */
const CALIBRATION_FACTOR = 1 + 5 * 0.8 ** 2

/** A fit that will take minutes: how long, and the quicker fits that could stand in for it. */
export interface SlowFit {
  rows: number
  seconds: number
  sampleRows: number
  /** The size of a basis, if that would be far quicker. */
  basis: number | null
  linearIsQuicker: boolean
}

export function slowFitOf(problem: Problem, settings: FitSettings): SlowFit | null {
  const seconds =
    Math.min(estimateSeconds(problem), settings.timeLimitSeconds ?? Infinity) *
    (settings.probability || settings.interval !== null ? CALIBRATION_FACTOR : 1)
  if (seconds < SLOW_SECONDS) return null
  const { rows } = problem.matrix
  const sampleRows = Math.max(100, Number((rows * Math.sqrt(QUICK_SECONDS / seconds)).toPrecision(1)))
  const linearIsQuicker =
    settings.kernel !== 'linear' &&
    estimateSeconds({ ...problem, kernel: { kind: 'linear' }, solver: 'auto' }) < seconds / 2
  const onBasis = { ...problem, basis: USUAL_BASIS }
  const helps =
    !conflictIn({ ...settings, basis: USUAL_BASIS }) &&
    estimateSeconds(onBasis) < estimateSeconds(problem) / 2
  return { rows, seconds, sampleRows, basis: helps ? USUAL_BASIS : null, linearIsQuicker }
}
