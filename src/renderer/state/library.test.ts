import { expect, test, vi } from 'vitest'
import type { ChosenFile } from '#contract/app'
import { elapse, main } from '../testing/bridge'
import { openLibrary } from '../testing/library'
import { mount } from '../testing/mount'
import { claimIncomingFiles, receiveFiles } from './incoming-files'
import { undoLatestDeletion } from './deletions'
import { deleteModel } from './saved-models'
import { toasts } from './toasts'

const file = (name: string) => ({ name, handle: name }) as ChosenFile

test('the window opens where it was left, and stores each move', async () => {
  const { library, state } = await openLibrary({ place: { id: 1, tab: 'compare' } })
  expect([library.current?.name, library.tab]).toEqual(['iris', 'compare'])
  await library.open(2)
  await elapse()
  expect(state.place).toEqual({ id: 2, modelId: null, tab: 'data' })
})

test('a place that no longer exists gives way to the newest dataset', async () => {
  const { library } = await openLibrary({ place: { id: 9, modelId: 9, tab: 'gone' } })
  expect([library.current?.name, library.currentModel, library.tab]).toEqual(['penguins', null, 'data'])
})

test('undoing a deletion shows the dataset again, at the same tab', async () => {
  const { library, iris, remove } = await openLibrary({ place: { id: 1, tab: 'fit' } })
  await remove(iris)
  expect([library.current?.name, toasts.at(-1)?.message]).toEqual(['penguins', 'Deleted “iris”.'])
  await undoLatestDeletion()
  expect([library.current?.name, library.tab]).toEqual(['iris', 'fit'])
})

test('undoing a model’s deletion undoes its dataset’s too, once', async () => {
  const { library, iris, remove } = await openLibrary()
  main.handlers['model.delete'] = () => 'undoable'
  main.handlers['model.restore'] = () => null
  await deleteModel({ id: 5, datasetId: iris.id, name: 'Churn' } as never)
  await remove(iris)
  await toasts[0].buttons[0].run()
  expect(library.current?.name).toBe('iris')
  expect(toasts.map(({ message }) => message)).toEqual(['Restored “iris”.', 'Restored “Churn”.'])
  await undoLatestDeletion()
  expect(toasts.at(-1)?.message).toBe('There is no deletion to undo.')
})

test('after a permanent deletion, no earlier one is offered to be undone', async () => {
  const { iris, penguins, remove } = await openLibrary()
  await remove(iris)
  main.handlers['dataset.delete'] = () => 'permanent'
  await remove(penguins)
  await undoLatestDeletion()
  expect(toasts.map(({ message }) => message)).toEqual([
    'Deleted “penguins” permanently, to free disk space.',
    'There is no deletion to undo.'
  ])
})

test('a dropped model is shown in place of a dataset, and other JSON goes to the importer', async () => {
  const { library, models } = await openLibrary()
  void receiveFiles([file('model.json')])
  models.push({ id: 5, datasetId: null, name: 'Churn' } as never)
  await main.last('model.import').reply(models[0])
  expect([library.current, library.currentModel?.id]).toEqual([null, 5])
  void receiveFiles([file('rows.json')])
  await main.last('model.import').fail('not-a-model')
  expect(library.importQueue).toEqual([[file('rows.json')]])
})

test('a tab takes dropped files only while it is on show', async () => {
  const { library } = await openLibrary()
  const receive = vi.fn()
  const { show } = mount(() => claimIncomingFiles(receive))
  await receiveFiles([file('a.csv')])
  await show(false)
  await receiveFiles([file('b.csv')])
  expect([receive.mock.calls, library.importQueue]).toEqual([[[file('a.csv')]], [[file('b.csv')]]])
})
