import { describe, expect, test, vi } from 'vitest'
import { featureShares, learntCurveOf } from '#core/explain/learnt-features'
import { seededRandom } from '#core/numeric/random'
import { modelFacts } from '#core/pipeline/facts'
import { evaluateModel, fit, tableOf } from '#core/pipeline/testing/tables'
import type { FitSettings } from '#core/settings/settings'
import { localEngine } from '#core/svm/parallel/local-engine'
import { hasLevels, type Table } from '#core/table/table'
import { unattended } from '#core/work'
import { kernelFormula } from '#presentation/model'
import { completeSettings } from './complete-settings'

const random = seededRandom(3)
const ROWS = 500
const each = <Value>(make: (row: number) => Value) => Array.from({ length: ROWS }, (_, row) => make(row))
const uniform = () => each(() => 4 * random() - 2)

// Two columns matter only together, one has a step, one level adds 3, and three columns are noise.
const a = uniform()
const b = uniform()
const step = uniform()
const shop = each(() => 'pqr'[Math.floor(3 * random())])
const y = each(
  (row) => a[row] * b[row] + (step[row] > 0.5 ? 2 : 0) + (shop[row] === 'q' ? 3 : 0) + 0.3 * random()
)
const patchy = uniform().map((value) => (value > 1.5 ? null : value))
const table = tableOf({ a, b, step, shop, noise: uniform(), more: uniform(), patchy, y })

async function settingsFor(source: Table, choices: Partial<FitSettings> = {}) {
  const all = { target: 'y', kernel: 'learnt', folds: 0, refit: false, ...choices } as const
  return (await completeSettings(source, all, unattended)).settings
}
const settings = await settingsFor(table)
const model = await fit(table, 'y', settings)

describe('the learnt kernel', () => {
  test('has defaults of its own, which a choice overrides', async () => {
    const kindsOf = ({ transforms }: FitSettings, name: string) =>
      transforms.filter(({ column }) => column === name).map(({ kind }) => kind)
    expect(settings).toMatchObject({ loss: 'squared', cost: 1, epsilon: 0.01 })
    expect([kindsOf(settings, 'a'), kindsOf(settings, 'patchy')]).toEqual([
      ['clip', 'rank'],
      ['clip', 'rank', 'gaps']
    ])
    const chosen = await settingsFor(table, { epsilon: 0.2, transforms: [{ column: 'a', kind: 'value' }] })
    expect([chosen.epsilon, kindsOf(chosen, 'a'), kindsOf(chosen, 'b')]).toEqual([
      0.2,
      ['value'],
      ['clip', 'rank']
    ])
  })

  test('gives a certified model with under half the error of the RBF kernel', async () => {
    const errorOf = async (fitted) => (await evaluateModel(table, fitted)).scores.holdout!.rmse!
    const plain = await fit(table, 'y', await settingsFor(table, { kernel: 'rbf', cost: 10 }))
    expect(modelFacts(model).status.verdict).toBe('optimal')
    expect(await errorOf(model)).toBeLessThan(0.5 * (await errorOf(plain)))
  })

  test('is written with all three of its radial terms', () => {
    expect(kernelFormula(model.svm.kernel).match(/exp\(/g)).toHaveLength(3)
  })

  test('shows which features count', () => {
    const shares = featureShares(model)!
    expect(new Set(shares.slice(0, 4).map(({ name }) => name))).toEqual(new Set(['a', 'b', 'step', 'shop']))
    expect(shares[3].share).toBeGreaterThan(0.1)
    expect(shares[4].share).toBeLessThan(0.02)
  })

  test('shows a step in its feature’s curve, in the target’s units', () => {
    const curve = learntCurveOf(model, 'step', 0)
    const points = curve?.type === 'number' ? curve.points : []
    const valueAt = (x: number) => points.find((point) => point.x >= x)!.y
    expect(valueAt(0.8) - valueAt(0.2)).toBeCloseTo(2, 0)
    expect(valueAt(0.2) - valueAt(-1.5)).toBeCloseTo(0, 0)
  })

  test('learns nothing from the held-out rows', async () => {
    const heldOut = new Set(model.data.holdoutRows)
    const columns = table.columns.map((column) =>
      hasLevels(column)
        ? column
        : { ...column, values: column.values.map((value, row) => (heldOut.has(row) ? -value : value)) }
    )
    expect((await fit({ ...table, columns }, 'y', settings)).svm).toEqual(model.svm)
  })

  test('is not learnt again when C moves, but is for other rows', async () => {
    const learning = vi.spyOn(localEngine, 'learnKernels')
    const moved = await fit(table, 'y', { ...settings, cost: 3 }, { startFrom: model })
    expect(moved.svm.kernel).toEqual(model.svm.kernel)
    expect(learning).not.toHaveBeenCalled()
    const other = await fit(table, 'y', { ...settings, seed: 9, kernelSteps: 5 }, { startFrom: model })
    expect(other.svm.kernel).not.toEqual(model.svm.kernel)
    expect(learning).toHaveBeenCalledOnce()
    learning.mockRestore()
  })

  test('refuses free text, and says what to do', async () => {
    const words = { ...settings, transforms: [{ column: 'shop', kind: 'words' as const }] }
    await expect(fit(table, 'y', words)).rejects.toThrow(/cannot read free text/)
  })
})
