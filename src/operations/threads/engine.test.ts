import { setTimeout } from 'node:timers/promises'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { cancelled } from '#core/errors'
import { computeScores } from '#core/svm/simd/scoring'
import type { Engine, Sweep, SweepResult } from '#core/svm/engine'
import { localEngine } from '#core/svm/parallel/local-engine'
import {
  bands,
  fit,
  kernelProblemOf,
  linear,
  problemOf,
  randomLearntKernel,
  randomMatrix,
  slope
} from '#core/svm/testing/problems'
import { furthestApart } from '#core/svm/testing/reference'
import { unattended, type Work } from '#core/work'
import { createEngine } from './engine'

const engine = createEngine(3)
const matrix = randomMatrix({ seed: 1, rows: 3000, numbers: 14, levels: [3] })
const small = randomMatrix({ seed: 2, rows: 500, numbers: 70 })
const wide = randomMatrix({ seed: 4, rows: 2000, numbers: 101 })
const sweep: Sweep = {
  ...problemOf(small, { formulation: bands(small, 2, 3) }),
  test: randomMatrix({ seed: 3, rows: 50, numbers: 70 }),
  kernels: [
    { kind: 'rbf', gamma: 0.003 },
    { kind: 'rbf', gamma: 0.02 },
    linear,
    { kind: 'polynomial', gamma: 1e9, coef0: 1, degree: 9 }
  ],
  costs: [0.1, 1, 10]
}

async function sweepOn(runner: Engine, sweeps: Sweep[], work: Work = unattended) {
  const results: SweepResult[] = []
  await runner.sweep(
    sweeps.map((each) => () => each),
    work,
    (result) => results.push(result)
  )
  return results.sort((a, b) => a.sweep - b.sweep || a.kernel - b.kernel || a.cost - b.cost)
}

beforeAll(async () => {
  engine.warmUp()
  await setTimeout(300)
})
afterAll(() => engine.close())

test.each([
  ['one machine', problemOf(matrix)],
  ['many pairs', problemOf(matrix, { formulation: bands(matrix, 2, 6) })],
  ['a fit on a basis', problemOf(matrix, { basis: 500 })],
  ['a learnt kernel', problemOf(matrix, { kernel: randomLearntKernel(matrix, 1) })],
  ['the primal', problemOf(matrix, { kernel: linear })],
  ['SMO with the squared loss', problemOf(matrix, { loss: 'squared' })],
  ['Newton’s method', problemOf(wide, { kernel: linear, loss: 'squared' })]
])('threads change no bit of %s', async (_, problem) => {
  expect(await engine.train(problem, unattended)).toEqual(await fit(problem))
})

test('threads change no bit of learnt kernels, whether they share one or take one each', async () => {
  const formulations = [bands(matrix), bands(matrix, 2, 4), slope(matrix), bands(matrix, 5)]
  const problems = formulations.map((formulation) => kernelProblemOf(matrix, { formulation, steps: 20 }))
  expect(await engine.learnKernels(problems, unattended)).toEqual(
    await localEngine.learnKernels(problems, unattended)
  )
})

test('a sweep scores as single fits do, reports failures, and is the same on threads', async () => {
  const results = await sweepOn(engine, [sweep, sweep, sweep])
  expect(results).toEqual(await sweepOn(localEngine, [sweep, sweep, sweep]))
  expect(results).toHaveLength(36)
  for (const { kernel, cost, scores, converged, failure } of results.slice(0, 12)) {
    if (kernel === 3) expect([scores, failure]).toEqual([null, expect.stringMatching(/overflow/)])
    else {
      const svm = await fit({ ...sweep, kernel: sweep.kernels[kernel], cost: sweep.costs[cost] })
      expect(converged).toBe(true)
      expect(furthestApart(scores!, computeScores(svm, sweep.test))).toBeLessThan(0.02)
    }
  }
})

test('distances that are shared between kernels change no bit', async () => {
  const binary = { ...sweep, formulation: bands(small), solver: 'dual' as const }
  const kernels = [...sweep.kernels, { kind: 'rbf', gamma: 5 } as const, sweep.kernels[0]]
  const apart = await sweepOn(
    localEngine,
    kernels.map((kernel) => ({ ...binary, kernels: [kernel] }))
  )
  const together = await sweepOn(localEngine, [{ ...binary, kernels }])
  expect(together.map(({ scores }) => scores)).toEqual(apart.map(({ scores }) => scores))
})

test('a sweep gives each cell the time limit, and a stop leaves out the unfinished', async () => {
  const long = {
    ...sweep,
    ...problemOf(matrix),
    test: matrix,
    kernels: sweep.kernels.slice(0, 1),
    costs: [1]
  }
  const [limited] = await sweepOn(engine, [{ ...long, timeLimitSeconds: 1e-9 }])
  expect(limited).toMatchObject({ converged: false, scores: { length: matrix.rows } })

  const work = { ...unattended, stopping: false }
  const results: SweepResult[] = []
  await engine.sweep(
    Array(40).fill(() => sweep),
    work,
    (result) => (work.stopping = results.push(result) > 0)
  )
  expect(results.length).toBeLessThan(40 * 12)
  expect(results.every(({ converged, failure }) => converged || failure)).toBe(true)
})

test('a refusal keeps its code and rows, whichever thread meets it', async () => {
  const problem = problemOf(matrix, { formulation: bands(matrix, 9, 8), kernel: linear, cost: 'hard' })
  await expect(engine.train(problem, unattended)).rejects.toMatchObject({
    name: 'MarginError',
    code: 'inseparable',
    extras: { rows: expect.any(Array) }
  })
})

test('after a cancel in mid-sweep, the threads serve the next fit', async () => {
  let checkpoints = 0
  const work = {
    ...unattended,
    checkpoint: async () => {
      if (++checkpoints > 2) await Promise.reject(cancelled())
    }
  }
  await expect(sweepOn(engine, Array(500).fill(sweep), work)).rejects.toMatchObject({ code: 'cancelled' })
  const problem = problemOf(matrix, { formulation: bands(matrix, 2, 6) })
  expect(await engine.train(problem, unattended)).toEqual(await fit(problem))
})
