import { describe, expect, test } from 'vitest'
import { crossValidate } from '../evaluate/cross-validation'
import { planOfModel } from '../evaluate/test-sets'
import { metrics } from '../tasks/metrics'
import { planFit } from './fit'
import type { FitSettings } from '../settings/settings'
import { fit, settingsFor, tableOf } from './testing/tables'
import { seededRandom } from '../numeric/random'
import { localEngine } from '../svm/parallel/local-engine'
import type { Table } from '../table/table'
import { unattended } from '../work'
import { featureCurve } from '../search/feature-curve'
import { permutationImportance } from '../explain/importance'
import { selectionMethods } from '../settings/selection'
import { heldOutFits } from '../explain/held-out-fits'

/** Columns x0, x1 … of uniform noise from −1 to 1, and whatever `more` makes of each row's. */
function drawn(
  rows: number,
  columns: number,
  more: Record<string, (x: number[], row: number) => number | string>
) {
  const random = seededRandom(11)
  const noise = Array.from({ length: rows }, () => Array.from({ length: columns }, () => 2 * random() - 1))
  return tableOf({
    ...Object.fromEntries(noise[0].map((_, column) => [`x${column}`, noise.map((x) => x[column])])),
    ...Object.fromEntries(Object.entries(more).map(([name, make]) => [name, noise.map(make)]))
  })
}

const kept = async (table: Table, given: Partial<FitSettings>) =>
  (await fit(table, 'y', given)).preparation.features.map(({ name }) => name)

function studyOf(table: Table, given: Partial<FitSettings> = {}) {
  return planFit(table, settingsFor(table, 'y', given), localEngine)
}

describe('selection', () => {
  test.each(selectionMethods)('%s keeps the columns that matter, in the table’s order', async (method) => {
    const table = drawn(300, 8, {
      side: (x) => (x[6] > 0 ? 'left' : 'right'),
      y: (x) => x[2] + (x[6] > 0 ? 1 : 0)
    })
    const features = ['x0', 'x1', 'x2', 'x3', 'x4', 'side']
    expect(await kept(table, { features, select: { method, count: 2 } })).toEqual(['x2', 'side'])
    expect(await kept(table, { features, kernel: 'linear', select: { method, count: 2 } })).toEqual([
      'x2',
      'side'
    ])
    expect(await kept(table, { features, select: { method, count: 99 } })).toEqual(features)
  })

  test('elimination finds two columns that only work together', async () => {
    const table = drawn(400, 8, { y: (x) => (x[1] * x[5] > 0 ? 'same' : 'opposite') })
    expect(await kept(table, { select: { method: 'eliminate', count: 2 } })).toEqual(['x1', 'x5'])
  })

  test.each(selectionMethods)(
    '%s among noise cross-validates at chance, though a choice made beforehand would not',
    async (method) => {
      const table = drawn(100, 500, { y: (_, row) => (row % 2 ? 'p' : 'q') })
      const accuracy = async (given: Partial<FitSettings>) => {
        const context = studyOf(table, given)
        const { tested } = await crossValidate(context, context.trainingRows, context.settings, unattended)
        return tested && metrics.accuracy.compute(tested)
      }
      const select = { method, count: 20 }
      expect(await accuracy({ select })).toBeLessThan(0.64)
      expect(await accuracy({ features: await kept(table, { select }) })).toBeGreaterThan(0.7)
    }
  )

  test('the curve’s points are the cross-validated scores of those selections, and it suggests the fewest that will do', async () => {
    const context = studyOf(drawn(240, 6, { y: (x) => (x[1] + x[4] > 0 ? 'up' : 'down') }))
    const curve = await featureCurve(context, { method: 'top', metric: 'accuracy' }, unattended)
    expect(curve.points.map(({ count }) => count)).toEqual([1, 2, 3, 4, 5, 6])
    expect([curve.suggested, curve.ranking.slice(0, 2).sort()]).toEqual([2, ['x1', 'x4']])
    const { tested } = await crossValidate(
      context,
      context.trainingRows,
      { ...context.settings, select: { method: 'top', count: 3 } },
      unattended
    )
    expect(curve.points[2].metricValue).toBe(tested && metrics.accuracy.compute(tested))
  })
})

describe('permutation importance', () => {
  async function importanceOf(table: Table, given: Partial<FitSettings>, metric: 'accuracy' | 'rmse') {
    const model = await fit(table, 'y', given)
    const plan = planOfModel(table, model, localEngine)
    const options = { metric, seed: 1, names: model.settings.features, everyFeature: false }
    return permutationImportance(
      { table, target: plan.target },
      await heldOutFits(plan, model, unattended),
      options,
      unattended
    )
  }

  test('is, for an exact linear relation, the weight times √2 deviations', async () => {
    const table = drawn(1500, 3, { y: (x) => 3 * x[0] + x[1] })
    const { features, rows } = await importanceOf(
      table,
      { kernel: 'linear', holdout: 0.8, epsilon: 0.001 },
      'rmse'
    )
    expect([rows, features.map(({ name }) => name)]).toEqual([1200, ['x0', 'x1', 'x2']])
    features.forEach(({ loss }, place) =>
      expect(Math.abs(loss - [3, 1, 0][place] * Math.sqrt(2 / 3))).toBeLessThan(0.08)
    )
    expect(features[0].spread).toBeGreaterThan(0)
    expect(features[0].spread).toBeLessThan(0.1)
  })

  test('shuffles a category as one column', async () => {
    const level = (_: number[], row: number) => 'abcd'[row % 4]
    const { features } = await importanceOf(drawn(400, 2, { level, y: level }), { holdout: 0.5 }, 'accuracy')
    expect(features.map(({ name }) => name).sort()).toEqual(['level', 'x0', 'x1'])
    expect(features[0]).toMatchObject({ name: 'level', loss: expect.closeTo(0.75, 1) })
  })

  test.each([
    { holdout: 0, folds: 0 },
    { holdout: 0.2, refit: true }
  ])('gives no credit for rows learnt by heart, with %o', async (given) => {
    const table = drawn(200, 4, { y: (_, row) => (row % 2 ? 'p' : 'q') })
    const { score, features } = await importanceOf(table, { ...given, cost: 100, gamma: 5 }, 'accuracy')
    expect(score).toBeLessThan(0.62)
    expect(features[0].loss).toBeLessThan(0.12)
  })
})
