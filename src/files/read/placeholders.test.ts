// Cells among numbers that stand for something else, and a last row that is called Total.
import { describe, expect, test } from 'vitest'
import { sheetRows, workbookOf } from './testing/archives'
import { columnOf, read, repeat } from './testing/read'

const between = (low: number, high: number) => repeat(60, (k) => Math.round(low + (k * (high - low)) / 59))
const thrice = <Cell>(cell: Cell) => [cell, cell, cell]
const named = (name: string, cells: (string | number)[]) => columnOf(cells.map(String)).replace('x', name)

describe('a code for no value', () => {
  test.each([
    [between(20, 80), [-999]],
    [between(20, 80), [9999]],
    [between(18, 90), [999]],
    [between(1, 5), [97, 98, 99]],
    [between(1, 5), [888888, 999999]],
    [between(1, 5), [-999, 999]],
    [between(10, 30), [999.9]],
    [between(-20, 40), [-9999, -999]],
    [between(0, 200_000), [-999]],
    [between(-300, 50_000), thrice(-999)],
    [between(120, 420), thrice(999)],
    [between(1, 5), thrice(-9)],
    [between(40, 62), thrice(-200)]
  ])('case %# is missing, and can be kept', async (values, codes) => {
    const text = named('x', [...values, ...codes])
    const result = await read(text)
    expect(result.first).toEqual([...values, ...codes.map(() => null)])
    expect(result.table.columns[0].gaps).toEqual([...new Set(codes)].map(String))
    const kept = await read(text, result.remedy('missing-codes'))
    expect([kept.first, kept.codes]).toEqual([[...values, ...codes], []])
  })

  test.each([
    ['x', [...between(100, 1500), ...thrice(999)]],
    ['x', [...between(50, 800), ...thrice(999)]],
    ['x', repeat(60, (k) => [9, 19, 29, 49, 999][k % 5])],
    ['price', [...between(5, 120), 999]],
    ['x', [...between(18, 60), ...thrice(99)]],
    ['age', [...between(18, 30), 99]],
    ['x', [...between(0, 12), ...thrice(-1)]],
    ['x', [...between(-5000, 5000), -999]],
    ['x', [...between(0, 3), 44]],
    ['x', [...repeat(200, () => 0), ...between(1000, 41_000), ...thrice(99_999)]],
    ['x', [...between(0, 27), ...repeat(500, () => 999)]]
  ])('case %# is a number', async (name, values) => {
    expect((await read(named(name, values))).first).toEqual(values)
  })

  test('a currency sign or a limit makes it a number', async () => {
    expect((await read(named('x', ['$5', '$7', '$12', '$9999']))).first.at(-1)).toBe(9999)
    expect((await read(named('x', [5, 7, 12, '>999']))).first.at(-1)).toBe(999)
  })
})

describe('a value past a limit', () => {
  test('is the limit, however it is written', async () => {
    const text = named('x', ['<0.5', '3.2', '>120', '≥ 70', '>=70', '<= 1', '≤-2', '> 1,200.5'])
    expect(await read(text)).toMatchObject({
      first: [0.5, 3.2, 120, 70, 70, 1, -2, 1200.5],
      codes: ['limits']
    })
  })

  test('may fill nearly all of a column, and all of the first row', async () => {
    const rows = repeat(3000, (k) => (k % 100 === 99 ? '1,5;2,5' : '<0,5;<0,1'))
    const result = await read(['a;b', ...rows].join('\n'))
    expect([result.rows.length, result.rows[0], result.rows[99]]).toEqual([3000, [0.5, 0.1], [1.5, 2.5]])
    expect((await read('a,b\n<0.5,<0.1\n1.5,2\n2.5,3\n3.5,4')).rows).toHaveLength(4)
  })

  test.each([[['<18', '18-25', '>65']], [['<=50', '>50']], [['<5', '5', '>5']], [['0', '1-5', '>5']]])(
    'the bands %j stay a category, without a warning',
    async (bands) => {
      const cells = repeat(60, (k) => bands[k % bands.length])
      expect(await read(named('x', cells))).toMatchObject({ first: cells, codes: [] })
    }
  )

  test('bands may name columns', async () => {
    expect((await read('town,<18,>65\nAyr,1,2\nEly,3,4\nRye,5,6')).names).toEqual(['town', '<18', '>65'])
  })
})

describe('a dash', () => {
  test.each([
    ['x', ['1,250.00', '1,310.50'], '-'],
    ['x', ['$12', '$15'], '–'],
    ['x', ['12', '15'], ' -   '],
    ['x', ['(12)', '15'], '-'],
    ['x', ['$12', '$ -'], '-'],
    ['x', between(500, 5500), '-'],
    ['late fee', between(5, 40), '—']
  ])('case %# is 0, and can be missing', async (name, cells, dash) => {
    const text = named(name, [...cells, dash])
    const result = await read(text)
    expect(result.first.at(-1)).toBe(0)
    expect((await read(text, result.remedy('dash-as-zero'))).first.at(-1)).toBeNull()
    expect((await read(text, { gaps: [dash.trim()] })).first.at(-1)).toBeNull()
  })

  test.each([
    ['x', ['1,250.00', '0.00']],
    ['x', [...between(500, 5500), 0]],
    ['x', between(18, 90)],
    ['x', between(2700, 6300)],
    ['x', between(5, 4000).map((value) => value / 10)],
    ['x', ['12%', '15%']],
    ['distance_km', between(10, 900)]
  ])('case %# is missing, and can be 0', async (name, cells) => {
    const text = named(name, [...cells, '-'])
    const result = await read(text)
    expect(result.first.at(-1)).toBeNull()
    expect((await read(text, result.remedy('dash-as-missing'))).first.at(-1)).toBe(0)
  })
})

test('a workbook’s stored numbers and text cells are judged alike', async () => {
  const rows = [
    ['a', 'b', 'c'],
    ...between(500, 5500).map((value) => [value, value, value]),
    ['>6000', '-', -999]
  ]
  expect((await read(await workbookOf({ sheets: { Data: sheetRows(rows) } }))).rows.at(-1)).toEqual([
    6000,
    0,
    null
  ])
})

test('a word that recurs among many different numbers is missing, and among a few is a level', async () => {
  const withWord = (values: number[]) => named('x', [...values, ...repeat(15, () => 'pending')])
  const result = await read(withWord(between(20, 80)))
  expect([result.first[0], result.first.at(-1), result.codes]).toEqual([20, null, ['words-as-missing']])
  expect((await read(withWord(between(1, 5)))).first.at(-1)).toBe('pending')
})

describe('a last row called Total', () => {
  const firms = 'name,staff,sales\nAcme,10,1.5\nBolt,30,2.5\nCora,50,5\n'

  test.each(['Total,20,3.1', 'Total,700,80', 'TOTAL,20,'])('%s is a customer', async (row) => {
    expect(await read(firms + row)).toMatchObject({ table: { rowCount: 4 }, codes: [] })
  })

  test.each([
    'Total,90,9',
    'Total,90,3',
    'Total,,9',
    'Grand total,20,3.1',
    '\nTotal,20,3.1',
    'Average,30,3\nTotal,90,9'
  ])('%j is a summary', async (rows) => {
    expect((await read(firms + rows)).rows).toHaveLength(3)
  })

  test('a customer stays above a real total', async () => {
    expect((await read(`${firms}Total,20,3\nTotal,110,12`)).rows.at(-1)).toEqual(['Total', 20, 3])
  })

  test('a total that is out of date is still far too large for a customer', async () => {
    const rows = repeat(40, (k) => `Firm ${k},${10 + (k % 7)}`)
    expect((await read(['name,staff', ...rows, 'Total,640'].join('\n'))).rows).toHaveLength(40)
  })
})
