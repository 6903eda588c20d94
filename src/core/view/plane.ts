/*
 * Restricts a model to a plane through its prepared space, as an equivalent model of very few columns.
 *
 * A point of the plane is x = o + Σ tⱼ eⱼ, with orthonormal eⱼ. For a support vector z,
 *   x·z = Σ tⱼ (eⱼ·z) + 1 × (o·z), and
 *   ‖x − z‖² = Σ (tⱼ − eⱼ·(z − o))² + (0 − r)², where r is z's distance from the plane.
 * So each vector needs only its coordinates along the eⱼ and one number more, and the kernel is unchanged. The learnt
 * kernel has a reduction of its own: see learnt-plane.ts.
 */
import { squaredDistancesFrom, type Matrix, sliceMatrixRows, rowDot } from '../numeric/matrix'
import { computeScores } from '../svm/simd/scoring'
import { panelRows } from '../svm/simd/space'
import type { ScoringModel } from '../svm/svm'
import { isRadial, kernelValueCost } from '../svm/kernel'
import { dot, machineWeights } from '../svm/linear'
import type { Work } from '../work'
import { alongColumns, type LearntModel } from './learnt-plane'

/** A direction is a unit vector, or the index of the prepared column that it runs along. */
export type Direction = Float64Array | number

/**
 * Writes the coordinates tⱼ of the chart's point (x, y) to `into`, starting at `start`. The caller zeroes the cells
 * first.
 */
export type PointEncoder = (x: number, y: number, into: Float64Array, start: number) => void

export interface Plane {
  svm: ScoringModel
  encodePoint: PointEncoder
  /** The multiply-adds that scoring one point takes. */
  cost: number
}

type ScorableMachine = ScoringModel['machines'][number]

export interface Positions {
  x: Float64Array
  y: Float64Array
}

/** Applying the kernel's function takes about as long as this many multiply-adds. */
const KERNEL_COST = 10
/**
 * Limits for a batch of points. The limit on multiply-adds keeps checkpoints frequent, and the limit on scores saves
 * memory.
 */
const MAX_BATCH_COST = 1e8
const MAX_BATCH_SCORES = 2 ** 20

export function squaredDistance(first: Float64Array, second: Float64Array): number {
  let sum = 0
  for (let column = 0; column < first.length; column++) sum += (first[column] - second[column]) ** 2
  return sum
}

function coordinateAlong(direction: Direction, vector: Float64Array): number {
  return typeof direction === 'number' ? vector[direction] : dot(direction, vector)
}

/** Estimates the multiply-adds needed to score one point on a plane with `columns` columns. */
export function planeCost({ kernel, vectors, machines }: ScoringModel, columns: number): number {
  const vectorCount = kernel.kind === 'linear' ? 0 : vectors.rows
  const valueCost = kernelValueCost(kernel, { ...sliceMatrixRows(vectors, 0, 0), columns, oneHotBlocks: [] })
  let cost = vectorCount * (valueCost + KERNEL_COST)
  for (const machine of machines)
    cost += 4 * KERNEL_COST + (vectorCount > 0 ? machine.vectors.length : columns)
  return cost
}

/**
 * Reduces each row to its coordinates along the directions, plus one extra column: r for a radial kernel, otherwise
 * o·z.
 */
function reduceRows(matrix: Matrix, origin: Float64Array, directions: Direction[], radial: boolean): Matrix {
  const lastColumn = directions.length
  const columns = lastColumn + 1
  const offsets = directions.map((direction) => (radial ? coordinateAlong(direction, origin) : 0))
  const values = new Float64Array(matrix.rows * columns)
  const squaredDistanceOf = squaredDistancesFrom(matrix, origin)
  for (let row = 0; row < matrix.rows; row++) {
    let squareInPlane = 0
    for (let column = 0; column < lastColumn; column++) {
      const direction = directions[column]
      const projection =
        typeof direction === 'number'
          ? matrix.values[row * matrix.columns + direction]
          : rowDot(matrix, row, direction)
      const coordinate = projection - offsets[column]
      values[row * columns + column] = coordinate
      squareInPlane += coordinate ** 2
    }
    values[row * columns + lastColumn] = radial
      ? Math.sqrt(Math.max(0, squaredDistanceOf(row) - squareInPlane))
      : rowDot(matrix, row, origin)
  }
  return { rows: matrix.rows, columns, values, oneHotBlocks: [] }
}

/** Only a plane along columns gives a smaller model. Any other is scored in the whole prepared space. */
function learntPlane(
  svm: LearntModel,
  origin: Float64Array,
  directions: Direction[],
  encodePoint: PointEncoder
): Plane {
  if (directions.every((direction) => typeof direction === 'number')) {
    const reduced = alongColumns(svm, origin, directions)
    return {
      svm: reduced,
      cost: planeCost(reduced, reduced.vectors.columns),
      encodePoint(x, y, into, start) {
        encodePoint(x, y, into, start)
        directions.forEach((column, at) => (into[start + at] += origin[column]))
      }
    }
  }
  const coordinates = new Float64Array(directions.length)
  return {
    svm,
    cost: planeCost(svm, origin.length),
    encodePoint(x, y, into, start) {
      encodePoint(x, y, coordinates.fill(0), 0)
      into.set(origin, start)
      directions.forEach((direction, at) => {
        if (typeof direction === 'number') into[start + direction] += coordinates[at]
        else direction.forEach((cell, column) => (into[start + column] += coordinates[at] * cell))
      })
    }
  }
}

/** Restricts an SVM to the plane through `origin` that the orthonormal `directions` span. */
export function planeThrough(
  svm: ScoringModel,
  origin: Float64Array,
  directions: Direction[],
  encodePoint: PointEncoder
): Plane {
  if (svm.kernel.kind === 'learnt')
    return learntPlane({ ...svm, kernel: svm.kernel }, origin, directions, encodePoint)
  const radial = isRadial(svm.kernel.kind)
  const reduce = (matrix: Matrix): Matrix => reduceRows(matrix, origin, directions, radial)
  const needsVectors = svm.machines.some(({ weights }) => !weights)
  const vectors = reduce(sliceMatrixRows(svm.vectors, 0, needsVectors ? Infinity : 0))

  /**
   * Reduces a linear machine's θ in the same way as a vector. Other machines are unchanged, since they use the reduced
   * vectors.
   */
  function reduceMachine(machine: ScorableMachine): ScorableMachine {
    if (machine.sparseWeights) {
      const values = machineWeights(svm, machine)
      return {
        ...machine,
        weights: reduce({ rows: 1, columns: values.length, values, oneHotBlocks: [] }).values
      }
    }
    if (machine.weights)
      return { ...machine, weights: reduce({ ...svm.vectors, rows: 1, values: machine.weights }).values }
    if (svm.kernel.kind === 'linear')
      return { ...machine, weights: machineWeights({ ...svm, vectors }, machine) }
    return machine
  }

  const lastColumn = directions.length
  return {
    svm: { kernel: svm.kernel, vectors, machines: svm.machines.map(reduceMachine) },
    cost: planeCost(svm, vectors.columns),
    encodePoint(x, y, into, start) {
      encodePoint(x, y, into, start)
      into[start + lastColumn] = radial ? 0 : 1
    }
  }
}

/**
 * Scores the positions a batch at a time. `onBatch` gets each batch's scores, positions × machines, and the index of
 * its first position. The next batch overwrites those scores.
 */
export async function scorePlane(
  { svm, encodePoint, cost }: Plane,
  { x, y }: Positions,
  work: Work,
  onBatch: (scores: Float64Array, first: number) => void
): Promise<void> {
  const { columns } = svm.vectors
  const machineCount = svm.machines.length
  const affordableRows = Math.min(MAX_BATCH_COST / cost, MAX_BATCH_SCORES / machineCount)
  const batchSize = panelRows * Math.ceil(affordableRows / panelRows)
  const buffer = new Float64Array(Math.min(batchSize, x.length) * machineCount)
  for (let first = 0; first < x.length; first += batchSize) {
    work.report({ message: 'Drawing the model', fraction: first / x.length })
    await work.checkpoint()
    const rows = Math.min(batchSize, x.length - first)
    const values = new Float64Array(rows * columns)
    for (let row = 0; row < rows; row++) encodePoint(x[first + row], y[first + row], values, row * columns)
    const scores = computeScores(
      svm,
      { rows, columns, values, oneHotBlocks: [] },
      buffer.subarray(0, rows * machineCount)
    )
    onBatch(scores, first)
  }
}

/** Returns the score at each position, for a model of one machine. */
export async function scoresAt(plane: Plane, positions: Positions, work: Work): Promise<Float64Array> {
  const allScores = new Float64Array(positions.x.length)
  await scorePlane(plane, positions, work, (scores, first) => allScores.set(scores, first))
  return allScores
}
