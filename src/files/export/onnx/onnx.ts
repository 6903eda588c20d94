import { sourceColumns } from '#core/features/preparation'
import type { Model } from '#core/pipeline/model'
import { uniqueNamer } from '#core/predict/unique-names'
import { hasClasses } from '#core/tasks/by-task'
import { decisionOf } from '#core/tasks/tasks'
import { describeModel } from '#presentation/model'
import { onnxCaveats } from '../caveats'
import { refuseText } from '../layout'
import { addOutputs } from './decision'
import { Graph } from './graph'
import { declareInputs, preparedRows } from './preparation'
import { encodeOnnx } from './protobuf'
import { machineScores } from './scores'

export interface OnnxOptions {
  /** If true, number and date inputs are doubles instead of floats. */
  doubles: boolean
}

/**
 * Writes the whole model, from the user's columns to the prediction. docs/reference/exporting.md lists its inputs and
 * outputs.
 */
export function modelAsOnnx(model: Model, { doubles }: OnnxOptions = { doubles: false }): Uint8Array {
  const { fittedTarget, preparation, settings } = model
  refuseText(preparation, 'ONNX')
  const graph = new Graph(uniqueNamer(sourceColumns(preparation).map(({ name }) => name)))
  declareInputs(graph, preparation, doubles)
  const prepared = preparedRows(graph, preparation)
  const scores = machineScores(graph, prepared, model)
  addOutputs(
    graph,
    decisionOf(model),
    { prepared, preparedColumnCount: preparation.columns, scores },
    settings
  )

  const metadata: Record<string, string> = {
    inputs: onnxCaveats(model, doubles).join(' '),
    target: fittedTarget.name
  }
  if (hasClasses(fittedTarget)) metadata.classes = JSON.stringify(fittedTarget.classes)
  const description = `Support vector machine: ${describeModel({ ...model, kernel: model.svm.kernel })}`
  const { inputs, outputs, constants, nodes } = graph
  return encodeOnnx({ inputs, outputs, constants, nodes, description, metadata })
}
