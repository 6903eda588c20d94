import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { matrixRow, takeMatrixRows } from '../../numeric/matrix'
import { computeScores } from '../simd/scoring'
import type { ObjectivePoint, Problem } from '../engine'
import { localEngine } from '../parallel/local-engine'
import {
  bands,
  classes,
  convexKernels,
  costs,
  fit,
  kernels,
  linear,
  matrixOf,
  problemOf,
  randomMatrix,
  seeded,
  shapes,
  slope,
  stopped
} from '../testing/problems'
import { dualOf, examine, furthestApart } from '../testing/reference'

const solvers = fc.constantFrom('dual', 'primal')

const problems = (kernel = kernels) =>
  fc
    .record({ shape: shapes, kernel, cost: costs, regress: fc.boolean(), weight: fc.constantFrom(1, 3) })
    .map(({ shape, kernel, cost, regress, weight }): Problem => {
      const matrix = randomMatrix(shape)
      const formulation = regress ? slope(matrix) : { ...bands(matrix), classWeights: [1, weight] }
      return problemOf(matrix, { formulation, kernel, cost, solver: 'dual' })
    })

describe('the worked example', () => {
  const lines = readFileSync('resources/samples/iris-sepals.csv', 'utf8').trim().split('\n').slice(1)
  const cells = lines.map((line) => line.trim().split(','))
  const matrix = matrixOf(cells.map((row) => row.slice(0, 2).map(Number)))
  const formulation = classes(cells.map((row) => (row[2] === 'setosa' ? 0 : 1)))

  test.each([
    [1000, 'dual'],
    [1000, 'primal'],
    ['hard', 'dual'],
    ['hard', 'primal']
  ] as const)('with C = %s in the %s', async (cost, solver) => {
    const svm = await fit(problemOf(matrix, { formulation, kernel: linear, cost, solver, tolerance: 1e-6 }))
    const [{ weights, bias, certificate }] = svm.machines
    expect(furthestApart([...weights!, bias], [10 / 3, -5, -2])).toBeLessThan(1e-4)
    expect([...svm.vectorRows].map((row) => row + 1)).toEqual([4, 6, 22])
    expect(certificate.dualObjective).toBeCloseTo(325 / 18, 5)
    expect(certificate.primalObjective).toBeCloseTo(325 / 18, 2)
    expect(certificate).toMatchObject({
      verdict: 'optimal',
      rowsByCase: { clear: 35, on: 3, inside: 0, wrong: 0 }
    })
    expect(svm.machines[0].solver).toBe(solver)
  })
})

test('λ is feasible, KKT holds, and the certificate agrees with the reference', () =>
  fc.assert(
    fc.asyncProperty(problems(), solvers, async (drawn, solver) => {
      const problem = drawn.kernel.kind === 'linear' ? { ...drawn, solver } : drawn
      const svm = await fit(problem)
      const { certificate, exit } = svm.machines[0]
      const found = examine(problem, svm)
      expect([exit, certificate.verdict]).toEqual([
        'converged',
        problem.kernel.kind === 'sigmoid' ? 'converged' : 'optimal'
      ])
      expect(found.overshoot).toBe(0)
      expect(Math.abs(found.balance)).toBeLessThan(1e-7)
      expect(found.slackness).toBeLessThan(1.2e-3)
      expect(Math.abs(certificate.dualObjective - found.dual)).toBeLessThan(
        1e-9 + 1e-5 * Math.abs(found.dual)
      )
      expect(Math.abs(certificate.primalObjective - found.primal)).toBeLessThan(
        1e-9 + 2e-4 * Math.abs(found.primal)
      )
    }),
    seeded(120)
  ))

test('the dual never falls, and never exceeds the primal', () =>
  fc.assert(
    fc.asyncProperty(problems(convexKernels), async (problem) => {
      const points: ObjectivePoint[] = []
      const svm = await fit(problem, { onObjectives: (point) => points.push(point) })
      const rounding = 1e-9 + 1e-5 * dualOf(svm)
      points.forEach(({ dual, primal }, at) => {
        expect(dual).toBeGreaterThanOrEqual((points[at - 1]?.dual ?? 0) - rounding)
        expect(primal).toBeGreaterThanOrEqual(dualOf(svm) - rounding)
      })
      expect(points.at(-1)?.dual).toBe(dualOf(svm))
    }),
    seeded(40)
  ))

test('the primal and the dual reach the same optimum', () =>
  fc.assert(
    fc.asyncProperty(problems(fc.constant(linear)), async (problem) => {
      const dual = await fit({ ...problem, tolerance: 1e-7 })
      const primal = await fit({ ...problem, solver: 'primal' })
      expect(Math.abs(dualOf(primal) - dualOf(dual))).toBeLessThan(1e-10 + 1e-7 * dualOf(dual))
      expect(furthestApart(primal.machines[0].weights!, dual.machines[0].weights!)).toBeLessThan(1e-4)
    }),
    seeded(40)
  ))

test('a hard margin equals a large C on separable rows, with θ₀ at the midpoint', () =>
  fc.assert(
    fc.asyncProperty(shapes, solvers, async (shape, solver) => {
      const matrix = randomMatrix({ ...shape, rows: Math.min(shape.rows, 129), levels: [] })
      const formulation = bands(matrix, 0)
      const problem = problemOf(matrix, { formulation, kernel: linear, solver, tolerance: 1e-7 })
      const hard = await fit({ ...problem, cost: 'hard' })
      const large = await fit({ ...problem, cost: 1e8 })
      const [{ weights, bias, certificate }] = hard.machines
      expect(certificate.verdict).toBe('optimal')
      expect(furthestApart(weights!, large.machines[0].weights!)).toBeLessThan(1e-4 * certificate.weightNorm)
      const side = (label: number) =>
        [...computeScores(hard, matrix)]
          .filter((_, row) => formulation.labels[row] === label)
          .map((score) => score - bias)
      expect(bias).toBeCloseTo(-(Math.max(...side(0)) + Math.min(...side(1))) / 2, 5)
    }),
    seeded(30)
  ))

test('(1 + x·z)² gives the model of a linear kernel on its six-term feature map', () =>
  fc.assert(
    fc.asyncProperty(shapes, costs, async (shape, cost) => {
      const matrix = randomMatrix({ ...shape, numbers: 2, levels: [] })
      const mapped = matrixOf(
        Array.from({ length: matrix.rows }, (_, row) => {
          const [a, b] = matrixRow(matrix, row)
          return [1, Math.SQRT2 * a, Math.SQRT2 * b, a * a, b * b, Math.SQRT2 * a * b]
        })
      )
      const common = { formulation: bands(matrix), cost, tolerance: 1e-8 }
      const square = await fit(
        problemOf(matrix, { ...common, kernel: { kind: 'polynomial', gamma: 1, coef0: 1, degree: 2 } })
      )
      const plane = await fit(problemOf(mapped, { ...common, kernel: linear }))
      expect(furthestApart(computeScores(square, matrix), computeScores(plane, mapped))).toBeLessThan(1e-4)
    }),
    seeded(25)
  ))

test('a weight of 2 equals a duplicated row', () =>
  fc.assert(
    fc.asyncProperty(shapes, convexKernels, costs, async (shape, kernel, cost) => {
      const matrix = randomMatrix(shape)
      const { labels } = bands(matrix)
      const rows = [...labels.keys()].flatMap((row) => (labels[row] ? [row, row] : [row]))
      const common = { kernel, cost, tolerance: 1e-7 }
      const weighted = await fit(problemOf(matrix, { ...common, formulation: classes(labels, [1, 2]) }))
      const doubled = await fit(
        problemOf(takeMatrixRows(matrix, rows), {
          ...common,
          formulation: classes(rows.map((row) => labels[row]))
        })
      )
      expect(dualOf(doubled) / dualOf(weighted)).toBeCloseTo(1, 7)
      expect(furthestApart(computeScores(weighted, matrix), computeScores(doubled, matrix))).toBeLessThan(
        1e-3
      )
    }),
    seeded(25)
  ))

test('a stopped fit is usable and unfinished, and continues to the same optimum', () =>
  fc.assert(
    fc.asyncProperty(problems(convexKernels), solvers, async (drawn, solver) => {
      const matrix = randomMatrix({ seed: drawn.matrix.rows, rows: 600, numbers: 4 })
      const formulation = drawn.formulation.kind === 'epsilon-regression' ? slope(matrix) : bands(matrix)
      const problem = {
        ...drawn,
        matrix,
        formulation,
        cost: 10,
        solver: drawn.kernel.kind === 'linear' ? solver : drawn.solver
      }
      const partial = await localEngine.train(problem, stopped)
      expect(partial.machines[0]).toMatchObject({ exit: 'stopped', certificate: { verdict: 'unfinished' } })
      expect(computeScores(partial, matrix).every(Number.isFinite)).toBe(true)
      const continued = await fit(problem, { warmStart: partial })
      expect(continued.machines[0].certificate.verdict).toBe('optimal')
      expect(dualOf(continued) / dualOf(await fit(problem))).toBeCloseTo(1, 4)
    }),
    seeded(16)
  ))

test('a start from another C or γ ends at the same optimum', async () => {
  const problem = problemOf(randomMatrix({ seed: 1, rows: 500, numbers: 3 }), { cost: 5 })
  const cold = await fit(problem)
  for (const earlier of [{ cost: 0.1 }, { cost: 300 }, { kernel: { kind: 'rbf', gamma: 3 } as const }]) {
    const warm = await fit(problem, { warmStart: await fit({ ...problem, ...earlier }) })
    expect(dualOf(warm) / dualOf(cold)).toBeCloseTo(1, 5)
  }
  expect((await fit(problem, { warmStart: cold })).machines[0].steps).toBeLessThan(
    cold.machines[0].steps / 20
  )
})

test('each pair of classes gets its own optimal machine, and shared vectors are stored once', async () => {
  const matrix = randomMatrix({ seed: 2, rows: 600, numbers: 3, levels: [3] })
  const problem = problemOf(matrix, { formulation: bands(matrix, 2, 4) })
  const svm = await fit(problem)
  expect(svm.machines.map(({ pair }) => pair!.join(''))).toEqual(['01', '02', '03', '12', '13', '23'])
  for (const machine of svm.machines) expect(examine(problem, svm, machine).slackness).toBeLessThan(1.1e-3)
  expect(svm.vectors.rows).toBe(new Set(svm.machines.flatMap(({ vectors }) => [...vectors])).size)
})
