import { expect, test } from 'vitest'
import { seededRandom } from '../numeric/random'
import { allRows } from '../table/table'
import type { ClassPredictions } from '../tasks/predictions'
import { predictFromScores } from '../tasks/tasks'
import { unattended } from '../work'
import { fitSigmoid } from './platt'
import { predictRows } from './predict'
import { fit, noisyTable } from './testing/tables'

const three = {
  task: 'classify' as const,
  name: 'y',
  classes: ['a', 'b', 'c'],
  counts: [1, 1, 1],
  weights: [1, 1, 1]
}

test('Platt scaling recovers the sigmoid that made the labels', () => {
  const random = seededRandom(3)
  const sides: number[][] = [[], []]
  for (let row = 0; row < 20_000; row++) {
    const score = 6 * random() - 3
    const probability = 1 / (1 + Math.exp(-(1.7 * score - 0.6)))
    sides[random() < probability ? 1 : 0].push(score)
  }
  expect(fitSigmoid(sides[0], sides[1])).toEqual({
    slope: expect.closeTo(1.7, 1),
    intercept: expect.closeTo(-0.6, 1)
  })
})

test('scores that point the wrong way give flat probabilities, never inverted ones', () => {
  expect(fitSigmoid([1, 2, 3], [-1])).toEqual({ slope: 0, intercept: Math.log(2 / 4) })
})

test('coupling recovers probabilities from their own pairwise odds', () => {
  const a = 0.2
  const b = 0.5
  const c = 0.3
  const calibration = Array(3).fill({ slope: 1, intercept: 0 })
  const result = predictFromScores(
    { fittedTarget: three, calibration, threshold: 0 },
    Float64Array.of(b / a, c / a, c / b).map(Math.log)
  ) as ClassPredictions
  expect([...result.probabilities!]).toEqual([a, b, c].map((p) => expect.closeTo(p, 12)))
  expect(result.labels[0]).toBe(1)
})

test('a tied vote goes to the larger summed score, and a clear vote to its winner', () => {
  const result = predictFromScores(
    { fittedTarget: three, calibration: null, threshold: 0 },
    Float64Array.of(0.1, -0.2, 5, -0.1, -0.1, 900)
  )
  expect(result).toMatchObject({ labels: Int32Array.of(2, 0) })
})

test('with too few rows the model says so and gives none', async () => {
  const model = await fit(
    noisyTable(30, 2, (row) => row < 3),
    'y',
    { probability: true }
  )
  expect(model).toMatchObject({ calibration: null, threshold: 0 })
  expect(model.warnings.find(({ code }) => code === 'no-probabilities')?.message).toMatch(
    /too few rows.*“yes”/
  )
})

test('a model that memorises noise is not confident, because it is calibrated out of fold', async () => {
  const table = noisyTable(800, 0)
  const model = await fit(table, 'y', { probability: true, gamma: 200, cost: 100 })
  const { probabilities } = (await predictRows(model, table, allRows(800), unattended)) as ClassPredictions
  expect(Math.max(...probabilities!)).toBeLessThan(0.7)
})

test('under balanced weights the threshold is the positive share', async () => {
  const model = await fit(
    noisyTable(100, 0.7, (row) => row < 20),
    'y',
    { probability: true, classWeights: 'balanced' }
  )
  expect(model).toMatchObject({ threshold: 0.2, fittedTarget: { weights: [0.625, 2.5] } })
})

test('the class weights have no say in the label when the likeliest class is asked for', async () => {
  const table = noisyTable(100, 0.7, (row) => row < 20)
  const model = await fit(table, 'y', { probability: true, classWeights: 'balanced', labelBy: 'likeliest' })
  expect(model.threshold).toBe(0.5)
  expect(model.labelWeights).toBeUndefined()
})
