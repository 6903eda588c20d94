import { expect, test } from 'vitest'
import { cancelled } from './errors'
import { unattended, untilStopped } from './work'

test('a stop drops the work at its next checkpoint, and a cancel is still thrown', async () => {
  const work = { ...unattended, stopping: false }
  const done = [] as number[]
  await untilStopped(work, async (droppable) => {
    for (let part = 0; part < 5; part++) {
      await droppable.checkpoint()
      work.stopping = done.push(part) === 2
    }
  })
  expect(done).toEqual([0, 1])
  const cancelling = { ...work, checkpoint: () => Promise.reject(cancelled()) }
  await expect(untilStopped(cancelling, (droppable) => droppable.checkpoint())).rejects.toThrow('Cancelled')
})
