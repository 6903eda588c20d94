// Prints the expressions of core/tasks/rule-expression.ts. Every result can be used as an operand without more
// brackets.
import type { Line, Ramp, RuleExpression } from '#core/tasks/rule-expression'
import type { Dialect } from './dialect'
import { sum } from './expressions'

/** The inputs of a decision rule, as SQL that refers to the last layer. */
export interface RuleInputs {
  /** There is one score for each machine. */
  scores: string[]
  /**
   * The sum of the ramps that read prepared columns. An earlier layer computes it, since the last layer cannot see
   * those columns.
   */
  columnRamps: string | null
}

export function printRule(sql: Dialect, node: RuleExpression, inputs: RuleInputs): string {
  const print = (operand: RuleExpression): string => printRule(sql, operand, inputs)
  switch (node.op) {
    case 'score':
      return inputs.scores[node.machine]
    case 'sumOfRamps': {
      const scoreRamps = node.ramps.filter(({ column }) => column === null)
      const terms = scoreRamps.map((ramp) => printRamp(sql, ramp, inputs.scores[0]))
      return sum([inputs.columnRamps ?? sql.number(0), ...terms])
    }
    case 'line':
      return printLine(sql, node, print(node.operand))
    case 'exp':
      return `exp(${print(node.operand)})`
    case 'logistic':
      return `(1 / (1 + exp(-${print(node.operand)})))`
    case 'add':
      return `(${print(node.left)} + ${print(node.right)})`
    case 'max':
      return `${sql.greatest}(${print(node.left)}, ${print(node.right)})`
  }
}

export function printRamp(sql: Dialect, { from, to, weight }: Ramp, input: string): string {
  const height = `(${input} - ${sql.number(from)}) / ${sql.number(to - from)}`
  return `${sql.number(weight)} * ${clamp(sql, height, 0, 1)}`
}

function printLine(sql: Dialect, { slope, intercept, min, max }: Line, operand: string): string {
  let value = operand
  if (slope !== 1) value = `${sql.number(slope)} * ${value}`
  if (intercept !== 0) value = `${value} + ${sql.number(intercept)}`
  const hasLimit = min > -Infinity || max < Infinity
  return hasLimit ? clamp(sql, value, min, max) : `(${value})`
}

function clamp(sql: Dialect, value: string, min: number, max: number): string {
  const capped = max < Infinity ? `${sql.least}(${sql.number(max)}, ${value})` : value
  return min > -Infinity ? `${sql.greatest}(${sql.number(min)}, ${capped})` : capped
}
