import { expect, test } from 'vitest'
import { replay } from './replay'
import { bands, fit, linear, problemOf, randomMatrix } from '../testing/problems'
import { dualOf } from '../testing/reference'

const matrix = randomMatrix({ seed: 1, rows: 40, numbers: 2 })

test.each([
  problemOf(matrix, { cost: 2 }),
  problemOf(matrix, { kernel: linear }),
  problemOf(matrix, { kernel: linear, cost: 'hard', formulation: bands(matrix, 0) })
])('each step moves two λ along their line and within their box, up to the optimum (%#)', async (problem) => {
  const { steps, finished } = replay(problem, 100_000)
  const lambda = new Float64Array(matrix.rows)
  steps.forEach(({ rows, labels, bounds, before, unclipped, after, dualObjective }, at) => {
    const line = ([first, second]: number[]) => labels[0] * first + labels[1] * second
    const inBox = (point: number[]) => point.every((value, side) => value >= 0 && value <= bounds[side])
    expect(before).toEqual(rows.map((row) => lambda[row]))
    expect(Math.abs(line(after) - line(before)) + Math.abs(line(unclipped) - line(before))).toBeLessThan(1e-6)
    expect(inBox(after)).toBe(true)
    if (inBox(unclipped)) expect(after[0]).toBeCloseTo(unclipped[0], 9)
    expect(dualObjective).toBeGreaterThan(steps[at - 1]?.dualObjective ?? 0)
    rows.forEach((row, side) => (lambda[row] = after[side]))
  })
  const svm = await fit(problem)
  expect(finished).toBe(true)
  expect(steps.at(-1)!.dualObjective / dualOf(svm)).toBeCloseTo(1, 3)
  expect(steps.at(-1)!.bias).toBeCloseTo(svm.machines[0].bias, 1)
})

test('it says when the steps ran out, and refuses more than two classes', () => {
  expect(replay(problemOf(matrix), 3)).toMatchObject({ finished: false, steps: { length: 3 } })
  expect(() => replay(problemOf(matrix, { formulation: bands(matrix, 1, 3) }), 3)).toThrow(/two classes/)
})
