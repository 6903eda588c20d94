import { expect, test } from 'vitest'
import { ref } from 'vue'
import { elapse, main } from '../testing/bridge'
import { mount } from '../testing/mount'
import { type PictureInput, usePicture } from './use-picture'

function drawing() {
  const modelId = ref(1)
  const asked = () => main.sent('view.picture').map(({ input }) => input.modelId)
  return { modelId, asked, ...mount(() => usePicture(() => ({ modelId: modelId.value }) as PictureInput)) }
}

test('a recent request may finish, and then only the latest input is requested', async () => {
  const { modelId, asked, state } = drawing()
  for (modelId.value of [2, 3]) await elapse(50)
  expect(asked()).toEqual([1])
  await main.last('view.picture').reply('first')
  expect(state.drawn.value).toEqual({ picture: 'first', input: { modelId: 1 } })
  expect(asked()).toEqual([1, 3])
})

test('a request is overtaken when its grace runs out, and at once after that', async () => {
  const { modelId, asked } = drawing()
  modelId.value = 2
  await elapse(200)
  expect([asked(), main.requests[0].interrupted]).toEqual([[1, 2], 'cancel'])
  await elapse(1000)
  modelId.value = 3
  await elapse()
  expect(asked()).toEqual([1, 2, 3])
})

test('a change that is undone within the grace period requests nothing', async () => {
  const { modelId, asked } = drawing()
  for (modelId.value of [2, 1]) await elapse(50)
  await elapse(1000)
  expect(asked()).toEqual([1])
})

test('a failed request is not repeated, and its draft stays', async () => {
  const { asked, state } = drawing()
  main.last('view.picture').send({ update: 'draft' })
  await main.last('view.picture').fail('out-of-memory')
  await elapse(1000)
  expect([asked(), state.drawn.value?.picture]).toEqual([[1], 'draft'])
})

test('nothing is asked while the tab is hidden, or once it is gone', async () => {
  const { modelId, asked, show, unmount } = drawing()
  await show(false)
  modelId.value = 2
  await elapse(1000)
  expect(asked()).toEqual([1])
  await show(true)
  modelId.value = 3
  await elapse()
  unmount()
  await elapse(1000)
  expect(asked()).toEqual([1, 2])
})
