// One battery of checks, run on every kind of feature.
import { beforeAll, describe, expect, test } from 'vitest'
import { axisEncoder, encodeRecords, encodeRows } from '#core/features/encode'
import { scalings } from '#core/features/feature-kind'
import { decodeCell, type Feature, type FeatureValue, sourceColumns } from '#core/features/preparation'
import type { Transform, TransformKind } from '#core/features/transform'
import { matrixRow } from '#core/numeric/matrix'
import type { Model } from '#core/pipeline/model'
import { allRows, cellAt, columnNamed, hasLevels, isMissing } from '#core/table/table'
import { decodeModelFile, encodeModelFile } from '../model-file/model-file'
import { awkward, fitCase, newRows, training } from '../testing/export-cases'
import { expectOnnxAgrees, expectSqlAgrees } from '../testing/run-exports'

/** A new kind does not compile until it has a case. Each stands behind another feature, away from column 0. */
const kinds: Record<Feature['type'], string[]> = {
  number: ['shop', awkward.number],
  date: [awkward.category, 'day'],
  category: ['score', awkward.category]
}
const cases = Object.entries(kinds).flatMap(([type, features]) =>
  scalings.map((scale) => ({ type, features, scale }))
)

describe.each(cases)('a $type, with the scaling “$scale”', ({ type, features, scale }) => {
  let model: Model
  let feature: Feature
  beforeAll(async () => {
    model = await fitCase('amount', { features, scale, cost: 10, gamma: 0.3 })
    feature = model.preparation.features[1]
    expect(feature.type).toBe(type)
  })

  test('is prepared alike from a table and from records', () => {
    const rows = allRows(newRows.rowCount)
    const columns = sourceColumns(model.preparation).map(({ name }) => columnNamed(newRows, name))
    const records = Array.from(rows, (row): FeatureValue[] =>
      columns.map((column) => (hasLevels(column) ? cellAt(column, row) : column.values[row]))
    )
    expect(encodeRecords(model.preparation, records)).toEqual(encodeRows(model.preparation, newRows, rows))
  })

  test('decodes to the user’s cells, and is prepared alike from its axis', () => {
    const column = columnNamed(training, feature.name)
    const rows = allRows(training.rowCount).filter((row) => !isMissing(column, row))
    const matrix = encodeRows(model.preparation, training, rows)
    const encode = axisEncoder(feature)
    rows.forEach((row, at) => {
      expect(decodeCell(feature, matrixRow(matrix, at))).toBe(cellAt(column, row))
      const prepared = matrixRow(matrix, at).subarray(feature.start)
      const fromAxis = new Float64Array(prepared.length)
      encode(hasLevels(column) ? prepared.indexOf(1) : column.values[row], fromAxis, 0)
      expect(fromAxis).toEqual(prepared)
    })
  })

  test('SQLite gives Margin’s predictions', () => expectSqlAgrees(model, newRows))

  test('onnxruntime gives Margin’s predictions', () => expectOnnxAgrees(model))
})

/** A new transform does not compile until it has a case. */
const transformCases: Record<TransformKind, Transform> = {
  value: { column: awkward.number, kind: 'value' },
  log: { column: awkward.number, kind: 'log' },
  clip: { column: awkward.number, kind: 'clip' },
  rank: { column: awkward.number, kind: 'rank' },
  ramps: { column: awkward.number, kind: 'ramps', knots: 5 },
  gaps: { column: awkward.number, kind: 'gaps' },
  trend: { column: 'day', kind: 'trend' },
  weekday: { column: 'day', kind: 'weekday' },
  month: { column: 'day', kind: 'month' },
  hour: { column: 'day', kind: 'hour' },
  levels: { column: 'shop', kind: 'levels' },
  merge: { column: 'shop', kind: 'merge', groups: [['shop 1', 'shop 129', 'no such shop']] },
  order: { column: awkward.category, kind: 'order', levels: ['c:\\new', 'unseen', `d'Or`] },
  means: { column: 'shop', kind: 'means' }
}
const everyTransform = Object.values(transformCases)

describe.each([
  ['two', 'rbf', []],
  ['five', 'linear', []],
  [
    'amount',
    'polynomial',
    [
      { column: 'amount', kind: 'log' },
      { column: 'score', kind: 'log' }
    ]
  ]
] as [string, 'rbf', Transform[]][])('every transform at once, for “%s”', (target, kernel, more) => {
  let model: Model
  beforeAll(async () => {
    const fitted = await fitCase(target, { kernel, transforms: [...everyTransform, ...more] })
    model = decodeModelFile(encodeModelFile({ name: '', notes: '', model: fitted }), 'test').model
    expect(model.preparation).toEqual(fitted.preparation)
  })

  test('SQLite gives Margin’s predictions', () => expectSqlAgrees(model, newRows))

  test('onnxruntime gives Margin’s predictions', () => expectOnnxAgrees(model))
})
