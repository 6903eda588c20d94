import fc from 'fast-check'
import { expect, test } from 'vitest'
import { nameShortener, shortened, shortenedApart, splitNames } from './short-names'

test('a name alone loses its middle', () => {
  expect(shortened('Research_Scientist_Senior', 11)).toBe('Resear…nior')
  expect(shortenedApart(['short', 'Research_Scientist_Senior'], 11)).toEqual(['short', 'Resear…nior'])
})

test('a family loses the end and then the start that it shares, and keeps what differs', () => {
  const names = ['northern', 'southern private'].map(
    (branch) => `Complaint about the ${branch} branch, unanswered`
  )
  expect(shortenedApart(names, 38)).toEqual([
    'Complaint about the northern branch,…',
    'Complaint about the southern private…'
  ])
  expect(shortenedApart(names, 22)).toEqual(['Complaint ab…northern…', 'Comp…southern private…'])
  expect(shortenedApart(names, 18)).toEqual(['Complain…northern…', '…southern private…'])
})

test('a shared start ends at a word, and leaves every name a part of its own', () => {
  const parts = splitNames(['Satisfaction: low', 'Satisfaction: lower', 'age'])
  expect([...parts.values()].map(({ own }) => own)).toEqual(['low', 'lower', 'age'])
  expect(splitNames(['temperature', 'temperature2']).get('temperature')?.own).toBe('e')
})

test('different names never read the same, and none grows', () => {
  const part = fc.constantFrom('Department of ', 'a', 'b', ' ', '…', '😀', 'sales and marketing')
  const name = fc.array(part, { maxLength: 8 }).map((parts) => parts.join(''))
  fc.assert(
    fc.property(fc.uniqueArray(name, { maxLength: 20 }), fc.integer({ min: 1, max: 30 }), (names, length) => {
      const short = shortenedApart(names, length)
      expect(new Set(short).size).toBe(names.length)
      short.forEach((text, at) => {
        expect([...text].length).toBeLessThanOrEqual([...names[at]].length)
        expect(text.isWellFormed()).toBe(true)
      })
    }),
    { seed: 1 }
  )
})

test('names are shortened within a sentence, and its numbers stay whole', () => {
  const shorten = nameShortener(['Monthly average of fees', 'Monthly average of visits', 'age'], 12)
  expect(shorten('Monthly average of visits = 1,234.5; age = 3')).toBe('Month…visits = 1,234.5; age = 3')
})
