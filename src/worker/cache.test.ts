import { expect, test } from 'vitest'
import { Cache } from './cache'

const put = (cache: Cache, key: string, bytes: number) =>
  cache.get(
    key,
    () => ({ bytes }),
    (value) => value.bytes
  )

test('drops what was used least recently', async () => {
  const cache = new Cache(20)
  const first = await put(cache, 'a', 10)
  for (const key of ['b', 'c', 'a', 'd']) await put(cache, key, 10)
  expect(cache.keys()).toEqual(['c', 'a', 'd'])
  expect(await put(cache, 'a', 10)).toBe(first)
})

test('keeps one table beyond the budget, with its small companions, but never two', async () => {
  const cache = new Cache(20)
  await put(cache, 'huge', 500)
  await put(cache, 'small', 5)
  expect(cache.keys()).toEqual(['huge', 'small'])
  await put(cache, 'other', 400)
  expect(cache.keys()).toEqual(['small', 'other'])
})
