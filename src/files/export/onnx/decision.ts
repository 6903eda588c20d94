// Prints a decision rule (core/tasks/decision.ts) as the graph's outputs.
import type { Decision, NumberDecision, TwoClassDecision } from '#core/tasks/decision'
import type { OneVsOneDecision } from '#core/tasks/one-vs-one'
import type { Line, Ramp, RuleExpression } from '#core/tasks/rule-expression'
import type { OutputSettings } from '#core/tasks/task'
import { intervalName } from '#presentation/prediction-intervals'
import type { Graph, Value } from './graph'
import { classVotes, oneVsOne } from './one-vs-one'

/** The tensors that a rule reads. */
export interface RuleInputs {
  /** A matrix of rows × `preparedColumnCount`. */
  prepared: Value
  preparedColumnCount: number
  /** A matrix of rows × machines. */
  scores: Value
}

/** Returns an expression's value, as a matrix of rows × 1. */
type Print = (node: RuleExpression) => Value

export function addOutputs(
  graph: Graph,
  decision: Decision,
  inputs: RuleInputs,
  settings: OutputSettings
): void {
  switch (decision.form) {
    case 'twoClasses':
      return addTwoClassOutputs(graph, decision, inputs)
    case 'oneVsOne':
      return addOneVsOneOutputs(graph, decision, inputs.scores, settings)
    case 'number':
      return addNumberOutputs(graph, decision, inputs)
    default:
      return decision satisfies never
  }
}

function addTwoClassOutputs(graph: Graph, decision: TwoClassDecision, inputs: RuleInputs): void {
  const { classes, probabilities } = decision
  const { operand, operator, threshold } = decision.isPositive
  const print = printerFor(graph, inputs)
  const evidence = graph.firstColumn(print(operand))
  const isPositive =
    operator === '>'
      ? graph.apply('Greater', [evidence, threshold])
      : graph.apply('Not', [graph.apply('Less', [evidence, threshold])])
  addPredictedClass(graph, classes, graph.cast(isPositive, 'int64'))
  addNumber(graph, 'score', `Positive on the side of “${classes[1]}”.`, inputs.scores)
  if (probabilities)
    addNumberForEachClass(graph, 'probabilities', classes, graph.join(probabilities.map(print)))
}

function addOneVsOneOutputs(
  graph: Graph,
  decision: OneVsOneDecision,
  scores: Value,
  settings: OutputSettings
): void {
  const { classes } = decision
  const { labels, probabilities } = oneVsOne(graph, decision, scores)
  addPredictedClass(graph, classes, labels)
  if (settings.classScores)
    addNumberForEachClass(graph, 'scores', classes, classVotes(graph, scores, classes.length))
  if (probabilities) addNumberForEachClass(graph, 'probabilities', classes, probabilities)
}

function addNumberOutputs(graph: Graph, { value, interval }: NumberDecision, inputs: RuleInputs): void {
  const print = printerFor(graph, inputs)
  addNumber(graph, 'prediction', 'In the target’s own units.', print(value))
  if (!interval) return
  const description = `An end of the ${intervalName(interval.share)}.`
  addNumber(graph, 'low', description, print(interval.low))
  addNumber(graph, 'high', description, print(interval.high))
}

/** `labels` holds each row's index among the classes. */
function addPredictedClass(graph: Graph, classes: string[], labels: Value): void {
  const names = graph.apply('LabelEncoder', [labels], {
    keys_int64s: { ints: [...classes.keys()] },
    values_strings: { strings: classes },
    default_string: ''
  })
  graph.output({ name: 'prediction', type: 'string', shape: [], description: 'The predicted class.' }, names)
}

/** Adds an output of one number for each row, from a matrix of rows × 1. */
function addNumber(graph: Graph, name: string, description: string, matrix: Value): void {
  graph.output({ name, type: 'double', shape: [], description }, graph.firstColumn(matrix))
}

function addNumberForEachClass(graph: Graph, name: string, classes: string[], matrix: Value): void {
  const description = 'In the order of “classes” in the metadata.'
  graph.output({ name, type: 'double', shape: [classes.length], description }, matrix)
}

/** Makes a printer that adds each node to the graph once, however often it is used. */
function printerFor(graph: Graph, inputs: RuleInputs): Print {
  const printed = new Map<RuleExpression, Value>()
  function print(node: RuleExpression): Value {
    const value = printed.get(node) ?? addNode(node)
    printed.set(node, value)
    return value
  }
  function addNode(node: RuleExpression): Value {
    switch (node.op) {
      case 'score':
        return graph.columns(inputs.scores, [node.machine])
      case 'sumOfRamps':
        return sumOfRamps(graph, node.ramps, inputs)
      case 'line':
        return line(graph, node, print(node.operand))
      case 'exp':
        return graph.apply('Exp', [print(node.operand)])
      case 'logistic': {
        const oddsAgainst = graph.apply('Exp', [graph.apply('Neg', [print(node.operand)])])
        return graph.apply('Div', [1, graph.apply('Add', [oddsAgainst, 1])])
      }
      case 'add':
        return graph.apply('Add', [print(node.left), print(node.right)])
      case 'max':
        return graph.apply('Max', [print(node.left), print(node.right)])
    }
  }
  return print
}

function line(graph: Graph, { slope, intercept, min, max }: Line, operand: Value): Value {
  let value = operand
  if (slope !== 1) value = graph.apply('Mul', [value, slope])
  if (intercept !== 0) value = graph.apply('Add', [value, intercept])
  if (max < Infinity) return graph.apply('Clip', [value, min, max])
  return min > -Infinity ? graph.apply('Clip', [value, min]) : value
}

function sumOfRamps(
  graph: Graph,
  ramps: Ramp[],
  { prepared, preparedColumnCount, scores }: RuleInputs
): Value {
  // With no ramps, the sum is a column of zeros.
  if (ramps.length === 0) return graph.apply('Mul', [scores, 0])
  // The score becomes one more column, after the prepared ones.
  const inputColumns = ramps.map(({ column }) => column ?? preparedColumnCount)
  const rampInputs = graph.columns(graph.join([prepared, scores]), inputColumns)
  const lengths = graph.doubles(ramps.map(({ from, to }) => to - from))
  const distances = graph.apply('Sub', [rampInputs, graph.field(ramps, 'from')])
  const heights = graph.apply('Clip', [graph.apply('Div', [distances, lengths]), 0, 1])
  return graph.sum(graph.apply('Mul', [heights, graph.field(ramps, 'weight')]), 1, true)
}
