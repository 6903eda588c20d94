// For whom a model works: its scores within groups of the tested rows.
import { NORMAL_95, normalQuantile } from '../numeric/distributions'
import type { Dependence } from '../numeric/intervals'
import { sumOf } from '../numeric/statistics'
import { hasClasses } from '../tasks/by-task'
import { type Goal, leadIn, metrics } from '../tasks/metrics'
import { takePredictions } from '../tasks/predictions'
import { hasWeight, type TestPredictions } from '../tasks/test-predictions'
import { measure, type Measures } from './evaluation'

/** At most the chance of pointing out any segment of a column whose segments are all served alike. */
const FALSE_ALARMS = 0.05
/** Among many rows any gap is beyond chance. One that matters adds this share to the others' error. */
const NOTABLE = 0.1
/** With fewer rows an interval is too rough to point a segment out by. */
export const FEWEST_SEGMENT_ROWS = 20

/** Some of the tested rows, by their positions. */
export function partOf(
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

/** Null where the goal cannot be set beside that of other rows: all but accuracy need two classes. */
export function measureSegment(tested: TestPredictions, goal: Goal, dependence: Dependence): Measures | null {
  if (!hasWeight(tested)) return null
  if (hasClasses(tested) && goal !== 'accuracy') {
    const { actual, weights } = tested
    if (new Set(actual.filter((_, at) => weights?.[at] !== 0)).size < 2) return null
  }
  const measures = measure(tested, goal, dependence)
  return measures.goal === goal ? measures : null
}

/**
 * For each segment that is served clearly worse than the others, their score; else null. That is the mean of their own
 * scores, since pooling them would credit the model with telling them apart. The difference's interval is recovered from
 * the segments' own (Zou and Donner, 2008), and widened for their number (Bonferroni).
 */
export function servedWorse(segments: (Measures | null)[], goal: Goal): (number | null)[] {
  const { higherIsBetter, range } = metrics[goal]
  const [better, worse] = higherIsBetter ? [1, 0] : [0, 1]
  const judged = segments.map((own) => {
    const value = own?.[goal]
    const interval = own?.intervals[goal]
    const enough = own && own.rows >= FEWEST_SEGMENT_ROWS
    return enough && value !== undefined && interval ? { rows: own.rows, value, interval } : null
  })
  const all = judged.filter((own) => own !== null)
  if (all.length < 2) return segments.map(() => null)
  // Only one tail counts, which leaves half the allowance for intervals that are approximate.
  const widening = normalQuantile(FALSE_ALARMS / all.length) / NORMAL_95
  return judged.map((own) => {
    if (!own) return null
    const others = all.filter((other) => other !== own)
    const rows = sumOf(others.map((other) => other.rows))
    const theirs = sumOf(others.map((other) => other.rows * other.value)) / rows
    const reach = Math.hypot(
      own.interval[better] - own.value,
      ...others.map((other) => ((other.value - other.interval[worse]) * other.rows) / rows)
    )
    const gap = leadIn(goal, theirs, own.value)
    return gap > widening * reach && gap > NOTABLE * Math.abs(range[better] - theirs) ? theirs : null
  })
}
