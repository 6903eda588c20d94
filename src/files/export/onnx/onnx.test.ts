import { env, InferenceSession, Tensor } from 'onnxruntime-web'
import { expect, test } from 'vitest'
import { predictRows } from '#core/pipeline/predict'
import { allRows, columnNamed, hasLevels } from '#core/table/table'
import { unattended } from '#core/work'
import {
  awkward,
  expectMarginsAnswers,
  exportCases,
  fitCase,
  newRows,
  valuesOf
} from '../../testing/export-cases'
import { modelAsOnnx } from './onnx'

env.wasm.numThreads = 1

function tensorOf(name: string): Tensor {
  const column = columnNamed(newRows, name)
  const [values, shape] = [valuesOf(column), [newRows.rowCount, 1]]
  return hasLevels(column)
    ? new Tensor(
        'string',
        values.map((value) => String(value ?? '')),
        shape
      )
    : new Tensor(
        'float32',
        Float32Array.from(values, (value) => Number(value ?? NaN)),
        shape
      )
}

test.each(exportCases)('%s: onnxruntime gives Margin’s predictions', async (_, target, settings) => {
  const model = await fitCase(target, settings)
  const session = await InferenceSession.create(modelAsOnnx(model))
  const outputs = await session.run(
    Object.fromEntries(session.inputNames.map((name) => [name, tensorOf(name)]))
  )
  const output = (stem: string): any => {
    const name = session.outputNames.find((candidate) => candidate.startsWith(stem))
    return name && [...(outputs[name].data as Iterable<unknown>)]
  }
  await expectMarginsAnswers(model, {
    predictions: output('prediction'),
    scores: output('score'),
    probabilities: output('probabilities')
  })
})

test('inputs keep their columns’ names, and an output gives way to one', async () => {
  const session = await InferenceSession.create(modelAsOnnx(await fitCase('two', { probability: true })))
  expect(session.inputNames).toEqual([awkward.number, awkward.category, 'score', 'shop', 'day'])
  expect(session.outputNames).toEqual(['prediction', 'score_2', 'probabilities'])
})

test('the cases hold pooled levels, and ties that the first class does not win', async () => {
  const model = await fitCase('twelve', { cost: 3 })
  expect(model.preparation.features[3]).toHaveProperty('pooled.length', 31)
  const { labels, votes: all } = (await predictRows(
    model,
    newRows,
    allRows(newRows.rowCount),
    unattended
  )) as any
  const votes = (row: number) => [...all.subarray(12 * row, 12 * row + 12)].map(Math.round)
  expect([...labels].some((label, row) => votes(row).indexOf(votes(row)[label]) < label)).toBe(true)
})
