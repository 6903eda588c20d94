// Cells that look like one thing and are another.
import { describe, expect, test } from 'vitest'
import { columnOf, read, repeat } from './testing/read'

const named = (name: string, cells: string[]) => columnOf(cells).replace('x', name)

describe('ticked choices', () => {
  const beside = (other: string, cells: string[], separator = ',') =>
    [`x${separator}y`, ...cells.map((cell) => `"${cell}"${separator}${other}`)].join('\n')

  test.each([
    ['2.5', ['1', '3,1', '1,10']],
    ['7', ['1', '1,3', '2,4']],
    ['7', [...repeat(30, () => '2,1'), '1,2,4']],
    ['7', [...repeat(30, () => '2'), '1,25,99']]
  ])('beside %s, %j are lists', async (other, cells) => {
    const text = beside(other, cells)
    const result = await read(text)
    expect([result.first, result.codes]).toEqual([cells, ['choice-lists']])
    expect((await read(text, result.remedy('choice-lists'))).types[0]).toBe('number')
  })

  test.each([
    ['2.5', ['-8,78', '1,3'], ',', [-8.78, 1.3]],
    ['2.5', ['8,78', '1,3'], ',', [8.78, 1.3]],
    ['2.5', ['1,05', '1,3'], ',', [1.05, 1.3]],
    ['7', ['1', '1,5', '2,5'], ',', [1, 1.5, 2.5]],
    ['7', ['1', '3,1', '2,7'], ';', [1, 3.1, 2.7]]
  ])('beside %s, %j are numbers', async (other, cells, separator, first) => {
    expect(await read(beside(other, cells, separator))).toMatchObject({ first, codes: [] })
  })
})

test('cells that could only be unusual choices are numbers, with the other reading on offer', async () => {
  const text = 'x,y\n1,2.5\n"2,25",3.5\n"0,3",1.5'
  const result = await read(text)
  expect(result.first).toEqual([1, 2.25, 0.3])
  expect((await read(text, result.remedy('choice-lists'))).first).toEqual(['1', '2,25', '0,3'])
})

describe('codes for no value', () => {
  const between = (low: number, high: number) => repeat(40, (k) => low + (k % (high - low + 1)))

  test.each([
    [between(40, 62), [-200]],
    [between(20, 55), [99]],
    [repeat(40, (k) => 650 + 35 * k), [-200]],
    [between(1990, 2020), [0, 0, 0]],
    [between(20, 60), [-1, -1, -1]]
  ])('case %# is pointed out', async (values, codes) => {
    const text = columnOf([...values, ...codes].map(String))
    const mended = await read(text, (await read(text)).remedy('possible-gap-marker'))
    expect([mended.first, mended.codes]).toEqual([[...values, ...codes.map(() => null)], []])
  })

  test.each([
    [[...between(18, 90), 99, 90]],
    [[...between(1, 30), 5127]],
    [between(-1, 12)],
    [repeat(40, (k) => [1, 10, 100, 1000][k % 4])],
    [repeat(40, (k) => [0, 1, 2, 5, 10, 20, 50][k % 7])],
    [repeat(40, (k) => (k % 2) * 99)]
  ])('case %# has none', async (values) => {
    expect((await read(columnOf(values.map(String)))).codes).toEqual([])
  })
})

test('codes with an E stay as typed, and powers of ten are numbers', async () => {
  for (const cells of [
    ['4410E12', '4410112'],
    ['1E2', '3E10'],
    ['930e21', '123456']
  ]) {
    expect(await read(columnOf(cells))).toMatchObject({ first: cells, codes: ['codes-kept'] })
  }
  for (const cells of [
    ['1e3', '1e5'],
    ['1E+05', '7'],
    ['1E3', '1E-3'],
    ['1E3', '2.5E3'],
    ['1E3', '-4']
  ])
    expect(await read(columnOf(cells))).toMatchObject({ first: cells.map(Number), codes: [] })
})

test('Eurostat’s colon is missing among numbers, even all along the first row', async () => {
  const text = 'geo\ta\tb\nAL\t: \t: c\nBE\t1.5 \t2\nCZ\t:\t3\nDE\t4\t5\nEE\t4\t5'
  expect(await read(text)).toMatchObject({ rows: { 0: ['AL', null, null], 2: ['CZ', null, 3] }, codes: [] })
})

test('one note tells of the markers in all the columns, and one remedy takes them back', async () => {
  const row = (cell: string) => repeat(16, () => cell).join()
  const text = [repeat(16, (k) => `c${k}`).join(), row('good'), row('NA'), row('poor')].join('\n')
  const result = await read(text)
  expect(result.codes).toEqual(['gap-markers'])
  expect(result.warning('gap-markers').message).toMatch(
    /“c7” and 8 more, “NA” was read as missing \(16 cells\)/
  )
  expect((await read(text, result.remedy('gap-markers'))).rows[1]).toEqual(repeat(16, () => 'NA'))
})

test.each(['Ely.', 'Ｅｌｙ'])('%s beside Ely is pointed out', async (cell) => {
  expect(await read(columnOf(['Ely', 'St. Ives', cell]))).toMatchObject({
    first: { 2: cell },
    codes: ['alike-levels']
  })
})

test('a note names the true cause, and each line once', async () => {
  const counts = await read(columnOf(repeat(12, (k) => (k % 4 === 1 ? '5 or so' : String(10 + k)))))
  expect(counts.warning('partly-numbers').message).toContain('“5 or so” (line 3) and 2 more.')
  for (const length of [16, 8000]) {
    const dates = await read(
      columnOf(repeat(length, (k) => (k % 4 ? `2/${14 + (k % 9)}/2021` : 'Still here')))
    )
    expect(dates.warning('partly-dates').message).toContain('“Still here” (line 2)')
  }
})

test('bands beside one plain number are a category, with no note', async () => {
  const bands = await read(columnOf(repeat(40, (k) => ['0%', '0%', '0%', '1 - 10%', '11 - 23%'][k % 5])))
  expect([bands.first[3], bands.codes]).toEqual(['1 - 10%', []])
})

describe('dates', () => {
  test('in ISO’s basic form', async () => {
    const text = columnOf(['20141013T000000', '20141013T0930', '20141013T113000.5+0200'])
    expect((await read(text)).first).toEqual([
      '2014-10-13 00:00:00',
      '2014-10-13 09:30:00',
      '2014-10-13 11:30:00.500'
    ])
  })

  test.each([2, 3, 50])('among which one in %i is a serial number, or the reverse', async (every) => {
    for (const [rare, usual] of [
      ['45379', '28/03/2024'],
      ['28/03/2024', '45379']
    ]) {
      const text = columnOf(repeat(4000, (k) => (k % every ? usual : rare)))
      const { first, codes } = await read(text)
      expect([new Set(first), codes]).toEqual([new Set(['2024-03-28']), ['serial-dates']])
    }
  })

  test('a number far from the dates is no serial number', async () => {
    const { first, codes } = await read(columnOf([...repeat(9, () => '2024-03-28'), '99999']))
    expect([first.at(-1), codes]).toEqual([null, ['unreadable-dates']])
  })

  test('serial numbers alone get a note under any name, and round amounts get none', async () => {
    expect((await read(columnOf(['45379', '45141', '44003.5']))).codes).toEqual(['possible-dates'])
    expect((await read(columnOf(['45000', '38500', '41250']))).codes).toEqual([])
  })

  test.each([
    ['x', [1938, 1945, 1952, 1967]],
    ['x', repeat(19, (k) => 1921 + 4 * k)],
    ['x', [1955, 1999, 2010]],
    ['x', [1951, 1959]],
    ['x', [2019, 2024]],
    ['x', [2025, 2040, 2055]],
    ['DOB', [1931, 1945]],
    ['date_of_birth', [1938, 1970, 2000, 2021]]
  ])('the years of two digits in %s are %j', async (name, years) => {
    const { first } = await read(
      named(
        name,
        years.map((year) => `23/02/${String(year).slice(2)}`)
      )
    )
    expect(first).toEqual(years.map((year) => `${year}-02-23`))
  })

  test('the century can be chosen', async () => {
    const text = columnOf(['23/04/38 10:30', '23/01/67 00:00', '23/02/00 00:00'])
    const result = await read(text)
    expect(result.warning('two-digit-years').message).toContain('1938 to 2000')
    const years = async (options: object) =>
      (await read(text, options)).first.map((day) => String(day).slice(0, 16))
    expect(await years(result.remedy('two-digit-years', 0))).toEqual([
      '1938-04-23 10:30',
      '1967-01-23 00:00',
      '1900-02-23 00:00'
    ])
    expect(await years(result.remedy('two-digit-years', 1))).toEqual([
      '2038-04-23 10:30',
      '2067-01-23 00:00',
      '2000-02-23 00:00'
    ])
  })

  test('months are dates, and seasons are not', async () => {
    expect(await read(columnOf(['2023-11', '2023-12', '2024-01']))).toMatchObject({
      first: ['2023-11-01', '2023-12-01', '2024-01-01'],
      codes: []
    })
    const seasons = ['2008-09', '2009-10', '2010-11']
    expect((await read(columnOf(seasons))).first).toEqual(seasons)
  })

  test('a monthly series is one in either order, and a few days in a row are not', async () => {
    const months = (count: number) =>
      repeat(count, (k) => [String(1 + (k % 12)).padStart(2, '0'), 2020 + Math.floor(k / 12)])
    for (const count of [12, 26]) {
      const dayFirst = columnOf(months(count).map(([month, year]) => `01/${month}/${year}`))
      const monthFirst = columnOf(
        months(count).map(([month, year]) => `${month}/01/${year}`),
        ';'
      )
      const first = months(count).map(([month, year]) => `${year}-${month}-01`)
      for (const text of [dayFirst, monthFirst])
        expect(await read(text)).toMatchObject({ first, codes: ['ambiguous-dates'] })
    }
    expect((await read(columnOf(['03/04/2024', '03/05/2024', '03/06/2024']))).first[1]).toBe('2024-03-05')
  })
})
