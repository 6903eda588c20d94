import { beforeEach, expect, test, vi } from 'vitest'
import type { ModelSummary } from '#contract/models'
import * as wording from '#presentation/best-search'
import { elapse, main } from '../../testing/bridge'
import { firstSettings, openLibrary } from '../../testing/library'
import { useBest } from './use-best'

beforeEach(() => {
  const spy = vi.spyOn(wording, 'describeBestSearch').mockReturnValue(['The account.'])
  return () => spy.mockRestore()
})

/** A search whose first candidate is on show, in place of the user's model with C = 2. */
async function searching() {
  const library = await openLibrary()
  const { iris, models, fitted, finishFit } = library
  const fit = await fitted()
  void fit.apply({ cost: 2 })
  const usersModel = await finishFit()
  const best = useBest(iris)
  await best.start()
  const sent = main.last('best.search')

  function storeModel(cost: number): ModelSummary {
    const model = { ...usersModel, id: models.length + 1, settings: { ...firstSettings, cost } }
    models.push(model)
    return model
  }
  const report = (cost: number): void => sent.send({ update: { search: {}, model: storeModel(cost) } })
  const finish = (): Promise<void> => sent.reply({ search: {}, model: storeModel(100) })
  report(30)
  await elapse(1000)
  return { ...library, fit, best, usersModel, report, finish }
}

test('a candidate is shown, while the form and what is remembered stay the user’s', async () => {
  const { fit, usersModel, state } = await searching()
  expect(fit).toMatchObject({ shown: { settings: { cost: 30 } }, model: { id: usersModel.id }, stale: false })
  expect(state['fit-1']).toMatchObject({ settings: { cost: 2 }, modelId: usersModel.id })
})

test('a cancel brings the user’s model back', async () => {
  const { fit, best, usersModel } = await searching()
  best.request.cancel()
  await elapse()
  expect(fit).toMatchObject({ shown: { id: usersModel.id }, search: null, outdated: false })
})

test('the winner takes the form, which can be put back', async () => {
  const { fit, best, usersModel, finish } = await searching()
  await finish()
  expect([fit.settings?.cost, fit.shown?.settings.cost, best.lines]).toEqual([100, 100, ['The account.']])
  best.undo()
  expect([fit.settings?.cost, fit.shown?.id]).toEqual([2, usersModel.id])
})

test('the account is not given for a fit of the winner’s settings on other data', async () => {
  const { library, datasets, best, finish, finishFit } = await searching()
  await finish()
  datasets[0].versionId = 11
  await library.refresh()
  await elapse()
  const refitted = await finishFit()
  expect([refitted.versionId, refitted.settings.cost, best.lines]).toEqual([11, 100, []])
})

test('stakes that are typed meanwhile go to the winner', async () => {
  const { fit, best, finish, finishFit, models } = await searching()
  fit.setStakes({ benefit: 50 })
  await elapse(1000)
  expect(fit.shown?.settings.cost).toBe(30)
  await finish()
  const winner = models.at(-1)!
  const withStakes = await finishFit()
  expect(main.last('fit.run').input.startFrom).toBe(winner.id)
  expect(withStakes.settings).toEqual({ ...winner.settings, benefit: 50 })
  expect([fit.shown?.id, best.lines]).toEqual([withStakes.id, ['The account.']])
})

test('after a change by hand no candidate is shown, and the winner waits until it is asked for', async () => {
  const { fit, best, state, report, finish, finishFit } = await searching()
  fit.change({ cost: 5, benefit: 50 })
  await elapse()
  await finishFit()
  report(60)
  expect([fit.search, fit.shown?.settings.cost]).toEqual([null, 5])
  await finish()
  expect(fit.shown?.settings.cost).toBe(5)
  expect(state['best-1']).toMatchObject({ offeredId: best.offered!.id })
  await best.acceptOffered()
  expect([fit.settings, best.offered]).toMatchObject([{ cost: 100, benefit: 50 }, null])
})

test('a winner that has been pruned while it waited is fitted again', async () => {
  const { fit, best, models, finish, finishFit } = await searching()
  fit.change({ cost: 5 })
  await elapse()
  await finishFit()
  await finish()
  models.pop()
  await best.acceptOffered()
  expect(main.last('fit.run').input).toMatchObject({ startFrom: null, settings: { cost: 100 } })
})
