import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { seededRandom } from '../../numeric/random'
import { unattended } from '../../work'
import type { Formulation, Problem } from '../engine'
import { planMachines, buildProgram } from '../formulations/formulations'
import { localEngine } from '../parallel/local-engine'
import { computeScores } from '../simd/scoring'
import { Heap } from '../simd/heap'
import {
  bands,
  classes,
  convexKernels,
  costs,
  fit,
  linear,
  problemOf,
  randomMatrix,
  seeded,
  shapes,
  slope,
  stopped,
  withSparse
} from '../testing/problems'
import { examine, furthestApart, multipliers, referenceScores, ridgeScores } from '../testing/reference'
import { certify } from './certificate'
import { replay } from './replay'

const problems = fc
  .record({
    shape: shapes,
    kernel: fc.oneof(fc.constant(linear), convexKernels),
    cost: costs,
    solver: fc.constantFrom<Problem['solver']>('auto', 'dual', 'primal'),
    epsilon: fc.constantFrom(null, null, 0, 0.3),
    isSparse: fc.boolean(),
    isWeighted: fc.boolean()
  })
  .map(({ shape, kernel, cost, solver, epsilon, isSparse, isWeighted }): Problem => {
    const matrix = isSparse ? withSparse(shape) : randomMatrix(shape)
    const formulation: Formulation =
      epsilon === null
        ? { ...bands(matrix), classWeights: [1, isWeighted ? 4 : 1] }
        : { ...slope(matrix), epsilon }
    if (isWeighted) formulation.rowWeights = new Float64Array(shape.rows).map((_, row) => ((row + 1) % 5) / 2)
    return problemOf(matrix, { formulation, kernel, cost, solver, loss: 'squared' })
  })

test('every route reaches the optimum, and its certificate agrees with plain arithmetic', () =>
  fc.assert(
    fc.asyncProperty(problems, async (problem) => {
      const svm = await fit(problem)
      const { certificate, exit, vectors } = svm.machines[0]
      const { primal, dual, balance, overshoot, slackness } = examine(problem, svm)
      expect([exit, certificate.verdict]).toEqual(['converged', 'optimal'])
      expect(primal - dual).toBeLessThanOrEqual(1.1e-3 * primal + 1e-12)
      expect(Math.abs(certificate.primalObjective - primal)).toBeLessThanOrEqual(1e-3 * primal + 1e-12)
      expect(Math.abs(certificate.dualObjective - dual)).toBeLessThanOrEqual(1e-3 * primal + 1e-12)
      expect(Math.abs(balance)).toBeLessThan(1e-6)
      expect(overshoot).toBe(0)
      expect(slackness).toBeLessThan(2e-3)
      const { on, inside, wrong } = certificate.rowsByCase
      expect([on, inside + wrong]).toEqual([0, vectors.length])
    }),
    seeded(120)
  ))

const shape = { seed: 3, rows: 300, numbers: 4, levels: [3] }
const dense = randomMatrix(shape)

describe.each([
  { route: 'SMO', solver: 'dual', base: problemOf(dense) },
  { route: 'Newton’s method', solver: 'primal', base: problemOf(dense, { kernel: linear }) },
  { route: 'coordinate ascent', solver: 'coordinate', base: problemOf(withSparse(shape), { kernel: linear }) }
])('$route', ({ solver, base }) => {
  const problem: Problem = { ...base, loss: 'squared', cost: 0.5 }
  const { matrix } = problem

  test('gives ridge regression where ε is 0', async () => {
    const formulation = { ...slope(matrix), epsilon: 0 }
    const svm = await fit({ ...problem, formulation, tolerance: 1e-7 })
    expect(svm.machines[0].solver).toBe(solver)
    expect(
      furthestApart(referenceScores(svm, matrix), ridgeScores(problem, formulation.targets))
    ).toBeLessThan(1e-5)
  })

  test('comes to the same model from a hinge fit, another C, or a fit that was stopped', async () => {
    const cold = await fit(problem)
    const early = await localEngine.train(problem, stopped)
    expect(early.machines[0]).toMatchObject({ exit: 'stopped', certificate: { verdict: 'unfinished' } })
    const changes: Partial<Problem>[] = [{ loss: 'hinge' }, { cost: 0.01 }, { cost: 20 }]
    const others = await Promise.all(changes.map((change) => fit({ ...problem, ...change })))
    for (const warmStart of [early, ...others]) {
      const warm = await fit(problem, { warmStart })
      expect(warm.machines[0].certificate.verdict).toBe('optimal')
      expect(furthestApart(computeScores(warm, matrix), computeScores(cold, matrix))).toBeLessThan(0.01)
    }
    const again = await fit(problem, { warmStart: cold })
    expect(again.machines[0].steps).toBeLessThan(cold.machines[0].steps / 10)
    const hinge = await fit({ ...problem, loss: 'hinge' }, { warmStart: early })
    expect(hinge.machines[0].certificate.verdict).toBe('optimal')
  })

  test('gives in a sweep what it gives in single fits', async () => {
    const sweep = {
      ...problem,
      formulation: bands(matrix, 2, 3),
      test: matrix,
      kernels: [problem.kernel],
      costs: [0.01, 0.3, 10]
    }
    const scores: Float64Array[] = []
    await localEngine.sweep([() => sweep], unattended, (result) => (scores[result.cost] = result.scores!))
    for (const [at, cost] of sweep.costs.entries())
      expect(furthestApart(scores[at], computeScores(await fit({ ...sweep, cost }), matrix))).toBeLessThan(
        0.02
      )
  })

  test.each([1e-45, 1e-8, 1e5])('is certified at C = %s', async (cost) => {
    const svm = await fit({ ...problem, formulation: slope(matrix), cost })
    expect(svm.machines[0].certificate.verdict).toBe('optimal')
  })
})

test('a fit that is long enough to shrink is optimal on every row', async () => {
  const matrix = randomMatrix({ seed: 5, rows: 2500, numbers: 3 })
  const problem = problemOf(matrix, { formulation: bands(matrix, 0.3), loss: 'squared', cost: 100 })
  expect(examine(problem, await fit(problem)).slackness).toBeLessThan(2e-3)
})

test('a slow fit of a low rank starts again from Newton’s method', async () => {
  const matrix = randomMatrix({ seed: 5, rows: 1500, numbers: 2 })
  const problem = problemOf(matrix, { formulation: slope(matrix), loss: 'squared', cost: 1e4 })
  const [{ certificate, steps }] = (await fit(problem)).machines
  expect(certificate.verdict).toBe('optimal')
  expect(steps).toBeLessThan(50_000)
})

test('separable rows are certified even where their slacks are lost in rounding', async () => {
  const matrix = randomMatrix({ seed: 1, rows: 400, numbers: 60 })
  const unscaled = { ...matrix, values: matrix.values.map((value) => 1e6 * value) }
  const problem = problemOf(unscaled, {
    formulation: bands(matrix, 0),
    kernel: linear,
    loss: 'squared',
    cost: 1e8
  })
  expect((await fit(problem)).machines[0].certificate.verdict).toBe('optimal')
})

test('noisy classes of unequal size get a ranking, where the hinge loss gives a constant', async () => {
  const matrix = randomMatrix({ seed: 2, rows: 1000, numbers: 3 })
  const random = seededRandom(1, 'labels')
  const risks = Array.from({ length: matrix.rows }, (_, row) => 0.7 * matrix.values[3 * row] - 1.7)
  const labels = risks.map((risk) => (random() < 1 / (1 + Math.exp(-risk)) ? 1 : 0))
  const problem = problemOf(matrix, { formulation: classes(labels), kernel: linear })
  expect((await fit(problem)).machines[0].certificate.weightNorm).toBeLessThan(1e-6)

  const scores = computeScores(await fit({ ...problem, loss: 'squared' }), matrix)
  const ranked = [...labels.keys()].sort((first, second) => scores[second] - scores[first])
  const positivesAmong = (rows: number[]): number => rows.filter((row) => labels[row] === 1).length
  expect(positivesAmong(ranked.slice(0, 200))).toBeGreaterThan(4 * positivesAmong(ranked.slice(-200)))
})

test('ν and a hard margin ignore the squared loss, and a basis ignores the hinge loss', async () => {
  const separable = bands(dense, 0)
  const changes: Partial<Problem>[] = [
    { formulation: separable, cost: 'hard' },
    { formulation: { ...separable, kind: 'nu-classification', nu: 0.3 } },
    { formulation: { kind: 'one-class', rows: dense.rows, nu: 0.1 } },
    { basis: 20 }
  ]
  for (const change of changes) {
    const problem = problemOf(dense, change)
    expect(await fit({ ...problem, loss: 'squared' })).toEqual(await fit({ ...problem, loss: 'hinge' }))
  }
})

test('the certificate rejects the optimum of the hinge loss', async () => {
  const problem = problemOf(dense)
  const program = buildProgram(
    problem.formulation,
    planMachines(problem.formulation)[0].listRows(),
    1,
    'squared'
  )
  const verdictOn = async (loss: Problem['loss']): Promise<string> => {
    const svm = await fit({ ...problem, loss, tolerance: 1e-5 })
    const scores = Float64Array.from(referenceScores(svm, dense), (score) => score - svm.machines[0].bias)
    const solution = { beta: multipliers(svm, dense.rows), scores }
    return certify(new Heap(), program, solution, { tolerance: 1e-3, convex: true }).certificate.verdict
  }
  expect([await verdictOn('squared'), await verdictOn('hinge')]).toEqual(['optimal', 'unfinished'])
})

test('a replay has no upper bound on λ, and ends at the optimum', async () => {
  const problem = problemOf(randomMatrix({ seed: 1, rows: 40, numbers: 2 }), { loss: 'squared' })
  const { steps, finished } = replay(problem, 5000)
  expect(finished).toBe(true)
  expect(steps[0].bounds).toEqual([Infinity, Infinity])
  expect(steps.at(-1)!.dualObjective).toBeCloseTo(
    (await fit(problem)).machines[0].certificate.dualObjective,
    3
  )
})
