import { beforeEach, expect, test, vi } from 'vitest'
import { RequestError } from '../bridge/client'
import { elapse } from '../testing/bridge'
import { toast, toastError, toasts, undo } from './toasts'

const messages = () => toasts.map(({ message }) => message)
const failure = (code: string) => new RequestError({ code, message: code })

beforeEach(() => void toasts.splice(0))

test('only the latest three are shown', () => {
  for (const message of 'abcd') toast(message)
  expect(messages()).toEqual(['b', 'c', 'd'])
})

test('an error is shown once and stays, a confirmation goes, and a cancel is no error', async () => {
  for (const code of ['disk-full', 'disk-full', 'cancelled']) toastError(failure(code))
  toast('Saved.')
  await elapse(60_000)
  expect(messages()).toEqual(['disk-full'])
})

test('deletions are undone once each, the latest first, also after their toasts have gone', async () => {
  const restore = vi.fn()
  for (const name of 'abc') toast(`Deleted ${name}.`, () => restore(name))
  await undo(toasts[1])
  expect(messages()).toEqual(['Deleted a.', 'Deleted c.'])
  await elapse(60_000)
  for (let time = 0; time < 3; time++) await undo()
  expect([restore.mock.calls.join(), messages()]).toEqual(['b,c,a', ['There is nothing to undo.']])
})
