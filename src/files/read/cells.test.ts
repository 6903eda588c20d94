import { describe, expect, test } from 'vitest'
import { columnOf, read, repeat } from './testing/read'

/** More rows than the head that the first guesses are made from. */
const many = (cell: (row: number) => string) => repeat(12_000, cell)

describe('numbers', () => {
  test.each([
    [['1,234', '12,500'], '\t', [1234, 12500], [1.234, 12.5]],
    [['1.234', '12.500'], '\t', [1.234, 12.5], [1234, 12500]],
    [['1.234', '987'], ';', [1234, 987], [1.234, 987]],
    [['1,234', '987'], ',', [1234, 987], [1.234, 987]]
  ])('%j are ambiguous between %j', async (cells, separator, assumed, other) => {
    const text = columnOf(cells, separator)
    const result = await read(text)
    expect(result.first).toEqual(assumed)
    expect(await read(text, result.remedy('ambiguous-number'))).toMatchObject({ first: other, codes: [] })
  })

  test('the last row, or another column, settles the mark', async () => {
    const late = await read(columnOf([...many(() => '1,250'), '0,5']))
    expect([late.first[0], late.codes]).toEqual([1.25, []])
    expect(await read('a\tb\n1,250\t0,5\n2,500\t1,5')).toMatchObject({ first: [1.25, 2.5], codes: [] })
    expect(await read('a,b\n1.250,x\n2.500,y')).toMatchObject({ first: [1.25, 2.5], codes: [] })
  })

  test('a code on the last row keeps the whole column as typed', async () => {
    for (const code of ['00417', '9007199254740993']) {
      const { first, codes } = await read(columnOf([...many((row) => String(1000 + row)), code]))
      expect([first[0], first.at(-1), codes]).toEqual(['1000', code, ['codes-kept']])
    }
    expect((await read(columnOf(['="007"', '="012"']))).first).toEqual(['007', '012'])
  })

  test('words in the first rows do not stop a column from being numbers', async () => {
    const { types, warning } = await read(columnOf(many((row) => (row < 300 ? `w${row}` : String(row)))))
    expect([types[0], warning('unreadable-numbers').message]).toEqual([
      'number',
      expect.stringContaining('300 cells')
    ])
  })

  test('a few typos become missing and are listed, and many keep the column as it is', async () => {
    const text = columnOf(repeat(60, (row) => (row === 7 ? '7o' : row === 30 ? '1.2.3' : `${row}.50`)))
    const few = await read(text)
    expect(few.warning('unreadable-numbers').message).toContain('“7o” (line 9) and “1.2.3” (line 32)')
    expect((await read(text, few.remedy('unreadable-numbers'))).first.slice(6, 8)).toEqual(['6.50', '7o'])
    const lots = await read(columnOf(repeat(60, (row) => (row % 4 ? String(row) : '5x'))))
    expect([lots.first[0], lots.codes]).toEqual(['5x', ['partly-numbers']])
    expect((await read(columnOf(repeat(200, (row) => (row % 40 ? String(row % 3) : '3+'))))).types[0]).toBe(
      'category'
    )
  })

  test.each([
    [['1.5', '2.5', '3,5'], [1.5, 2.5, 3.5], 'mixed-decimal-marks'],
    [['$1', '€2'], [1, 2], 'mixed-units'],
    [['10%', '20'], [0.1, 20], 'mixed-units'],
    [['1', '-Inf'], [1, null], 'infinite-numbers'],
    [['1', '-'], [1, null], 'dash-as-missing'],
    [['1', 'none'], [1, null], 'gap-markers'],
    [['1', '2', '-999'], [1, 2, null], 'missing-codes'],
    [['20240328', '20231201'], [20240328, 20231201], 'possible-dates']
  ])('%j read as %j, with a warning', async (cells, first, code) => {
    expect(await read(columnOf(cells))).toMatchObject({ first, codes: [code] })
  })

  test('a chosen marker is missing however its number is written, and the column remembers it', async () => {
    const { first, table } = await read(columnOf(['1', '-999', '-999.0']), { gaps: ['-999'] })
    expect([first, table.columns[0].gaps]).toEqual([[1, null, null], ['-999']])
  })
})

describe('missing values', () => {
  test('every usual marker among numbers', async () => {
    const markers = [
      '',
      ' ',
      'NA',
      'n/a',
      '#N/A',
      '#DIV/0!',
      '#NULL!',
      'NaN',
      'null',
      '\\N',
      '?',
      '.',
      '.a',
      '<NA>'
    ]
    expect(await read(columnOf(['1', ...markers]))).toMatchObject({
      first: [1, ...markers.map(() => null)],
      codes: []
    })
  })

  test.each([
    [['MALE', 'FEMALE', 'NA'], null],
    [['YES', 'NO', 'NA'], null],
    [['a', 'b', 'NULL'], null],
    [['DE', 'ZA', 'NA'], 'NA'],
    [['EMEA', 'APAC', 'NA'], 'NA'],
    [['K', 'Ca', 'Na'], 'Na'],
    [['Low', 'High', 'None'], 'None'],
    [['unknown', 'None', 'None'], 'None'],
    [['+', '+', '-'], '-']
  ])('among the levels %j the last is %j', async (cells, last) => {
    expect((await read(columnOf(cells))).first.at(-1)).toBe(last)
  })

  test('either judgement of NA can be turned round', async () => {
    const sexes = columnOf(['male', 'NA'])
    const countries = columnOf(['DE', 'NA'])
    expect((await read(sexes, (await read(sexes)).remedy('gap-markers'))).first).toEqual(['male', 'NA'])
    expect((await read(countries, (await read(countries)).remedy('marker-kept'))).first).toEqual(['DE', null])
  })
})

describe('dates', () => {
  test('one order serves the whole column, though only its last row shows it', async () => {
    const { first, codes } = await read(columnOf([...many(() => '03/04/2024'), '25/04/2024']))
    expect([first[0], codes]).toEqual(['2024-04-03', []])
  })

  test('an ambiguous column follows another, says so, and can be turned round', async () => {
    const text = 'a,b\n03/04/2024,25/04/2024\n05/06/2024,01/01/2024'
    const result = await read(text)
    expect(result.first).toEqual(['2024-04-03', '2024-06-05'])
    expect((await read(text, result.remedy('ambiguous-dates'))).first).toEqual(['2024-03-04', '2024-05-06'])
  })

  test('two orders in one column are never mixed', async () => {
    const result = await read(columnOf(['25/04/2024', '26/04/2024', '04/25/2024', '04/26/2024']))
    expect(result.first[0]).toBe('25/04/2024')
    expect(result.codes).toEqual(['partly-dates'])
    const typo = await read(columnOf([...repeat(9, () => '25/04/2024'), '04/25/2024']))
    expect([typo.first.at(-1), typo.codes]).toEqual([null, ['unreadable-dates']])
  })

  test('a spreadsheet’s serial numbers are offered as dates', async () => {
    const text = 'joined,x\n45379,1\n45141,2'
    expect((await read(text, (await read(text)).remedy('possible-dates'))).first).toEqual([
      '2024-03-28',
      '2023-08-03'
    ])
  })
})

describe('levels', () => {
  test('spellings merge into the commonest, and can be kept apart', async () => {
    const text = columnOf(['Yes ', 'yes', 'yes', 'NO', 'café', 'cafe\u0301'])
    const result = await read(text)
    expect(result.first).toEqual(['yes', 'yes', 'yes', 'NO', 'café', 'café'])
    expect((await read(text, result.remedy('merged-levels'))).first.slice(0, 2)).toEqual(['Yes ', 'yes'])
  })

  test('they merge in a column that only then repeats itself', async () => {
    const cells = repeat(15, (k) => [`town ${k}x`, `Town ${k}x`, `TOWN ${k}x`]).flat()
    expect(await read(columnOf(cells))).toMatchObject({
      types: ['category', 'number'],
      codes: ['merged-levels']
    })
  })

  test('identifiers keep their case', async () => {
    const result = await read(columnOf([...repeat(40, (k) => `id${k}`), 'ID1']))
    expect([result.types[0], result.first.at(-1), result.codes]).toEqual(['text', 'ID1', []])
  })

  test('names of an object’s own parts are levels like any other', async () => {
    const cells = ['__proto__', 'constructor', 'toString']
    expect((await read(columnOf(cells))).first).toEqual(cells)
  })
})

test('the same trouble in many columns is summed up, with one remedy for the rest', async () => {
  const text = [repeat(40, (k) => `c${k}`), repeat(40, () => '1,234')].map((row) => row.join('\t')).join('\n')
  const { codes } = await read(text)
  expect(codes).toHaveLength(25)
})
