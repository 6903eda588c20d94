/*
 * A model on a plane through its prepared space, as an equal model of very few columns.
 *
 * A point of the plane is x = o + Σ tⱼ eⱼ, with orthonormal eⱼ. For a support vector z,
 *   x·z = Σ tⱼ (eⱼ·z) + 1 × (o·z), and
 *   ‖x − z‖² = Σ (tⱼ − eⱼ·(z − o))² + (0 − r)², where r is z's distance from the plane.
 * So each vector needs only its coordinates along the eⱼ and one number more, and the kernel is unchanged.
 */
import { distancesFrom, type Matrix, matrixRows, rowDot } from '../numeric/matrix'
import { decide } from '../svm/simd/decide'
import { panelRows } from '../svm/simd/space'
import type { Scorable } from '../svm/svm'
import { isRadial } from '../svm/kernel'
import { dot, machineWeights } from '../svm/linear'
import type { Work } from '../work'

/** A unit vector, or the number of a prepared column. */
export type Direction = Float64Array | number

/** Writes the tⱼ of the point at (x, y) on the chart, from `into[at]` on. They start at 0. */
export type Placer = (x: number, y: number, into: Float64Array, at: number) => void

export interface Plane {
  svm: Scorable
  place: Placer
  /** By `planeCost`. */
  cost: number
}

export interface Positions {
  x: Float64Array
  y: Float64Array
}

const KERNEL_COST = 10
const BATCH_COST = 1e8
const BATCH_SCORES = 2 ** 20

export function squaredDistance(first: Float64Array, second: Float64Array): number {
  let sum = 0
  for (let column = 0; column < first.length; column++) sum += (first[column] - second[column]) ** 2
  return sum
}

function along(direction: Direction, vector: Float64Array): number {
  return typeof direction === 'number' ? vector[direction] : dot(direction, vector)
}

/** Roughly the multiply-adds that scoring one point takes, on a plane of so many columns. */
export function planeCost({ kernel, vectors, machines }: Scorable, columns: number): number {
  const rows = kernel.kind === 'linear' ? 0 : vectors.rows
  return machines.reduce(
    (sum, machine) => sum + 4 * KERNEL_COST + (rows > 0 ? machine.vectors.length : columns),
    rows * (columns + KERNEL_COST)
  )
}

export function planeThrough(
  svm: Scorable,
  origin: Float64Array,
  directions: Direction[],
  place: Placer
): Plane {
  const last = directions.length
  const columns = last + 1
  const byDistance = isRadial(svm.kernel.kind)
  const offsets = directions.map((direction) => (byDistance ? along(direction, origin) : 0))
  const reduce = (matrix: Matrix): Matrix => {
    const values = new Float64Array(matrix.rows * columns)
    const distanceOf = distancesFrom(matrix, origin)
    for (let row = 0; row < matrix.rows; row++) {
      let inPlane = 0
      for (let at = 0; at < last; at++) {
        const direction = directions[at]
        const coordinate =
          typeof direction === 'number'
            ? matrix.values[row * matrix.columns + direction]
            : rowDot(matrix, row, direction)
        inPlane += (values[row * columns + at] = coordinate - offsets[at]) ** 2
      }
      values[row * columns + last] = byDistance
        ? Math.sqrt(Math.max(0, distanceOf(row) - inPlane))
        : rowDot(matrix, row, origin)
    }
    return { rows: matrix.rows, columns, values, oneHotBlocks: [] }
  }
  const needsVectors = svm.machines.some(({ weights }) => !weights)
  const vectors = reduce(matrixRows(svm.vectors, 0, needsVectors ? Infinity : 0))
  const machines = svm.machines.map((machine) => {
    const { weights } = machine
    if (machine.sparseWeights) {
      const values = machineWeights(svm, machine)
      return {
        ...machine,
        weights: reduce({ rows: 1, columns: values.length, values, oneHotBlocks: [] }).values
      }
    }
    if (weights) return { ...machine, weights: reduce({ ...svm.vectors, rows: 1, values: weights }).values }
    return svm.kernel.kind === 'linear'
      ? { ...machine, weights: machineWeights({ ...svm, vectors }, machine) }
      : machine
  })
  return {
    svm: { kernel: svm.kernel, vectors, machines },
    cost: planeCost(svm, columns),
    place(x, y, into, at) {
      place(x, y, into, at)
      into[at + last] = byDistance ? 0 : 1
    }
  }
}

/** Scores the positions a batch at a time. `take` gets each batch's scores, positions × machines, which the next overwrites. */
export async function scorePlane(
  { svm, place, cost }: Plane,
  { x, y }: Positions,
  work: Work,
  take: (scores: Float64Array, first: number) => void
): Promise<void> {
  const { columns } = svm.vectors
  const batch =
    panelRows * Math.ceil(Math.min(BATCH_COST / cost, BATCH_SCORES / svm.machines.length) / panelRows)
  const scores = new Float64Array(Math.min(batch, x.length) * svm.machines.length)
  for (let first = 0; first < x.length; first += batch) {
    work.report({ message: 'Drawing the model', fraction: first / x.length })
    await work.checkpoint()
    const rows = Math.min(batch, x.length - first)
    const values = new Float64Array(rows * columns)
    for (let row = 0; row < rows; row++) place(x[first + row], y[first + row], values, row * columns)
    take(
      decide(
        svm,
        { rows, columns, values, oneHotBlocks: [] },
        scores.subarray(0, rows * svm.machines.length)
      ),
      first
    )
  }
}

/** For a model of one machine. */
export async function scoresAt(plane: Plane, positions: Positions, work: Work): Promise<Float64Array> {
  const all = new Float64Array(positions.x.length)
  await scorePlane(plane, positions, work, (scores, first) => all.set(scores, first))
  return all
}
