import { expect, test } from 'vitest'
import { matrixRow } from '../../numeric/matrix'
import { planMachines, buildProgram } from '../formulations/formulations'
import { kernelValue } from '../kernel'
import { Heap } from '../simd/heap'
import { fit, problemOf, randomMatrix } from '../testing/problems'
import { multipliers } from '../testing/reference'
import { certify } from './certificate'

const problem = problemOf(randomMatrix({ seed: 1, rows: 80, numbers: 3 }), { tolerance: 1e-6 })
const { matrix, kernel, formulation } = problem
const program = buildProgram(formulation, planMachines(formulation)[0].listRows(), 1)
const optimum = multipliers(await fit(problem), matrix.rows)
const free = [...optimum.keys()].filter((row) => optimum[row] > 0.1 && optimum[row] < 0.9)

function certificateOf(beta: Float64Array, convex = true) {
  const scores = beta.map((_, row) =>
    beta.reduce(
      (sum, value, other) =>
        sum + value * kernelValue(kernel, matrixRow(matrix, row), matrixRow(matrix, other)),
      0
    )
  )
  return certify(new Heap(), program, { beta, scores }, { tolerance: 1e-3, convex }).certificate
}

test('the optimum is certified, but only where the kernel allows a proof', () => {
  expect(certificateOf(optimum).verdict).toBe('optimal')
  expect(certificateOf(optimum).gap).toBeLessThan(1e-5)
  expect(certificateOf(optimum, false).verdict).toBe('converged')
})

test('a spoiled λ is rejected, and the right residual shows it', () => {
  const [first, second] = free
  const moved = certificateOf(optimum.with(first, optimum[first] + 0.05).with(second, optimum[second] - 0.05))
  expect(moved).toMatchObject({ verdict: 'unfinished', residuals: { feasibility: 0 } })
  expect(moved.residuals.slackness).toBeGreaterThan(1e-3)
  expect(moved.dualObjective).toBeLessThan(certificateOf(optimum).dualObjective)

  const unbalanced = certificateOf(optimum.with(first, optimum[first] + 1e-4))
  expect(unbalanced.verdict).toBe('unfinished')
  expect(unbalanced.residuals.stationarity).toBeGreaterThan(1e-7)

  const outside = certificateOf(optimum.map((value) => value * 1.0001))
  expect(outside.verdict).toBe('unfinished')
  expect(outside.residuals.feasibility).toBeCloseTo(1e-4, 10)

  expect(certificateOf(optimum.with(first, NaN)).verdict).toBe('unfinished')
  expect(certificateOf(optimum.map(() => 0))).toMatchObject({ verdict: 'unfinished', gap: 1 })
})
