// Builds the ONNX nodes that compute the machines' scores from the prepared rows, in double precision.
import { matrixRow } from '#core/numeric/matrix'
import type { Predictor } from '#core/pipeline/model'
import type { Kernel } from '#core/svm/kernel'
import type { LearntKernel, RadialTerm } from '#core/svm/learnt-kernel'
import { dot } from '#core/svm/linear'
import { vectorGroups, type WeightedVector } from '../layout'
import type { Graph, Value } from './graph'

/** The rows are scored in blocks, so that memory does not grow with rows × support vectors. */
const KERNEL_VALUES_IN_A_BLOCK = 2 ** 17

/** Returns the dot product of every row with every point, as rows × points. */
function dotProducts(graph: Graph, rows: Value, points: Float64Array[]): Value {
  const values = new Float64Array(points[0].length * points.length)
  for (const [index, point] of points.entries()) {
    for (let column = 0; column < point.length; column++)
      values[column * points.length + index] = point[column]
  }
  return graph.apply('MatMul', [rows, graph.doubles(values, [points[0].length, points.length])])
}

/**
 * Returns ‖x‖² − 2 x·z + ‖z‖². Rows and points are first centred on the points' mean, to avoid cancellation in unscaled
 * data.
 */
function squaredDistances(graph: Graph, rows: Value, points: Float64Array[]): Value {
  const mean = points[0].map(
    (_, column) => points.reduce((sum, point) => sum + point[column], 0) / points.length
  )
  const centredPoints = points.map((point) => point.map((value, column) => value - mean[column]))
  const centred = graph.apply('Sub', [rows, graph.doubles(mean)])
  const cross = graph.apply('Mul', [dotProducts(graph, centred, centredPoints), -2])
  const rowSquares = graph.sum(graph.apply('Mul', [centred, centred]), 1, true)
  const pointSquares = graph.doubles(centredPoints.map((point) => dot(point, point)))
  // Rounding can leave a distance just below 0, which has no square root.
  return graph.apply('Abs', [graph.apply('Add', [graph.apply('Add', [cross, rowSquares]), pointSquares])])
}

/**
 * Adds up the distances one column at a time, since all columns at once would need rows × points × columns of memory.
 */
function manhattanValues(
  graph: Graph,
  rows: Value,
  { height, weights }: RadialTerm,
  points: Float64Array[]
): Value {
  const scaledRows = graph.apply('Mul', [rows, graph.doubles(weights)])
  function distanceIn(column: number): Value {
    const cells = graph.doubles(points.map((point) => weights[column] * point[column]))
    return graph.apply('Abs', [graph.apply('Sub', [graph.columns(scaledRows, [column]), cells])])
  }
  let distance = distanceIn(0)
  for (let column = 1; column < weights.length; column++)
    distance = graph.apply('Add', [distance, distanceIn(column)])
  return graph.apply('Mul', [graph.apply('Exp', [graph.apply('Mul', [distance, -1])]), height])
}

function learntKernelValues(graph: Graph, rows: Value, kernel: LearntKernel, points: Float64Array[]): Value {
  const times = (factors: number[], point: Float64Array): Float64Array =>
    point.map((value, column) => value * factors[column])
  function radialTerm(kind: 'rbf' | 'laplace', { height, weights }: RadialTerm): Value {
    const scales = weights.map(Math.sqrt)
    const scaledRows = graph.apply('Mul', [rows, graph.doubles(scales)])
    const scaledPoints = points.map((point) => times(scales, point))
    return graph.apply('Mul', [kernelValues(graph, scaledRows, { kind, gamma: 1 }, scaledPoints), height])
  }
  const { centre, linear, curves } = kernel
  const centred = graph.apply('Sub', [rows, graph.doubles(centre)])
  const centredPoints = points.map((point) => point.map((value, column) => value - centre[column]))
  const weightedPoints = centredPoints.map((point) => times(linear, point))

  let sum = graph.apply('Add', [radialTerm('rbf', kernel.smooth), radialTerm('laplace', kernel.rough)])
  sum = graph.apply('Add', [sum, manhattanValues(graph, rows, kernel.manhattan, points)])
  sum = graph.apply('Add', [sum, dotProducts(graph, centred, weightedPoints)])
  for (const [column, weight] of curves.entries()) {
    if (weight === 0) continue
    // The term is the length of the overlap of two ranges from 0: |u|, once u is clamped between 0 and v.
    const cells = centredPoints.map((point) => weight * point[column])
    const u = graph.apply('Mul', [graph.columns(centred, [column]), weight])
    const raised = graph.apply('Max', [u, graph.doubles(cells.map((v) => Math.min(0, v)))])
    const clamped = graph.apply('Min', [raised, graph.doubles(cells.map((v) => Math.max(0, v)))])
    sum = graph.apply('Add', [sum, graph.apply('Abs', [clamped])])
  }
  return sum
}

function kernelValues(graph: Graph, rows: Value, kernel: Kernel, points: Float64Array[]): Value {
  if (kernel.kind === 'learnt') return learntKernelValues(graph, rows, kernel, points)
  if (kernel.kind === 'rbf' || kernel.kind === 'laplace') {
    const squares = squaredDistances(graph, rows, points)
    const distances = kernel.kind === 'rbf' ? squares : graph.apply('Sqrt', [squares])
    return graph.apply('Exp', [graph.apply('Mul', [distances, -kernel.gamma])])
  }
  const products = dotProducts(graph, rows, points)
  if (kernel.kind === 'linear') return products
  const inner = graph.apply('Add', [graph.apply('Mul', [products, kernel.gamma]), kernel.coef0])
  return kernel.kind === 'polynomial'
    ? graph.apply('Pow', [inner, kernel.degree])
    : graph.apply('Tanh', [inner])
}

/** Returns each machine's Σ aᵢ k(vᵢ, x), as rows × machines. */
function kernelSums(graph: Graph, rows: Value, predictor: Predictor): Value {
  const { svm } = predictor
  const groups = vectorGroups(predictor)
  const groupCount = groups.length
  const sumByOpponent = (group: WeightedVector[]): Value => {
    // A regression whose tube holds every row has no support vectors.
    if (group.length === 0) {
      const origin = new Float64Array(svm.vectors.columns)
      return dotProducts(graph, rows, Array(groupCount).fill(origin))
    }
    const points = group.map(({ vector }) => matrixRow(svm.vectors, vector))
    const coefficients = group.flatMap((vector) => vector.coefficients)
    const kernels = kernelValues(graph, rows, svm.kernel, points)
    return graph.apply('MatMul', [kernels, graph.doubles(coefficients, [group.length, groupCount])])
  }
  // Column i × groupCount + j sums the vectors of class i, with their coefficients against class j.
  const sums = graph.join(groups.map(sumByOpponent))
  if (groupCount === 1) return sums
  const pairs = svm.machines.map(({ pair }) => pair ?? [0, 0])
  const negativeSides = pairs.map(([i, j]) => i * groupCount + j)
  const positiveSides = pairs.map(([i, j]) => j * groupCount + i)
  return graph.apply('Add', [graph.columns(sums, negativeSides), graph.columns(sums, positiveSides)])
}

/** Returns the scores, as rows × machines. */
export function machineScores(graph: Graph, rows: Value, predictor: Predictor): Value {
  const { machines, vectors } = predictor.svm
  const blockRows = Math.ceil(KERNEL_VALUES_IN_A_BLOCK / Math.max(1, vectors.rows))
  const weights = machines.map((machine) => machine.weights)
  const sums = weights.every((theta) => theta !== null)
    ? dotProducts(graph, rows, weights)
    : graph.inBlocks(rows, [vectors.columns, machines.length], blockRows, (body, block) =>
        kernelSums(body, block, predictor)
      )
  return graph.apply('Add', [sums, graph.field(machines, 'bias')])
}
