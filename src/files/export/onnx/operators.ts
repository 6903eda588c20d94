// The operators of core/features/operators.ts, from those that every runtime has for doubles.
import { type BinaryOperator, CLIP_LIMIT, type UnaryOperator } from '#core/features/operators'
import type { Graph, Value } from './graph'

/** An infinity is a gap too. */
export function isPresent(graph: Graph, x: Value): Value {
  return graph.apply('Less', [graph.apply('Abs', [x]), Infinity])
}

/** `result`, but a gap wherever one of the operands is. */
export function missingWhereOperandsAre(graph: Graph, operands: Value[], result: Value | number): Value {
  const present = operands.map((x) => isPresent(graph, x)).reduce((a, b) => graph.apply('And', [a, b]))
  return graph.apply('Where', [present, result, NaN])
}

const finite = (graph: Graph, x: Value): Value => missingWhereOperandsAre(graph, [x], x)

function floor(graph: Graph, x: Value): Value {
  const nearest = graph.apply('Round', [x])
  return graph.apply('Sub', [nearest, graph.cast(graph.apply('Greater', [nearest, x]), 'double')])
}

/** The year that began on 1 March, and the months since then, by the calendar's cycles of 400 and 4 years. */
function fromMarch(graph: Graph, days: Value): { years: Value; months: Value } {
  const quotient = (x: Value, times: number, plus: number, by: number): Value =>
    floor(graph, graph.apply('Div', [graph.apply('Add', [graph.apply('Mul', [x, times]), plus]), by]))
  const sinceYear0 = graph.apply('Add', [days, 719_468])
  const centuries = quotient(sinceYear0, 4, 3, 146_097)
  const leapDaysSkipped = graph.apply('Sub', [centuries, quotient(centuries, 1, 0, 4)])
  const julian = graph.apply('Add', [sinceYear0, leapDaysSkipped])
  const years = quotient(julian, 4, 3, 1461)
  return { years, months: quotient(graph.apply('Sub', [julian, quotient(years, 1461, 0, 4)]), 5, 2, 153) }
}

const isAfterDecember = (graph: Graph, months: Value): Value => graph.apply('Greater', [months, 9])

export const unaryInOnnx: Record<UnaryOperator, (graph: Graph, x: Value) => Value> = {
  abs: (graph, x) => graph.apply('Abs', [x]),
  ln: (graph, x) => graph.apply('Log', [x]),
  exp: (graph, x) => finite(graph, graph.apply('Exp', [x])),
  sqrt: (graph, x) => graph.apply('Sqrt', [x]),
  floor,
  round: (graph, x) => graph.apply('Round', [x]),
  isGap: (graph, x) => graph.apply('Where', [isPresent(graph, x), 0, 1]),
  signedLog: (graph, x) =>
    graph.apply('Mul', [
      graph.apply('Sign', [x]),
      graph.apply('Log', [graph.apply('Add', [graph.apply('Abs', [x]), 1])])
    ]),
  softClip(graph, z) {
    const square = graph.apply('Div', [graph.apply('Mul', [z, z]), CLIP_LIMIT ** 2])
    return graph.apply('Div', [z, graph.apply('Sqrt', [graph.apply('Add', [square, 1])])])
  },
  month(graph, days) {
    const { months } = fromMarch(graph, days)
    return graph.apply('Add', [months, graph.apply('Where', [isAfterDecember(graph, months), -9, 3])])
  },
  year(graph, days) {
    const { years, months } = fromMarch(graph, days)
    return graph.apply('Add', [years, graph.cast(isAfterDecember(graph, months), 'double')])
  }
}

type Binary = (graph: Graph, a: Value, b: Value) => Value

const arithmetic =
  (operator: string): Binary =>
  (graph, a, b) =>
    finite(graph, graph.apply(operator, [a, b]))
const comparison =
  (operator: string): Binary =>
  (graph, a, b) =>
    missingWhereOperandsAre(graph, [a, b], graph.cast(graph.apply(operator, [a, b]), 'double'))
const extreme =
  (operator: string): Binary =>
  (graph, a, b) =>
    graph.apply('Where', [
      isPresent(graph, a),
      graph.apply('Where', [graph.apply(operator, [b, a]), b, a]),
      b
    ])

export const binaryInOnnx: Record<BinaryOperator, Binary> = {
  add: arithmetic('Add'),
  subtract: arithmetic('Sub'),
  multiply: arithmetic('Mul'),
  divide: arithmetic('Div'),
  power(graph, a, b) {
    const power = graph.apply('Pow', [a, b])
    return missingWhereOperandsAre(graph, [a, b, power], power)
  },
  min: extreme('Less'),
  max: extreme('Greater'),
  less: comparison('Less'),
  equal: comparison('Equal'),
  and(graph, a, b) {
    const eitherIsFalse = graph.apply('Or', [graph.apply('Equal', [a, 0]), graph.apply('Equal', [b, 0])])
    return graph.apply('Where', [eitherIsFalse, 0, missingWhereOperandsAre(graph, [a, b], 1)])
  }
}
