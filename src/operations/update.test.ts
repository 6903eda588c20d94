import { describe, expect, test } from 'vitest'
import { seededRandom } from '#core/numeric/random'
import type { ReadOptions } from '#core/table/read-options'
import { firstRows, type Table } from '#core/table/table'
import { appendRows } from '#core/update/append'
import { changesBetween } from '#core/update/changes'
import { mergeRows } from '#core/update/merge'
import { adviseUpdate } from '#core/update/modes'
import { retypedColumns } from '#core/update/retype'
import { unattended } from '#core/work'
import { bytesSource } from '#files/read/bytes/source'
import { readTable } from '#files/read/read-table'
import { describeUpdateModes } from '#presentation/changes'

type Row = (string | number)[]

const HEADER = 'id,age,spend,plan,left'

async function tableOf(rows: Row[], header = HEADER, options: ReadOptions = {}): Promise<Table> {
  const text = [header, ...rows.map((row) => row.join())].join('\n')
  return (await readTable(bytesSource('rows.csv', Buffer.from(text)), options, unattended)).table
}

function customers(count: number, seed: number, firstId = 1): Row[] {
  const random = seededRandom(seed)
  return Array.from({ length: count }, (_, at) => [
    firstId + at,
    18 + Math.floor(60 * random()),
    Math.round(100_000 * random()) / 100,
    random() < 0.5 ? 'monthly' : 'yearly',
    random() < 0.3 ? 'yes' : 'no'
  ])
}

const renumbered = (rows: Row[]): Row[] => rows.map((row, at) => row.with(0, at + 1))
const withSpendCorrected = (rows: Row[], ids: number[]): Row[] =>
  rows.map((row) => (ids.includes(row[0] as number) ? row.with(2, 0.5) : row))

async function compared(dataset: Row[], file: Row[], header = HEADER) {
  const before = await tableOf(dataset, header)
  const after = await tableOf(file, header)
  const changes = changesBetween(before, after)
  return { before, after, rows: changes.rows, advice: adviseUpdate(changes) }
}

const may = customers(600, 1)
const june = customers(150, 2, 601)

describe('the way that is chosen for the user', () => {
  test('adds next month’s rows, also from a file that repeats all the old ones', async () => {
    expect((await compared(may, june)).advice.mode).toBe('add')
    const { advice, rows } = await compared(may, [...may, ...june])
    expect([advice.mode, rows.alreadyPresent]).toEqual(['add', 600])
  })

  test('is none for a file that was added already, and each way says what it would leave', async () => {
    const { advice, rows } = await compared([...may, ...june], june)
    expect(advice).toEqual({ mode: null, warning: 'already-added' })
    expect(describeUpdateModes(rows).map(({ effect }) => effect)).toEqual([
      'There are no rows to add.',
      'Removes 600 of the dataset’s 750 rows, and keeps only what the file has. The dataset will have 150 rows.'
    ])
  })

  test('is none for a file that was added already, though single rows can be equal by chance', async () => {
    const answers = (rows: Row[]): Row[] => rows.map((row) => row.slice(3))
    const again = await compared(answers([...may, ...june]), answers(june), 'plan,left')
    expect([again.rows.alreadyPresent, again.advice.warning]).toEqual([null, 'already-added'])
    expect((await compared(answers(may), answers(june), 'plan,left')).advice.mode).toBe('add')
  })

  test.each(['a,b,c,d,e', 'id,b,c,d,e', 'id,age,c,d,e'])(
    'is none for a file of the columns %s',
    async (header) => {
      const changes = changesBetween(await tableOf(may), await tableOf(june, header))
      expect(adviseUpdate(changes)).toEqual({ mode: null, warning: 'other-table' })
      expect(changesBetween(await tableOf(may), await tableOf(may, header)).rows.alreadyPresent).toBeNull()
    }
  )

  test('is none for a file of changed rows alone, which may be corrections or further records', async () => {
    const file = may.filter((_, at) => at % 50 === 7).map((row) => row.with(2, 0.5))
    expect((await compared(may, file)).advice).toEqual({ mode: null, warning: 'unclear-changes' })
  })

  test.each([
    ['2024-05-31', '2024-06-30'],
    ['May', 'June']
  ])('adds the same customers’ rows of %s and %s', async (first, second) => {
    const inPeriod = (period: string): Row[] => may.map((row) => [...row, period])
    expect((await compared(inPeriod(first), inPeriod(second), `${HEADER},period`)).advice.mode).toBe('add')
  })
})

describe('the numbers 1, 2, 3…', () => {
  test('are identifiers where the rows bear that out, so corrected rows are corrected in place', async () => {
    const file = withSpendCorrected([...may, ...june], [1, 17, 600])
    const { before, after, rows, advice } = await compared(may, file)
    expect(rows).toMatchObject({
      alreadyPresent: 597,
      altered: { column: 'id', count: 3, changedColumns: ['spend'] }
    })
    expect(advice.mode).toBe('merge')
    expect(firstRows(mergeRows(before, after), 999)).toEqual(file)
  })

  test('are identifiers where one column is corrected in every row', async () => {
    const { rows, advice } = await compared(
      may,
      may.map((row) => row.with(2, 0.5))
    )
    expect([rows.altered?.count, advice.mode]).toEqual([600, null])
  })

  test.each([2, 3, 4, 5, 6])('only count rows where they start again, with seed %i', async (seed) => {
    const byPlan = (rows: Row[]): Row[] =>
      renumbered(rows.toSorted((a, b) => String(a[3]).localeCompare(String(b[3]))))
    const next = customers(150 * (seed - 1), seed)
    const withHoles = may.filter((_, at) => at % 9 !== 4)
    for (const [dataset, file] of [
      [may, next],
      [byPlan(may), byPlan(next)],
      [withHoles, next]
    ]) {
      const { rows, advice } = await compared(dataset, file)
      expect([rows.alreadyPresent, rows.altered, advice.mode]).toEqual([0, null, 'add'])
    }
  })

  test('only count rows where a deleted row has moved the later ones up', async () => {
    const { rows, advice } = await compared(may, renumbered([...may.toSpliced(590, 1), ...june]))
    expect([rows.alreadyPresent, rows.altered, advice.mode]).toEqual([599, null, 'add'])
  })

  test('do not hide a repeated row in the third month', async () => {
    const july = renumbered([...june.slice(100), ...customers(80, 3)])
    expect((await compared([...may, ...renumbered(june)], july)).rows.alreadyPresent).toBe(50)
  })
})

test('a correction leaves the columns that its file lacks, and the rows that it lacks', async () => {
  const before = await tableOf(may)
  const file = withSpendCorrected([...may.slice(10), june[0]], [11]).map((row) => row.slice(0, 4))
  const merged = firstRows(mergeRows(before, await tableOf(file, 'id,age,spend,plan')), 999)
  expect(merged).toEqual([...withSpendCorrected(may, [11]), [...june[0].slice(0, 4), null]])
})

test('numbers that become categories are stacked as they were written', async () => {
  const asCategory: ReadOptions = { columns: [{ name: 'size', type: 'category' }] }
  const rows = [
    [1.5, 1],
    [2, 2]
  ]
  const original = await tableOf(rows, 'size,x')
  const file = await tableOf(
    [
      ['1.50', 3],
      ['large', 4]
    ],
    'size,x',
    asCategory
  )
  expect(retypedColumns(original, file)).toEqual(asCategory.columns)
  const before = await tableOf(rows, 'size,x', asCategory)
  expect(firstRows(appendRows([before, file]), 9).map(([size]) => size)).toEqual([
    '1.5',
    '2',
    '1.50',
    'large'
  ])
})
