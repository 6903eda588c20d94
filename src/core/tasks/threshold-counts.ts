import { evidenceFor, type ClassTestPredictions } from './test-predictions'

/** One class against the rest, at every threshold, by weight. Step k takes the rows with evidence from `cuts[k]` up. */
export interface ThresholdCounts extends Steps {
  positives: number
  negatives: number
  hits: Float64Array
  falseAlarms: Float64Array
}

interface Steps {
  /** Descending and distinct. */
  cuts: Float64Array
  /** The step at which each row is first taken. */
  steps: Int32Array
}

/** A bootstrap counts the same rows under thousands of weights, and must not sort them each time. */
const stepsByEvidence = new WeakMap<object, Steps[]>()

function stepsOf(tested: ClassTestPredictions, label: number): Steps {
  const source = tested.probabilities ?? tested.votes ?? tested.scores ?? tested
  const known = stepsByEvidence.get(source) ?? []
  stepsByEvidence.set(source, known)
  if (known[label]) return known[label]
  const evidence = evidenceFor(tested, label)
  const cuts = evidence
    .toSorted()
    .filter((value, at, sorted) => value !== sorted[at - 1])
    .reverse()
  const steps = new Int32Array(evidence.length).map((_, at) => {
    let low = 0
    let high = cuts.length - 1
    while (low < high) {
      const middle = (low + high) >> 1
      if (cuts[middle] > evidence[at]) low = middle + 1
      else high = middle
    }
    return low
  })
  return (known[label] = { cuts, steps })
}

/** Null unless the rows hold both the class and some other. */
export function thresholdCountsOf(tested: ClassTestPredictions, label: number): ThresholdCounts | null {
  const { actual, weights } = tested
  const { cuts, steps } = stepsOf(tested, label)
  const hits = new Float64Array(cuts.length)
  const falseAlarms = new Float64Array(cuts.length)
  for (let at = 0; at < steps.length; at++)
    (actual[at] === label ? hits : falseAlarms)[steps[at]] += weights?.[at] ?? 1
  for (let step = 1; step < cuts.length; step++) {
    hits[step] += hits[step - 1]
    falseAlarms[step] += falseAlarms[step - 1]
  }
  const positives = hits.at(-1)
  const negatives = falseAlarms.at(-1)
  return positives && negatives ? { positives, negatives, cuts, steps, hits, falseAlarms } : null
}

/** The derivatives of an area by the weight of a row at each step, for a row of the class and for any other. */
export type AreaSlopes = [own: Float64Array, other: Float64Array]

/** By trapezoids, so that a tie counts as half. */
export function rocArea({ positives, negatives, hits, falseAlarms }: ThresholdCounts): number {
  let area = falseAlarms[0] * hits[0]
  for (let step = 1; step < hits.length; step++)
    area += (falseAlarms[step] - falseAlarms[step - 1]) * (hits[step] + hits[step - 1])
  return Math.min(1, area / (2 * positives * negatives))
}

/** DeLong, DeLong and Clarke-Pearson (1988): the share of the other side that a row is ranked rightly against, less the area. */
export function rocAreaSlopes(counted: ThresholdCounts): AreaSlopes {
  const { positives, negatives, hits, falseAlarms } = counted
  const area = rocArea(counted)
  const above = (totals: Float64Array, step: number): number => (totals[step] + (totals[step - 1] ?? 0)) / 2
  return [
    hits.map((_, step) => (1 - above(falseAlarms, step) / negatives - area) / positives),
    hits.map((_, step) => (above(hits, step) / positives - area) / negatives)
  ]
}

/** The area under the precision–recall curve by steps. Joining its points with lines would flatter it. */
export function averagePrecision({ positives, hits, falseAlarms }: ThresholdCounts): number {
  let area = 0
  for (let step = 0, before = 0; step < hits.length; before = hits[step++])
    if (hits[step] > before) area += ((hits[step] - before) * hits[step]) / (hits[step] + falseAlarms[step])
  return Math.min(1, area / positives)
}

/** A row moves the precision at its own step and at every later one. A row of the class also adds a term. */
export function averagePrecisionSlopes(counted: ThresholdCounts): AreaSlopes {
  const { positives, hits, falseAlarms } = counted
  const area = averagePrecision(counted)
  const own = new Float64Array(hits.length)
  const other = new Float64Array(hits.length)
  let raising = 0
  let lowering = 0
  for (let step = hits.length - 1; step >= 0; step--) {
    const gained = hits[step] - (hits[step - 1] ?? 0)
    const taken = hits[step] + falseAlarms[step] || 1
    raising += (gained * falseAlarms[step]) / taken ** 2
    lowering += (gained * hits[step]) / taken ** 2
    own[step] = (hits[step] / taken + raising - area) / positives
    other[step] = -lowering / positives
  }
  return [own, other]
}

/** A threshold that Margin chooses predicts each class for at least this many rows, as a share of those that have it. */
export const LEAST_FOUND_SHARE = 0.25
