import { byTask } from '../tasks/by-task'
import { type DecisionRule, predictedClasses } from '../tasks/fitted-target'
import type { Predictions } from '../tasks/predictions'
import { interpret } from '../tasks/tasks'

/** Far beyond any score, for a rule that gives every row the same class. */
const UNREACHED = 1e300

/** Two classes: the score at which the prediction changes. It is 0 unless a threshold or probabilities move it. */
export function cutScore({ calibration, threshold }: DecisionRule): number {
  if (!calibration) return threshold
  const { slope, intercept } = calibration[0]
  const needed = Math.log(threshold / (1 - threshold)) - intercept
  return slope > 0 ? needed / slope : needed > 0 ? UNREACHED : -UNREACHED
}

/** The machine of two classes, in either order. See `classPairs`. */
export function machineOf(classCount: number, one: number, other: number): number {
  const [low, high] = one < other ? [one, other] : [other, one]
  return (low * (2 * classCount - low - 1)) / 2 + high - low - 1
}

/** A class's lowest score against any rival, from the machines' scores at `scores[at]` on. */
export function leadOf(classCount: number, label: number, scores: Float64Array, at: number): number {
  let lead = Infinity
  for (let rival = 0; rival < classCount; rival++) {
    if (rival !== label)
      lead = Math.min(lead, Math.sign(label - rival) * scores[at + machineOf(classCount, label, rival)])
  }
  return lead
}

/** Each row's class, or its value in the target's units. */
export function outcomesOf(rule: DecisionRule, scores: Float64Array): Int32Array | Float64Array {
  return byTask<Predictions, Int32Array | Float64Array>(interpret(rule, scores), {
    classify: ({ labels }) => labels,
    regress: ({ values }) => values
  })
}

export function classesOf({ fittedTarget }: DecisionRule): string[] {
  return predictedClasses(fittedTarget)
}

/** Two different classes of a model that has more than two, the earlier first; else null. */
export function pairNamed(rule: DecisionRule, names: [string, string] | null): [number, number] | null {
  const classes = classesOf(rule)
  const [low, high] = (names ?? []).map((name) => classes.indexOf(name)).sort((a, b) => a - b)
  return classes.length > 2 && low >= 0 && low < high ? [low, high] : null
}
