// Tables as other programs write them, with rows and cells that are not data.
import { describe, expect, test } from 'vitest'
import { columnOf, read, repeat } from './testing/read'

const file = (...lines: (string | string[])[]) => lines.flat().join('\n')
const sales = repeat(
  14,
  (row) => `shop ${'abcdefghijklmn'[row]},${10 + row},${(row % 4) + 0.5},${row % 2 ? 'north' : 'south'}`
)
const SALES_HEADER = 'shop,units,rate,region'

describe('rows below the header', () => {
  const flowers = repeat(12, (row) => `${row + 0.5}\t${row % 2 ? 'red' : 'blue'}\tf${row}`)
  const answers = repeat(
    12,
    (row) => `${['Tea', 'Coffee'][row % 2]},${row % 5},${['Yes', 'No', 'No'][row % 3]}`
  )

  test.each([
    [
      'types in full, and roles',
      file('size\tcolour\tname', 'continuous\tdiscrete\tstring', '\tclass\tmeta', flowers)
    ],
    ['types with a list of levels', file('size\tcolour\tname', 'c\tred blue\ts', '\tc\ti', flowers)],
    ['types with blank roles', file('size\tcolour\tname', 'c\td\ts', '\t\t', flowers)],
    ['a database’s types', file('drink,cups,cooks', 'varchar(20),int,boolean', answers)],
    [
      'kinds of answer',
      file('Drink?,How many cups?,Do you cook?', 'Response,Open-Ended Response,Response', answers)
    ]
  ])('%s are not data', async (_, content) => {
    const { rows, codes, types } = await read(content)
    expect(rows).toHaveLength(12)
    expect(types).toContain('number')
    expect(codes).toContain('skipped-notes')
  })

  test('levels that resemble types are data', async () => {
    expect((await read(file('a,b', 'c,d', 'd,d', 'c,s', 's,d'))).rows).toHaveLength(4)
  })

  test.each(['Total,231,,', 'Total,231,1.86,', 'All shops,231,26,', ',231,26,', 'Insgesamt,231,1.86,'])(
    'the total %s is left out',
    async (total) => {
      const result = await read(file(SALES_HEADER, total, sales))
      expect(result.rows).toHaveLength(14)
      expect((await read(file(SALES_HEADER, total, sales), result.remedy('totals-row'))).rows).toHaveLength(
        15
      )
    }
  )

  test('a total above years, and another below them, are left out', async () => {
    const { first } = await read(
      file('year,units,cost', 'Total,6,60', '2021,1,10', '2022,2,20', '2023,3,30', 'Total,6,60')
    )
    expect(first).toEqual([2021, 2022, 2023])
  })

  test.each(['Total,12,1.5,north', 'All Saints,900,7,south'])('the shop %s is data', async (shop) => {
    expect((await read(file(SALES_HEADER, shop, sales))).rows).toHaveLength(15)
  })
})

describe('cells below the table', () => {
  test.each([
    [['', ',,checked by Ann,', ',,,draft']],
    [[',estimated for March,,']],
    [[',,,Source: till rolls']],
    [[',,,', ',n =,14,', ',,3,', 'see appendix,,,']]
  ])('%j are notes', async (notes) => {
    const { rows, types, codes } = await read(file(SALES_HEADER, sales, notes))
    expect(rows).toHaveLength(14)
    expect(types.slice(1, 3)).toEqual(['number', 'number'])
    expect(codes).toContain('skipped-notes')
  })

  test.each([',,,north', 'shop z,,,south'])('the sparse row %s is data', async (row) => {
    expect((await read(file(SALES_HEADER, sales, row))).rows).toHaveLength(15)
  })
})

describe('a short file of texts and labels', () => {
  test.each([
    [
      [
        'the parcel came two days late,delay',
        'I was charged twice for it,billing',
        'my card has not arrived,card'
      ]
    ],
    [['ham\tOk lar', 'spam\twin a big prize now', 'ham\tsee you at the gate']],
    [['Great phone and a fair price.\tgood', 'It broke within a week.\tbad', 'Would not buy it again.\tbad']]
  ])('keeps its first row (%#)', async (lines) => {
    expect((await read(file(lines))).rows).toHaveLength(3)
  })

  test.each([
    'text,spam',
    'What went wrong with it?,team',
    'Describe the problem you had,Queue',
    'what the caller said,label'
  ])('keeps the header %s', async (header) => {
    const rows = ['win a big prize now,spam', 'see you at the gate,ham', 'lunch is at one today,ham']
    expect((await read(file(header, rows))).names).toEqual(header.split(','))
  })
})

test.each([
  [[98, 99], 10],
  [[77, 99], 5],
  [[-8, -9], 5],
  [[-1, -2], 60],
  [[-1, -9], 7],
  [[-7, -8, -9], 40],
  [[8, 9], 4],
  [[-1, 999], 90],
  [[-99, -88], 50],
  [[99, 999], 12],
  [[-999, -1], 300],
  [[555, 999], 30],
  [[9998, 9999], 400],
  [[997, 9999], 70],
  [[-200, -300], 20],
  [[95, 99], 10]
])('the codes %j among values from 1 to %i are missing, or get a note', async (codes, max) => {
  const cells = repeat(400, (row) =>
    String(row % 20 < codes.length ? codes[row % 20] : 1 + ((row * 7 + (row >> 3)) % max))
  )
  const result = await read(columnOf(cells))
  const notes = ['missing-codes', 'possible-gap-marker']
    .map((code) => result.warning(code)?.message)
    .join(' ')
  for (const code of codes) expect(notes.replaceAll('−', '-')).toContain(String(code))
})

test.each([
  ['a list', '# staff\n- name: Ann\n  age: 31\n- name: Bo, Jr\n  age: 45'],
  ['nested keys', '---\nserver:\n  port: 80\n  hosts: [a, b]\ntext: |\n  some words, here'],
  ['flat keys', 'name: Ann\nage: 31\ntown: Ely']
])('YAML with %s is refused by name', async (_, content) => {
  await expect(read(content)).rejects.toThrow('is YAML')
})

test('lines with colons are not always YAML', async () => {
  expect((await read(file('Station: Ely', 'Year: 2024', '', SALES_HEADER, sales))).rows).toHaveLength(14)
  expect((await read(file('Ann: hello', 'Bo: hi', 'Ann: bye'), { header: false })).rows).toHaveLength(3)
})

test('ARFF is refused by name, however long its comments are', async () => {
  const comments = repeat(3000, (line) => `% Line ${line} of the description, with commas, too.`)
  const content = file(
    comments,
    '@RELATION plots',
    '',
    '% sizes',
    '@ATTRIBUTE size NUMERIC',
    '@DATA',
    '1',
    '2'
  )
  await expect(read(content)).rejects.toThrow('an ARFF file')
})

test('a title with a comma stands above a table of words alone', async () => {
  const people = repeat(24, (row) => `person ${row},${row % 2 ? 'Ely' : 'Bath'}`)
  expect((await read(file('Report for Smith, John', 'name,town', people))).names).toEqual(['name', 'town'])
})

test('a word that fills most of a column of dates gets a note', async () => {
  const cells = repeat(4000, (row) => (row % 100 ? 'Present' : `2021-03-${10 + (row % 19)}`))
  expect((await read(columnOf(cells))).warning('partly-dates').message).toContain('Present')
})

test('a date and time without marks is read, or offered where it could be a number', async () => {
  expect((await read(columnOf(['20240102 10:15:00']))).first).toEqual(['2024-01-02 10:15:00'])
  const digits = columnOf(['20240102101500', '20240103000000'])
  const asDates = await read(digits, (await read(digits)).remedy('possible-dates'))
  expect(asDates.first).toEqual(['2024-01-02 10:15:00', '2024-01-03 00:00:00'])
})

test('numbers that could be lists of choices get a note, where only the separator suggests a decimal comma', async () => {
  const { codes } = await read(columnOf(['1', '2,3', '1,4', '3', '2,5'], ';'))
  expect(codes).toEqual(['choice-lists'])
})
