// Prints a decision rule (core/tasks/decision.ts) as the query's output columns.
import type { Decision, NumberDecision, TwoClassDecision } from '#core/tasks/decision'
import { SCORE } from '#core/tasks/rule-expression'
import type { OutputSettings } from '#core/tasks/task'
import type { Dialect, OutputLayers } from './dialect'
import { oneVsOne } from './one-vs-one'
import { printRule, type RuleInputs } from './rule-expression'

/** The outputs come in the order of the columns that `predict` adds. */
export function printDecision(
  sql: Dialect,
  decision: Decision,
  inputs: RuleInputs,
  settings: OutputSettings
): OutputLayers {
  switch (decision.form) {
    case 'twoClasses':
      return { layers: [], outputs: twoClassOutputs(sql, decision, inputs) }
    case 'oneVsOne':
      return oneVsOne(sql, decision, inputs, settings)
    case 'number':
      return { layers: [], outputs: numberOutputs(sql, decision, inputs) }
  }
}

function twoClassOutputs(sql: Dialect, decision: TwoClassDecision, inputs: RuleInputs): string[] {
  const [negativeClass, positiveClass] = decision.classes.map(sql.text)
  const { operand, operator, threshold } = decision.isPositive
  const isPositive = `${printRule(sql, operand, inputs)} ${operator} ${sql.number(threshold)}`
  const label = `CASE WHEN ${isPositive} THEN ${positiveClass} ELSE ${negativeClass} END`
  const numbers = [SCORE, ...(decision.probabilities ?? [])]
  return [label, ...numbers.map((node) => printRule(sql, node, inputs))]
}

function numberOutputs(sql: Dialect, { value, interval }: NumberDecision, inputs: RuleInputs): string[] {
  const numbers = interval ? [value, interval.low, interval.high] : [value]
  return numbers.map((node) => printRule(sql, node, inputs))
}
