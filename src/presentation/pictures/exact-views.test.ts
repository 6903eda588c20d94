import { expect, it } from 'vitest'
import { matrixRow } from '#core/numeric/matrix'
import { noisyTable, tableOf } from '#core/pipeline/testing/tables'
import type { Column } from '#core/table/table'
import { fillAt, pictureOf, plainOutcome, plainScores, pointsOn, sampleFor } from './testing/pictures'

it.each([{}, { threshold: -0.7 }, { probability: true, threshold: 0.9 }])(
  'the margin view puts every row at its score, on its predicted side, with %o',
  async (settings) => {
    const sample = await sampleFor('breast-cancer', 'diagnosis', { holdout: 0.2, ...settings })
    const { points, shapes } = await pictureOf(sample, { view: 'margin' })
    expect(points.rows).toHaveLength(569)
    points.x.forEach((x, at) => {
      const row = matrixRow(sample.matrix, at)
      expect(x).toBeCloseTo(plainScores(sample.model, row)[0], 3)
      expect(Math.abs(points.y[at] - points.groups[at])).toBeLessThan(0.5)
      expect(fillAt(shapes, x, points.y[at])?.group).toBe(plainOutcome(sample.model, row))
    })
    expect(new Set(pointsOn(shapes, 'margin').map(([x]) => x.toFixed(6)))).toEqual(
      new Set(['-1.000000', '1.000000'])
    )
  }
)

it('the margin view of many classes shows a pair’s scores, or each row’s hardest pair', async () => {
  const sample = await sampleFor('iris', 'species')
  const all = await pictureOf(sample, { view: 'margin' })
  const pair = await pictureOf(sample, { view: 'margin', pair: ['virginica', 'versicolor'] })
  sample.actual.forEach((label, at) => {
    const [first, second, third] = plainScores(sample.model, matrixRow(sample.matrix, at))
    expect(all.points.x[at]).toBeCloseTo(
      [Math.min(-first, -second), Math.min(first, -third), Math.min(second, third)][label],
      3
    )
    if (label === 0) expect(pair.points.x[at]).toBeNaN()
    else expect(pair.points.x[at]).toBeCloseTo(third, 3)
  })
  expect(pair.y.levels).toEqual(['versicolor', 'virginica'])
})

it('predictions and residuals are in the target’s units', async () => {
  const sample = await sampleFor('iris', 'petal_width')
  const predicted = await pictureOf(sample, { view: 'predicted' })
  const residuals = await pictureOf(sample, { view: 'residuals' })
  expect(predicted.points.x[0]).toBe(0.2)
  predicted.points.y.forEach((value, at) => {
    expect(value).toBeCloseTo(plainOutcome(sample.model, matrixRow(sample.matrix, at)), 3)
    expect(residuals.points.y[at]).toBe(predicted.points.x[at] - value)
  })
  await expect(pictureOf(sample, { view: 'margin' })).rejects.toThrow('no such view')
})

it('a long table is drawn as a sample that says so, with any selected row', async () => {
  const sample = await sampleFor(noisyTable(8000, 2), 'y', { kernel: 'linear' })
  const missing = [...Array(8000).keys()].find((row) => !sample.rows.includes(row))!
  const { caption, points } = await pictureOf(sample, {
    view: 'margin',
    alsoRows: [sample.rows[0], missing, 9000]
  })
  expect(caption).toContain('A sample of 5,000 of the 8,000 rows, and the selected ones')
  expect([points.rows.length, points.rows.at(-1), points.groups.at(-1)]).toEqual([5001, missing, missing % 2])
})

it('along a date, its weekday is held still, and the curve is the model’s on that weekday', async () => {
  const days = Array.from({ length: 701 }, (_, day) => 19_000 + day)
  const { columns } = tableOf({
    day: days,
    y: days.map((day) => (day % 7 < 2 ? 0 : 10) + (day - 19_000) / 100)
  })
  const table = {
    rowCount: 701,
    columns: [{ ...columns[0], type: 'date', hasTime: false } as Column, columns[1]]
  }
  const transforms = (['trend', 'weekday'] as const).map((kind) => ({ column: 'day', kind }))
  const sample = await sampleFor(table, 'y', { transforms, kernel: 'linear', epsilon: 0.001 })
  const { shapes, caption } = await pictureOf(sample, { x: 'day' })
  // The median, day 19,350, was a Saturday.
  expect(caption).toContain('drawn for Saturday.')
  for (const [day, y] of pointsOn(shapes, 'boundary')) expect(y).toBeCloseTo(10 + (day - 19_000) / 100, 1)

  const weekdayAlone = await sampleFor(table, 'y', { transforms: transforms.slice(1), epsilon: 0.001 })
  const flat = pointsOn((await pictureOf(weekdayAlone, { x: 'day' })).shapes, 'boundary')
  expect(new Set(flat.map(([, y]) => y.toFixed(4))).size).toBe(1)
})
