import { InferenceSession } from 'onnxruntime-web'
import { expect, test } from 'vitest'
import { predictRows } from '#core/pipeline/predict'
import { fit, tableOf } from '#core/pipeline/testing/tables'
import { allRows } from '#core/table/table'
import { takeRows } from '#core/table/take-rows'
import { unattended } from '#core/work'
import { awkward, exportCases, fitCase, newRows } from '../../testing/export-cases'
import { expectOnnxAgrees } from '../../testing/run-exports'
import { modelAsOnnx } from './onnx'

test.each(exportCases)('%s: onnxruntime gives Margin’s predictions', async (_, target, settings) => {
  await expectOnnxAgrees(await fitCase(target, settings))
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

test.each([0, 1, 5000])('%i rows are scored, in blocks where there are many', async (rowCount) => {
  const rows = allRows(rowCount).map((row) => row % newRows.rowCount)
  await expectOnnxAgrees(await fitCase('two', {}), takeRows(newRows, rows))
})

test('inputs are doubles, unasked, where floats would lose their digits', async () => {
  const table = tableOf({
    stamp: Array.from({ length: 40 }, (_, row) => 1e9 + row),
    y: [...'a'.repeat(20), ...'b'.repeat(20)]
  })
  await expectOnnxAgrees(await fit(table, 'y', { features: ['stamp'] }), table)
})
