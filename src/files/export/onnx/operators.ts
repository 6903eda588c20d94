// Implements each operator of core/features/operators.ts in ONNX. It uses only ONNX operators that every runtime
// supports for doubles, which is why `floor` is built from Round.
import {
  type BinaryOperator,
  CLIP_LIMIT,
  MAX_NUDGE,
  RELATIVE_TOLERANCE,
  type UnaryOperator
} from '#core/features/operators'
import type { Graph, Value } from './graph'

/** NaN and the infinities count as missing. */
export function isPresent(graph: Graph, x: Value): Value {
  return graph.apply('Less', [graph.apply('Abs', [x]), Infinity])
}

/** Returns `result`, but NaN wherever one of the operands is missing. */
export function propagateMissing(graph: Graph, operands: Value[], result: Value | number): Value {
  const present = operands.map((x) => isPresent(graph, x)).reduce((a, b) => graph.apply('And', [a, b]))
  return graph.apply('Where', [present, result, NaN])
}

const finiteOrMissing = (graph: Graph, x: Value): Value => propagateMissing(graph, [x], x)

function floor(graph: Graph, x: Value): Value {
  const nearest = graph.apply('Round', [x])
  return graph.apply('Sub', [nearest, graph.cast(graph.apply('Greater', [nearest, x]), 'double')])
}

function toleranceFor(graph: Graph, a: Value, b: Value): Value {
  const summedSizes = graph.apply('Add', [graph.apply('Abs', [a]), graph.apply('Abs', [b])])
  return graph.apply('Mul', [summedSizes, RELATIVE_TOLERANCE])
}

/** Returns ⌊(times × x + plus) / over⌋. */
function floorDivide(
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

/**
 * Converts days since 1970 to a year that begins on 1 March, and a month counted from 0 in March. Starting in March
 * puts the leap day at the end of the year, where it shifts no month.
 */
function yearsAndMonthsFromMarch(graph: Graph, days: Value): { years: Value; months: Value } {
  const sinceYear0 = graph.apply('Add', [days, DAYS_FROM_MARCH_OF_YEAR_0_TO_1970])
  const centuries = floorDivide(graph, sinceYear0, { times: 4, plus: 3, over: DAYS_IN_400_YEARS })
  // Three centuries in four skip a leap day. Adding those days back gives a calendar with a leap day every fourth year.
  const skippedLeapDays = graph.apply('Sub', [centuries, floorDivide(graph, centuries, { over: 4 })])
  const regularDays = graph.apply('Add', [sinceYear0, skippedLeapDays])
  const years = floorDivide(graph, regularDays, { times: 4, plus: 3, over: DAYS_IN_4_YEARS })
  const dayOfYear = graph.apply('Sub', [
    regularDays,
    floorDivide(graph, years, { times: DAYS_IN_4_YEARS, over: 4 })
  ])
  return { years, months: floorDivide(graph, dayOfYear, { times: 5, plus: 2, over: DAYS_IN_5_MONTHS }) }
}

/** Months count from 0 in March, so January and February are 10 and 11. They belong to the next calendar year. */
const isJanuaryOrFebruary = (graph: Graph, months: Value): Value => graph.apply('Greater', [months, 9])

export const unaryInOnnx: Record<UnaryOperator, (graph: Graph, x: Value) => Value> = {
  abs: (graph, x) => graph.apply('Abs', [x]),
  ln: (graph, x) => graph.apply('Log', [x]),
  exp: (graph, x) => finiteOrMissing(graph, graph.apply('Exp', [x])),
  sqrt: (graph, x) => graph.apply('Sqrt', [x]),
  floor,
  wholePart(graph, x) {
    const nudge = graph.apply('Clip', [toleranceFor(graph, x, x), 0, MAX_NUDGE])
    return floor(graph, graph.apply('Add', [x, nudge]))
  },
  // ONNX rounds halves to even, unlike Math.round. That is harmless, since the operand is never an exact half.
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
    // March (0) to December (9) become 3 to 12. January (10) and February (11) become 1 and 2.
    return graph.apply('Add', [months, graph.apply('Where', [isJanuaryOrFebruary(graph, months), -9, 3])])
  },
  year(graph, days) {
    const { years, months } = yearsAndMonthsFromMarch(graph, days)
    return graph.apply('Add', [years, graph.cast(isJanuaryOrFebruary(graph, months), 'double')])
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
    propagateMissing(graph, [a, b], graph.cast(graph.apply(operator, [a, b]), 'double'))
/** Picks b if `b operator a` is true, and otherwise a. A missing operand is ignored. */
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
    return propagateMissing(graph, [a, b, power], power)
  },
  anyPower(graph, a, b) {
    const areBothZero = graph.apply('And', [graph.apply('Equal', [a, 0]), graph.apply('Equal', [b, 0])])
    return graph.apply('Where', [areBothZero, NaN, binaryInOnnx.power(graph, a, b)])
  },
  min: minOrMax('Less'),
  max: minOrMax('Greater'),
  less: comparison('Less'),
  equal: comparison('Equal'),
  clearlyLess: (graph, a, b) =>
    comparison('Less')(graph, toleranceFor(graph, a, b), graph.apply('Sub', [b, a])),
  nearlyEqual(graph, a, b) {
    const distance = graph.apply('Abs', [graph.apply('Sub', [a, b])])
    return graph.apply('Sub', [1, comparison('Less')(graph, toleranceFor(graph, a, b), distance)])
  },
  and(graph, a, b) {
    const eitherIsFalse = graph.apply('Or', [graph.apply('Equal', [a, 0]), graph.apply('Equal', [b, 0])])
    return graph.apply('Where', [eitherIsFalse, 0, propagateMissing(graph, [a, b], 1)])
  }
}
