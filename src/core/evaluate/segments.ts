// Measures a model within segments (subgroups) of the test rows, and finds segments where it does worse.
import { NORMAL_95, normalQuantile } from '../numeric/distributions'
import type { Dependence, Interval } from '../numeric/intervals'
import { sumOf } from '../numeric/statistics'
import { hasClasses } from '../tasks/by-task'
import { type Goal, improvementIn, metrics } from '../tasks/metrics'
import { takePredictions } from '../tasks/predictions'
import { hasWeight, type TestPredictions } from '../tasks/test-predictions'
import { computeTestMetrics, type TestMetrics } from './evaluation'

/** The maximum probability of flagging any segment when the model does equally well in all of them. */
const FALSE_ALARM_RATE = 0.05
/**
 * A segment is flagged only if its error exceeds the error of the others by this share. With many rows, even a trivial
 * difference is significant.
 */
const NOTABLE_SHARE = 0.1
/** Smaller segments are never flagged, because their intervals are unreliable. */
export const MIN_SEGMENT_ROWS = 20

/** Takes the tested rows at these positions, along with their groups. */
export function takeTestedRows(
  tested: TestPredictions,
  dependence: Dependence,
  positions: Int32Array
): { tested: TestPredictions; dependence: Dependence } {
  const { groups } = dependence
  return {
    tested: takePredictions(tested, positions),
    dependence: { ...dependence, groups: groups && positions.map((at) => groups[at]) }
  }
}

/**
 * Returns null if the goal metric is undefined in the segment. Every class metric except accuracy needs two classes.
 */
export function measureSegment(
  tested: TestPredictions,
  goal: Goal,
  dependence: Dependence
): TestMetrics | null {
  if (!hasWeight(tested)) return null
  if (hasClasses(tested) && goal !== 'accuracy') {
    const { actual, weights } = tested
    const presentClasses = new Set(actual.filter((_, at) => weights?.[at] !== 0))
    if (presentClasses.size < 2) return null
  }
  const testMetrics = computeTestMetrics(tested, goal, dependence)
  return testMetrics.goal === goal ? testMetrics : null
}

interface SegmentEstimate {
  rows: number
  value: number
  interval: Interval
}

/** Returns null for a segment that cannot be judged. */
function estimateOf(segment: TestMetrics | null, goal: Goal): SegmentEstimate | null {
  if (!segment || segment.rows < MIN_SEGMENT_ROWS) return null
  const value = segment[goal]
  const interval = segment.intervals[goal]
  return value !== undefined && interval ? { rows: segment.rows, value, interval } : null
}

/**
 * Returns one entry per segment: the metric of the other segments if this one is clearly worse, and otherwise null. The
 * metric of the others is their row-weighted mean, because pooling them would credit the model for telling them apart.
 * The interval of the difference is built from the segments' intervals (Zou and Donner, 2008), with a Bonferroni
 * correction for the number of segments.
 */
export function findWeakSegments(segments: (TestMetrics | null)[], goal: Goal): (number | null)[] {
  const { higherIsBetter, range } = metrics[goal]
  const betterEnd = higherIsBetter ? 1 : 0
  const worseEnd = 1 - betterEnd
  const estimates = segments.map((segment) => estimateOf(segment, goal))
  const judged = estimates.filter((estimate) => estimate !== null)
  if (judged.length < 2) return segments.map(() => null)
  // The quantile is two-sided but only one tail is tested. The unused half is a safety margin for approximate
  // intervals.
  const widening = normalQuantile(FALSE_ALARM_RATE / judged.length) / NORMAL_95

  return estimates.map((segment) => {
    if (!segment) return null
    const others = judged.filter((other) => other !== segment)
    const otherRows = sumOf(others.map(({ rows }) => rows))
    const othersValue = sumOf(others.map(({ rows, value }) => rows * value)) / otherRows
    const otherMargins = others.map(
      ({ rows, value, interval }) => ((value - interval[worseEnd]) * rows) / otherRows
    )
    const margin = Math.hypot(segment.interval[betterEnd] - segment.value, ...otherMargins)
    const shortfall = improvementIn(goal, othersValue, segment.value)
    const othersError = Math.abs(range[betterEnd] - othersValue)
    return shortfall > widening * margin && shortfall > NOTABLE_SHARE * othersError ? othersValue : null
  })
}
