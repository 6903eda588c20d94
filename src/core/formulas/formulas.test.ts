import { describe, expect, test } from 'vitest'
import { tableOf } from '../pipeline/testing/tables'
import { allRows, cellAt, type Column, columnNamed, formulasFor, type Table } from '../table/table'
import { NamedFormulaError } from './compile'
import { withFormulas } from './compute'

const dates = (name: string, cells: (string | null)[]): Column => ({
  name,
  type: 'date',
  hasTime: true,
  values: Float64Array.from(cells, (cell) => (cell ? Date.parse(`${cell}Z`) / 86_400_000 : NaN))
})
const table: Table = {
  rowCount: 3,
  columns: [
    ...tableOf({
      debt: [10, -2.675, null],
      'net income': [4, 0, 5],
      'kg [dry]': [1, 2, 3],
      plan: ['Monthly', 'yearly', null]
    }).columns,
    dates('start', ['2024-02-25T12:00', '2023-12-31T00:00', null]),
    dates('end', ['2024-03-01T06:00', '2024-01-01T00:00', '2024-01-01T00:00'])
  ]
}

function cells(text: string) {
  const column = columnNamed(withFormulas(table, [{ name: 'f', text }]), 'f')
  return Array.from(allRows(3), (row) => cellAt(column, row))
}

test.each([
  ['[debt] / [net income]', [2.5, null, null]],
  ['=DEBT*2 + [@net income]', [24, -5.35, null]],
  ['[kg [dry]]] - 1 - 1', [-1, 0, 1]],
  ['1 + 2 * [net income] ^ 2', [33, 1, 51]],
  ['-[net income] ^ 2', [16, 0, 25]],
  ['[net income] ^ -1', [0.25, null, 0.2]],
  ['([net income] - 1) ^ (1/2)', [expect.closeTo(Math.sqrt(3)), null, 2]],
  ['2 ^ [net income] * 50%', [8, 0.5, 16]],
  ['[debt] >= 10', [1, 0, null]],
  ['[debt] <> 10', [0, 1, null]],
  ['IF([net income] = 0, "", [debt] / [net income])', [2.5, null, null]],
  ['if([debt] > 0,5; 1,5; 2)', [1.5, 2, null]],
  ['IF([debt] > 0, "owes", IF([debt] < 0, "is owed", ""))', ['owes', 'is owed', null]],
  ['AND([debt] > 0, [net income] < 5)', [1, 0, 0]],
  ['OR(ISBLANK([debt]), [debt] > 0, FALSE)', [1, 0, 1]],
  ['NOT([plan] = “monthly”)', [0, 1, 1]],
  ['ISBLANK([plan]) + ([debt] = "")', [0, 0, 2]],
  ['IFERROR([debt] / [net income], -1)', [2.5, -1, -1]],
  ['LN([net income] / 4)', [0, null, Math.log(1.25)]],
  ['MIN([debt], [net income], 4.5)', [4, -2.675, 4.5]],
  ['MAX([debt], 0) + SUM([debt], 1)', [21, -1.675 + 2e-16, 1].map((value) => expect.closeTo(value))],
  ['ROUND([debt], 2)', [10, -2.68, null]],
  ['ROUND([net income], -1) + ROUND(ABS(-2.5))', [3, 3, 13]],
  ['[end] - [start]', [4.75, 1, null]],
  ['DAYS([end], [start])', [5, 1, null]],
  [
    'MAX([start] + 1, DATE(2024, 1, 15))',
    ['2024-02-26 12:00:00', '2024-01-15 00:00:00', '2024-01-15 00:00:00']
  ],
  ['[start] < "2024-01-01"', [0, 1, null]],
  ['YEAR([end]) * 100 + MONTH([end])', [202403, 202401, 202401]],
  ['WEEKDAY([start]) * 100 + HOUR([start])', [112, 100, null]]
])('%s', (text, expected) => expect(cells(text)).toEqual(expected))

describe('an error points at its place in the formula', () => {
  test.each([
    ['[dept] / 2', '[dept]', /Did you mean “debt”/],
    ['net income * 2', 'net income', /in brackets/],
    ['[debt] +', '+', /missing after/],
    ['([debt] + 1', '(', /never closed/],
    ['[debt] + 1)', ')', /closes nothing/],
    ['[debt', '[debt', /closing \]/],
    ['[debt] [net income]', '[net income]', /operator/],
    ['[debt] * 1,5', ',', /1234\.5/],
    ['1 < [debt] < 5', '<', /AND/],
    ['[debt] > 1 and [debt] < 5', 'and', /AND\(/],
    ['[plan] * 2', '[plan]', /is text/],
    ['[plan] = 2', '[plan]', /in quotes/],
    ['[start] * 2', '[start]', /is a date/],
    ['[start] > "2023-02-30"', '"2023-02-30"', /not a date/],
    ['IF([debt] > 1, 2)', 'IF([debt] > 1, 2)', /IF\(condition, then, otherwise\)/],
    ['constructor([debt])', 'constructor', /no function/],
    ['[f] + [debt]', '[f]', /from itself/],
    ['1 + 1', '1 + 1', /at least one column/]
  ])('%s', (text, place, words) => {
    expect.assertions(2)
    try {
      cells(text)
    } catch (error) {
      const { innerError } = error as NamedFormulaError
      expect(text.slice(innerError.span.from, innerError.span.to)).toBe(place)
      expect(innerError.message).toMatch(words)
    }
  })

  test('so does the error for a formula past the limits', () => {
    expect(() => cells(`debt${' '.repeat(2000)}`)).toThrow(/2,000 characters/)
    expect(() => cells(`${'('.repeat(900)}debt${')'.repeat(900)}`)).toThrow(/64 steps/)
    expect(() => cells(`debt${'+1'.repeat(900)}`)).toThrow(/64 steps/)
    const doubling = Array.from({ length: 40 }, (_, at) => ({
      name: `f${at}`,
      text: at ? `f${at - 1} + f${at - 1}` : 'debt'
    }))
    expect(() => withFormulas(table, doubling)).toThrow(NamedFormulaError)
  })
})

test('formulas use each other in any order, and count the rows that they cannot compute', () => {
  const formulas = [
    { name: 'high', text: '[ratio] > 1' },
    { name: 'ratio', text: '[debt] / [net income]' },
    { name: 'other', text: '[debt]' }
  ]
  const { columns } = withFormulas(table, formulas)
  expect(columns.at(-3)?.computed?.inputs).toEqual(['ratio', 'debt', 'net income'])
  // The division by zero is counted for the formula that divides, and for no other.
  expect(columns.slice(-3).map(({ computed }) => computed?.undefinedRows)).toEqual([0, 1, 0])
  expect(formulasFor({ ...table, columns }, ['high', 'plan'])).toEqual(formulas.slice(0, 2))
})

test('a formula takes the name of a file’s column only if that holds the same', () => {
  expect(
    withFormulas(tableOf({ a: [1, 2], b: [2, 4] }), [{ name: 'b', text: 'a * 2' }]).columns
  ).toHaveLength(2)
  for (const text of ['a * 3', 'LN(b)'])
    expect(() => withFormulas(tableOf({ a: [1, 2], b: [2, 4] }), [{ name: 'b', text }])).toThrow(
      /already a column/
    )
})
