import { expect, it } from 'vitest'
import { scoreVectors } from '#core/explain/vector-scores'
import { modelFacts } from '#core/pipeline/facts'
import { columnOf, fit, noisyTable, sampleTable } from '#core/pipeline/testing/tables'
import type { FitSettings } from '#core/settings/settings'
import type { Table } from '#core/table/table'
import { unattended } from '#core/work'
import { exportedVectors, listVectors, vectorCells, type VectorQuery } from './vector-listing'
import { vectorTable } from './vector-table'

async function vectorsOf(
  table: Table,
  target: string,
  settings: Partial<FitSettings> = {},
  pair: [string, string] | null = null
) {
  const model = await fit(table, target, settings)
  const vectors = vectorTable({ model, table }, await scoreVectors(model, unattended), pair)
  const list = (query: Partial<VectorQuery> = {}) =>
    listVectors(vectors, { kktCase: null, className: null, search: '', sort: null, ...query }, unattended)
  const records = async (query: Partial<VectorQuery> = {}) => {
    const { lines, columns } = await list(query)
    return [...lines].map((line): Record<string, any> =>
      Object.fromEntries(vectorCells(vectors, line).map((cell, at) => [columns[at].label, cell]))
    )
  }
  return { model, vectors, list, records }
}

it('lists the worked example’s three vectors, each half a margin from the boundary', async () => {
  const table = sampleTable('iris-sepals')
  const { list, records } = await vectorsOf(table, table.columns[2].name, {
    kernel: 'linear',
    cost: 1000,
    scale: 'none'
  })
  expect([...(await list()).rows.sort()]).toEqual([3, 5, 21])
  for (const record of await records()) {
    expect(record['KKT case']).toBe('on the margin')
    expect(record.Distance).toBeCloseTo(1 / Math.hypot(10 / 3, 5), 3)
  }
  // Under a hard margin Σλ = ‖θ‖².
  expect((await records()).reduce((sum, record) => sum + record.λ, 0)).toBeCloseTo(325 / 9, 1)
})

it('has the slack that the primal objective counts', async () => {
  const { model, records } = await vectorsOf(sampleTable('penguins'), 'sex', { cost: 2, tolerance: 1e-5 })
  const { primalObjective, weightNorm } = model.svm.machines[0].certificate
  expect(weightNorm ** 2 / 2 + 2 * (await records()).reduce((sum, { Slack }) => sum + Slack, 0)).toBeCloseTo(
    primalObjective,
    1
  )
})

it('points out the labels that were flipped', async () => {
  const table = noisyTable(200, 3)
  table.columns[2] = columnOf(
    'y',
    Array.from({ length: 200 }, (_, row) => ((row % 2 === 1) !== [17, 120].includes(row) ? 'yes' : 'no'))
  )
  const { list } = await vectorsOf(table, 'y', { holdout: 0 })
  expect((await list()).suspects.sort((a, b) => a - b)).toEqual([17, 120])
})

it('filters, searches and sorts by a measure or by the record', async () => {
  const { model, list, records } = await vectorsOf(sampleTable('penguins'), 'sex', { holdout: 0.2 })
  expect((await list({ kktCase: 'wrong' })).rows).toHaveLength(modelFacts(model).vectorsByCase.wrong)
  const found = await records({ className: 'male', search: 'dream' })
  expect(new Set(found.map(({ sex, island }) => `${sex} ${island}`))).toEqual(new Set(['male Dream']))
  for (const label of ['Score', 'body_mass_g']) {
    const column = (await list()).columns.findIndex((candidate) => candidate.label === label)
    const values = (await records({ sort: { column, descending: true } })).map((record) => record[label])
    expect(values).toEqual(values.toSorted((a, b) => b - a))
  }
})

it('shows each vector of many classes once, in its worst pair, or those of one pair', async () => {
  const table = sampleTable('iris')
  const all = await vectorsOf(table, 'species')
  const pair = await vectorsOf(table, 'species', {}, ['setosa', 'virginica'])
  expect(new Set((await all.list()).rows).size).toBe(all.model.svm.vectors.rows)
  expect((await all.list({ kktCase: 'wrong' })).rows).toHaveLength(modelFacts(all.model).vectorsByCase.wrong)
  expect((await pair.list()).total).toBe(pair.model.svm.machines[1].vectors.length)
  expect(new Set((await pair.records()).map(({ species, Against }) => `${species} ${Against}`))).toEqual(
    new Set(['setosa virginica', 'virginica setosa'])
  )
})

it('gives a regression’s vectors in the target’s units', async () => {
  const { records } = await vectorsOf(sampleTable('penguins'), 'body_mass_g')
  const onEdge = await records({ kktCase: 'on' })
  expect(onEdge.length).toBeGreaterThan(0)
  for (const record of onEdge)
    expect(
      Math.abs((record.body_mass_g - record.Predicted) * Math.sign(record['λ − λ*']) - 80.08)
    ).toBeLessThan(1)
})

it('exports rows from 1, under names that leave the user’s alone', async () => {
  const table = noisyTable(40, 1)
  table.columns[1].name = 'score'
  const { vectors, list } = await vectorsOf(table, 'y')
  const { lines, rows } = await list()
  const written = []
  const { names, batches } = exportedVectors(vectors, lines, unattended)
  written.push(names)
  for await (const batch of batches) written.push(...batch)
  expect(written[0]).toEqual(['row', 'y', 'lambda', 'score_2', 'slack', 'distance', 'kkt_case', 'a', 'score'])
  expect(written.slice(1).map(([row]) => row)).toEqual([...rows].map((row) => row + 1))
})
