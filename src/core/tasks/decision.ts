// Defines how scores become predictions. Each task builds a `Decision`. `applyDecision` evaluates it, and the SQL and
// ONNX exports print it, without needing to know the task.
import type { Matrix } from '../numeric/matrix'
import { applyOneVsOne, type OneVsOneDecision } from './one-vs-one'
import type { ClassPredictions, NumberPredictions, Predictions } from './predictions'
import { RuleEvaluator, type RuleExpression } from './rule-expression'

export interface Comparison {
  operand: RuleExpression
  operator: '>' | '>='
  threshold: number
}

/** One machine chooses between two classes, of which the positive one is second. */
export interface TwoClassDecision {
  form: 'twoClasses'
  classes: string[]
  isPositive: Comparison
  probabilities: [negative: RuleExpression, positive: RuleExpression] | null
}

/** One machine predicts a number. An optional prediction interval should contain `share` of the true values. */
export interface NumberDecision {
  form: 'number'
  value: RuleExpression
  interval: { low: RuleExpression; high: RuleExpression; share: number } | null
}

export type Decision = TwoClassDecision | OneVsOneDecision | NumberDecision

/**
 * Turns `scores` (rows × machines) into predictions. Prediction intervals are included only if `prepared` is passed.
 */
export function applyDecision(decision: Decision, scores: Float64Array, prepared?: Matrix): Predictions {
  switch (decision.form) {
    case 'twoClasses':
      return applyTwoClasses(decision, scores)
    case 'oneVsOne':
      return applyOneVsOne(decision, scores)
    case 'number':
      return applyNumber(decision, scores, prepared)
  }
}

function applyTwoClasses(decision: TwoClassDecision, scores: Float64Array): ClassPredictions {
  const { classes, isPositive } = decision
  const evaluator = new RuleEvaluator(scores)
  const labels = labelsByThreshold(evaluator.evaluate(isPositive.operand), isPositive)
  let probabilities: Float64Array | null = null
  if (decision.probabilities) {
    const [negative, positive] = decision.probabilities.map((node) => evaluator.evaluate(node))
    probabilities = interleave(negative, positive)
  }
  return { task: 'classify', classes, labels, scores, votes: null, probabilities }
}

/** Returns 1 for each value that passes the comparison, and 0 for the rest. */
export function labelsByThreshold(
  values: Float64Array,
  { operator, threshold }: Omit<Comparison, 'operand'>
): Int32Array {
  const labels = new Int32Array(values.length)
  // The unary plus avoids a branch, which the processor would often mispredict.
  if (operator === '>') {
    for (let row = 0; row < values.length; row++) labels[row] = +(values[row] > threshold)
  } else {
    for (let row = 0; row < values.length; row++) labels[row] = +(values[row] >= threshold)
  }
  return labels
}

/** Makes a matrix of rows × 2 out of two columns. */
function interleave(first: Float64Array, second: Float64Array): Float64Array {
  const matrix = new Float64Array(2 * first.length)
  for (let row = 0; row < first.length; row++) {
    matrix[2 * row] = first[row]
    matrix[2 * row + 1] = second[row]
  }
  return matrix
}

function applyNumber(decision: NumberDecision, scores: Float64Array, prepared?: Matrix): NumberPredictions {
  const { interval } = decision
  const evaluator = new RuleEvaluator(scores, prepared)
  const values = evaluator.evaluate(decision.value)
  if (!interval || !prepared) return { task: 'regress', values }
  return {
    task: 'regress',
    values,
    promised: interval.share,
    low: evaluator.evaluate(interval.low),
    high: evaluator.evaluate(interval.high)
  }
}
