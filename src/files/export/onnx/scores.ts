// From the prepared rows to the machines' scores, in double precision throughout.
import { matrixRow } from '#core/numeric/matrix'
import type { Predictor } from '#core/pipeline/model'
import { dot } from '#core/svm/linear'
import type { Svm } from '#core/svm/svm'
import { vectorGroups, type WeightedVector } from '../layout'
import type { Graph, Value } from './graph'

/** The dot products of every row with every point, rows × points. */
function dots(graph: Graph, rows: Value, points: Float64Array[]): Value {
  const values = new Float64Array(points[0].length * points.length)
  points.forEach((point, index) =>
    point.forEach((value, column) => (values[column * points.length + index] = value))
  )
  return graph.apply('MatMul', [rows, graph.doubles(values, [points[0].length, points.length])])
}

/** ‖x‖² − 2 x·z + ‖z‖², about the points' own mean, so that a large offset in unscaled data costs no digits. */
function squaredDistances(graph: Graph, rows: Value, points: Float64Array[]): Value {
  const mean = points[0].map(
    (_, column) => points.reduce((sum, point) => sum + point[column], 0) / points.length
  )
  const centredPoints = points.map((point) => point.map((value, column) => value - mean[column]))
  const centred = graph.apply('Sub', [rows, graph.doubles(mean)])
  const cross = graph.apply('Mul', [dots(graph, centred, centredPoints), -2])
  const rowSquares = graph.sum(graph.apply('Mul', [centred, centred]), 1, true)
  const pointSquares = graph.doubles(centredPoints.map((point) => dot(point, point)))
  return graph.apply('Abs', [graph.apply('Add', [graph.apply('Add', [cross, rowSquares]), pointSquares])])
}

function kernelValues(graph: Graph, rows: Value, { kernel }: Svm, points: Float64Array[]): Value {
  if (kernel.kind === 'rbf' || kernel.kind === 'laplace') {
    const squares = squaredDistances(graph, rows, points)
    const distances = kernel.kind === 'rbf' ? squares : graph.apply('Sqrt', [squares])
    return graph.apply('Exp', [graph.apply('Mul', [distances, -kernel.gamma])])
  }
  const products = dots(graph, rows, points)
  if (kernel.kind === 'linear') return products
  const inner = graph.apply('Add', [graph.apply('Mul', [products, kernel.gamma]), kernel.coef0])
  return kernel.kind === 'polynomial'
    ? graph.apply('Pow', [inner, kernel.degree])
    : graph.apply('Tanh', [inner])
}

function kernelSums(graph: Graph, rows: Value, predictor: Predictor): Value {
  const { svm } = predictor
  const groups = vectorGroups(predictor)
  const size = groups.length
  const sumsOf = (group: WeightedVector[]): Value => {
    // A regression whose tube holds every row has no support vectors.
    if (group.length === 0) return dots(graph, rows, Array(size).fill(new Float64Array(svm.vectors.columns)))
    const points = group.map(({ vector }) => matrixRow(svm.vectors, vector))
    const coefficients = group.flatMap((vector) => vector.coefficients)
    const kernels = kernelValues(graph, rows, svm, points)
    return graph.apply('MatMul', [kernels, graph.doubles(coefficients, [group.length, size])])
  }
  const sums = graph.join(groups.map(sumsOf))
  if (size === 1) return sums
  const pairs = svm.machines.map(({ pair }) => pair ?? [0, 0])
  const first = pairs.map(([i, j]) => i * size + j)
  const second = pairs.map(([i, j]) => j * size + i)
  return graph.apply('Add', [graph.columns(sums, first), graph.columns(sums, second)])
}

/** Rows × machines. */
export function machineScores(graph: Graph, rows: Value, predictor: Predictor): Value {
  const { machines } = predictor.svm
  const weights = machines.map((machine) => machine.weights)
  const sums = weights.every((theta) => theta !== null)
    ? dots(graph, rows, weights)
    : kernelSums(graph, rows, predictor)
  return graph.apply('Add', [sums, graph.field(machines, 'bias')])
}
