import { expect, test } from 'vitest'
import { RequestError } from '../bridge/client'
import { elapse } from '../testing/bridge'
import { messages } from '../testing/toasts'
import { toast, toastError } from './toasts'

const failure = (code: string) => new RequestError({ code, message: code })

test('only the latest three confirmations are shown, and none pushes an error out', () => {
  toastError(failure('disk-full'))
  for (const message of 'abcd') toast(message)
  expect(messages()).toEqual(['disk-full', 'b', 'c', 'd'])
})

test('an error is shown once and stays, a confirmation goes, and a cancel is no error', async () => {
  for (const code of ['disk-full', 'disk-full', 'cancelled']) toastError(failure(code))
  toast('Saved.')
  await elapse(60_000)
  expect(messages()).toEqual(['disk-full'])
})
