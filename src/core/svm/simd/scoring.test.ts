import fc from 'fast-check'
import { expect, test } from 'vitest'
import { takeMatrixRows } from '../../numeric/matrix'
import { dominantValues } from './dominant-values'
import { computeScores } from './scoring'
import { bands, fit, kernels, problemOf, randomMatrix, seeded, shapes } from '../testing/problems'
import { furthestApart, referenceScores } from '../testing/reference'

test('SIMD scores agree with the reference at awkward sizes, alone or in a batch', () =>
  fc.assert(
    fc.asyncProperty(shapes, kernels, fc.constantFrom(1, 15, 17, 70, 300), async (shape, kernel, rows) => {
      const matrix = randomMatrix(shape)
      const svm = await fit(
        problemOf(matrix, { kernel, formulation: bands(matrix, 2, Math.min(3, matrix.rows)) })
      )
      const fresh = randomMatrix({ ...shape, seed: shape.seed + 1, rows })
      const scores = computeScores(svm, fresh)
      expect(furthestApart(scores, referenceScores(svm, fresh))).toBeLessThan(1e-5)
      expect(computeScores(svm, takeMatrixRows(fresh, [rows - 1]))).toEqual(
        scores.slice(-svm.machines.length)
      )
    }),
    seeded(60)
  ))

test('one-hot columns may hold fractions', async () => {
  const matrix = randomMatrix({ seed: 1, rows: 200, numbers: 2, levels: [3, 4] })
  const svm = await fit(problemOf(matrix))
  const blurred = { ...matrix, values: matrix.values.map((value) => 0.8 * value + 0.05), oneHotBlocks: [] }
  for (const rows of [matrix, blurred, matrix])
    expect(furthestApart(computeScores(svm, rows), referenceScores(svm, rows))).toBeLessThan(1e-5)
})

test('scores stay sound at a large C, and for rows far from any vector', async () => {
  const matrix = randomMatrix({ seed: 2, rows: 300, numbers: 2 })
  const svm = await fit(problemOf(matrix, { cost: 1e5 }))
  expect(furthestApart(computeScores(svm, matrix), referenceScores(svm, matrix))).toBeLessThan(1e-6)
  const wide = randomMatrix({ seed: 2, rows: 200, numbers: 20 })
  const model = await fit(problemOf(wide))
  const far = { ...wide, values: wide.values.map((value) => value * 1e40) }
  expect(furthestApart(computeScores(model, far), Array(200).fill(model.machines[0].bias))).toBeLessThan(
    1e-12
  )
})

test.each([3, 40])(
  'the Laplace kernel is 1 between equal rows of %i columns, and right between near ones',
  (numbers) => {
    const vectors = randomMatrix({ seed: 3, rows: 50, numbers, levels: [3] })
    const machines = Array.from({ length: vectors.rows }, (_, vector) => ({
      vectors: Int32Array.of(vector),
      coefficients: Float64Array.of(1),
      bias: 0,
      weights: null
    }))
    const svm = { kernel: { kind: 'laplace', gamma: 0.5 } as const, vectors, machines }
    const diagonal = (rows: typeof vectors) =>
      computeScores(svm, rows).filter((_, at) => at % (rows.rows + 1) === 0)
    expect([...diagonal(vectors)]).toEqual(Array(50).fill(1))
    for (const shift of [1e-4, 1e-2, 0.3, 1]) {
      const values = vectors.values.map((value, at) => (at % vectors.columns === 0 ? value + shift : value))
      expect(
        furthestApart(diagonal({ ...vectors, values }), Array(50).fill(Math.exp(-shift / 2)))
      ).toBeLessThan(1e-5)
    }
  }
)

test.each([
  { kind: 'rbf', cost: 1 },
  { kind: 'rbf', cost: 1e5 },
  { kind: 'laplace', cost: 1 }
] as const)(
  'mostly equal cells are skipped, and the $kind scores at C = $cost stay right',
  async ({ kind, cost }) => {
    const withUsualValue = (seed: number, rows: number) => {
      const matrix = randomMatrix({ seed, rows, numbers: 70, levels: [3] })
      const isNumber = (at: number) =>
        !matrix.oneHotBlocks.some(({ start, width }) => at >= start && at < start + width)
      const values = matrix.values.map((value, at) =>
        isNumber(at % matrix.columns) && at % 7 < 6 ? -0.4 : value
      )
      return { ...matrix, values }
    }
    const matrix = withUsualValue(4, 211)
    expect(dominantValues(matrix)).not.toBeNull()
    const svm = await fit(problemOf(matrix, { kernel: { kind, gamma: 0.05 }, cost }))
    expect(svm.machines[0].exit).toBe('converged')
    for (const rows of [matrix, withUsualValue(5, 37)])
      expect(furthestApart(computeScores(svm, rows), referenceScores(svm, rows))).toBeLessThan(1e-4)
  }
)
