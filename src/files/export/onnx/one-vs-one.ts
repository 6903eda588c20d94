// The one-vs-one decision of core/tasks/one-vs-one.ts, as matrix operators. `scores` is always rows × machines.
import { LOG_ODDS_LIMIT, type Sigmoid } from '#core/tasks/fitted-target'
import { type OneVsOneDecision, TIE_BREAK_DIVISOR } from '#core/tasks/one-vs-one'
import { machinesByClass } from '../layout'
import type { Graph, Value } from './graph'

/** Returns each row's index among the classes and, if the model is calibrated, its probabilities. */
export function oneVsOne(
  graph: Graph,
  { classes, calibration, labelWeights }: OneVsOneDecision,
  scores: Value
): { labels: Value; probabilities: Value | null } {
  const argmax = (values: Value): Value => graph.apply('ArgMax', [values], { axis: 1, keepdims: 0 })
  if (!calibration)
    return { labels: argmax(votesForRanking(graph, scores, classes.length)), probabilities: null }
  const probabilities = coupleProbabilities(graph, scores, calibration, classes.length)
  const weighted = labelWeights
    ? graph.apply('Mul', [probabilities, graph.doubles(labelWeights)])
    : probabilities
  return { labels: argmax(weighted), probabilities }
}

/** Returns the votes that are output, rows × classes. ONNX Runtime has an arctangent only in single precision. */
export function classVotes(graph: Graph, scores: Value, classCount: number): Value {
  return countVotes(graph, scores, classCount, (sums) =>
    graph.cast(graph.apply('Atan', [graph.cast(sums, 'float')]), 'double')
  )
}

/**
 * Returns the votes that choose the label. A single-precision arctangent could round close sums to a tie, so this uses
 * s / (1 + |s|), which gives the same order.
 */
function votesForRanking(graph: Graph, scores: Value, classCount: number): Value {
  return countVotes(graph, scores, classCount, (sums) =>
    graph.apply('Div', [sums, graph.apply('Add', [graph.apply('Abs', [sums]), 1])])
  )
}

/** Counts each class's wins, and breaks ties by its summed score, which `squash` must bring into a small range. */
function countVotes(graph: Graph, scores: Value, classCount: number, squash: (sums: Value) => Value): Value {
  const outcomes = graph.apply('Where', [graph.apply('Greater', [scores, 0]), 1, -1])
  const winsMinusLosses = graph.sum(arrangeByClass(graph, outcomes, classCount), 2, false)
  const wins = graph.apply('Div', [graph.apply('Add', [winsMinusLosses, classCount - 1]), 2])
  const summedScores = graph.sum(arrangeByClass(graph, scores, classCount), 2, false)
  return graph.apply('Add', [wins, graph.apply('Div', [squash(summedScores), TIE_BREAK_DIVISOR])])
}

function coupleProbabilities(graph: Graph, scores: Value, calibration: Sigmoid[], classCount: number): Value {
  const scaled = graph.apply('Mul', [scores, graph.field(calibration, 'slope')])
  const shifted = graph.apply('Add', [scaled, graph.field(calibration, 'intercept')])
  const logOdds = graph.apply('Clip', [shifted, -LOG_ODDS_LIMIT, LOG_ODDS_LIMIT])
  const oddsAgainst = graph.apply('Exp', [graph.apply('Neg', [arrangeByClass(graph, logOdds, classCount)])])
  const shares = graph.apply('Div', [1, graph.apply('Add', [graph.sum(oddsAgainst, 2, false), 1])])
  return graph.apply('Div', [shares, graph.sum(shares, 1, true)])
}

/** Turns rows × machines into rows × classes × opponents, with signs such that a positive value favours the class. */
function arrangeByClass(graph: Graph, values: Value, classCount: number): Value {
  const machines = machinesByClass(classCount).flat()
  const shape = [classCount, classCount - 1]
  const indexes = machines.map(({ machine }) => machine)
  return graph.apply('Mul', [graph.columns(values, indexes, shape), graph.field(machines, 'sign', shape)])
}
