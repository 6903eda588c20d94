import { expect, test } from 'vitest'
import { levelReader } from '#core/table/match-levels'
import type { GivenType } from '#core/table/value-parser'
import { formatDate } from '#core/table/table'
import { unattended } from '#core/work'
import { openRecords } from './records'
import { columnOf, repeat, sourceOf } from './testing/read'

async function parsed(text: string, given: GivenType) {
  const records = await openRecords(sourceOf(text), {}, unattended)
  const parser = records.parser(0, given)
  const cells: (number | string)[] = []
  for await (const batch of records.batches()) {
    const { values, unreadable } = await parser.parse(batch)
    values.forEach((value, row) =>
      cells.push(
        unreadable.includes(row)
          ? 'unreadable'
          : Number.isNaN(value)
            ? 'missing'
            : given.type === 'date'
              ? formatDate(value, false)
              : value
      )
    )
  }
  return { cells, codes: records.warnings().map(({ code }) => code) }
}

test('cells come as typed, within the shape that an import finds, and no row is dropped for its width', async () => {
  const text = 'Title;;;\ntag;price;note;\n007;1,50; NA;\n008;2;x;;extra\n009;3\nTotal;6,50;;\n'
  const records = await openRecords(sourceOf(text), {}, unattended)
  const batches = await Array.fromAsync(records.batches())
  expect(records.names).toEqual(['tag', 'price', 'note'])
  expect(batches).toMatchObject([
    {
      rows: [
        ['007', '1,50', ' NA'],
        ['008', '2', 'x'],
        ['009', '3', '']
      ],
      lines: [3, 4, 5],
      ragged: [1, 2]
    }
  ])
})

test('missing values are told from unreadable values', async () => {
  const { cells } = await parsed(columnOf(['007', '', 'NA', '7o', '-999', '$2']), {
    type: 'number',
    gaps: ['-999']
  })
  expect(cells).toEqual([7, 'missing', 'missing', 'unreadable', 'missing', 2])
})

test('the training file settles only what this file leaves open', async () => {
  const comma: GivenType = { type: 'number', decimalMark: ',' }
  expect(await parsed(columnOf(['1,250']), comma)).toEqual({ cells: [1.25], codes: ['ambiguous-number'] })
  expect((await parsed(columnOf(['1,250']), { type: 'number', decimalMark: '.' })).cells).toEqual([1250])
  expect((await parsed(columnOf(['1.250'], ','), comma)).cells).toEqual([1.25])
  expect((await parsed('a\tb\n1,250\t0.5', comma)).cells).toEqual([1250])
  const late = await parsed(columnOf([...repeat(20_000, () => '1,250'), '1,250.5']), comma)
  expect([late.cells[0], late.codes]).toEqual([1250, []])
})

test('likewise for the order of dates', async () => {
  const dayFirst: GivenType = { type: 'date', dateOrder: 'dmy' }
  expect((await parsed(columnOf(['03/04/2024', '2024-01-02', 'soon']), dayFirst)).cells).toEqual([
    '2024-04-03',
    '2024-01-02',
    'unreadable'
  ])
  const late = await parsed(columnOf([...repeat(10_000, () => '03/04/2024'), '03/25/2024']), dayFirst)
  expect([late.cells[0], late.codes]).toEqual(['2024-03-04', []])
})

test('levels are matched exactly first, then by case and padding where only one fits', () => {
  const level = levelReader(['Dream', 'NA', 'ab', 'AB'])
  expect([' DREAM ', 'NA', 'N/A', '', 'AB', 'Ab', ' New '].map(level)).toEqual([
    'Dream',
    'NA',
    null,
    null,
    'AB',
    'Ab',
    'New'
  ])
})

test.each([
  [
    ['False', 'True'],
    ['0', '1.0', 'TRUE', 't', 'f', '2'],
    ['False', 'True', 'True', 'True', 'False', '2']
  ],
  [
    ['0', '1'],
    ['True', 'false', '1.0'],
    ['1', '0', '1']
  ],
  [
    ['f', 't'],
    ['true', '0'],
    ['t', 'f']
  ],
  [
    ['1', '2', '3'],
    ['2.0', '3,00', '2.000', '2.5', '02', 'True'],
    ['2', '3', '2.000', '2.5', '02', 'True']
  ],
  [
    ['1.0', '2.0'],
    ['2', '1.00'],
    ['2.0', '1.0']
  ],
  [
    ['2', '2.0'],
    ['2.0', '2.00'],
    ['2.0', '2.00']
  ],
  [
    ['F', 'M'],
    ['0', 'false'],
    ['0', 'false']
  ],
  [['1.1', '1.2'], ['1.10'], ['1.10']]
])('among the levels %j, %j are %j', (levels, cells, read) => {
  expect(cells.map(levelReader(levels))).toEqual(read)
})

test('a year of two digits takes the century of the training dates', async () => {
  const trained = (first: string, last: string): GivenType => ({
    type: 'date',
    deciles: [first, last].map((day) => Date.parse(day) / 86_400_000)
  })
  const text = columnOf(['23/04/38', '23/04/55'])
  expect((await parsed(text, trained('1935-01-01', '1990-01-01'))).cells).toEqual([
    '1938-04-23',
    '1955-04-23'
  ])
  expect((await parsed(text, trained('2020-01-01', '2045-01-01'))).cells).toEqual([
    '2038-04-23',
    '2055-04-23'
  ])
})

test('True and False are 1 and 0 where training ran from 0 to 1', async () => {
  const text = columnOf(['True', 'f', '1', 'maybe'])
  expect((await parsed(text, { type: 'number', deciles: [0, 0, 0.5, 1] })).cells).toEqual([
    1,
    0,
    1,
    'unreadable'
  ])
  expect((await parsed(text, { type: 'number', deciles: [0, 0, 1, 2] })).cells[0]).toBe('unreadable')
})
