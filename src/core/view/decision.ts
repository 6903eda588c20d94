// What pictures and explanations need to know about how a model's scores become its predictions.
import { byTask } from '../tasks/by-task'
import { type DecisionRule, predictedClasses } from '../tasks/fitted-target'
import type { Predictions } from '../tasks/predictions'
import { predictFromScores } from '../tasks/tasks'

/** A cut far beyond any score, for a rule that gives every row the same class. */
const UNREACHED = 1e300

/**
 * With two classes, returns the score at which the prediction changes. It is 0 unless a threshold or probabilities move
 * it.
 */
export function cutScore({ calibration, threshold }: DecisionRule): number {
  if (!calibration) return threshold
  const { slope, intercept } = calibration[0]
  const neededLogOdds = Math.log(threshold / (1 - threshold)) - intercept
  if (slope > 0) return neededLogOdds / slope
  return neededLogOdds > 0 ? UNREACHED : -UNREACHED
}

/**
 * Returns the index of the machine for two classes, given in either order. The machines are in the order of
 * `classPairs`.
 */
export function machineIndexOf(classCount: number, one: number, other: number): number {
  const low = Math.min(one, other)
  const high = Math.max(one, other)
  return (low * (2 * classCount - low - 1)) / 2 + high - low - 1
}

/**
 * Returns a class's lowest score against any rival. The row's scores, one for each machine, begin at `scores[start]`.
 */
export function leadOverRivals(
  classCount: number,
  label: number,
  scores: Float64Array,
  start: number
): number {
  let lead = Infinity
  for (let rival = 0; rival < classCount; rival++) {
    if (rival !== label)
      lead = Math.min(
        lead,
        Math.sign(label - rival) * scores[start + machineIndexOf(classCount, label, rival)]
      )
  }
  return lead
}

/** Returns each row's predicted class, or its predicted value in the target's units. */
export function outcomesOf(rule: DecisionRule, scores: Float64Array): Int32Array | Float64Array {
  return byTask<Predictions, Int32Array | Float64Array>(predictFromScores(rule, scores), {
    classify: ({ labels }) => labels,
    regress: ({ values }) => values
  })
}

export function classesOf({ fittedTarget }: DecisionRule): string[] {
  return predictedClasses(fittedTarget)
}

/**
 * Returns the labels of two named classes, the lower first. It is null unless they are two different classes among more
 * than two.
 */
export function pairNamed(rule: DecisionRule, names: [string, string] | null): [number, number] | null {
  const classes = classesOf(rule)
  const [low, high] = (names ?? []).map((name) => classes.indexOf(name)).sort((a, b) => a - b)
  return classes.length > 2 && low >= 0 && low < high ? [low, high] : null
}
