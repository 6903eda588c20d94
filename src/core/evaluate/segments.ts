// For whom a model works: its metrics within groups of the tested rows.
import { NORMAL_95, normalQuantile } from '../numeric/distributions'
import type { Dependence, Interval } from '../numeric/intervals'
import { sumOf } from '../numeric/statistics'
import { hasClasses } from '../tasks/by-task'
import { type Goal, improvementIn, metrics } from '../tasks/metrics'
import { takePredictions } from '../tasks/predictions'
import { hasWeight, type TestPredictions } from '../tasks/test-predictions'
import { computeTestMetrics, type TestMetrics } from './evaluation'

/** If all of a column's segments are served alike, this is at most the chance of pointing one out. */
const FALSE_ALARM_RATE = 0.05
/** Among many rows any difference is beyond chance. One that matters adds this share to the other segments' error. */
const NOTABLE_SHARE = 0.1
/** With fewer rows, an interval is too rough to point a segment out by. */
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

/** Returns null if the segment does not define the goal. Every goal for classes but accuracy needs two classes. */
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
 * For each segment that is served clearly worse than the others, this gives the others' metric. For the rest it gives
 * null. The others' metric is the mean of their values, since pooling them would credit the model with telling them
 * apart. The difference's interval is recovered from the segments' intervals (Zou and Donner, 2008), and widened for
 * their number (Bonferroni).
 */
export function findWeakSegments(segments: (TestMetrics | null)[], goal: Goal): (number | null)[] {
  const { higherIsBetter, range } = metrics[goal]
  const betterEnd = higherIsBetter ? 1 : 0
  const worseEnd = 1 - betterEnd
  const estimates = segments.map((segment) => estimateOf(segment, goal))
  const judged = estimates.filter((estimate) => estimate !== null)
  if (judged.length < 2) return segments.map(() => null)
  // Only one tail counts, which leaves half the allowance for intervals that are approximate.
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
