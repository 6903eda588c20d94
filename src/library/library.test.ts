import { statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { toFailure } from '#contract/failure'
import { addBlob, addModel, addVersion, modelFile, scratchLibrary } from './testing/scratch-library'

const count = (library, table: string) => library.connection.get(`SELECT count(*) AS n FROM ${table}`).n

test('a deleted dataset comes back with its models, until it is purged and its space given back', async () => {
  const { open, path } = scratchLibrary()
  const bytes = () => statSync(path).size + statSync(`${path}-wal`).size
  const library = await open()
  const dataset = addVersion(library, { name: "x'); DROP TABLE datasets; --" }, 12)
  const model = addModel(library, dataset.versionId, true)
  library.datasets.delete(dataset.id)
  expect([library.datasets.list(), library.models.saved()]).toEqual([[], []])

  await library.tidy(Date.now() - 60_000)
  expect(library.datasets.restore(dataset.id)).toEqual({ ...dataset, modelCount: 1 })
  expect(library.models.saved(dataset.id)).toEqual([model])
  expect(bytes()).toBeGreaterThan(10 << 20)

  library.datasets.delete(dataset.id)
  await library.tidy(Date.now())
  expect(() => library.datasets.restore(dataset.id)).toThrow(/no longer/)
  expect([count(library, 'chunks'), count(library, 'models')]).toEqual([0, 0])
  expect(bytes()).toBeLessThan(1 << 20)
})

test('a model comes back with its dataset, if that was deleted after it', async () => {
  const library = await scratchLibrary().open()
  const dataset = addVersion(library, { name: 'a' })
  const model = addModel(library, dataset.versionId, true)
  library.models.delete(model.id)
  library.datasets.delete(dataset.id)
  expect(library.models.restore(model.id)).toEqual(model)
  expect(library.datasets.list()).toEqual([{ ...dataset, modelCount: 1 }])
})

test('a model keeps its version alive, and a version that nothing needs goes', async () => {
  const library = await scratchLibrary().open()
  const first = addVersion(library, { name: 'a' })
  addModel(library, first.versionId, true)
  const second = addVersion(library, { datasetId: first.id })
  const third = addVersion(library, { datasetId: first.id })
  await library.tidy(Date.now())
  expect(library.datasets.list()).toEqual([third])
  expect(library.datasets.version(first.versionId).rowCount).toBe(1)
  expect(() => library.datasets.version(second.versionId)).toThrow(/no longer/)
})

test('the draft that the window remembers outlasts newer ones, and a restart', async () => {
  const library = await scratchLibrary().open()
  const dataset = addVersion(library, { name: 'a' })
  const remembered = addModel(library, dataset.versionId, false)
  library.state.write(`fit-${dataset.id}`, { modelId: remembered.id })
  const newer = Array.from({ length: 40 }, () => addModel(library, dataset.versionId, false))
  library.models.dropOlderDrafts()
  expect([library.models.find(remembered.id), library.models.find(newer[0].id)]).toEqual([remembered, null])
})

test('old drafts are pruned, but no saved model and no other dataset’s draft', async () => {
  const library = await scratchLibrary().open()
  const [a, b] = ['a', 'b'].map((name) => addVersion(library, { name }))
  const kept = library.models.save(addModel(library, a.versionId, false).id, 'kept')
  const other = addModel(library, b.versionId, false)
  const drafts = Array.from({ length: 40 }, () => addModel(library, a.versionId, false))
  expect(() => library.models.get(drafts[0].id)).toThrow(/no longer/)
  expect(library.models.get(drafts[35].id)).toEqual(drafts[35])

  library.models.dropOlderDrafts()
  expect(count(library, 'models')).toBe(6)
  expect([library.models.get(drafts[39].id), library.models.get(other.id)]).toEqual([drafts[39], other])
  expect(library.models.saved(a.id)).toEqual([kept])
})

test('an imported model needs no dataset, and only listed changes are announced', async () => {
  const library = await scratchLibrary().open()
  const { versionId } = addVersion(library, { name: 'a' })
  let changes = 0
  library.connection.onEdit = () => changes++
  addModel(library, versionId, false)
  expect(changes).toBe(0)
  const imported = addModel(library, null, true)
  expect([changes, library.models.saved(null)]).toEqual([1, [imported]])
  expect(library.models.file(imported.id)).toEqual(modelFile)
})

test('tidying spares a blob that is being written, and removes it once abandoned', async () => {
  const library = await scratchLibrary().open()
  const blob = library.blobs.create()
  library.blobs.append(blob, 0, Buffer.from('half'))
  await library.tidy(Date.now())
  expect(library.blobs.read(blob).toString()).toBe('half')
  library.blobs.release(blob)
  await library.tidy(Date.now())
  expect(() => library.blobs.read(blob)).toThrow(/deleted/)
})

test('a full library says so, loses nothing, and works again when there is room', async () => {
  const library = await scratchLibrary().open()
  const dataset = addVersion(library, { name: 'a' })
  library.connection.pragma('max_page_count = 200')
  const error = await Promise.resolve()
    .then(() => addBlob(library, 10))
    .catch((error) => error)
  expect(toFailure(error, expect.unreachable)).toMatchObject({ code: 'disk-full' })
  expect(library.datasets.list()).toEqual([dataset])
  library.connection.pragma('max_page_count = 100000')
  expect(addVersion(library, { name: 'b' }, 10).name).toBe('b')
})

test('a draft that is in use outlasts any number of newer ones', async () => {
  const library = await scratchLibrary().open()
  const { versionId } = addVersion(library, { name: 'a' })
  const [held, other] = [0, 1].map(() => addModel(library, versionId, false).id)
  await library.models.whileInUse(held, () => {
    for (let newer = 0; newer < 15; newer++) addModel(library, versionId, false)
  })
  expect([library.models.find(held)?.id, library.models.find(other)]).toEqual([held, null])
})
