import { sourceColumns } from '#core/features/preparation'
import type { Model } from '#core/pipeline/model'
import { nameGiver } from '#core/predict/name-giver'
import { byTask, hasClasses } from '#core/tasks/by-task'
import {
  type DecisionRule,
  type FittedNumber,
  LARGEST_LOGARITHM,
  type Sigmoid
} from '#core/tasks/fitted-target'
import { LOG_ODDS_LIMIT } from '#core/tasks/class-rule'
import { describeModel } from '#presentation/model'
import { onnxCaveats } from '../caveats'
import { machinesByClass } from '../layout'
import { refuseText } from '../layout'
import { Graph, type Value } from './graph'
import { declareInputs } from './preparation'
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

/** Wins less losses, plus a fraction that grows with the summed score and so only breaks ties. */
function votes(graph: Graph, scores: Value, classCount: number): Value {
  const results = graph.apply('Where', [graph.apply('Greater', [scores, 0]), 1, -1])
  const [balance, sums] = [results, scores].map((values) =>
    graph.sum(byClass(graph, values, classCount), 2, false)
  )
  return graph.apply('Add', [
    balance,
    graph.apply('Div', [sums, graph.apply('Add', [graph.apply('Abs', [sums]), 1])])
  ])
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
  { calibration, threshold, labelWeights }: DecisionRule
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
    : graph.apply('ArgMax', [weighted ?? votes(graph, scores, classes.length)], { axis: 1, keepdims: 0 })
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
  if (!chances) return
  const description = 'In the order of “classes” in the metadata.'
  graph.output({ name: 'probabilities', type: 'double', shape: [classes.length], description }, chances)
}

function predictedValue(graph: Graph, { shift, scale, log }: FittedNumber, score: Value): Value {
  const value = graph.apply('Add', [graph.apply('Mul', [score, scale]), shift])
  if (!log) return value
  const grown = graph.apply('Exp', [graph.apply('Clip', [value, -LARGEST_LOGARITHM, LARGEST_LOGARITHM])])
  return graph.apply('Clip', [graph.apply('Sub', [grown, log.offset]), 0])
}

/** The whole model, from the user's columns to the prediction. docs/predictions.md describes its inputs and outputs. */
export function modelAsOnnx(model: Model, { doubles }: OnnxOptions = { doubles: false }): Uint8Array {
  const { fittedTarget, preparation } = model
  refuseText(preparation, 'ONNX')
  const graph = new Graph(nameGiver(sourceColumns(preparation).map(({ name }) => name)))
  declareInputs(graph, preparation, doubles)
  const scores = machineScores(graph, model)
  byTask(fittedTarget, {
    classify: ({ classes }) => addClassOutputs(graph, scores, classes, model),
    regress: (fitted) =>
      graph.output(
        { name: 'prediction', type: 'double', shape: [], description: 'In the target’s own units.' },
        predictedValue(graph, fitted, graph.columns(scores, [0], []))
      )
  })
  const { inputs, outputs, constants, nodes } = graph
  return encodeOnnx({
    ...{ inputs, outputs, constants, nodes },
    description: `Support vector machine: ${describeModel({ ...model, kernel: model.svm.kernel })}`,
    metadata: {
      inputs: onnxCaveats(preparation, doubles).join(' '),
      target: fittedTarget.name,
      ...(hasClasses(fittedTarget) && { classes: JSON.stringify(fittedTarget.classes) })
    }
  })
}
