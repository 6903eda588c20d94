// Formulas give what a spreadsheet would.
import { describe, expect, test } from 'vitest'
import { tableOf } from '../pipeline/testing/tables'
import { allRows, cellAt, columnNamed, type Table } from '../table/table'
import { checkTypedFormula } from './check-typed'
import { withFormulas } from './compute'

const people = tableOf({
  name: ['Braund, Mr. Owen', 'Ödön,  Dr. 😀x', null],
  code: ['A-12-x', 'B-7', '5'],
  region: ['Süd', 'Nord', 'Süd'],
  x: [0, -8, null]
})

function cells(text: string, table: Table = people) {
  const column = columnNamed(withFormulas(table, [{ name: 'f', text }]), 'f')
  return Array.from(allRows(table.rowCount), (row) => cellAt(column, row))
}

test.each([
  ['[@[code]] & "/" & [@x]', ['A-12-x/0', 'B-7/-8', '5/']],
  ['LEFT([name], 2) & RIGHT([name], 2)', ['Bren', 'Öd😀x', null]],
  ['MID([code], 3, 2)', ['12', '7', null]],
  ['LEN([code])', [6, 3, 1]],
  ['UPPER(LEFT([name])) & LOWER([region])', ['Bsüd', 'Önord', 'süd']],
  ['TRIM("  a   " & [code] & " ") & "|"', ['a A-12-x|', 'a B-7|', 'a 5|']],
  ['SEARCH("MR", [name])', [9, null, null]],
  ['ISNUMBER(SEARCH("dr.", [name]))', [0, 1, 0]],
  ['SUBSTITUTE([code], "-", "")', ['A12x', 'B7', '5']],
  ['TRIM(TEXTBEFORE(TEXTAFTER([name], ","), "."))', ['Mr', 'Dr', null]],
  ['TEXTAFTER([code], "-", -1)', ['x', '7', null]],
  ['TEXTBEFORE([code], "-", 2)', ['A-12', null, null]],
  ['VALUE(TEXTAFTER([code], "-"))', [null, 7, null]],
  ['IF([x] < 0, [code], [region])', ['Süd', 'B-7', null]],
  ['IFS([x] < 0, "low", TRUE, "high")', ['high', 'low', null]],
  ['AVERAGE([x], 4)', [2, -2, 4]],
  ['MOD([x], 3)', [0, 1, null]],
  ['[x] ^ ([x] * 0 + 2)', [0, 64, null]],
  ['INT(LOG10(1000 + [x] * 0))', [3, 3, null]]
])('%s', (text, expected) => expect(cells(text)).toEqual(expected))

test('amounts in cents that add up are equal, and those a cent apart are not', () => {
  const pairs = Array.from({ length: 10_000 }, (_, at) => [(at * 7919) % 100_000, (at * 104_729) % 99_991])
  const table = tableOf({
    a: pairs.map(([a]) => a / 100),
    b: pairs.map(([, b]) => b / 100),
    c: pairs.map(([a, b]) => (a + b) / 100)
  })
  const outcomes = (text: string) => [...new Set(cells(text, table))]
  expect(outcomes('[a] + [b] = [c]')).toEqual([1])
  expect(outcomes('OR([a] + [b] < [c], [a] + [b] > [c], [a] + [b] + 0.01 = [c])')).toEqual([0])
})

describe('a formula that is being typed', () => {
  test.each([
    ['MAX([x]*1,5)', 'This can be one number or two.'],
    ['IF([x] > 1.000; 1,5; 2)', '1.000'],
    ['[region] = "Sued"', 'No row of “region” is “Sued”. Did you mean “Süd”?']
  ])('is refused for %s', (text, message) => expect(() => checkTypedFormula(text, people)).toThrow(message))

  test.each(['MAX([x]*1, 5)', 'MAX([x]-5,0)', '[x] > 1.25', '[region] = "süd"'])('may be %s', (text) =>
    expect(() => checkTypedFormula(text, people)).not.toThrow()
  )
})
