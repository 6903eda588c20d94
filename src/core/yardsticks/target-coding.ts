// Encodes a target for a yardstick to learn, and decodes the yardstick's outputs into predictions.
import { tabulate, valuesAt } from '../numeric/arrays'
import { meanAndDeviation } from '../numeric/statistics'
import { byTask } from '../tasks/by-task'
import { likeliestLabels } from '../tasks/class-rule'
import type { Goal } from '../tasks/metrics'
import type { Predictions } from '../tasks/predictions'
import { trainingWeights } from '../tasks/row-weights'
import {
  type ClassTarget,
  countByClass,
  refuseWithoutTarget,
  type NumberTarget,
  type Target
} from '../tasks/target'
import { type Answers, probabilitiesOf } from './loss'

export interface TargetCoding {
  encode(rows: Int32Array): Answers
  decode(outputs: Float64Array): Predictions
}

function weightsOf(target: Target, rows: Int32Array): Float64Array {
  return trainingWeights(target, rows) ?? new Float64Array(rows.length).fill(1)
}

function numberCoding(target: NumberTarget, train: Int32Array): TargetCoding {
  const { task, values } = target
  const { mean, deviation } = meanAndDeviation(valuesAt(values, train))
  return {
    encode: (rows) => ({
      classCount: 0,
      values: tabulate(rows.length, (at) => (values[rows[at]] - mean) / (deviation || 1)),
      weights: weightsOf(target, rows)
    }),
    decode: (outputs) => ({ task, values: outputs.map((output) => mean + deviation * output) })
  }
}

function classCoding(target: ClassTarget, train: Int32Array, goal: Goal): TargetCoding {
  const { task, classes, labels } = target
  // For balanced accuracy, each row is labelled as if the classes were equally common.
  const labelWeights = countByClass(target, train).map((count) => {
    if (goal !== 'balancedAccuracy') return 1
    return count > 0 ? 1 / count : 0
  })
  return {
    encode: (rows) => ({
      classCount: classes.length,
      values: valuesAt(labels, rows),
      weights: weightsOf(target, rows)
    }),
    decode(outputs) {
      const probabilities = probabilitiesOf(classes.length, outputs)
      const blankLabels = new Int32Array(probabilities.length / classes.length)
      const unlabelled = { task, classes, probabilities, scores: null, votes: null, labels: blankLabels }
      return { ...unlabelled, labels: likeliestLabels(unlabelled, labelWeights) }
    }
  }
}

/** Fits the coding to the training rows. */
export function fitTargetCoding(target: Target, train: Int32Array, goal: Goal): TargetCoding {
  return byTask<Target, TargetCoding>(target, {
    classify: (classTarget) => classCoding(classTarget, train, goal),
    regress: (numberTarget) => numberCoding(numberTarget, train),
    outliers: refuseWithoutTarget
  })
}
