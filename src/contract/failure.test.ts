import { expect, test } from 'vitest'
import { MarginError } from '#core/errors'
import { fromReply, toFailure, toReply } from './failure'

test('a defect is logged by its frames, without a message that may quote a cell', () => {
  const logged: string[] = []
  const failure = toFailure(new TypeError('bad cell “Zelda\n    at home”'), (line) => logged.push(line))
  expect(failure.code).toBe('internal')
  expect(logged.join()).toMatch(/TypeError.*\n {4}at .*failure\.test/)
  expect(logged.join()).not.toMatch(/Zelda|at home/)
})

test('an allocation that really fails is told as a lack of memory', async () => {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 2 })
  for (const allocate of [() => new Float64Array(2 ** 46), () => memory.grow(5)]) {
    expect(await toReply(allocate, expect.unreachable)).toMatchObject({ failure: { code: 'out-of-memory' } })
  }
})

test('an error keeps its code and remedies across a process boundary', async () => {
  const error = new MarginError('one-class', 'One class.', {
    remedies: [{ label: 'Mend', change: { cost: 1 } }]
  })
  const reply = structuredClone(await toReply(() => Promise.reject(error), expect.unreachable))
  expect(() => fromReply(reply)).toThrow(error)
})
