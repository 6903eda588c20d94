// RECIPE_RUNS and RECIPE_SEED give a longer run, or another.
import { describe, expect, test } from 'vitest'
import { withFormulas } from '#core/formulas/compute'
import { fit } from '#core/pipeline/testing/tables'
import { type Column, hasLevels, type Table } from '#core/table/table'
import { decodeModelFile, encodeModelFile } from '../model-file/model-file'
import { newRows, training } from '../testing/export-cases'
import { randomRecipe } from '../testing/random-recipes'
import { expectOnnxAgrees, expectSqlAgrees } from '../testing/run-exports'

const RUNS = Number(process.env.RECIPE_RUNS ?? 20)
const SEED = Number(process.env.RECIPE_SEED ?? 1)

/** Changes the cells of these rows, except for the target's classes, which decide the split. */
function scrambled(table: Table, rows: Int32Array, target: string): Table {
  const columns = table.columns.map((column): Column => {
    if (!hasLevels(column))
      return {
        ...column,
        values: column.values.map((value, row) => (rows.includes(row) ? (value || 1) + 77 : value))
      }
    if (column.name === target) return column
    const codes = column.codes.map((code, row) =>
      rows.includes(row) ? (row % 2 ? column.levels.length : 0) : code
    )
    return { ...column, codes, levels: [...column.levels, 'only held out'] }
  })
  return { ...table, columns }
}

describe.each(Array.from({ length: RUNS }, (_, run) => run))('random recipe %i', (run) => {
  const { formulas, table, target, settings } = randomRecipe(SEED, run)

  test('Margin, ONNX and SQL agree on raw rows with missing values', async () => {
    const fitted = await fit(table, target, settings)
    const { model } = decodeModelFile(encodeModelFile({ name: '', notes: '', model: fitted }), 'test')
    await expectSqlAgrees(model, newRows)
    await expectOnnxAgrees(model)
  })

  test('the held-out rows change nothing that is learnt', async () => {
    const model = await fit(table, target, settings)
    const changed = withFormulas(scrambled(training, model.data.holdoutRows, target), formulas)
    const other = await fit(changed, target, settings)
    expect(other.data.fingerprint).not.toBe(model.data.fingerprint)
    expect(other.preparation).toEqual(model.preparation)
    expect(other.fittedTarget).toEqual(model.fittedTarget)
    expect(other.svm.vectors).toEqual(model.svm.vectors)
  })
})
