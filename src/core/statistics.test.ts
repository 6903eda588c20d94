import fc from 'fast-check'
import { expect, test } from 'vitest'
import { quantile, quantilesOf } from './numeric/statistics'

test('a quantile interpolates between its neighbours', () => {
  expect([0, 0.25, 0.5, 1].map((share) => quantile(Float64Array.of(1, 3, 5, 11), share))).toEqual([
    1, 2.5, 4, 11
  ])
})

test('selection gives the quantiles that sorting gives, with ties and in any order', () => {
  const shares = [0, 0.1, 0.5, 0.77, 1]
  const cells = fc.array(fc.integer({ min: 0, max: 9999 }), { minLength: 1, maxLength: 2000, size: 'max' })
  const property = fc.property(
    cells,
    fc.constantFrom(1, 3, 50, 10_000),
    fc.boolean(),
    (numbers, distinct, ordered) => {
      const values = Float64Array.from(numbers, (value) => value % distinct)
      const sorted = values.toSorted()
      const given = ordered ? sorted.toReversed() : values
      expect(quantilesOf(given, shares)).toEqual(shares.map((share) => quantile(sorted, share)))
      expect(given.sort()).toEqual(sorted)
    }
  )
  fc.assert(property, { seed: 1, numRuns: 60 })
})
