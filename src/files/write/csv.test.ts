import fc from 'fast-check'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { outputFormatDetails } from '#core/table/output-formats'
import { csvLines, csvText } from './csv'

const readBack = (text: string) =>
  Papa.parse<string[]>(text.slice(0, -1), { delimiter: ',', newline: '\n' }).data
const written = (cell: string) => readBack(csvLines([[cell, 'end']], outputFormatDetails.csv.dialect))[0][0]

test.each(['=1+1', '@a\nb', '+SUM(A1)', '-2+3', '-A1', ' =1', '\t=1', '\r=1', '＝1', '-1e5+cmd', '-Inf'])(
  '%j stays text',
  (cell) => {
    expect(written(cell)).toBe(`'${cell}`)
  }
)

test.each([
  '-1.5',
  '-1,5',
  '+3',
  '-1e-5',
  '-$1,234.50',
  '-12 %',
  '-5 €',
  ' -7',
  '-',
  '007',
  'a=b',
  ' padded '
])('%j stays as typed', (cell) => {
  expect(written(cell)).toBe(cell)
})

test('any text comes back from a parser, with at most an apostrophe before it', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a1=-", ;\t\r\né') })
  fc.assert(
    fc.property(text, (cell) => {
      expect([cell, `'${cell}`]).toContain(written(cell))
    }),
    { seed: 1, numRuns: 500 }
  )
})

test('a missing value in a table of one column keeps its row', () => {
  expect(csvLines([['a'], [null], [NaN], [2]], outputFormatDetails.csv.dialect)).toBe('a\n""\n""\n2\n')
})

test('the decimal-comma preset has one byte-order mark, semicolons and CRLF', async () => {
  const pieces = await Array.fromAsync(
    csvText(
      { names: ['=name', 'x'], batches: [[['a;b', -1.5]]] },
      outputFormatDetails['excel-csv-comma'].dialect
    )
  )
  expect(pieces.join('')).toBe(`\ufeff'=name;x\r\n"a;b";-1,5\r\n`)
})
