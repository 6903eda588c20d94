import { serialize } from 'node:v8'
import { encode } from 'cbor2'
import { expect, test } from 'vitest'
import { encodeResult } from './results'
import { addBytes, addModel, facts, scratchLibrary } from './testing/scratch-library'

test('a result comes back exactly, and one that cannot be read is missing', async () => {
  const library = await scratchLibrary().open()
  const { id } = addModel(library, null, true)
  const stored = (bytes: Uint8Array) => {
    library.models.attach(id, 'holdout', addBytes(library, bytes))
    return library.models.result(id, 'holdout')
  }
  const values = Float64Array.of(7, 1 / 3, -0, NaN, Infinity).subarray(1)
  const tested = {
    task: 'regress' as const,
    rows: Int32Array.of(0, 1, 5, 2 ** 31 - 1),
    values,
    actual: values
  }
  expect(stored(encodeResult(tested))).toEqual(tested)
  expect(stored(encodeResult(null))).toBeNull()
  for (const bytes of [serialize(tested), encodeResult(tested).slice(0, -3), encode([99, tested])])
    expect(stored(bytes)).toBeUndefined()
})

test('a summary that fails its check is made again from the model’s file', async () => {
  const library = await scratchLibrary().open()
  const model = addModel(library, null, true)
  expect(model).toMatchObject(facts)
  library.connection.run(`UPDATE models SET summary = json_set(summary, '$.settings.kernel', 'cubic')`)
  expect(library.models.saved(null)).toEqual([model])
})

test('remembered settings that fail their check are forgotten, and the model on show is not', async () => {
  const { state } = await scratchLibrary().open()
  state.write('fit-1', { settings: facts.settings, modelId: 3 })
  expect(state.read('fit-1')).toEqual({ settings: facts.settings, modelId: 3 })
  state.write('fit-1', { settings: { ...facts.settings, cost: -1 }, modelId: 3 })
  expect(state.read('fit-1')).toEqual({ settings: null, modelId: 3 })
})
