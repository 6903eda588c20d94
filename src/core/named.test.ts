import { expect, test } from 'vitest'
import { among, findNamed, indexOfName, without } from './named'

test('a name is found at its first index', () => {
  expect(['b', 'a', 'c'].map((name) => indexOfName(['a', 'b', 'a'], name))).toEqual([1, 0, -1])
  expect(findNamed([{ name: 'a' }], 'constructor')).toBeUndefined()
})

test('many searches read a list once', () => {
  let reads = 0
  const list = Array.from({ length: 100 }, (_, at) => ({
    get name() {
      reads++
      return `x${at}`
    }
  }))
  for (let at = 0; at < 100; at++) expect(indexOfName(list, `x${at}`)).toBe(at)
  expect(reads).toBe(100)
})

test('names and named things filter each other, and keep their order', () => {
  const columns = [{ name: 'a' }, { name: 'b' }, { name: 'c' }]
  expect(among(columns, ['c', 'a'])).toEqual([{ name: 'a' }, { name: 'c' }])
  expect(without(['d', 'b'], columns)).toEqual(['d'])
})
