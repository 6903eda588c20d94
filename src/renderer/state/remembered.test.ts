import { expect, test } from 'vitest'
import { ref } from 'vue'
import { elapse, main } from '../testing/bridge'
import { mount } from '../testing/mount'
import { remember } from './remembered'

function remembering() {
  const count = ref(0)
  const value = () => ({ count: count.value })
  const { unmount } = mount(() => remember('key', value, (stored) => (count.value = stored.count ?? -1)))
  return { count, unmount, written: () => main.sent('state.write').map(({ input }) => input.value.count) }
}

test('nothing is stored over a value that has yet to be read', async () => {
  const { count, written } = remembering()
  count.value = 1
  await elapse()
  await main.last('state.read').reply({ count: 7 })
  expect([count.value, written()]).toEqual([7, []])
})

test('changes during a write are stored as one, after it', async () => {
  const { count, written } = remembering()
  await main.last('state.read').reply(null)
  for (count.value of [1, 2, 3]) await elapse()
  expect(written()).toEqual([1])
  await main.last('state.write').reply(null)
  await main.last('state.write').reply(null)
  expect(written()).toEqual([1, 3])
})

test('a value that arrives after its owner has gone is not restored', async () => {
  const { count, unmount } = remembering()
  unmount()
  await main.last('state.read').reply({ count: 7 })
  expect(count.value).toBe(0)
})
