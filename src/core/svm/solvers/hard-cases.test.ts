import { describe, expect, test } from 'vitest'
import { describeSolverChoice } from '#presentation/model'
import { cancelled } from '../../errors'
import { type Matrix, takeMatrixRows } from '../../numeric/matrix'
import { defaultSettings } from '../../settings/settings'
import { unattended } from '../../work'
import type { ObjectivePoint, Problem } from '../engine'
import type { Kernel } from '../kernel'
import { estimateSeconds } from '../parallel/estimate'
import { localEngine } from '../parallel/local-engine'
import { runItem } from '../parallel/workload'
import { computeScores } from '../simd/scoring'
import { Heap } from '../simd/heap'
import { runToEnd } from '../steps'
import { bands, classes, fit, linear, matrixOf, problemOf, randomMatrix } from '../testing/problems'
import { dualOf, examine, furthestApart } from '../testing/reference'

const rbf: Kernel = { kind: 'rbf', gamma: 0.5 }
const solverCases = [
  [linear, 'primal'],
  [linear, 'dual'],
  [rbf, 'dual']
] as const
const base = randomMatrix({ seed: 3, rows: 300, numbers: 3 })
const formulation = bands(base)

function changed(change: (value: number, column: number, at: number) => number): Matrix {
  return { ...base, values: base.values.map((value, at) => change(value, at % base.columns, at)) }
}

async function expectOptimal(problem: Problem) {
  const svm = await fit(problem)
  expect(svm.machines[0]).toMatchObject({ exit: 'converged', certificate: { verdict: 'optimal' } })
  const { primal, dual } = examine(problem, svm)
  expect(Math.abs(1 - dual / primal)).toBeLessThan(1.5e-3)
  return svm
}

describe.each(solverCases)('$kind in the %s', (kernel, solver) => {
  const problemOn = (matrix: Matrix, changes: Partial<Problem> = {}) =>
    problemOf(matrix, { formulation, kernel, solver, ...changes })

  test('constant and collinear columns', async () => {
    await expectOptimal(
      problemOn(changed((value, column, at) => [value, 7, 2 * base.values[at - 2]][column]))
    )
    await expectOptimal(problemOn(changed(() => 7)))
  })

  test('duplicate rows with opposite labels', async () => {
    const rows = Array.from({ length: 300 }, (_, row) => row >> 1)
    await expectOptimal(
      problemOn(takeMatrixRows(base, rows), { formulation: classes(rows.map((_, row) => row % 2)) })
    )
  })

  test('more columns than rows, and a class of one row', async () => {
    const wide = randomMatrix({ seed: 4, rows: 20, numbers: 150 })
    await expectOptimal(problemOn(wide, { formulation: bands(wide) }))
    await expectOptimal(
      problemOn(base, { formulation: classes(formulation.labels.map((_, row) => (row === 5 ? 1 : 0))) })
    )
  })

  test('a target that never leaves the tube', async () => {
    const svm = await fit(
      problemOn(base, {
        formulation: { kind: 'epsilon-regression', targets: new Float64Array(300).fill(4), epsilon: 0.1 }
      })
    )
    expect(svm.machines[0].certificate.verdict).toBe('optimal')
    expect(furthestApart(computeScores(svm, base), Array(300).fill(4))).toBeLessThan(1e-6)
  })

  test('a large offset changes nothing', async () => {
    const shifted = changed((value) => value + 1e8)
    const near = await fit(problemOn(base, { tolerance: 1e-5 }))
    const far = await fit(problemOn(shifted, { tolerance: 1e-5 }))
    expect(furthestApart(computeScores(near, base), computeScores(far, shifted))).toBeLessThan(1e-3)
  })

  test('columns of very different ranges, and a large C', async () => {
    await expectOptimal(problemOn(changed((value, column) => value * 100 ** (column - 0.5))))
    await expectOptimal(problemOn(base, { cost: 1e6 }))
  })

  test('a hard margin names the rows that conflict', async () => {
    const rows = [...Array(40).keys(), 7]
    const { labels } = bands(base, 0)
    const flipped = classes(rows.map((row, at) => (at === 40 ? 1 - labels[row] : labels[row])))
    await expect(
      fit(problemOn(takeMatrixRows(base, rows), { formulation: flipped, cost: 'hard' }))
    ).rejects.toMatchObject({
      code: 'inseparable',
      message: expect.stringMatching(/separat/),
      extras: { rows: expect.arrayContaining([40]) }
    })
  })

  test('even a small fit charts its way to the optimum', async () => {
    const points: ObjectivePoint[] = []
    await fit(
      problemOn(takeMatrixRows(base, [...Array(100).keys()]), {
        formulation: classes(formulation.labels.slice(0, 100))
      }),
      {
        onObjectives: (point) => points.push(point)
      }
    )
    expect(points.length).toBeGreaterThan(7)
    expect(points[0].steps).toBe(0)
  })

  test('a time limit leaves an unfinished model', async () => {
    const matrix = randomMatrix({ seed: 5, rows: 2000, numbers: 3 })
    const svm = await fit(problemOn(matrix, { formulation: bands(matrix), timeLimitSeconds: 1e-9 }))
    expect(svm.machines[0]).toMatchObject({ exit: 'time-limit', certificate: { verdict: 'unfinished' } })
  })
})

test('no line separates crossed corners, but a curve does', async () => {
  const crossed = problemOf(
    matrixOf([
      [0, 0],
      [1, 1],
      [0, 1],
      [1, 0]
    ]),
    { formulation: classes([0, 0, 1, 1]), cost: 'hard' }
  )
  for (const solver of ['primal', 'dual'] as const)
    await expect(fit({ ...crossed, kernel: linear, solver })).rejects.toMatchObject({
      extras: { rows: [0, 1, 2, 3] }
    })
  expect((await fit(crossed)).machines[0].certificate.verdict).toBe('optimal')
})

test('overflowing kernel values are refused, with the way out', async () => {
  const kernel: Kernel = { kind: 'polynomial', gamma: 3000, coef0: 1, degree: 7 }
  await expect(
    fit(
      problemOf(
        changed((value) => value + 88000),
        { kernel }
      )
    )
  ).rejects.toMatchObject({
    code: 'kernel-overflow',
    message: expect.stringMatching(/Scale.*gamma/)
  })
})

test('a cancel ends the fit, and the engine carries on', async () => {
  const work = { ...unattended, checkpoint: () => Promise.reject(cancelled()) }
  await expect(localEngine.train(problemOf(base), work)).rejects.toMatchObject({ code: 'cancelled' })
  await expectOptimal(problemOf(base))
})

test('the size of the cache changes no bit of a fit that shrinks, nor of its certificate', () => {
  const problem = problemOf(randomMatrix({ seed: 6, rows: 1500, numbers: 40, levels: [4] }), { cost: 3 })
  const narrow = problemOf(randomMatrix({ seed: 6, rows: 2500, numbers: 5 }), { cost: 30 })
  const heap = new Heap()
  const monitor = { halt: () => null, observe: () => undefined }
  for (const each of [problem, narrow]) {
    const solve = (cacheBytes: number) =>
      runToEnd(runItem({ kind: 'train', problem: each, starts: null }, 0, { heap, cacheBytes }, monitor))
    expect(solve(0)).toEqual(solve(2 ** 28))
    expect(solve(2 ** 20)).toEqual(solve(2 ** 28))
  }
})

test('fits that take turns on one thread do not disturb each other', async () => {
  const problems = [1, 2].map((seed) => problemOf(randomMatrix({ seed, rows: 3000, numbers: 30 })))
  const together = await Promise.all(problems.map((problem) => fit(problem)))
  expect(together.map(dualOf)).toEqual([dualOf(await fit(problems[0])), dualOf(await fit(problems[1]))])
})

test('auto says which solver it chose, and why', async () => {
  const wide = randomMatrix({ seed: 4, rows: 20, numbers: 150 })
  const reason = async (matrix: Matrix) =>
    describeSolverChoice({
      settings: { ...defaultSettings, target: 'y', features: [] },
      svm: await fit(problemOf(matrix, { kernel: linear }))
    })
  expect(await reason(base)).toBe('4 unknowns in the primal against 300 in the dual')
  expect(await reason(wide)).toBe('20 unknowns in the dual against 151 in the primal')
})

test('the estimate tells seconds from minutes', () => {
  const large = randomMatrix({ seed: 8, rows: 400_000, numbers: 4 })
  const noise = {
    ...formulation,
    labels: new Int32Array(large.rows).map((_, row) => ((row * 7919) % 13) & 1)
  }
  expect(estimateSeconds(problemOf(base))).toBeLessThan(0.1)
  expect(estimateSeconds(problemOf(large, { formulation: noise }))).toBeGreaterThan(120)
  expect(estimateSeconds(problemOf(large, { formulation: noise, kernel: linear }))).toBeLessThan(10)
})

test('a model that overflows is refused, and is a failed candidate in a sweep', async () => {
  const matrix = randomMatrix({ seed: 1, rows: 200, numbers: 3 })
  const problem = problemOf(matrix, { kernel: linear, loss: 'squared' })
  await expect(fit({ ...problem, cost: 1e308 })).rejects.toMatchObject({ code: 'not-finite' })

  const failuresOn = async (test: Matrix): Promise<(string | null)[]> => {
    const failures: (string | null)[] = []
    const sweep = { ...problem, formulation: bands(matrix, 0), test, kernels: [linear], costs: [100, 1e308] }
    await localEngine.sweep([() => sweep], unattended, ({ cost, failure }) => (failures[cost] = failure))
    return failures
  }
  const overflow = expect.stringMatching(/overflowed/)
  expect(await failuresOn(matrix)).toEqual([null, overflow])
  expect(await failuresOn(matrixOf([[1e308, 0, 0]]))).toEqual([overflow, overflow])
})
