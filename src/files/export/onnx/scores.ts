// From the columns to the machines' scores, in double precision throughout.
import type { CategoryFeature } from '#core/features/category-feature'
import { featureWidth, type Preparation } from '#core/features/preparation'
import type { ValueFeature } from '#core/features/value-feature'
import { matrixRow } from '#core/numeric/matrix'
import type { Predictor } from '#core/pipeline/model'
import { gapNumbers, levelOffsets, vectorGroups, type WeightedVector } from '#core/predict/export-layout'
import type { Svm } from '#core/svm/svm'
import type { Graph, Value } from './graph'

/** The prepared rows. Numbers come first, to be scaled together; `order` gives each column's place in the model. */
interface Prepared {
  rows: Value
  order: number[]
}

const descriptions = {
  number: 'A number; NaN for a gap.',
  date: 'Days since 1970-01-01; NaN for a gap.',
  category: 'A level, spelt as in training; empty for a gap.'
}

function scaledNumbers(graph: Graph, features: ValueFeature[]): Value {
  const given = graph.cast(graph.join(features.map(({ name }) => name)), 'double')
  const each = (key: 'median' | 'shift' | 'scale'): Value =>
    graph.doubles(features.map((feature) => feature[key]))
  const markers = features.map(gapNumbers)
  let present = graph.apply('Less', [graph.apply('Abs', [given]), Infinity])
  for (let turn = 0; markers.some((own) => turn < own.length); turn++) {
    const marked = graph.apply('Equal', [
      given,
      graph.doubles(markers.map((own) => Math.fround(own[turn] ?? NaN)))
    ])
    present = graph.apply('And', [present, graph.apply('Not', [marked])])
  }
  const filled = graph.apply('Where', [present, given, each('median')])
  return graph.apply('Div', [graph.apply('Sub', [filled, each('shift')]), each('scale')])
}

function oneHot(graph: Graph, feature: CategoryFeature): Value {
  const entries = [
    ...levelOffsets(feature),
    ...feature.pooled.map((level) => [level, feature.levels.length] as const)
  ]
  const offset = graph.apply('LabelEncoder', [feature.name], {
    keys_strings: { strings: entries.map(([text]) => text) },
    values_int64s: { ints: entries.map(([, offset]) => offset) },
    default_int64: -1
  })
  return graph.cast(graph.apply('Equal', [offset, graph.integers([...feature.shares.keys()])]), 'double')
}

function prepare(graph: Graph, { features }: Preparation): Prepared {
  for (const { name, type } of features)
    graph.input({
      name,
      type: type === 'category' ? 'string' : 'float',
      shape: [1],
      description: descriptions[type]
    })
  const numbers = features.filter((feature) => feature.type !== 'category')
  const categories = features.filter((feature) => feature.type === 'category')
  return {
    rows: graph.join([
      ...(numbers.length > 0 ? [scaledNumbers(graph, numbers)] : []),
      ...categories.map((feature) => oneHot(graph, feature))
    ]),
    order: [...numbers, ...categories].flatMap((feature) =>
      Array.from({ length: featureWidth(feature) }, (_, offset) => feature.start + offset)
    )
  }
}

/** The dot products of every row with every point, rows × points. */
function dots(graph: Graph, { rows, order }: Prepared, points: Float64Array[]): Value {
  const values = new Float64Array(order.length * points.length)
  points.forEach((point, index) =>
    order.forEach((column, place) => (values[place * points.length + index] = point[column]))
  )
  return graph.apply('MatMul', [rows, graph.doubles(values, [order.length, points.length])])
}

/** ‖x‖² − 2 x·z + ‖z‖², about the points' own mean, so that a large offset in unscaled data costs no digits. */
function squaredDistances(graph: Graph, { rows, order }: Prepared, points: Float64Array[]): Value {
  const mean = points[0].map(
    (_, column) => points.reduce((sum, point) => sum + point[column], 0) / points.length
  )
  const centredPoints = points.map((point) => point.map((value, column) => value - mean[column]))
  const centred = graph.apply('Sub', [rows, graph.doubles(order.map((column) => mean[column]))])
  const cross = graph.apply('Mul', [dots(graph, { rows: centred, order }, centredPoints), -2])
  const rowSquares = graph.sum(graph.apply('Mul', [centred, centred]), 1, true)
  const pointSquares = graph.doubles(
    centredPoints.map((point) => point.reduce((sum, value) => sum + value * value, 0))
  )
  return graph.apply('Abs', [graph.apply('Add', [graph.apply('Add', [cross, rowSquares]), pointSquares])])
}

function kernelValues(graph: Graph, prepared: Prepared, { kernel }: Svm, points: Float64Array[]): Value {
  if (kernel.kind === 'rbf')
    return graph.apply('Exp', [
      graph.apply('Mul', [squaredDistances(graph, prepared, points), -kernel.gamma])
    ])
  const products = dots(graph, prepared, points)
  if (kernel.kind === 'linear') return products
  const inner = graph.apply('Add', [graph.apply('Mul', [products, kernel.gamma]), kernel.coef0])
  return kernel.kind === 'polynomial'
    ? graph.apply('Pow', [inner, kernel.degree])
    : graph.apply('Tanh', [inner])
}

function kernelSums(graph: Graph, prepared: Prepared, predictor: Predictor): Value {
  const { svm } = predictor
  const groups = vectorGroups(predictor)
  const size = groups.length
  const sumsOf = (group: WeightedVector[]): Value => {
    // A regression whose tube holds every row has no support vectors.
    if (group.length === 0)
      return dots(graph, prepared, Array(size).fill(new Float64Array(svm.vectors.columns)))
    const kernels = kernelValues(
      graph,
      prepared,
      svm,
      group.map(({ vector }) => matrixRow(svm.vectors, vector))
    )
    return graph.apply('MatMul', [
      kernels,
      graph.doubles(
        group.flatMap(({ coefficients }) => coefficients),
        [group.length, size]
      )
    ])
  }
  const sums = graph.join(groups.map(sumsOf))
  if (size === 1) return sums
  const pairs = svm.machines.map(({ pair }) => pair ?? [0, 0])
  return graph.apply('Add', [
    graph.columns(
      sums,
      pairs.map(([i, j]) => i * size + j)
    ),
    graph.columns(
      sums,
      pairs.map(([i, j]) => j * size + i)
    )
  ])
}

/** Declares the inputs, and returns rows × machines. */
export function machineScores(graph: Graph, predictor: Predictor): Value {
  const { machines } = predictor.svm
  const prepared = prepare(graph, predictor.preparation)
  const weights = machines.map((machine) => machine.weights)
  const sums = weights.every((theta) => theta !== null)
    ? dots(graph, prepared, weights)
    : kernelSums(graph, prepared, predictor)
  return graph.apply('Add', [sums, graph.doubles(machines.map(({ bias }) => bias))])
}
