// The arithmetic of a decision rule, as a tree that is evaluated here and that files/export prints as SQL and ONNX.
//
// It is separate from the expressions of features (features/expression.ts), which must allow for a missing value at
// every step. A score is never missing, and such checks would slow down scoring and lengthen the SQL.
import type { Matrix } from '../numeric/matrix'

/** A ramp rises from 0 to `weight` as its input goes from `from` to `to`, and is constant outside that range. */
export interface Ramp {
  /** The index of the prepared column that is the input, or null if the input is the score. */
  column: number | null
  from: number
  to: number
  weight: number
}

/** The function slope × x + intercept, clamped between `min` and `max`. Either limit may be infinite. */
export interface Line {
  slope: number
  intercept: number
  min: number
  max: number
}

/** An expression gives one number for each row. A node that is used twice is evaluated once. */
export type RuleExpression =
  /** The score f(x) of one machine. */
  | { op: 'score'; machine: number }
  | { op: 'sumOfRamps'; ramps: Ramp[] }
  | ({ op: 'line'; operand: RuleExpression } & Line)
  /** The logistic function is 1 / (1 + e⁻ˣ). */
  | { op: 'exp' | 'logistic'; operand: RuleExpression }
  | { op: 'add' | 'max'; left: RuleExpression; right: RuleExpression }

/** The score of a model that has only one machine. */
export const SCORE: RuleExpression = { op: 'score', machine: 0 }

/** Applies a clamped linear function to an expression. The defaults are slope 1, intercept 0 and no limits. */
export function line(operand: RuleExpression, parts: Partial<Line>): RuleExpression {
  const { slope = 1, intercept = 0, min = -Infinity, max = Infinity } = parts
  return { op: 'line', operand, slope, intercept, min, max }
}

/** The height of a ramp before it is weighted, from 0 to 1. */
export function rampHeight({ from, to }: Pick<Ramp, 'from' | 'to'>, value: number): number {
  return Math.max(0, Math.min(1, (value - from) / (to - from)))
}

export function sumOfRamps(ramps: Ramp[], { values, columns }: Matrix, row: number, score: number): number {
  let sum = 0
  for (const ramp of ramps) {
    const input = ramp.column === null ? score : values[row * columns + ramp.column]
    sum += ramp.weight * rampHeight(ramp, input)
  }
  return sum
}

/** Evaluates expressions on the scores of a model with one machine. Each node is one loop over all the rows. */
export class RuleEvaluator {
  private readonly results = new Map<RuleExpression, Float64Array>()

  /** `prepared` holds the rows that were scored. It is needed only to evaluate ramps. */
  constructor(
    private readonly scores: Float64Array,
    private readonly prepared?: Matrix
  ) {}

  evaluate(node: RuleExpression): Float64Array {
    const result = this.results.get(node) ?? this.compute(node)
    this.results.set(node, result)
    return result
  }

  private compute(node: RuleExpression): Float64Array {
    switch (node.op) {
      case 'score':
        return this.scores
      case 'sumOfRamps':
        if (!this.prepared) throw new Error('Ramps cannot be evaluated without the prepared rows.')
        return evaluateRamps(node.ramps, this.prepared, this.scores)
      case 'line':
        return evaluateLine(node, this.evaluate(node.operand))
      case 'exp':
        return evaluateExp(this.evaluate(node.operand))
      case 'logistic':
        return evaluateLogistic(this.evaluate(node.operand))
      case 'add':
        return evaluateAdd(this.evaluate(node.left), this.evaluate(node.right))
      case 'max':
        return evaluateMax(this.evaluate(node.left), this.evaluate(node.right))
    }
  }
}

// Each operator has a plain loop of its own, since a shared loop would call a function for every row.

function evaluateRamps(ramps: Ramp[], prepared: Matrix, scores: Float64Array): Float64Array {
  const result = new Float64Array(scores.length)
  for (let row = 0; row < result.length; row++) result[row] = sumOfRamps(ramps, prepared, row, scores[row])
  return result
}

function evaluateLine({ slope, intercept, min, max }: Line, operand: Float64Array): Float64Array {
  const result = new Float64Array(operand.length)
  for (let row = 0; row < result.length; row++) {
    let value = slope * operand[row] + intercept
    if (value < min) value = min
    if (value > max) value = max
    result[row] = value
  }
  return result
}

function evaluateExp(operand: Float64Array): Float64Array {
  const result = new Float64Array(operand.length)
  for (let row = 0; row < result.length; row++) result[row] = Math.exp(operand[row])
  return result
}

function evaluateLogistic(operand: Float64Array): Float64Array {
  const result = new Float64Array(operand.length)
  for (let row = 0; row < result.length; row++) result[row] = 1 / (1 + Math.exp(-operand[row]))
  return result
}

function evaluateAdd(left: Float64Array, right: Float64Array): Float64Array {
  const result = new Float64Array(left.length)
  for (let row = 0; row < result.length; row++) result[row] = left[row] + right[row]
  return result
}

function evaluateMax(left: Float64Array, right: Float64Array): Float64Array {
  const result = new Float64Array(left.length)
  for (let row = 0; row < result.length; row++) result[row] = Math.max(left[row], right[row])
  return result
}
