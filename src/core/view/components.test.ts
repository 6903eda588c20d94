import { expect, it } from 'vitest'
import { sampleFor } from '#presentation/pictures/testing/pictures'
import { seededRandom } from '../numeric/random'
import { dot } from '../svm/linear'
import { unattended } from '../work'
import { principalComponents } from './components'
import { componentsOf } from './principal-plane'

const componentsOfRows = (rows: number[][]) =>
  principalComponents(
    { rows: rows.length, columns: rows[0].length, values: Float64Array.from(rows.flat()), oneHotBlocks: [] },
    [...rows.keys()],
    unattended
  )

it('gives the published components of the standardised irises', async () => {
  const { shares, directions } = await componentsOf(await sampleFor('iris', 'species'), unattended)
  expect(shares.map((share) => share.toFixed(2))).toEqual(['0.73', '0.23'])
  expect([...directions[0]].map((loading) => loading.toFixed(1))).toEqual(['0.5', '-0.3', '0.6', '0.6'])
})

it('finds two equal leading components among more columns than its basis holds', async () => {
  const spreads = Array.from({ length: 120 }, (_, column) =>
    column === 7 || column === 90 ? 3 : 2.5 * seededRandom(column)()
  )
  const rows = spreads.flatMap((spread, column) =>
    [spread, -spread].map((value) => spreads.map((_, at) => (at === column ? value : 0)))
  )
  const { directions, shares } = await componentsOfRows(rows)
  for (const direction of directions) expect(Math.hypot(direction[7], direction[90])).toBeCloseTo(1, 5)
  expect(dot(...directions)).toBeCloseTo(0, 9)
  expect(shares[1]).toBeCloseTo(9 / spreads.reduce((sum, spread) => sum + spread ** 2, 0), 6)
})

it.each([
  [
    [
      [1, 2, 0],
      [2, 4, 0],
      [4, 8, 0]
    ],
    1
  ],
  [
    [
      [5, 5],
      [5, 5]
    ],
    0
  ]
])('still gives an orthonormal plane for the degenerate rows %j', async (rows, share) => {
  const { directions, shares } = await componentsOfRows(rows)
  expect(dot(...directions)).toBeCloseTo(0, 9)
  for (const direction of directions) expect(dot(direction, direction)).toBeCloseTo(1, 9)
  expect(shares[0]).toBeCloseTo(share, 9)
  expect(shares[1]).toBeCloseTo(0, 9)
})
