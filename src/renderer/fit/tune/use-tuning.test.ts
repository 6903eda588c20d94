import { expect, test } from 'vitest'
import { toasts } from '../../state/toasts'
import { elapse, main } from '../../testing/bridge'
import { firstSettings, openLibrary } from '../../testing/library'
import { press } from '../../testing/toasts'
import { useTuning } from './use-tuning'

const best = { candidate: { kernel: 'rbf', cost: 10, gamma: 0.1, degree: 3, epsilon: 0.1 }, metricValue: 0.9 }
const searchedRows = { ...firstSettings, split: 'random', data: null }
const found = { metric: 'accuracy', results: [best], best, nested: null, searchedRows }

async function searching() {
  const { iris, fitted } = await openLibrary()
  const fit = await fitted()
  const tuning = useTuning(iris)
  tuning.open()
  return { fit, tuning, sent: main.last('tune.search') }
}

test('a search is shown as it grows, and its best settings are fitted', async () => {
  const { fit, tuning, sent } = await searching()
  sent.send({ update: { ...found, best: null } })
  expect([tuning.search?.results.length, fit.settings?.cost]).toEqual([1, 1])
  await sent.reply(found)
  expect(main.last('fit.run').input.settings).toMatchObject({
    cost: 10,
    gamma: 0.1,
    tuned: { candidates: 1 }
  })
})

test('the earlier settings can be restored', async () => {
  const { fit, tuning, sent } = await searching()
  await sent.reply(found)
  tuning.undo()
  expect(fit.settings).toMatchObject({ cost: 1, gamma: null, tuned: null })
  expect(tuning.earlierSettings).toBeNull()
})

test('opening searches again only after a cancel, or a change that bears on the search', async () => {
  const { fit, tuning } = await searching()
  const searchesOnOpening = () => {
    tuning.open()
    return main.sent('tune.search').length
  }
  expect(searchesOnOpening()).toBe(1)
  tuning.request.cancel()
  expect(searchesOnOpening()).toBe(2)
  await main.last('tune.search').reply(found)
  expect(searchesOnOpening()).toBe(2)
  fit.change({ features: ['width'] })
  expect(searchesOnOpening()).toBe(3)
})

test('another goal starts the search anew', async () => {
  const { fit, sent } = await searching()
  void fit.setGoal('balancedAccuracy')
  await elapse()
  expect(sent.interrupted).toBe('cancel')
  expect(main.last('tune.search').input.settings).toMatchObject({
    goal: 'balancedAccuracy',
    classWeights: 'balanced'
  })
})

test('a search in the background is not applied to other features, and says so', async () => {
  const { fit, tuning, sent } = await searching()
  tuning.isOpen = false
  fit.change({ features: ['width'] })
  await sent.reply(found)
  expect(fit.settings).toMatchObject({ cost: 1, tuned: null })
  expect(toasts.at(-1)?.message).toContain('not applied')
})

test('a search in the background leaves a C that was typed since, and offers its own', async () => {
  const { fit, tuning, sent } = await searching()
  tuning.isOpen = false
  fit.change({ cost: 3 })
  await sent.reply(found)
  expect([fit.settings?.cost, toasts.at(-1)?.message]).toEqual([3, expect.stringContaining('“iris”')])
  await press('Use it')
  expect(fit.settings?.cost).toBe(10)
})

test('a search that is applied in the background can be undone', async () => {
  const { fit, tuning, sent } = await searching()
  tuning.isOpen = false
  await sent.reply(found)
  await press('Undo')
  expect(fit.settings).toMatchObject({ cost: 1, tuned: null })
})
