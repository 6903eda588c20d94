import { describe, expect, test } from 'vitest'
import { explain } from '#core/explain/explain'
import { unusualRows } from '#core/explain/unusual'
import { seededRandom } from '#core/numeric/random'
import { predictRows } from '#core/pipeline/predict'
import { fit, sampleTable, tableOf } from '#core/pipeline/testing/tables'
import { withoutSelfInfluence } from '#core/pipeline/self-influence'
import { localEngine } from '#core/svm/parallel/local-engine'
import { allRows, type Table } from '#core/table/table'
import type { ClassPredictions } from '#core/tasks/predictions'
import { unattended } from '#core/work'
import { describeReasons } from '#presentation/reasons'
import { completeSettings } from './complete-settings'
import { Evaluator } from './evaluate'
import { composeReport } from './export/report'

const find = async (table: Table, given = {}, target = '') =>
  fit(
    table,
    target,
    (await completeSettings(table, { target, task: 'outliers', ...given }, unattended)).settings
  )

describe.each([1, 2])(
  'of 30 outliers among 5,000 mixed rows, at least 27 are in the top 50 (seed %i)',
  (seed) => {
    const random = seededRandom(seed)
    const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
    const plants: Record<string, (column: number) => number> = {
      scattered: () => 16 * random() - 8,
      'in one extreme column': (column) => normal() + (column === 2 ? 1000 : 0),
      'in a clump of one high column': (column) => (column === 2 ? 7 + normal() / 10 : normal())
    }
    test.each(Object.keys(plants))('%s', async (way) => {
      const cells = <Cell>(make: (row: number) => Cell) => Array.from({ length: 5000 }, (_, row) => make(row))
      const table = tableOf({
        ...Object.fromEntries(
          [...'abcdef'].map((name, column) => [
            name,
            cells((row) => (row < 30 ? plants[way](column) : normal()))
          ])
        ),
        kind: cells(() => 'pqr'[Math.floor(3 * random())]),
        place: cells(() => 'wxyz'[Math.floor(4 * random())])
      })
      const top = await unusualRows(await find(table), table, unattended, 50)
      const planted = top.filter(({ row }) => row < 30)
      expect(planted.length).toBeGreaterThanOrEqual(27)
      if (way !== 'scattered')
        expect(new Set(planted.map(({ reasons: [{ feature, way }] }) => `${feature.name} ${way}`))).toEqual(
          new Set(['c high'])
        )
    })
  }
)

test('a row gets no support from itself: in the list, in its explanation, and when its own file is screened', async () => {
  const table = tableOf({
    x: [...Array.from({ length: 40 }, (_, row) => row / 40), 50],
    z: Array(41).fill(0)
  })
  const model = await find(table, { gamma: 5, features: ['x'] })
  const plain = await predictRows(model, table, allRows(41), unattended)
  expect((plain as ClassPredictions).scores![40]).toBeCloseTo(0, 1)

  const [first] = await unusualRows(model, table, unattended)
  expect([first.row, first.score, describeReasons(first.reasons)]).toEqual([
    40,
    expect.closeTo(1, 2),
    'x = 50 (high)'
  ])
  expect(explain(model, [50], { table })).toMatchObject({
    prediction: 'unusual',
    score: expect.closeTo(1, 2)
  })
  expect((withoutSelfInfluence(model, table, 0, plain) as ClassPredictions).scores![40]).toBeCloseTo(
    first.score,
    6
  )
  expect(withoutSelfInfluence(model, table, 1, plain)).toEqual(plain)
})

test('known cases judge the result, and change nothing in it', async () => {
  const table = sampleTable('pump-readings')
  const features = table.columns.slice(1, -1).map(({ name }) => name)
  const blind = await find(table, { features })
  const judged = await find(table, { features }, 'fault_found')
  expect(judged.svm).toEqual(blind.svm)
  const known = judged.fittedTarget.task === 'outliers' ? judged.fittedTarget.known! : null
  expect(known).toMatchObject({ mark: 'yes', rows: 1200, flagged: blind.svm.vectors.rows })
  expect(known!.found).toBeGreaterThan(0.9 * known!.cases)
  expect(known!.rocAuc).toBeGreaterThan(0.97)
  const report = await composeReport(
    { name: '', notes: '', model: judged },
    new Evaluator(table, judged, localEngine, unattended),
    unattended
  )
  expect(report).toMatch(/known cases \(fault_found = yes\).*The most unusual rows/s)
  await expect(find(table, { features: features.slice(2) }, 'speed_rpm')).rejects.toThrow(
    /classes|known cases/
  )
})

test('where many rows lie on the frontier, the threshold moves to flag only the share asked for', async () => {
  const table = sampleTable('breast-cancer')
  const features = table.columns.map(({ name }) => name).filter((name) => name !== 'diagnosis')
  const model = await find(table, { features, nu: 0.01 })
  expect(model).toMatchObject({ fittedTarget: { flagged: 6 }, warnings: [{ code: 'moved-threshold' }] })
  const crowded = await find(table, { features, nu: 0.01, ...model.warnings[0].remedies![0].change })
  expect(crowded).toMatchObject({ threshold: 0, warnings: [] })
  expect((await unusualRows(crowded, table, unattended)).length).toBeGreaterThan(14)
  expect(await unusualRows(model, table, unattended)).toEqual(
    await unusualRows(crowded, table, unattended, 6)
  )
})

test('what needs a target, or no distances, is refused by name', async () => {
  const complete = (given: object) =>
    completeSettings(sampleTable('iris'), { target: '', task: 'outliers', ...given }, unattended)
  await expect(complete({ kernel: 'linear' })).rejects.toThrow(/needs the RBF or the Laplace kernel/)
  await expect(complete({ holdout: 0.2 })).rejects.toThrow(/no holdout and no folds/)
  await expect(complete({ select: { method: 'top', count: 2 } })).rejects.toThrow(
    /no target to select features by/
  )
})
