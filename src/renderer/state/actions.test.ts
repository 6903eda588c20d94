import { expect, test, vi } from 'vitest'
import { elapse, main } from '../testing/bridge'
import { messages, press } from '../testing/toasts'
import { act, actions, exportFile } from './actions'
import { deleteUndoably, undoLatestDeletion } from './deletions'

const exportModel = async () => {
  void exportFile('the model', 'export.model', { modelId: 1 } as never)
  await elapse()
  return main.last('export.model')
}

test('an action shows once it is slow, and reports its end', async () => {
  const request = await exportModel()
  expect(actions).toMatchObject([{ slow: false }])
  await elapse(1000)
  expect(actions).toMatchObject([{ slow: true, title: 'Exporting the model' }])
  await request.reply('a.json')
  expect([actions, messages()]).toEqual([[], ['Exported the model to “a.json”.']])
})

test('a failure stays, and trying again repeats the request', async () => {
  await (await exportModel()).fail('disk-full', 'The disk is full.')
  await elapse(60_000)
  expect(messages()).toEqual(['Exporting the model failed. The disk is full.'])
  await press('Try again')
  await main.last('export.model').reply('a.json')
  expect(messages()).toEqual(['Exported the model to “a.json”.'])
})

test('the reply, and not the button, says whether a cancel came in time', async () => {
  const early = await exportModel()
  const late = await exportModel()
  for (const action of actions) action.cancel()
  await early.fail('cancelled')
  await late.reply('a.json')
  expect([early.interrupted, late.interrupted]).toEqual(['cancel', 'cancel'])
  expect(messages()).toEqual(['Exporting the model was cancelled.', 'Exported the model to “a.json”.'])
})

test('actions with one key run in turn, also after a failure', async () => {
  for (const datasetId of [1, 2])
    void act({ key: 'one', title: 'Deleting' }, ({ call }) =>
      call('dataset.delete', { datasetId }).then(() => 'Done.')
    )
  await elapse()
  expect(main.sent('dataset.delete')).toHaveLength(1)
  await main.last('dataset.delete').fail('busy')
  expect(main.last('dataset.delete').input).toEqual({ datasetId: 2 })
})

test('deletions are undone once each, the latest first, also after their toasts have gone', async () => {
  const restore = vi.fn()
  const remove = (name: string) =>
    deleteUndoably(
      { kind: 'dataset', id: name.charCodeAt(0), name },
      async () => 'undoable',
      async () => restore(name)
    )
  await Promise.all(['a', 'b'].map(remove))
  await press('Undo')
  await elapse(60_000)
  void remove('c')
  for (let time = 0; time < 3; time++) await undoLatestDeletion()
  expect([restore.mock.calls.join(), messages().at(-1)]).toEqual(['b,c,a', 'There is no deletion to undo.'])
})
