import { formatSeconds } from '#presentation/numbers'
import { counted, formatCount } from '../phrases'
import type { FitSettings, FitWarning } from '../settings/settings'
import type { Problem } from '../svm/engine'
import { estimateSeconds } from '../svm/parallel/estimate'

const SLOW_SECONDS = 90
const QUICK_SECONDS = 10
/** Five more fits, each on four fifths of the rows, at a cost that grows with their square. */
const CALIBRATION_FACTOR = 1 + 5 * 0.8 ** 2

/** For a fit that will take minutes: how long, and the quicker fits that could stand in for it. */
export function slowFitWarning(problem: Problem, settings: FitSettings): FitWarning | null {
  const seconds =
    Math.min(estimateSeconds(problem), settings.timeLimitSeconds ?? Infinity) *
    (settings.probability ? CALIBRATION_FACTOR : 1)
  if (seconds < SLOW_SECONDS) return null
  const { rows } = problem.matrix
  const sampleRows = Math.max(100, Number((rows * Math.sqrt(QUICK_SECONDS / seconds)).toPrecision(1)))
  const linear =
    settings.kernel !== 'linear' &&
    estimateSeconds({ ...problem, kernel: { kind: 'linear' }, solver: 'auto' }) < seconds / 2
  return {
    code: 'slow-fit',
    message: `Fitting ${counted(rows, 'row')} with these settings may take about ${formatSeconds(seconds)}. You can stop at any time and keep what is done.`,
    remedies: [
      { label: `Fit a sample of ${formatCount(sampleRows)} rows`, change: { sampleRows } },
      ...(linear
        ? [{ label: 'Use the linear kernel', change: { kernel: 'linear' as const, solver: 'auto' as const } }]
        : [])
    ]
  }
}
