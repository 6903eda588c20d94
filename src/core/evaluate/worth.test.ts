import { expect, test } from 'vitest'
import { independent } from '../numeric/intervals'
import { seededRandom } from '../numeric/random'
import { defaultSettings, type Stakes } from '../settings/settings'
import { relabelAtThreshold, type ClassTestPredictions } from '../tasks/test-predictions'
import { unattended } from '../work'
import { closeToDeep, twoClasses } from './testing/test-predictions'
import { worthOf } from './worth'

const ranked = (actual: number[]) =>
  twoClasses(
    actual,
    actual.map((_, place) => actual.length - place)
  )
/** From the top. 8 of the 20 are positive. */
const twenty = ranked([1, 1, 1, 0, 1, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0])

async function worth(
  tested: ClassTestPredictions,
  stakes: Partial<Stakes> = {},
  heldOut?: ClassTestPredictions
) {
  const request = {
    stakes: { ...defaultSettings, ...stakes },
    tableRows: 1000,
    outOfFold: { tested, dependence: independent },
    heldOut: heldOut ? { tested: heldOut, dependence: independent } : null,
    optimistic: false,
    sameScale: true
  }
  return (await worthOf(request, unattended))!
}

test('gains and lift by decile match a count by hand', async () => {
  const { deciles, rate, plan } = await worth(twenty)
  expect([rate, plan]).toEqual([0.4, null])
  expect(deciles.map((own) => own.rate)).toEqual(closeToDeep([1, 0.5, 1, 0.5, 0, 0.5, 0, 0, 0.5, 0]))
  expect(deciles.map(({ lift }) => lift)).toEqual(closeToDeep([2.5, 1.25, 2.5, 1.25, 0, 1.25, 0, 0, 1.25, 0]))
  expect(deciles.map(({ found }) => 8 * found)).toEqual(closeToDeep([2, 3, 5, 6, 6, 7, 7, 7, 8, 8]))
})

test('the gain matches a computation by hand, and the threshold takes those rows', async () => {
  // A positive row brings 25% of 200, and any costs 20. The top 8 hold 6: 6 × 50 − 8 × 20 = 140, which no other cut
  // beats.
  const stakes = { actionCost: 20, benefit: 200, successRate: 0.25 }
  const { plan, curve } = await worth(twenty, stakes)
  expect(plan).toMatchObject(
    closeToDeep({ rows: 400, reached: { value: 300, atRandom: 160 }, gain: { value: 50 * 140, atRandom: 0 } })
  )
  expect([...relabelAtThreshold(twenty, plan!.threshold!).labels].lastIndexOf(1)).toBe(7)
  expect(Math.max(...curve.map(({ gain }) => gain!.value))).toBeCloseTo(7000)
  expect(curve.at(-1)).toMatchObject(closeToDeep({ rows: 1000, gain: { value: 400 * 50 - 1000 * 20 } }))

  // 500 of 2,000 are the top 5 of 20, which hold 4. The top 2 of 8 held-out rows hold 1.
  const limited = { ...stakes, capacity: 500, population: 2000 }
  const checked = (await worth(twenty, limited, ranked([0, 1, 1, 0, 0, 1, 0, 0]))).plan!
  expect(checked).toMatchObject(
    closeToDeep({ rows: 500, bestRows: 800, gain: { value: 400 * 50 - 500 * 20 } })
  )
  expect(checked.heldOut).toMatchObject(closeToDeep({ testedRows: 8, gain: { value: 250 * 50 - 500 * 20 } }))
  expect({ ...checked, heldOut: null }).toEqual((await worth(twenty, limited)).plan)
})

test('a capacity alone counts the rows reached, and what cannot pay is not done', async () => {
  expect((await worth(twenty, { capacity: 125 })).plan).toMatchObject({
    gain: null,
    reached: closeToDeep({ value: 125 })
  })
  expect((await worth(twenty, { capacity: 5000 })).plan).toMatchObject({ rows: 1000, threshold: null })
  expect((await worth(twenty, { benefit: 10, actionCost: 10 })).plan).toMatchObject({
    rows: 0,
    threshold: null
  })
})

test('tied rows are taken evenly, whatever their order, and a weight counts as copies', async () => {
  const tied = await worth(twoClasses([1, 1, 0, 0], [3, 3, 3, 3]), { capacity: 500 })
  expect(tied.deciles.map(({ lift }) => lift)).toEqual(closeToDeep(Array(10).fill(1)))
  expect(tied.plan!.threshold).toBeNull()
  const weighted = await worth({ ...ranked([1, 0, 1, 0]), weights: Float64Array.of(2, 1, 0, 3) })
  const copied = await worth(ranked([1, 1, 0, 0, 0, 0]))
  expect(weighted.deciles.map(({ rate }) => rate)).toEqual(
    closeToDeep(copied.deciles.map(({ rate }) => rate))
  )
})

test('the interval holds the true gain about 95 times in 100', async () => {
  // A row's chance is its score to the fourth power, so the top share s holds (1 − (1 − s)⁵) / 5 of all rows as
  // positives.
  const random = seededRandom(1)
  const held = { 60: 0, 500: 0 }
  const runs = 150
  for (let run = 0; run < runs; run++) {
    const scores = Array.from({ length: 400 }, random)
    const actual = scores.map((score) => (random() < score ** 4 ? 1 : 0))
    const { curve } = await worth(twoClasses(actual, scores))
    for (const rows of [60, 500] as const) {
      const [low, high] = curve.find((action) => action.rows === rows)!.reached.interval
      const truth = 200 * (1 - (1 - rows / 1000) ** 5)
      held[rows] += (low <= truth && truth <= high ? 1 : 0) / runs
    }
  }
  for (const share of Object.values(held)) expect(Math.abs(share - 0.955)).toBeLessThan(0.04)
})
