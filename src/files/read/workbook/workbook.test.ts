import { expect, test } from 'vitest'
import { unattended } from '#core/work'
import { openRecords } from '../records'
import { sheetRows, workbookOf, workbookParts, zipOf } from '../testing/archives'
import { read, repeat, sourceOf } from '../testing/read'

const styled = (style: number, value: number) => `<c s="${style}"><v>${value}</v></c>`
const shared = (index: number) => `<c t="s"><v>${index}</v></c>`
const table = sheetRows([
  ['a', 'b'],
  [1, 'x'],
  [2, 'y']
])

test('a number means what its format says', async () => {
  const formats = [
    14,
    'dd/mm/yyyy\\ hh:mm',
    'h:mm',
    '[h]:mm',
    '00000',
    '0.0%',
    '#,##0 &quot;days&quot;;[Red]-0'
  ]
  const values = [45379, 45379.586805555555, 0.5, 1.5, 417, 0.125, 1234]
  const rows = [[...'abcdefghi'], [...values.map((value, at) => styled(at + 1, value)), 1.234, 1e21]]
  expect(await read(await workbookOf({ sheets: { S: sheetRows(rows) }, formats }))).toMatchObject({
    rows: [['2024-03-28', '2024-03-28 14:05:00', '12:00:00', '36:00:00', '00417', 0.125, 1234, 1.234, 1e21]],
    codes: ['clock-times', 'clock-times']
  })
})

test('the 1904 system of dates', async () => {
  const book = await workbookOf({
    sheets: { S: sheetRows([['a'], [styled(1, 43917)]]) },
    formats: [14],
    from1904: true
  })
  expect((await read(book)).first).toEqual(['2024-03-28'])
})

test('a true number keeps its point beside text with decimal commas', async () => {
  const book = await workbookOf({
    sheets: {
      S: sheetRows([
        ['a', 'b'],
        [1.234, '1,5'],
        [2.125, 1.234],
        [3, '2,5']
      ])
    }
  })
  expect((await read(book)).rows).toEqual([
    [1.234, 1.5],
    [2.125, 1.234],
    [3, 2.5]
  ])
})

test('shared, rich and escaped text, truth values, errors and formulas', async () => {
  const strings = [
    'name',
    '<r><t>R&amp;</t></r><r><t xml:space="preserve">D &#128512;</t></r><rPh><t>ruby</t></rPh>',
    'a_x000A_b'
  ]
  const rows = [
    [shared(0), 'ok', 'sum'],
    [shared(1), '<c t="b"><v>1</v></c>', '<c><f>1+1</f><v>2</v></c>'],
    [shared(2), '<c t="b"><v>0</v></c>', '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>'],
    ['c', null, '<c><f>2+2</f></c>']
  ]
  expect(await read(await workbookOf({ sheets: { S: sheetRows(rows) }, strings }))).toMatchObject({
    rows: [
      ['R&D 😀', 'TRUE', 2],
      ['a\nb', 'FALSE', null],
      ['c', null, null]
    ],
    codes: ['uncalculated-formulas']
  })
})

test('a table away from the corner, with a title, sparse and hidden rows, merged cells and a total', async () => {
  const text = (at: string, value: string) => `<x:c r="${at}" t="str"><x:v>${value}</x:v></x:c>`
  const number = (at: string, value: number) => `<x:c r="${at}"><x:v>${value}</x:v></x:c>`
  const rows = `<row r="2">${text('B2', 'Sales')}</row><row r="4">${text('B4', 'who')}${text('C4', 'n')}${text('D4', 'm')}</row>
    <row r="5">${text('B5', 'p')}${number('C5', 1)}${number('D5', 5)}</row><row r="6" hidden="1">${number('C6', 2)}</row>
    <row r="7">${text('B7', 'q')}${number('C7', 3)}${number('D7', 6)}</row><row r="9">${text('B9', 'Total')}${number('C9', 6)}</row>`
  const result = await read(
    await workbookOf({ sheets: { S: rows }, afterRows: '<mergeCell ref="B2:D2"/><mergeCell ref="B5:B6"/>' })
  )
  expect(result).toMatchObject({
    names: ['who', 'n', 'm'],
    rows: [
      ['p', 1, 5],
      [null, 2, null],
      ['q', 3, 6]
    ]
  })
  expect(result.codes).toEqual([
    'hidden-rows',
    'merged-cells',
    'skipped-lines',
    'totals-row',
    'empty-columns'
  ])
})

test('the first visible sheet with a table is read, and the others are offered', async () => {
  const book = await workbookOf({
    sheets: {
      '.old': table,
      Cover: sheetRows([['Read me']]),
      'R&amp;D': table,
      More: sheetRows([['z'], [9]])
    }
  })
  const result = await read(book)
  expect(result.detected).toMatchObject({
    format: 'xlsx',
    sheet: 'R&D',
    sheets: ['.old', 'Cover', 'R&D', 'More']
  })
  expect((await read(book, result.remedy('other-sheets', 1))).first).toEqual([9])
  await expect(read(book, { sheet: 'Nope' })).rejects.toThrow(/no sheet named “Nope”.*“Cover”/)
})

test('text is looked up across many chunks of both parts', async () => {
  const strings = repeat(8000, (k) => `text number ${k}`)
  const rows = [['a', 'b'], ...strings.map((_, k) => [shared(7999 - k), k])]
  const { first } = await read(await workbookOf({ sheets: { S: sheetRows(rows) }, strings }), {}, 999)
  expect(first).toEqual(strings.toReversed())
})

test('damage is refused, never read in part', async () => {
  const parts = workbookParts({ sheets: { S: sheetRows([['a'], [12345], [shared(0)]]) }, strings: ['1'] })
  const whole = await zipOf(parts, false)
  const altered = Buffer.from(whole.toString('latin1').replace('12345', '12346'), 'latin1')
  const sheet = parts['xl/sheet0.xml']
  const damaged = [
    whole.subarray(0, whole.length - 40),
    altered,
    await zipOf({ ...parts, 'xl/text.xml': '<sst/>' }),
    await zipOf({ ...parts, 'xl/sheet0.xml': sheet.slice(0, sheet.lastIndexOf('<row>')) }),
    await zipOf({ ...parts, 'xl/sheet0.xml': sheet.replace('<row>', '<row r="2000000000">') })
  ]
  for (const bytes of damaged) await expect(read(bytes)).rejects.toMatchObject({ code: 'damaged-file' })
})

test.each([
  ['<c t="inlineStr"><v>12</v><is><t>12</t></is></c>', 12],
  ['<c><v>12</v><is><t>12</t></is></c>', 12],
  ['<c t="d"><v>2024-03-28T09:59:59.99999999999700</v></c>', '2024-03-28 10:00:00'],
  ['<c t="d"><v>13:44:59.99999999999680</v></c>', '13:45:00'],
  ['<c t="inlineStr"><is><t>a_x000D_\nb</t></is></c>', 'a\nb'],
  [shared(0), 'a\nb'],
  [styled(1, 400.5), '9612:00:00']
])('%j is %j', async (cell, expected) => {
  const book = await workbookOf({
    sheets: { S: sheetRows([['a'], [cell]]) },
    strings: ['a\r\nb'],
    formats: [46]
  })
  expect((await read(book)).first).toEqual([expected])
})

test('text with a thousands point is told from a stored number, in an import and in new rows', async () => {
  const book = await workbookOf({
    sheets: { S: sheetRows([['a'], ['12.999,5'], [2.125], ['2.125'], [0.5], [7.25]]) }
  })
  const expected = [12999.5, 2.125, 2125, 0.5, 7.25]
  expect((await read(book)).first).toEqual(expected)
  const records = await openRecords(sourceOf(book), {}, unattended)
  const parser = records.parser(0, { type: 'number', decimalMark: '.' })
  const values = []
  for await (const batch of records.batches()) values.push(...(await parser.parse(batch)).values)
  expect(values).toEqual(expected)
})
