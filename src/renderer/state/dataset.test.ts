import { expect, test } from 'vitest'
import { useFit } from '../model-state/use-fit'
import { useViewChoices } from '../model-state/use-view-choices'
import { useTuning } from '../fit/tune/use-tuning'
import { elapse, main } from '../testing/bridge'
import { openLibrary } from '../testing/library'
import { mount } from '../testing/mount'
import { useSelection } from './selection'
import { undoLatestDeletion } from './deletions'

test('each dataset has its own store, which outlasts the component that made it', async () => {
  const { iris, penguins } = await openLibrary()
  const { state: fit, unmount } = mount(() => useFit(iris))
  await elapse()
  void fit.run()
  unmount()
  expect(main.last('fit.run').interrupted).toBeNull()
  expect(useFit(iris)).toBe(fit)
  expect(useFit(penguins)).not.toBe(fit)
})

test('a deletion cancels that dataset’s requests, and no other’s', async () => {
  const { iris, penguins, remove } = await openLibrary()
  const fits = [useFit(iris), useFit(penguins)]
  await elapse()
  for (const fit of fits) void fit.run()
  useTuning(iris).open()
  await remove(iris)
  const interruptions = [...main.sent('fit.run'), ...main.sent('tune.search')].map((sent) => sent.interrupted)
  expect(interruptions).toEqual(['cancel', null, 'cancel'])
})

test('a deleted dataset’s stores ask and store nothing more', async () => {
  const { library, iris, fitted, remove } = await openLibrary()
  const choices = useViewChoices(iris)
  const fit = await fitted()
  await fit.save()
  await remove(iris)
  main.requests = []
  fit.change({ target: 'width' })
  choices.choose({ view: 'margin' })
  library.revision++
  await elapse(10_000)
  expect(main.requests).toEqual([])
})

test('undoing a deletion brings back what was remembered, in new stores', async () => {
  const { iris, fitted, finishFit, remove } = await openLibrary()
  const choices = useViewChoices(iris)
  const fit = await fitted()
  void fit.apply({ cost: 5 })
  choices.choose({ view: 'margin' })
  useSelection(iris).set([3])
  const { id } = await finishFit()
  await remove(iris)
  await undoLatestDeletion()
  const fitAgain = useFit(iris)
  const choicesAgain = useViewChoices(iris)
  await elapse()
  expect(fitAgain).not.toBe(fit)
  expect(fitAgain).toMatchObject({ settings: { cost: 5 }, model: { id }, outdated: false })
  expect([choicesAgain.chosen.view, useSelection(iris).rows.length]).toEqual(['margin', 0])
})
