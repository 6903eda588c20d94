import fc from 'fast-check'
import { expect, test } from 'vitest'
import { type Matrix, sliceMatrixRows, wholeRow } from '../../numeric/matrix'
import { unattended } from '../../work'
import { localEngine } from '../parallel/local-engine'
import { computeScores } from '../simd/scoring'
import {
  bands,
  convexKernels,
  fit,
  linear,
  matrixOf,
  problemOf,
  seeded,
  shapes,
  slope,
  stopped,
  withSparse
} from '../testing/problems'
import { dualOf, examine, furthestApart, referenceScores } from '../testing/reference'

const writtenOut = (matrix: Matrix) =>
  matrixOf(Array.from({ length: matrix.rows }, (_, row) => [...wholeRow(matrix, row)]))

test('sparse and dense rows give one optimum', () =>
  fc.assert(
    fc.asyncProperty(
      fc.tuple(shapes, fc.oneof(fc.constant(linear), convexKernels), fc.constantFrom(0.001, 0.1, 1, 30)),
      fc.constantFrom('classes', 'number', 'nu'),
      fc.boolean(),
      async ([shape, kernel, cost], task, onlySparse) => {
        const matrix = withSparse(onlySparse ? { ...shape, numbers: 0, levels: [] } : shape)
        const dense = writtenOut(matrix)
        const { targets } = slope(dense)
        const formulations = {
          classes: bands(dense),
          number: slope(dense),
          nu: { kind: 'nu-regression', targets, nu: 0.4 }
        } as const
        const formulation = formulations[task]
        const problem = problemOf(matrix, { formulation, kernel, cost, tolerance: 1e-6 })
        const svm = await fit(problem)
        const reference = await fit({ ...problem, matrix: dense })
        expect(svm.machines[0].certificate.verdict).toBe('optimal')
        expect(examine(problem, svm).slackness).toBeLessThan(1e-5)
        expect(Math.abs(dualOf(svm) - dualOf(reference))).toBeLessThan(1e-6 * dualOf(reference) + 1e-12)
        const shift =
          svm.machines[0].certificate.rowsByCase.on > 2
            ? 0
            : svm.machines[0].bias - reference.machines[0].bias
        expect(
          furthestApart(
            computeScores(svm, matrix),
            computeScores(reference, dense).map((score) => score + shift)
          )
        ).toBeLessThan(1e-3)
      }
    ),
    seeded(60)
  ))

test('many pairs of classes on very many columns score as the reference does, in any batch', async () => {
  const shape = { seed: 4, rows: 150, numbers: 2 }
  const narrow = withSparse(shape)
  const wide = withSparse(shape, 400_000)
  const common = { formulation: bands(writtenOut(narrow), 2, 6), kernel: linear, cost: 0.1 }
  const reference = await fit(problemOf(narrow, common))
  const svm = await fit(problemOf(wide, common))
  expect(svm.machines.map(({ solver }) => solver)).toEqual(Array(15).fill('coordinate'))
  const scores = computeScores(svm, wide)
  expect(furthestApart(scores, referenceScores(reference, narrow))).toBeLessThan(1e-9)
  expect(computeScores(svm, sliceMatrixRows(wide, 149, 1))).toEqual(scores.slice(-15))
})

test('coordinate ascent sweeps over C as single fits do, and can be stopped and continued', async () => {
  const matrix = withSparse({ seed: 5, rows: 600, numbers: 1 })
  const problem = problemOf(matrix, {
    formulation: bands(writtenOut(matrix)),
    kernel: linear,
    tolerance: 1e-5
  })
  const sweep = { ...problem, test: matrix, kernels: [linear], costs: [0.01, 0.1, 1] }
  const results: (Float64Array | null)[] = []
  await localEngine.sweep([() => sweep], unattended, ({ cost, scores }) => (results[cost] = scores))
  for (const [at, cost] of sweep.costs.entries())
    expect(furthestApart(results[at]!, computeScores(await fit({ ...problem, cost }), matrix))).toBeLessThan(
      1e-3
    )

  const early = await localEngine.train(problem, stopped)
  expect(early.machines[0]).toMatchObject({ exit: 'stopped', certificate: { verdict: 'unfinished' } })
  expect(
    furthestApart(computeScores(await fit(problem, { warmStart: early }), matrix), results[2]!)
  ).toBeLessThan(1e-3)
})
