import { sourceColumns } from '#core/features/preparation'
import type { Model } from '#core/pipeline/model'
import { nameGiver } from '#core/predict/name-giver'
import { byTask, hasClasses } from '#core/tasks/by-task'
import {
  type FittedNumber,
  LARGEST_LOGARITHM,
  outlierClasses,
  type Ramp,
  type Sigmoid
} from '#core/tasks/fitted-target'
import { LOG_ODDS_LIMIT } from '#core/tasks/class-rule'
import { describeModel } from '#presentation/model'
import { intervalName } from '#presentation/prediction-intervals'
import { onnxCaveats } from '../caveats'
import { machinesByClass, refuseText } from '../layout'
import { Graph, type Value } from './graph'
import { declareInputs, preparedRows } from './preparation'
import { encodeOnnx } from './protobuf'
import { machineScores } from './scores'

export interface OnnxOptions {
  /** Numbers and dates come in as doubles, and not as floats. */
  doubles: boolean
}

/** Each class's own machines, rows × classes × rivals, turned so that a positive value favours the class. */
function byClass(graph: Graph, values: Value, classCount: number): Value {
  const machines = machinesByClass(classCount).flat()
  const shape = [classCount, classCount - 1]
  const gathered = graph.columns(
    values,
    machines.map(({ machine }) => machine),
    shape
  )
  return graph.apply('Mul', [
    gathered,
    graph.doubles(
      machines.map(({ sign }) => sign),
      shape
    )
  ])
}

/** As in core/tasks/class-rule.ts: wins, plus a fraction that grows with the summed score and so only breaks ties. */
function votes(graph: Graph, scores: Value, classCount: number, toRank: boolean): Value {
  const results = graph.apply('Where', [graph.apply('Greater', [scores, 0]), 1, -1])
  const [balance, sums] = [results, scores].map((values) =>
    graph.sum(byClass(graph, values, classCount), 2, false)
  )
  const wins = graph.apply('Div', [graph.apply('Add', [balance, classCount - 1]), 2])
  // ONNX Runtime has no arctangent of doubles. The single-precision one gives the class scores, but would make ties of
  // close sums. So the label goes by another fraction of the same order.
  const fraction = toRank
    ? graph.apply('Div', [sums, graph.apply('Add', [graph.apply('Abs', [sums]), 1])])
    : graph.cast(graph.apply('Atan', [graph.cast(sums, 'float')]), 'double')
  return graph.apply('Add', [wins, graph.apply('Div', [fraction, 4])])
}

/** The closed form of core/tasks/class-rule.ts. For two classes it is the sigmoid itself. */
function probabilities(graph: Graph, scores: Value, calibration: Sigmoid[], classCount: number): Value {
  const each = (key: keyof Sigmoid): Value => graph.doubles(calibration.map((sigmoid) => sigmoid[key]))
  const line = graph.apply('Add', [graph.apply('Mul', [scores, each('slope')]), each('intercept')])
  const logOdds = graph.apply('Clip', [line, -LOG_ODDS_LIMIT, LOG_ODDS_LIMIT])
  const against = graph.sum(
    graph.apply('Exp', [graph.apply('Neg', [byClass(graph, logOdds, classCount)])]),
    2,
    false
  )
  const shares = graph.apply('Div', [1, graph.apply('Add', [against, 1])])
  return graph.apply('Div', [shares, graph.sum(shares, 1, true)])
}

function addClassOutputs(
  graph: Graph,
  scores: Value,
  classes: string[],
  { calibration, threshold, labelWeights, settings }: Model
): void {
  const chances = calibration && probabilities(graph, scores, calibration, classes.length)
  const score = classes.length === 2 ? graph.columns(scores, [0], []) : null
  const isPositive = (value: Value): Value =>
    chances
      ? graph.apply('Not', [graph.apply('Less', [graph.columns(chances, [1], []), threshold])])
      : graph.apply('Greater', [value, threshold])
  const weighted =
    chances && labelWeights ? graph.apply('Mul', [chances, graph.doubles(labelWeights)]) : chances
  const label = score
    ? graph.cast(isPositive(score), 'int64')
    : graph.apply('ArgMax', [weighted ?? votes(graph, scores, classes.length, true)], {
        axis: 1,
        keepdims: 0
      })
  const name = graph.apply('LabelEncoder', [label], {
    keys_int64s: { ints: [...classes.keys()] },
    values_strings: { strings: classes },
    default_string: ''
  })

  graph.output({ name: 'prediction', type: 'string', shape: [], description: 'The predicted class.' }, name)
  if (score)
    graph.output(
      { name: 'score', type: 'double', shape: [], description: `Positive on the side of “${classes[1]}”.` },
      score
    )
  const description = 'In the order of “classes” in the metadata.'
  const each = { type: 'double' as const, shape: [classes.length], description }
  if (!score && settings.classScores)
    graph.output({ name: 'scores', ...each }, votes(graph, scores, classes.length, false))
  if (chances) graph.output({ name: 'probabilities', ...each }, chances)
}

function predictedValue(graph: Graph, { shift, scale, log, floored }: FittedNumber, score: Value): Value {
  const value = graph.apply('Add', [graph.apply('Mul', [score, scale]), shift])
  if (!log) return floored ? graph.apply('Clip', [value, 0]) : value
  const grown = graph.apply('Exp', [graph.apply('Clip', [value, -LARGEST_LOGARITHM, LARGEST_LOGARITHM])])
  return graph.apply('Clip', [graph.apply('Sub', [grown, log.offset]), 0])
}

/** As core/tasks/prediction-interval.ts. The score is the last of `cells`' columns, at `last`. */
function errorSizes(graph: Graph, cells: Value, last: number, ramps: Ramp[]): Value | number {
  if (ramps.length === 0) return 1
  const values = graph.columns(
    cells,
    ramps.map(({ column }) => column ?? last)
  )
  const lengths = graph.doubles(ramps.map(({ from, to }) => to - from))
  const lines = graph.apply('Div', [graph.apply('Sub', [values, graph.field(ramps, 'from')]), lengths])
  const terms = graph.apply('Mul', [graph.apply('Clip', [lines, 0, 1]), graph.field(ramps, 'weight')])
  return graph.apply('Exp', [graph.sum(terms, 1, false)])
}

function addNumberOutputs(
  graph: Graph,
  rows: Value,
  scores: Value,
  fitted: FittedNumber,
  { range, preparation }: Model
): void {
  const output = (name: string, description: string, value: Value): void =>
    graph.output({ name, type: 'double', shape: [], description }, value)
  const score = graph.columns(scores, [0], [])
  const value = predictedValue(graph, fitted, score)
  output('prediction', 'In the target’s own units.', value)
  if (!range) return
  const sizes = errorSizes(graph, graph.join([rows, scores]), preparation.columns, range.ramps)
  const [low, high] = [-range.below, range.above].map((reach) =>
    predictedValue(graph, fitted, graph.apply('Add', [score, graph.apply('Mul', [sizes, reach])]))
  )
  const description = `An end of the ${intervalName(range.share)}.`
  output(
    'low',
    description,
    fitted.neverNegative ? graph.apply('Max', [low, graph.apply('Min', [value, 0])]) : low
  )
  output('high', description, high)
}

/** The whole model, from the user's columns to the prediction. docs/reference/exporting.md describes its inputs and outputs. */
export function modelAsOnnx(model: Model, { doubles }: OnnxOptions = { doubles: false }): Uint8Array {
  const { fittedTarget, preparation } = model
  refuseText(preparation, 'ONNX')
  const graph = new Graph(nameGiver(sourceColumns(preparation).map(({ name }) => name)))
  declareInputs(graph, preparation, doubles)
  const rows = preparedRows(graph, preparation)
  const scores = machineScores(graph, rows, model)
  byTask(fittedTarget, {
    classify: ({ classes }) => addClassOutputs(graph, scores, classes, model),
    outliers: () => addClassOutputs(graph, scores, outlierClasses, model),
    regress: (fitted) => addNumberOutputs(graph, rows, scores, fitted, model)
  })
  const { inputs, outputs, constants, nodes } = graph
  return encodeOnnx({
    inputs,
    outputs,
    constants,
    nodes,
    description: `Support vector machine: ${describeModel({ ...model, kernel: model.svm.kernel })}`,
    metadata: {
      inputs: onnxCaveats(model, doubles).join(' '),
      target: fittedTarget.name,
      ...(hasClasses(fittedTarget) && { classes: JSON.stringify(fittedTarget.classes) })
    }
  })
}
