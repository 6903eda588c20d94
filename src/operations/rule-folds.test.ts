import { expect, test } from 'vitest'
import { otherFolds } from '#core/pipeline/rule-folds'
import { noisyTable, settingsFor, tableOf } from '#core/pipeline/testing/tables'
import type { FoldFit } from '#core/pipeline/folds'
import type { FitSettings } from '#core/settings/settings'
import { foldSplits } from '#core/splits/split'
import type { Engine } from '#core/svm/engine'
import { localEngine } from '#core/svm/parallel/local-engine'
import { allRows, type Table } from '#core/table/table'
import { unattended } from '#core/work'
import { Evaluator } from './evaluate'
import { trainModel } from './train'

/** Counts the fits that a model and its scores take. */
async function countFits(table: Table, target: string, changes: Partial<FitSettings>) {
  let count = 0
  const engine: Engine = {
    ...localEngine,
    train(...request) {
      count++
      return localEngine.train(...request)
    },
    sweep(sweeps, ...rest) {
      count += sweeps.length
      return localEngine.sweep(sweeps, ...rest)
    }
  }
  const settings = settingsFor(table, target, { holdout: 0.2, refit: true, kernel: 'linear', ...changes })
  const model = await trainModel({ name: 'test', table }, settings, { engine, work: unattended })
  const scores = await new Evaluator(table, model, engine, unattended).evaluations()
  expect(scores.crossValidation).not.toBeNull()
  return count
}

test('probabilities and intervals take no fit beyond those of the scores', async () => {
  const table = noisyTable(2200, 0.5)
  const plainCount = await countFits(table, 'y', {})
  expect(plainCount).toBe(7)
  expect(await countFits(table, 'y', { probability: true })).toBe(plainCount)
  expect(await countFits(table, 'y', { probability: true, cost: 2, refit: false })).toBe(plainCount - 1)
  expect(await countFits(table, 'a', { task: 'regress', interval: 0.9 })).toBe(plainCount)
})

test.each([
  [
    { by: 'random' },
    [
      [1, 2, 3, 4],
      [0, 2, 3, 4],
      [0, 1, 3, 4],
      [0, 1, 2, 4],
      [0, 1, 2, 3]
    ]
  ],
  [{ by: 'time', column: 'day' }, [undefined, undefined, undefined, [0, 1, 2], [0, 1, 2, 3]]]
] as const)('a fold’s rule sees only rows that the fold was trained on (%j)', async (split, expected) => {
  const table = tableOf({ day: Array.from(allRows(120)) })
  const rows = allRows(120)
  const splits = foldSplits(table, { rows }, rows, { split, folds: 5, holdout: 0, seed: 0 })
  const fits = splits.map((_, fold) => ({ fold }) as FoldFit)
  const used = await Promise.all(splits.map((_, fold) => otherFolds({ splits, fits }, fold)?.(unattended)))
  expect(used.map((folds) => folds?.fits.map(({ fold }) => fold))).toEqual(expected)
})
