import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { matrixRow, takeMatrixRows } from '../../numeric/matrix'
import { unattended } from '../../work'
import type { Formulation, Problem } from '../engine'
import { largestNu, planMachines, buildProgram } from '../formulations/formulations'
import { kernelValue } from '../kernel'
import { localEngine } from '../parallel/local-engine'
import { computeScores } from '../simd/scoring'
import { Heap } from '../simd/heap'
import {
  bands,
  classes,
  convexKernels,
  fit,
  linear,
  problemOf,
  randomMatrix,
  seeded,
  shapes,
  slope,
  stopped
} from '../testing/problems'
import { examine, furthestApart, multipliers } from '../testing/reference'
import { certify } from './certificate'

const kinds = ['nu-classification', 'nu-regression', 'one-class'] as const
type Kind = (typeof kinds)[number]

function withNu(kind: Kind, matrix: Problem['matrix'], nu: number): Formulation & { nu: number } {
  if (kind === 'one-class') return { kind, rows: matrix.rows, nu }
  return kind === 'nu-regression'
    ? { kind, targets: slope(matrix).targets, nu }
    : { ...bands(matrix), kind, nu }
}

const problems = (kind: Kind) =>
  fc
    .record({
      shape: shapes.filter(({ rows }) => rows > 30),
      kernel: convexKernels.filter(
        (kernel) => kind !== 'one-class' || ['rbf', 'laplace'].includes(kernel.kind)
      ),
      // Below these, overlapping classes leave no margin.
      nu: kind === 'nu-classification' ? fc.constantFrom(0.6, 0.75, 0.9) : fc.constantFrom(0.02, 0.3, 0.8, 1),
      cost: fc.constantFrom(0.01, 1, 30),
      weighted: fc.boolean()
    })
    .map(({ shape, kernel, nu, cost, weighted }) => {
      const matrix = randomMatrix(shape)
      const rowWeights = new Float64Array(matrix.rows).map((_, row) =>
        weighted ? [1, 0, 2.5, 0.3][row % 4] : 1
      )
      const formulation = { ...withNu(kind, matrix, nu), rowWeights }
      if ('labels' in formulation) formulation.nu *= largestNu(formulation)
      return { ...problemOf(matrix, { kernel, cost }), formulation }
    })

describe.each(kinds)('%s', (kind) => {
  test('is certified, meets the reference’s KKT conditions, and ν bounds both shares', () =>
    fc.assert(
      fc.asyncProperty(problems(kind), async (problem) => {
        const svm = await fit(problem)
        const [{ certificate, equivalent, vectors, cases }] = svm.machines
        expect(certificate.verdict).toBe('optimal')
        const found = examine(problem, svm)
        expect(found.slackness).toBeLessThan(1.3e-3)
        expect(found.overshoot).toBeLessThan(1e-12 * equivalent!.cost)
        expect(1 - found.dual / found.primal).toBeLessThan(equivalent!.epsilon > 0 ? 0.1 : 2e-3)

        const { nu, rowWeights } = problem.formulation
        const total = rowWeights.reduce((sum, weight) => sum + weight)
        const share = (counts: (place: number) => boolean) =>
          vectors.reduce(
            (sum, vector, at) => sum + (counts(cases[at]) ? rowWeights[svm.vectorRows[vector]] : 0),
            0
          ) / total
        expect(share((place) => place > 1)).toBeLessThanOrEqual(nu + 1e-9)
        // A tube of width 0 no longer needs that many.
        if (kind !== 'nu-regression' || equivalent!.epsilon > 0)
          expect(share(() => true)).toBeGreaterThanOrEqual(nu - 1e-9)
      }),
      seeded(40)
    ))

  const matrix = randomMatrix({ seed: 1, rows: 80, numbers: 3 })
  const problem = problemOf(matrix, { formulation: withNu(kind, matrix, 0.5), tolerance: 1e-7 })

  test('a spoilt λ fails the certificate, and so does the optimum of another ν', async () => {
    const { kernel, formulation } = problem
    const program = buildProgram(formulation, planMachines(formulation)[0].listRows(), 1)
    const certificateOf = (beta: Float64Array) => {
      const scores = beta.map((_, row) =>
        beta.reduce(
          (sum, value, other) =>
            sum + value * kernelValue(kernel, matrixRow(matrix, row), matrixRow(matrix, other)),
          0
        )
      )
      return certify(new Heap(), program, { beta, scores }, { tolerance: 1e-3, convex: true }).certificate
    }
    const optimumAt = async (nu: number) => {
      const svm = await fit({ ...problem, formulation: withNu(kind, matrix, nu) })
      return multipliers(svm, matrix.rows).map((beta) => beta / svm.machines[0].equivalent!.cost)
    }
    const optimum = await optimumAt(0.5)
    expect(certificateOf(optimum).verdict).toBe('optimal')

    const from = optimum.indexOf(-1)
    const to = optimum.findIndex((beta, row) => beta === 0 && program.lower[row] < 0)
    const moved = certificateOf(optimum.with(from, -0.5).with(to, -0.5))
    expect(moved).toMatchObject({ verdict: 'unfinished', residuals: { feasibility: 0 } })
    expect(moved.residuals.slackness).toBeGreaterThan(1e-3)
    const larger = certificateOf(await optimumAt(0.55))
    expect(larger.verdict).toBe('unfinished')
    expect(larger.residuals.feasibility).toBeCloseTo(0.1, 6)
    expect(certificateOf(await optimumAt(0.45)).verdict).toBe('unfinished')
    expect(certificateOf(optimum.with(from, NaN)).verdict).toBe('unfinished')
  })

  test('a stopped fit is usable, and continues to the same optimum', async () => {
    const long = randomMatrix({ seed: 2, rows: 1500, numbers: 3 })
    const whole = problemOf(long, { formulation: withNu(kind, long, 0.5), tolerance: 1e-5 })
    const early = await localEngine.train(whole, stopped)
    expect(early.machines[0].certificate.verdict).toBe('unfinished')
    expect(computeScores(early, long).every(Number.isFinite)).toBe(true)
    const continued = await fit(whole, { warmStart: early })
    const fresh = await fit(whole)
    expect(furthestApart(computeScores(continued, long), computeScores(fresh, long))).toBeLessThan(1e-3)
  })

  test('a sweep scores as single fits do', async () => {
    const sweep = { ...problem, test: matrix, kernels: [problem.kernel], costs: [0.3, 3] }
    const results: (Float64Array | null)[] = []
    await localEngine.sweep([() => sweep], unattended, ({ cost, scores }) => (results[cost] = scores))
    for (const [at, cost] of sweep.costs.entries())
      expect(
        furthestApart(results[at]!, computeScores(await fit({ ...problem, cost }), matrix))
      ).toBeLessThan(1e-4)
  })
})

test.each(['nu-classification', 'nu-regression'] as const)(
  '%s and its equivalent C or ε give one model',
  (kind) =>
    fc.assert(
      fc.asyncProperty(problems(kind), async (drawn) => {
        const problem = { ...drawn, tolerance: 1e-8 }
        const svm = await fit(problem)
        const [{ equivalent, bias }] = svm.machines
        const { nu, ...rest } = problem.formulation
        const formulation = {
          ...rest,
          ...equivalent,
          kind: 'labels' in rest ? 'c-classification' : 'epsilon-regression'
        } as Formulation
        const ordinary = await fit({ ...problem, formulation, cost: equivalent!.cost })
        // Without a row on the margin, the bias is not unique.
        const shift = svm.machines[0].certificate.rowsByCase.on > 0 ? 0 : bias - ordinary.machines[0].bias
        const scores = computeScores(ordinary, problem.matrix).map((score) => score + shift)
        expect(furthestApart(computeScores(svm, problem.matrix), scores)).toBeLessThan(1e-3)
      }),
      seeded(20)
    )
)

test('too large a ν is refused with the largest that works, and too small a one with its cause', async () => {
  const matrix = randomMatrix({ seed: 3, rows: 90, numbers: 2 })
  const uneven = classes(Array.from({ length: 90 }, (_, row) => (row < 10 ? 0 : row < 30 ? 1 : 2)))
  const at = (nu: number, kernel = problemOf(matrix).kernel) =>
    fit(problemOf(matrix, { formulation: { ...uneven, kind: 'nu-classification', nu }, kernel }))
  await expect(at(0.29)).rejects.toThrow('The largest ν that works on these rows is 0.285.')
  expect((await at(0.285, { kind: 'laplace', gamma: 1 })).machines).toHaveLength(3)
  await expect(at(0.05, linear)).rejects.toMatchObject({ code: 'nu-too-small' })
})

test('a whole weight is that many copies of the row, in every solver', () =>
  fc.assert(
    fc.asyncProperty(
      shapes.filter(({ rows }) => rows > 30),
      convexKernels,
      fc.boolean(),
      async (shape, kernel, regress) => {
        const matrix = randomMatrix(shape)
        const rowWeights = new Float64Array(matrix.rows).map((_, row) => (row * 7) % 4)
        const copies = [...rowWeights.keys()].flatMap((row) => Array<number>(rowWeights[row]).fill(row))
        const formulation = regress ? slope(matrix) : bands(matrix)
        const copied =
          'labels' in formulation
            ? classes(copies.map((row) => formulation.labels[row]))
            : { ...formulation, targets: Float64Array.from(copies, (row) => formulation.targets[row]) }
        const common = { kernel, tolerance: 1e-7 }
        const weighted = await fit(
          problemOf(matrix, { ...common, formulation: { ...formulation, rowWeights } })
        )
        const repeated = await fit(
          problemOf(takeMatrixRows(matrix, copies), { ...common, formulation: copied })
        )
        expect(weighted.machines[0].certificate.verdict).toBe('optimal')
        expect(furthestApart(computeScores(weighted, matrix), computeScores(repeated, matrix))).toBeLessThan(
          1e-3
        )
      }
    ),
    seeded(20)
  ))
