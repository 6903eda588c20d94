import { describe, expect, it } from 'vitest'
import { plainScores } from '#presentation/pictures/testing/pictures'
import { encodeRecords } from '../features/encode'
import { predictRows } from '../pipeline/predict'
import { fit, sampleTable } from '../pipeline/testing/tables'
import { kernelKinds } from '../svm/kernel'
import { columnNamed } from '../table/table'
import { isRegression } from '../tasks/by-task'
import { featureValueAt } from '../view/slice'
import { unattended } from '../work'
import { explain } from './explain'

const table = sampleTable('penguins')
const total = (terms: { term: number }[]) => terms.reduce((sum, { term }) => sum + term, 0)
const recordOf = (features: string[], row: number) =>
  features.map((name) => featureValueAt(columnNamed(table, name), row))

describe.each(['sex', 'species', 'body_mass_g'])('an explanation of %s', (target) => {
  it.each(kernelKinds)('adds up to the model’s own prediction with the %s kernel', async (kernel) => {
    const model = await fit(table, target, { kernel })
    // Every value of row 3 is missing.
    for (const row of [0, 3, 170, 300]) {
      const why = explain(model, recordOf(model.settings.features, row), { table })
      const predictions = await predictRows(model, table, Int32Array.of(row), unattended)
      const unit = isRegression(model.fittedTarget) ? model.fittedTarget.scale : 1
      expect((total(why.contributions) + why.remainder.sum + why.bias - why.score) / unit).toBeCloseTo(0, 3)
      const { typical, reasons, others, score } = why.shares
      expect(reasons.reduce((sum, { part }) => sum + part, typical + others.sum)).toBeCloseTo(score, 8)
      if (target !== 'species') expect(score).toBe(why.score)
      if (isRegression(predictions))
        expect([why.score, why.prediction]).toEqual([predictions.values[0], predictions.values[0]])
      else {
        expect(why.prediction).toBe(predictions.classes[predictions.labels[0]])
        expect(why.sides).toContain(why.prediction)
        if (predictions.scores) expect(why.score).toBe(predictions.scores[0])
      }
    }
  })
})

it('lists the strongest contributions each way, with their classes', async () => {
  const model = await fit(table, 'sex')
  const { contributions, remainder, sides } = explain(model, recordOf(model.settings.features, 0), { table })
  expect(contributions.map(({ term }) => term)).toEqual(
    contributions.map(({ coefficient, similarity }) => coefficient * similarity).sort((a, b) => b - a)
  )
  expect(contributions.map(({ target }) => target)).toEqual([
    ...Array(5).fill(sides![1]),
    ...Array(5).fill(sides![0])
  ])
  expect(contributions.map(({ row }) => featureValueAt(columnNamed(table, 'sex'), row))).toEqual(
    contributions.map(({ target }) => target)
  )
  expect(remainder.vectors).toBe(model.svm.vectors.rows - 10)
})

it('gives the same records without the dataset', async () => {
  const model = await fit(table, 'sex')
  const record = recordOf(model.settings.features, 40)
  expect(explain(model, record)).toEqual(explain(model, record, { table }))
})

it('explains any pair’s machine, and a record with an unseen level', async () => {
  const model = await fit(table, 'species', { features: ['island', 'bill_length_mm'] })
  const record = ['Atlantis', 44]
  const { sides, score } = explain(model, record, { pair: ['Gentoo', 'Chinstrap'] })
  expect(sides).toEqual(['Chinstrap', 'Gentoo'])
  expect(score).toBeCloseTo(plainScores(model, encodeRecords(model.preparation, [record]).values)[2], 3)
  expect(() => explain(model, [44])).toThrow('2 features, and this record has 1 value')
})
