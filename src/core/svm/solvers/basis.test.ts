import fc from 'fast-check'
import { expect, test } from 'vitest'
import { wholeRow } from '../../numeric/matrix'
import { unattended } from '../../work'
import type { Problem } from '../engine'
import { buildProgram } from '../formulations/formulations'
import { kernelValue } from '../kernel'
import { localEngine } from '../parallel/local-engine'
import { computeScores } from '../simd/scoring'
import type { Svm } from '../svm'
import {
  bands,
  classes,
  convexKernels,
  costs,
  fit,
  problemOf,
  randomMatrix,
  seeded,
  slope,
  stopped
} from '../testing/problems'
import { furthestApart, referenceScores } from '../testing/reference'
import { certifyOnBasis } from './squared-loss'

const kernels = convexKernels.filter(({ kind }) => kind !== 'linear')

/** The primal, and the dual of the same loss over the kernel's whole space, which knows nothing of a basis. */
function objectives({ matrix, formulation, cost }: Problem, svm: Svm) {
  const scores = referenceScores(svm, matrix)
  const k = (first: Float64Array, second: Float64Array) => kernelValue(svm.kernel, first, second)
  const rows = scores.map((_, row) => wholeRow(matrix, row))
  const quadratic = (points: Float64Array[], weights: ArrayLike<number>) =>
    points.reduce(
      (sum, x, i) => sum + weights[i] * points.reduce((rowSum, z, j) => rowSum + weights[j] * k(x, z), 0),
      0
    )
  let loss = 0
  let dualLinear = 0
  const alphas = scores.map((score, row) => {
    const y = 'labels' in formulation ? 2 * formulation.labels[row] - 1 : (formulation as any).targets[row]
    const epsilon = 'epsilon' in formulation ? formulation.epsilon : 0
    const c =
      Number(cost) *
      (formulation.rowWeights?.[row] ?? 1) *
      ('labels' in formulation ? formulation.classWeights[formulation.labels[row]] : 1)
    const slack = Math.max(0, 'labels' in formulation ? 1 - y * score : Math.abs(y - score) - epsilon)
    const alpha = 2 * c * slack * Math.sign(y - score)
    loss += c * slack ** 2
    dualLinear += y * alpha - epsilon * Math.abs(alpha) - c * slack ** 2
    return alpha
  })
  const basis = Array.from(svm.vectorRows, (row) => rows[row])
  return {
    primal: quadratic(basis, svm.machines[0].coefficients) / 2 + loss,
    dual: dualLinear - quadratic(rows, alphas) / 2,
    balance: alphas.reduce((sum, alpha) => sum + alpha) / (loss + 1)
  }
}

const problems = fc
  .tuple(
    fc.nat(1e6),
    fc.constantFrom(2, 15, 17, 65, 129, 200),
    fc.constantFrom(1, 2, 5, 13),
    kernels,
    costs,
    fc.boolean()
  )
  .map(([seed, rows, numbers, kernel, cost, regress]) => {
    const matrix = randomMatrix({ seed, rows, numbers, levels: seed % 2 ? [3] : [] })
    const rowWeights = seed % 3 ? undefined : new Float64Array(rows).map((_, row) => 0.5 + (row % 4))
    const formulation = regress ? slope(matrix) : { ...bands(matrix), classWeights: [1, 1 + (seed % 5)] }
    return problemOf(matrix, { kernel, cost, formulation: { ...formulation, rowWeights }, tolerance: 1e-6 })
  })

test('a basis of all the rows gives the exact optimum of the same loss', () =>
  fc.assert(
    fc.asyncProperty(problems, async (problem) => {
      const svm = await fit({ ...problem, basis: 5000 })
      const { primal, dual, balance } = objectives(problem, svm)
      expect(svm.machines[0].certificate.verdict).toBe('optimal')
      expect(Math.abs(balance)).toBeLessThan(1e-4)
      expect(Math.abs(primal - dual)).toBeLessThan(1e-5 * primal + 1e-12)
    }),
    seeded(60)
  ))

test('a smaller basis has its own optimum, which the certificate brackets', () =>
  fc.assert(
    fc.asyncProperty(problems, async (problem) => {
      const rough = await fit({ ...problem, basis: 12, tolerance: 0.1 })
      const fine = await fit({ ...problem, basis: 12 })
      const { certificate } = rough.machines[0]
      const best = objectives(problem, fine).primal
      expect(rough.vectors.rows).toBeLessThanOrEqual(12)
      expect(certificate.verdict).toBe('optimal')
      expect(certificate.primalObjective).toBeCloseTo(
        objectives(problem, rough).primal,
        -Math.log10(1e-4 * best + 1e-9)
      )
      expect(certificate.dualObjective).toBeLessThanOrEqual(best * (1 + 1e-4) + 1e-12)
    }),
    seeded(60)
  ))

const long = randomMatrix({ seed: 1, rows: 12_000, numbers: 4, levels: [3] })

test('where the Hessian is summed over a sample, the fit is certified and about as good as the exact one', async () => {
  const problem = problemOf(long, { cost: 10 })
  const { labels } = bands(long)
  const errors = (svm: Svm) =>
    computeScores(svm, long).filter((score, row) => (score > 0 ? 1 : 0) !== labels[row]).length
  const svm = await fit({ ...problem, basis: 150 })
  expect(svm.machines[0]).toMatchObject({ exit: 'converged', certificate: { verdict: 'optimal' } })
  expect(errors(svm)).toBeLessThan(1.05 * errors(await fit(problem)))
})

test('a stopped fit is unfinished, and goes on to the same optimum', async () => {
  const problem = problemOf(long, { basis: 60, cost: 100 })
  const early = await localEngine.train(problem, stopped)
  expect(early.machines[0]).toMatchObject({ exit: 'stopped', certificate: { verdict: 'unfinished' } })
  const finished = await fit(problem)
  const continued = await fit(problem, { warmStart: early })
  expect(furthestApart(computeScores(finished, long), computeScores(continued, long))).toBeLessThan(0.02)
  expect((await fit(problem, { warmStart: finished })).machines[0].steps).toBe(2)
  expect(
    (await fit({ ...problem, basis: null, cost: 1 }, { warmStart: finished })).machines[0].certificate.verdict
  ).toBe('optimal')
})

test('a rare class has its place in the basis, which all the machines share', async () => {
  const labels = bands(long, 2, 2).labels.map((label, row) => (row % 3000 === 7 ? 2 : label))
  const svm = await fit(problemOf(long, { basis: 30, formulation: classes(labels) }))
  expect(svm.vectors.rows).toBe(30)
  expect(svm.vectorRows.filter((row) => labels[row] === 2).length).toBe(4)
})

test('a sweep gives what single fits give', async () => {
  const problem = problemOf(long, { basis: 40, formulation: slope(long) })
  const sweep = { ...problem, test: long, kernels: [problem.kernel], costs: [0.01, 1] }
  const scores: Float64Array[] = []
  await localEngine.sweep([() => sweep], unattended, (result) => (scores[result.cost] = result.scores!))
  for (const [at, cost] of sweep.costs.entries())
    expect(furthestApart(scores[at], computeScores(await fit({ ...problem, cost }), long))).toBeLessThan(0.02)
})

test('a spoilt bias, or a gradient that is left, fails the certificate', () => {
  const program = buildProgram(classes([0, 1]), { rows: Int32Array.of(0, 1), pair: [0, 1] }, 1)
  const verdict = (scores: number[], gradientLeft: number) =>
    certifyOnBasis(program, {
      scores: Float64Array.from(scores),
      squaredNorm: 1,
      gradient: Float64Array.of(gradientLeft),
      solvedGradient: Float64Array.of(gradientLeft)
    }).verdict
  expect([verdict([-0.5, 0.5], 0), verdict([-0.4, 0.6], 0), verdict([-0.5, 0.5], 0.1)]).toEqual([
    'optimal',
    'unfinished',
    'unfinished'
  ])
})

test.each([
  { task: 'classes', cost: 300, gamma: 0.0013 },
  { task: 'classes', cost: 300, gamma: 0.0001 },
  { task: 'a number', cost: 300, gamma: 0.0001 },
  { task: 'a number', cost: 1e6, gamma: 0.001 }
])(
  'a nearly singular kernel converges for $task at C = $cost and γ = $gamma',
  async ({ task, cost, gamma }) => {
    const matrix = randomMatrix({ seed: 4, rows: 1200, numbers: 12 })
    const formulation = task === 'classes' ? bands(matrix, 6) : slope(matrix)
    const problem = problemOf(matrix, { formulation, cost, kernel: { kind: 'rbf', gamma }, basis: 600 })
    const [machine] = (await fit(problem)).machines
    expect(machine).toMatchObject({ exit: 'converged', certificate: { verdict: 'optimal' } })
    expect(machine.steps).toBeLessThan(40)
  }
)
