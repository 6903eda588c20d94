// The operators of core/features/operators.ts, built from those that every runtime has for doubles.
import { type BinaryOperator, CLIP_LIMIT, type UnaryOperator } from '#core/features/operators'
import type { Graph, Value } from './graph'

/** NaN and the infinities count as missing. */
export function isPresent(graph: Graph, x: Value): Value {
  return graph.apply('Less', [graph.apply('Abs', [x]), Infinity])
}

/** Returns `result`, but NaN wherever one of the operands is missing. */
export function missingWhereOperandsAre(graph: Graph, operands: Value[], result: Value | number): Value {
  const present = operands.map((x) => isPresent(graph, x)).reduce((a, b) => graph.apply('And', [a, b]))
  return graph.apply('Where', [present, result, NaN])
}

const finiteOrMissing = (graph: Graph, x: Value): Value => missingWhereOperandsAre(graph, [x], x)

function floor(graph: Graph, x: Value): Value {
  const nearest = graph.apply('Round', [x])
  return graph.apply('Sub', [nearest, graph.cast(graph.apply('Greater', [nearest, x]), 'double')])
}

/** Returns ⌊(times × x + plus) / over⌋. */
function floorOfLine(
  graph: Graph,
  x: Value,
  { times = 1, plus = 0, over }: { times?: number; plus?: number; over: number }
): Value {
  const numerator = graph.apply('Add', [graph.apply('Mul', [x, times]), plus])
  return floor(graph, graph.apply('Div', [numerator, over]))
}

const DAYS_FROM_MARCH_OF_YEAR_0_TO_1970 = 719_468
const DAYS_IN_400_YEARS = 146_097
const DAYS_IN_4_YEARS = 1461
/** From March on, the lengths of the months repeat after five: 31, 30, 31, 30, 31. */
const DAYS_IN_5_MONTHS = 153

/** Splits days since 1970 into years that begin on 1 March, and months since then. A leap day so ends its year. */
function yearsAndMonthsFromMarch(graph: Graph, days: Value): { years: Value; months: Value } {
  const sinceYear0 = graph.apply('Add', [days, DAYS_FROM_MARCH_OF_YEAR_0_TO_1970])
  const centuries = floorOfLine(graph, sinceYear0, { times: 4, plus: 3, over: DAYS_IN_400_YEARS })
  // Three centuries in four skip a leap day. With those put back, every fourth year has one.
  const skippedLeapDays = graph.apply('Sub', [centuries, floorOfLine(graph, centuries, { over: 4 })])
  const regularDays = graph.apply('Add', [sinceYear0, skippedLeapDays])
  const years = floorOfLine(graph, regularDays, { times: 4, plus: 3, over: DAYS_IN_4_YEARS })
  const dayOfYear = graph.apply('Sub', [
    regularDays,
    floorOfLine(graph, years, { times: DAYS_IN_4_YEARS, over: 4 })
  ])
  return { years, months: floorOfLine(graph, dayOfYear, { times: 5, plus: 2, over: DAYS_IN_5_MONTHS }) }
}

/** March is month 0 here, so December is month 9. */
const isAfterDecember = (graph: Graph, months: Value): Value => graph.apply('Greater', [months, 9])

export const unaryInOnnx: Record<UnaryOperator, (graph: Graph, x: Value) => Value> = {
  abs: (graph, x) => graph.apply('Abs', [x]),
  ln: (graph, x) => graph.apply('Log', [x]),
  exp: (graph, x) => finiteOrMissing(graph, graph.apply('Exp', [x])),
  sqrt: (graph, x) => graph.apply('Sqrt', [x]),
  floor,
  round: (graph, x) => graph.apply('Round', [x]),
  isMissing: (graph, x) => graph.apply('Where', [isPresent(graph, x), 0, 1]),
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
    const { months } = yearsAndMonthsFromMarch(graph, days)
    return graph.apply('Add', [months, graph.apply('Where', [isAfterDecember(graph, months), -9, 3])])
  },
  year(graph, days) {
    const { years, months } = yearsAndMonthsFromMarch(graph, days)
    return graph.apply('Add', [years, graph.cast(isAfterDecember(graph, months), 'double')])
  }
}

type Binary = (graph: Graph, a: Value, b: Value) => Value

const arithmetic =
  (operator: string): Binary =>
  (graph, a, b) =>
    finiteOrMissing(graph, graph.apply(operator, [a, b]))
const comparison =
  (operator: string): Binary =>
  (graph, a, b) =>
    missingWhereOperandsAre(graph, [a, b], graph.cast(graph.apply(operator, [a, b]), 'double'))
/** Picks b if it beats a in the comparison. A missing operand is passed over. */
const minOrMax =
  (operator: string): Binary =>
  (graph, a, b) => {
    const winner = graph.apply('Where', [graph.apply(operator, [b, a]), b, a])
    return graph.apply('Where', [isPresent(graph, a), winner, b])
  }

export const binaryInOnnx: Record<BinaryOperator, Binary> = {
  add: arithmetic('Add'),
  subtract: arithmetic('Sub'),
  multiply: arithmetic('Mul'),
  divide: arithmetic('Div'),
  power(graph, a, b) {
    const power = graph.apply('Pow', [a, b])
    return missingWhereOperandsAre(graph, [a, b, power], power)
  },
  min: minOrMax('Less'),
  max: minOrMax('Greater'),
  less: comparison('Less'),
  equal: comparison('Equal'),
  and(graph, a, b) {
    const eitherIsFalse = graph.apply('Or', [graph.apply('Equal', [a, 0]), graph.apply('Equal', [b, 0])])
    return graph.apply('Where', [eitherIsFalse, 0, missingWhereOperandsAre(graph, [a, b], 1)])
  }
}
