// One battery of checks, run on every kind of model.
import { beforeAll, describe, expect, test } from 'vitest'
import { cancelled } from '#core/errors'
import { encodeRecords } from '#core/features/encode'
import { modelFacts } from '#core/pipeline/facts'
import type { Model } from '#core/pipeline/model'
import { predictRows } from '#core/pipeline/predict'
import { fit, sampleTable } from '#core/pipeline/testing/tables'
import type { FitSettings } from '#core/settings/settings'
import { computeScores } from '#core/svm/simd/scoring'
import { allRows } from '#core/table/table'
import type { Predictions } from '#core/tasks/predictions'
import { predictFromScores } from '#core/tasks/tasks'
import { unattended } from '#core/work'
import { decodeModelFile, encodeModelFile } from '#files/model-file/model-file'

const table = sampleTable('penguins')
const everyRow = allRows(table.rowCount)
const features = ['island', 'bill_length_mm', 'bill_depth_mm', 'flipper_length_mm']

const words = (['words', 'letters'] as const).map((kind) => ({ column: 'species', kind }))

const kinds: [string, string, Partial<FitSettings>][] = [
  ['RBF', 'sex', {}],
  ['linear by the dual', 'sex', { kernel: 'linear', solver: 'dual' }],
  ['linear by the primal', 'sex', { kernel: 'linear', solver: 'primal' }],
  ['polynomial', 'sex', { kernel: 'polynomial', scale: 'minmax' }],
  ['sigmoid', 'sex', { kernel: 'sigmoid', gamma: 0.02 }],
  ['hard margin', 'species', { cost: 'hard' }],
  ['weighted', 'sex', { classWeights: [{ name: 'male', weight: 3 }] }],
  ['with learnt scales', 'sex', { scaleRounds: 2, kernel: 'laplace' }],
  ['the learnt kernel', 'sex', { kernel: 'learnt', kernelSteps: 10, loss: 'squared', weightBy: 'year' }],
  ['the learnt kernel, for three classes', 'species', { kernel: 'learnt', kernelSteps: 10 }],
  [
    'the learnt kernel, on a basis',
    'body_mass_g',
    { kernel: 'learnt', kernelSteps: 10, loss: 'squared', basis: 50 }
  ],
  ['with probabilities', 'sex', { probability: true, classWeights: 'balanced' }],
  ['three classes', 'species', {}],
  ['three classes, linear, with probabilities', 'species', { kernel: 'linear', probability: true }],
  ['regression', 'body_mass_g', {}],
  ['linear regression by the primal', 'body_mass_g', { kernel: 'linear', solver: 'primal' }],
  ['Laplace', 'sex', { kernel: 'laplace' }],
  ['with ranges', 'body_mass_g', { interval: 0.9 }],
  ['ν', 'species', { nu: 0.2, probability: true }],
  ['ν, linear', 'sex', { nu: 0.6, kernel: 'linear' }],
  ['ν regression', 'body_mass_g', { nu: 0.3 }],
  ['with row weights', 'sex', { weightBy: 'body_mass_g', probability: true }],
  ['linear regression with row weights', 'body_mass_g', { weightBy: 'year', kernel: 'linear' }],
  ['with words', 'sex', { features: [...features, 'species'], transforms: words, kernel: 'linear' }],
  ['RBF regression with words', 'body_mass_g', { features: [...features, 'species'], transforms: words }],
  ['unusual rows', '', { task: 'outliers', holdout: 0, folds: 0 }],
  [
    'unusual rows by Laplace, with weights and known cases',
    'sex',
    { task: 'outliers', holdout: 0, folds: 0, kernel: 'laplace', weightBy: 'year' }
  ],
  ['with the squared loss, refitted', 'species', { loss: 'squared', refit: true }],
  [
    'with a number as codes',
    'species',
    { features: [...features, 'year'], transforms: [{ column: 'year', kind: 'levels' }] }
  ],
  ['on a basis', 'species', { basis: 30, loss: 'squared', probability: true }],
  [
    'regression on a basis, with words',
    'body_mass_g',
    { basis: 30, loss: 'squared', features: [...features, 'species'], transforms: words }
  ],
  ['on a sample', 'species', { sampleRows: 60 }]
]

function numbersOf(predictions: Predictions, row: number): number[] {
  if (predictions.task === 'regress') return [predictions.values[row]]
  const { labels, scores, votes, probabilities, classes } = predictions
  const share = (all: Float64Array | null) =>
    all ? [...all.subarray(row * classes.length, (row + 1) * classes.length)] : []
  return [labels[row], ...(scores ? [scores[row]] : []), ...share(votes), ...share(probabilities)]
}

describe.each(kinds)('%s', (_, target, own) => {
  const given = { features, holdout: 0.2, ...own }
  let model: Model
  let all: Predictions
  const score = (record: (string | number | null)[]) =>
    numbersOf(
      predictFromScores(
        model,
        computeScores(model.svm, encodeRecords(model.preparation, [[...record, 'Adelie']]))
      ),
      0
    )

  beforeAll(async () => {
    model = await fit(table, target, given)
    all = await predictRows(model, table, everyRow, unattended)
  })

  test('is certified', () => {
    expect(modelFacts(model).status.verdict).toBe(own.kernel === 'sigmoid' ? 'converged' : 'optimal')
  })

  test('reloads whole', async () => {
    const reloaded = decodeModelFile(encodeModelFile({ name: 'kind', notes: '', model }), 'kind').model
    expect(modelFacts(reloaded)).toEqual(modelFacts(model))
    expect(await predictRows(reloaded, table, everyRow, unattended)).toEqual(all)
  })

  test('scores one row as it does in a batch', async () => {
    for (const row of [0, 3, 200, 343]) {
      expect(numbersOf(await predictRows(model, table, Int32Array.of(row), unattended), 0)).toEqual(
        numbersOf(all, row)
      )
    }
  })

  test('reads a missing value as the training median', () => {
    const { median } = model.preparation.features[1] as { median: number }
    expect(score(['Dream', null, 18, 200])).toEqual(score(['Dream', median, 18, 200]))
  })

  test('scores an unseen level as none of the known ones', () => {
    const unseen = score(['Anvers', 45, 18, 200])
    expect(unseen.every(Number.isFinite)).toBe(true)
    expect(unseen).toEqual(score(['Elsewhere', 45, 18, 200]))
    expect(unseen).not.toEqual(score(['Dream', 45, 18, 200]))
  })

  test('gives probabilities only on request, and never contradicts them', () => {
    expect(all.task === 'classify' && all.probabilities !== null).toBe(Boolean(own.probability))
    if (all.task !== 'classify' || !all.probabilities) return
    const count = all.classes.length
    for (const row of everyRow) {
      const shares = [...all.probabilities!.subarray(row * count, (row + 1) * count)]
      expect(shares.reduce((sum, share) => sum + share)).toBeCloseTo(1, 12)
      const byThreshold = shares[1] >= model.threshold ? 1 : 0
      expect(all.labels[row]).toBe(count === 2 ? byThreshold : shares.indexOf(Math.max(...shares)))
    }
  })

  test('can be cancelled in the solver, and then fits the same again', async () => {
    // The clock is first read as the solver starts.
    let solving = false
    function now() {
      solving = true
      return 1
    }
    const work = {
      ...unattended,
      checkpoint: () => (solving ? Promise.reject(cancelled()) : Promise.resolve())
    }
    await expect(fit(table, target, given, { now }, work)).rejects.toMatchObject({ code: 'cancelled' })
    expect(await predictRows(await fit(table, target, given), table, everyRow, unattended)).toEqual(all)
  })
})
