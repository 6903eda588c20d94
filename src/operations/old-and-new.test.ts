import { expect, test } from 'vitest'
import { seededRandom } from '#core/numeric/random'
import { fit, tableOf } from '#core/pipeline/testing/tables'
import type { FitSettings } from '#core/settings/settings'
import { localEngine } from '#core/svm/parallel/local-engine'
import type { Table } from '#core/table/table'
import { unattended } from '#core/work'
import { Evaluator } from './evaluate'
import { compareOldAndNew } from './old-and-new'

const x = Array.from({ length: 400 }, seededRandom(1))

/** The records from one number up to another. */
function records(
  from: number,
  to: number,
  more: Record<string, (at: number) => string | number> = {}
): Table {
  const columns = {
    x: (at: number) => x[at],
    z: (at: number) => x[399 - at] / 9,
    y: (at: number) => (x[at] > 0.5 ? 'high' : 'low'),
    ...more
  }
  const numbers = Array.from({ length: to - from }, (_, at) => from + at)
  return tableOf(
    Object.fromEntries(
      Object.entries(columns).map(([name, cellOf]) => [name, numbers.map((at) => cellOf(at))])
    )
  )
}

async function compare(
  before: Table,
  after: Table,
  settings: Partial<FitSettings> = {},
  { later = {}, imported = false }: { later?: Partial<FitSettings>; imported?: boolean } = {}
) {
  const shared = { features: ['x', 'z'], scale: 'none' as const, holdout: 0.3, ...settings }
  const model = await fit(before, 'y', shared)
  const newer = await fit(after, 'y', { ...shared, ...later })
  const evaluator = new Evaluator(after, newer, localEngine, unattended)
  const result = await compareOldAndNew(
    { name: 'old', model, table: imported ? null : before },
    evaluator,
    'rocAuc',
    unattended
  )
  return { ...result, model, newer }
}

test.each([false, true])(
  'just the rows that neither model learnt from are tested (imported: %s)',
  async (imported) => {
    const { rows, model, newer } = await compare(records(0, 200), records(100, 400), {}, { imported })
    const expected = newer.data.holdoutRows.filter((row) => !model.data.trainingRows.includes(row + 100))
    expect(expected.length).toBeLessThan(newer.data.holdoutRows.length)
    expect(rows).toEqual(expected)
  }
)

test('a record is no fresh test for having new values, or another row of its group', async () => {
  const id = (at: number) => `C${at}`
  const moved = records(0, 400, { 'customer id': id, x: (at) => x[at] + 0.001 })
  const byId = await compare(records(0, 200, { 'customer id': id }), moved)
  expect(byId.by).toEqual(['customer id'])
  expect(byId.rows.some((row) => byId.model.data.trainingRows.includes(row))).toBe(false)

  const shop = (at: number) => `shop ${at % 40}`
  const byGroup = await compare(
    records(0, 200, { shop }),
    records(200, 400, { shop }),
    { split: { by: 'group', column: 'shop' } },
    { later: { seed: 2 } }
  )
  const learnt = new Set(Array.from(byGroup.model.data.trainingRows, shop))
  expect(byGroup.rows.length).toBeGreaterThan(0)
  expect(byGroup.rows.some((row) => learnt.has(shop(row + 200)))).toBe(false)
})

test('the older model is judged fairly where the positive class, or its spelling, has changed', async () => {
  const after = records(200, 400, { y: (at) => (x[at] > 0.5 ? 'High' : 'Low') })
  const { test: result } = await compare(
    records(0, 200),
    after,
    { positive: 'high' },
    { later: { positive: 'Low' } }
  )
  expect(result?.scores).toEqual([1, 1])
})

test('without a holdout the folds stand in, and without either it is refused', async () => {
  const before = records(0, 200)
  const after = records(200, 400)
  expect(await compare(before, after, { holdout: 0 })).toMatchObject({
    testSet: 'crossValidation',
    testedRows: 200
  })
  await expect(compare(before, after, { holdout: 0, folds: 0 })).rejects.toThrow(/none is left to test on/)
})
