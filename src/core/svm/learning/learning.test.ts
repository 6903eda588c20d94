import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { tabulate } from '../../numeric/arrays'
import { type Matrix, takeMatrixRows, wholeRow } from '../../numeric/matrix'
import { seededRandom } from '../../numeric/random'
import { allRows } from '../../table/table'
import { unattended } from '../../work'
import type { Formulation, KernelProblem } from '../engine'
import { localEngine } from '../parallel/local-engine'
import { Heap } from '../simd/heap'
import { LearningBatch } from '../simd/learning-batch'
import { computeScores } from '../simd/scoring'
import {
  bands,
  classes,
  fit,
  kernelProblemOf,
  problemOf,
  randomLearntKernel,
  randomMatrix,
  seeded,
  shapes,
  slope
} from '../testing/problems'
import { examine, furthestApart, referenceScores } from '../testing/reference'
import { BatchDrawer } from './batches'
import { leftOutLossFor } from './left-out-loss'
import { KernelParameters } from './parameters'

const regression = (targets: Float64Array): Formulation => ({
  kind: 'epsilon-regression',
  targets,
  epsilon: 0
})
const learn = async (problem: KernelProblem) => (await localEngine.learnKernels([problem], unattended))[0]

test('a fit with a learnt kernel is optimal, and scores as the kernel’s definition does', () =>
  fc.assert(
    fc.asyncProperty(shapes, fc.constantFrom('hinge', 'squared'), async (shape, loss) => {
      const matrix = randomMatrix({ ...shape, rows: Math.min(shape.rows, 257) })
      const problem = problemOf(matrix, { kernel: randomLearntKernel(matrix, shape.seed), loss })
      const svm = await fit(problem)
      const { primal, dual } = examine(problem, svm)
      expect(primal - dual).toBeLessThan(2e-3 * primal)
      const fresh = randomMatrix({ ...shape, seed: shape.seed + 1, rows: 20 })
      expect(furthestApart(computeScores(svm, fresh), referenceScores(svm, fresh))).toBeLessThan(1e-6)
    }),
    seeded(20)
  ))

describe('a batch', () => {
  const matrix = randomMatrix({ seed: 3, rows: 45, numbers: 3, levels: [3] })
  const rows = allRows(matrix.rows)
  const runStarts = [0, 1, 4, 11, 20, 22, 37, 45]

  test('gives the residuals of models that are fitted without each run', async () => {
    const kernel = randomLearntKernel(matrix, 1)
    const { targets } = slope(matrix)
    const ridge = 0.25
    const ridges = new Float64Array(rows.length).fill(ridge)
    const batch = new LearningBatch(new Heap(), matrix, kernel, rows.length)
    const residuals = batch.leftOutResiduals(kernel, { rows, runStarts, ridges, targets })!

    for (const [run, end] of runStarts.slice(1).entries()) {
      const start = runStarts[run]
      const others = rows.filter((row) => row < start || row >= end)
      const svm = await fit(
        problemOf(takeMatrixRows(matrix, others), {
          formulation: regression(Float64Array.from(others, (row) => targets[row])),
          kernel,
          loss: 'squared',
          cost: 1 / (2 * ridge),
          tolerance: 1e-7
        })
      )
      const scores = computeScores(svm, takeMatrixRows(matrix, rows.slice(start, end)))
      const expected = scores.map((score, at) => targets[start + at] - score)
      expect(furthestApart(residuals.slice(start, end), expected)).toBeLessThan(1e-4)
    }
  })

  test.each([
    ['a number', slope(matrix)],
    ['two classes', bands(matrix)],
    ['four classes', bands(matrix, 2, 4)]
  ])('has the gradient that finite differences give, for %s', (_, formulation) => {
    const random = seededRandom(2)
    const parameters = new KernelParameters(matrix, false)
    parameters.values.forEach((_, at) => (parameters.values[at] += random() - 0.5))
    const weights = tabulate(rows.length, (row) => 0.5 + (row % 3) / 2)
    const batch = new LearningBatch(new Heap(), matrix, parameters.kernel(), rows.length)
    const loss = leftOutLossFor(formulation)
    function measure() {
      const ridges = weights.map((weight) => parameters.ridge / weight)
      const targets = loss.targetsOf(rows)
      const residuals = batch.leftOutResiduals(parameters.kernel(), { rows, runStarts, ridges, targets })!
      // Each call refines the calibration, and the gradient holds only at the best one.
      for (let call = 0; call < 30; call++) loss.measure(rows, residuals, weights)
      return loss.measure(rows, residuals, weights)
    }
    const gradient = parameters.gradientFrom(batch.gradient(measure().slopes), 0)

    const step = 0.02
    const differences = parameters.values.map((value, at) => {
      const [below, above] = [-step, step].map((offset) => {
        parameters.values[at] = value + offset
        return measure().loss
      })
      parameters.values[at] = value
      return (above - below) / (2 * step)
    })
    const largest = Math.max(...differences.map(Math.abs))
    expect(largest).toBeGreaterThan(0.1)
    expect(furthestApart(gradient, differences)).toBeLessThan(0.01 * largest)
  })

  test.each(['group', 'time'] as const)('keeps each %s within one run', (by) => {
    const long = randomMatrix({ seed: 4, rows: 500, numbers: 2 })
    const keys = tabulate(long.rows, (row) => (row * 7) % 60)
    const drawer = new BatchDrawer(kernelProblemOf(long, { dependence: { by, keys } }), seededRandom(1))
    const drawn = drawer.draw(300, 1)
    const keysByRun = drawn.runStarts
      .slice(1)
      .map((end, run) => new Set(drawn.rows.slice(drawn.runStarts[run], end).map((row) => keys[row])))
    const allKeys = keysByRun.flatMap((runKeys) => [...runKeys])
    expect(new Set(drawn.rows).size).toBe(300)
    expect(keysByRun.length).toBeGreaterThan(5)
    expect(new Set(allKeys).size).toBe(allKeys.length)
    if (by === 'time') expect(allKeys).toEqual(allKeys.toSorted((a, b) => a - b))
  })
})

describe('learning', () => {
  const matrix = randomMatrix({ seed: 5, rows: 300, numbers: 6 })
  const each = (source: Matrix, value: (cells: Float64Array, row: number) => number) =>
    tabulate(source.rows, (row) => value(wholeRow(source, row), row))

  test('gives a curve to the one column that has a step', async () => {
    const random = seededRandom(6)
    const targets = each(matrix, ([a, b, c]) => a * b + (c > 0.5 ? 2 : 0) + 0.2 * random())
    const { curves } = await learn(kernelProblemOf(matrix, { formulation: regression(targets) }))
    expect(curves[2]).toBeGreaterThan(10 * Math.max(...curves.toSpliced(2, 1)))
  })

  test('ignores rows of weight 0', async () => {
    const rowWeights = each(matrix, (_, row) => (row % 3 ? 1 : 0))
    const withLabels = (label: (cells: Float64Array, row: number) => number) =>
      learn(
        kernelProblemOf(matrix, { formulation: { ...classes(each(matrix, label)), rowWeights }, steps: 10 })
      )
    const sign = (value: number) => (value > 0 ? 1 : 0)
    const clean = await withLabels(([a]) => sign(a))
    const spoilt = await withLabels(([a, b], row) => sign(row % 3 ? a : b))
    expect(spoilt).toEqual(clean)
  })

  test('does not learn to recognise copies, once it knows their groups', async () => {
    const copies = takeMatrixRows(
      matrix,
      allRows(300).map((row) => row % 100)
    )
    const noise = tabulate(100, seededRandom(7))
    const formulation = regression(each(copies, (_, row) => noise[row % 100]))
    const heightWith = async (dependence: KernelProblem['dependence']) => {
      const { smooth, rough, manhattan } = await learn(kernelProblemOf(copies, { formulation, dependence }))
      return smooth.height + rough.height + manhattan.height
    }
    // The heights are in units of the ridge, so they are large if the model trusts each row's own target.
    const knowingGroups = await heightWith({ by: 'group', keys: each(copies, (_, row) => row % 100) })
    expect(await heightWith(null)).toBeGreaterThan(4 * knowingGroups)
  })

  test.each([
    ['a constant target', matrix, regression(new Float64Array(300).fill(3))],
    ['a target without noise', matrix, regression(each(matrix, ([a]) => a))],
    ['constant columns', { ...matrix, values: matrix.values.map(() => 1) }, bands(matrix)],
    ['two rows', takeMatrixRows(matrix, allRows(2)), classes([0, 1])]
  ])('gives finite weights for %s', async (_, source, formulation) => {
    const { smooth, rough, manhattan, linear, curves } = await learn(kernelProblemOf(source, { formulation }))
    const radial = [smooth, rough, manhattan].flatMap(({ height, weights }) => [height, ...weights])
    const weights = [...radial, ...linear, ...curves]
    expect(weights.filter((weight) => !(weight >= 0 && weight < Infinity))).toEqual([])
  })
})
