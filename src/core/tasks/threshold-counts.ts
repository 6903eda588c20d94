import { evidenceFor, type TestedClasses } from './tested'

/** One class against the rest, at every threshold. Step k takes the rows with evidence from `cuts[k]` up. */
export interface ThresholdCounts {
  positives: number
  negatives: number
  /** Descending and distinct. */
  cuts: Float64Array
  hits: Int32Array
  falseAlarms: Int32Array
}

/** Null unless the rows hold both the class and some other. */
export function thresholdCountsOf(tested: TestedClasses, label: number): ThresholdCounts | null {
  const evidence = evidenceFor(tested, label)
  const own = evidence.filter((_, at) => tested.actual[at] === label).sort()
  const all = evidence.sort()
  const [positives, negatives] = [own.length, all.length - own.length]
  if (positives === 0 || negatives === 0) return null
  const [cuts, hits, falseAlarms] = [
    new Float64Array(all.length),
    new Int32Array(all.length),
    new Int32Array(all.length)
  ]
  let [steps, hit] = [0, 0]
  for (let at = all.length - 1; at >= 0; at--) {
    if (all[at] === all[at - 1]) continue
    while (hit < positives && own[positives - 1 - hit] >= all[at]) hit++
    cuts[steps] = all[at]
    hits[steps] = hit
    falseAlarms[steps++] = all.length - at - hit
  }
  return {
    positives,
    negatives,
    cuts: cuts.subarray(0, steps),
    hits: hits.subarray(0, steps),
    falseAlarms: falseAlarms.subarray(0, steps)
  }
}

/** By trapezoids, so that a tie counts as half. */
export function rocArea({ positives, negatives, hits, falseAlarms }: ThresholdCounts): number {
  const area = hits.reduce(
    (sum, hit, step) =>
      sum + (falseAlarms[step] - (falseAlarms[step - 1] ?? 0)) * (hit + (hits[step - 1] ?? 0)),
    0
  )
  return area / (2 * positives * negatives)
}

/** The area under the precision–recall curve by steps. Joining its points with lines would flatter it. */
export function averagePrecision({ positives, hits, falseAlarms }: ThresholdCounts): number {
  return (
    hits.reduce(
      (sum, hit, step) => sum + ((hit - (hits[step - 1] ?? 0)) * hit) / (hit + falseAlarms[step]),
      0
    ) / positives
  )
}
