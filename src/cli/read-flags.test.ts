import { Command } from 'commander'
import { expect, test } from 'vitest'
import { type ReadOptions, readOptionsSchema } from '#core/table/read-options'
import { readFlagsFor } from '#operations/read-flags'
import { addReadFlags, readOptionsFrom } from './read-flags'

const parse = (...words: string[]) =>
  readOptionsFrom(addReadFlags(new Command().exitOverride()).parse(words, { from: 'user' }).opts())

test('every choice has a flag, and comes back from it', () => {
  const options: Required<ReadOptions> = {
    sheet: 'Q1 2024',
    encoding: 'shift_jis',
    separator: '\t',
    quote: "'",
    multiline: false,
    skipLines: 0,
    width: 7,
    firstYear: 1930,
    dash: 'zero',
    timeZones: 'utc',
    header: false,
    keepTotals: true,
    keepNotes: true,
    keepEmptyRows: false,
    keepEmptyColumns: true,
    keepLongRows: true,
    decimalMark: ',',
    dateOrder: 'dmy',
    gaps: ['-999', 'n.d.'],
    notGaps: ['?'],
    mergeLevels: false,
    renames: [{ from: '-a=b', to: 'c d' }],
    columns: [
      { name: 'a=b, c', type: 'date', dateOrder: 'mdy', gaps: ['0', '1'] },
      { name: '__proto__', decimalMark: '.', notGaps: ['NA'], mergeLevels: true }
    ]
  }
  expect(Object.keys(options).sort()).toEqual(Object.keys(readOptionsSchema.shape).sort())
  expect(parse(...readFlagsFor(options))).toEqual(options)
  expect([parse(), readFlagsFor({})]).toEqual([{}, []])
  expect(parse('--type=a=text', '--separator=~', '--header')).toEqual({
    separator: '~',
    header: true,
    columns: [{ name: 'a', type: 'text' }]
  })
})

test.each([
  ['--type=text', /column=type/],
  ['--type=a=string', /number, category, date, text/],
  ['--separator=constructor', /tab, semicolon/],
  ['--separator="', /not a quote/],
  ['--skip-lines=-1', /whole number/],
  ['--keep=all', /totals/]
])('%s is refused with the way out', (flag, message) => expect(() => parse(flag)).toThrow(message))
