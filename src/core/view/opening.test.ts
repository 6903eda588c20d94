import { expect, it } from 'vitest'
import { pictureOf, pointsOn, sampleFor } from '#presentation/pictures/testing/pictures'
import { seededRandom } from '../numeric/random'
import { tableOf } from '../pipeline/testing/tables'
import { unattended } from '../work'
import { chooseOpening } from './opening'

function noise(columns: number, label: (row: number[]) => boolean) {
  const random = seededRandom(2)
  const rows = Array.from({ length: 500 }, () => Array.from({ length: columns }, () => random() - 0.5))
  const features = rows[0].map((_, column) => [`x${column}`, rows.map((row) => row[column])])
  return tableOf({ ...Object.fromEntries(features), y: rows.map((row) => (label(row) ? 'yes' : 'no')) })
}

it('opens on the two features that decide', async () => {
  const { view, x, y } = await chooseOpening(
    await sampleFor(
      noise(10, (row) => row[3] > row[8]),
      'y'
    ),
    unattended
  )
  expect([view, [x, y].sort()]).toEqual(['features', ['x3', 'x8']])
})

it('opens on the margin view when no plane keeps the predictions', async () => {
  const table = noise(40, (row) => row.reduce((sum, value) => sum + value) > 0)
  expect((await chooseOpening(await sampleFor(table, 'y'), unattended)).view).toBe('margin')
})

it('finds a slice through thirty features that the boundary crosses', async () => {
  const sample = await sampleFor('breast-cancer', 'diagnosis')
  const { x, y, through } = await chooseOpening(sample, unattended)
  expect(
    pointsOn((await pictureOf(sample, { x, y, slice: { through } })).shapes, 'boundary').length
  ).toBeGreaterThan(40)
})

it('puts the target on the second axis of a model with one feature', async () => {
  const opening = await chooseOpening(
    await sampleFor('iris', 'species', { features: ['petal_length'] }),
    unattended
  )
  expect(opening).toMatchObject({ view: 'features', x: 'petal_length', y: null })
})
