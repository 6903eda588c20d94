import { describe, expect, test } from 'vitest'
import { describeFinding } from '#presentation/findings'
import { seededRandom } from '../numeric/random'
import { columnOf, fit, noisyTable, sampleTable, tableOf } from '../pipeline/testing/tables'
import { cellAt, columnNamed, type Table } from '../table/table'
import { takeRows } from '../table/take-rows'
import { unattended } from '../work'
import { tableFindings, targetFindings } from './findings'
import { each, trainingFor } from './testing/rows'

const leakageFinding = async (table: Table, target: string, holdout = 0.2, seed = 1) =>
  (await targetFindings(trainingFor(table, target, holdout, seed), unattended)).find(
    ({ code }) => code === 'leakage'
  )

function withColumn(
  table: Table,
  from: string,
  make: (cell: any, row: number) => string | number | null
): Table {
  const source = columnNamed(table, from)
  return {
    ...table,
    columns: [
      ...table.columns,
      columnOf(
        'leak',
        each(table.rowCount, (row) => make(cellAt(source, row), row))
      )
    ]
  }
}

describe('a column that gives the target away', () => {
  const random = seededRandom(9)
  const leaks: [string, (yes: boolean, row: number) => string | number | null][] = [
    ['a recoding', (yes) => (yes ? 'closed' : 'open')],
    ['a recoding with mistakes', (yes, row) => (yes === (row % 70 === 3) ? 0 : 1)],
    ['a finer recoding', (yes, row) => `${yes} ${row % 3}`],
    ['a score made from it', (yes) => (yes ? 1 : 0) + 0.5 * random()],
    ['an amount that only one class has', (yes) => (yes ? 10 + 100 * random() : 0)],
    ['a value that only one class has', (yes) => (yes ? random() : null)],
    ['a value that much of one class has', (yes) => (yes && random() < 0.8 ? random() : null)]
  ]

  test.each(leaks)('is found in %s, at any size and balance', async (_, make) => {
    for (const table of [noisyTable(150, 0.2), noisyTable(5000, 0.2, (row) => row % 50 === 1)]) {
      expect(
        (
          await leakageFinding(
            withColumn(table, 'y', (cell, row) => make(cell === 'yes', row)),
            'y'
          )
        )?.columns
      ).toEqual(['leak'])
    }
  })

  test('is found through missing values that mark one class of three', async () => {
    const found = await leakageFinding(
      withColumn(sampleTable('iris'), 'species', (cell) => (cell === 'virginica' ? null : random())),
      'species'
    )
    expect(describeFinding(found!)).toContain(
      'away: it is empty in 100% of the training rows of “virginica”, and in 0% of the others'
    )
  })

  test('is found for a numeric target, however it was transformed', async () => {
    const table = withColumn(sampleTable('concrete'), 'compressive_strength', Math.log)
    expect((await leakageFinding(table, 'compressive_strength'))?.columns).toEqual(['leak'])
  })

  test('is not a merely strong feature', async () => {
    const iris = sampleTable('iris')
    const cases: [Table, string][] = [
      [iris, 'species'],
      [takeRows(iris, Int32Array.from(each(100, (row) => row))), 'species'],
      [iris, iris.columns[3].name],
      [sampleTable('iris-sepals'), 'kind'],
      [sampleTable('penguins'), 'species'],
      [sampleTable('breast-cancer'), 'diagnosis'],
      [noisyTable(1000, 0.9), 'y'],
      [
        withColumn(
          noisyTable(400, 0, (row) => row % 40 > 0),
          'y',
          () => (random() < 0.3 ? null : random())
        ),
        'y'
      ]
    ]
    for (const [table, target] of cases)
      for (const seed of [1, 2, 3, 4, 5])
        expect(await leakageFinding(table, target, 0.1 * (seed - 1), seed)).toBeUndefined()
  })

  test('warns a fit that uses it, and the remedy clears the warning', async () => {
    const table = withColumn(noisyTable(100, 0.3), 'y', (cell) => cell.toUpperCase())
    const warning = (await fit(table, 'y')).warnings.find(({ code }) => code === 'give-away')
    expect(warning?.remedies).toEqual([{ label: 'Leave it out', change: { features: ['a', 'b'] } }])
    expect(
      (await fit(table, 'y', warning?.remedies?.[0].change)).warnings.map(({ code }) => code)
    ).not.toContain('give-away')
  })

  test('is judged anew for another target', async () => {
    const table = withColumn(noisyTable(100, 0.3), 'y', (cell) => cell.toUpperCase())
    expect(await leakageFinding(table, 'y', 0)).toBeDefined()
    expect(await leakageFinding(table, 'b', 0)).toBeUndefined()
  })
})

test('a table’s findings name their columns and rows', async () => {
  const table = tableOf({
    id: each(20, (row) => 100 + row),
    size: each(20, (row) => (row >= 18 ? -0 : row)),
    same: each(20, () => 'x'),
    rarely: each(20, (row) => (row % 4 === 1 ? row : null))
  })
  const findings = await tableFindings(table, unattended)
  expect(findings.map(({ code, columns }) => [code, columns])).toEqual([
    ['duplicates', undefined],
    ['mostly-empty', ['rarely']],
    ['identifier', ['id']],
    ['constant', ['same']]
  ])
  expect([[...findings[0].rows!], [...findings[0].removableRows!]]).toEqual([
    [0, 18, 19],
    [18, 19]
  ])
  expect(describeFinding(findings[0])).toMatch(/^2 rows duplicate an earlier one \(10.0%\), apart from “id”/)
  expect(await tableFindings(sampleTable('breast-cancer'), unattended)).toEqual([])
})

test('rare classes and rows without a target lead to their rows', async () => {
  const table = tableOf({
    x: each(100, Math.sin),
    y: each(100, (row) => (row < 3 ? 'odd' : row === 50 ? null : 'ab'[row % 2]))
  })
  const findings = await targetFindings(trainingFor(table, 'y'), unattended)
  expect(findings.map(({ code, rows }) => [code, [...rows!]])).toEqual([
    ['rare-classes', [0, 1, 2]],
    ['no-target', [50]]
  ])
})
