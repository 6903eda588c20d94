import { describe, expect, test } from 'vitest'
import { unattended } from '#core/work'
import { readTable } from './read-table'
import { read, repeat, sourceOf } from './testing/read'

describe('the header', () => {
  test.each([
    ['country,2021,2022\nChad,4,1\nPeru,3,9', ['country', '2021', '2022']],
    ['0,1,2\n0.5,0.1,7\n0.7,0.3,2', ['0', '1', '2']],
    [',0,1\n0,0.5,0.1\n1,0.7,0.3', ['column 1', '0', '1']],
    ['id,2024-01-01,2024-02-01\na,1,2\nb,3,4', ['id', '2024-01-01', '2024-02-01']],
    ['sample,400,402,404\ns1,0.31,0.35,0.32\ns2,0.41,0.45,0.42', ['sample', '400', '402', '404']],
    ['colour,shape\nred,round\nblue,flat', ['colour', 'shape']],
    ['#,name\n1,a\n2,b', ['#', 'name']],
    ['# of rooms,price\n1,5\n2,6', ['# of rooms', 'price']],
    ['x,X, x ,x (2),\n1,2,3,4,5', ['x', 'X', 'x (3)', 'x (2)', 'column 5']],
    ['id,,,,y\n1,2,3,4,a\n5,6,7,8,b', ['id', 'column 2', 'column 3', 'column 4', 'y']],
    ['"Mass\n(g)",__proto__\n1,2', ['Mass (g)', '__proto__']],
    ['Sample,A 12\nMode,fast\nUser,kim\n\nnm,abs\n400,0.1\n401,0.2\n402,0.3\n403,0.3', ['nm', 'abs']]
  ])('%j', async (text, names) => expect((await read(text)).names).toEqual(names))

  test.each([
    '5.1,3.5,a\n4.9,3,b',
    '1,2,3\n4,5,6',
    'p,x,s\ne,x,s\np,b,y\ne,b,s',
    '?,3.5,a\n4.9,3,b\n5,2,a',
    'Ann,2024-03-28\nBob,2024-03-29',
    '1,,,\n2,5,6,7\n3,5,6,7'
  ])('is absent from %j', async (text) => {
    const result = await read(text)
    expect([result.rows.length, result.codes]).toEqual([text.split('\n').length, ['no-header']])
    expect((await read(text, result.remedy('no-header'))).rows).toHaveLength(result.rows.length - 1)
  })

  test.each([
    ['pandas', ',size,kind\n0,1.5,x\n1,2.5,y'],
    ['write.csv', '"","size","kind"\n"1",1.5,"x"\n"2",2.5,"y"'],
    ['write.table', '"size" "kind"\n"Mazda RX4" 1.5 "x"\n"Fiat 128" 2.5 "y"'],
    ['write.table with tabs', 'size\tkind\ngene1\t1.5\tx\ngene2\t2.5\ty']
  ])('the index of %s is kept as an identifier', async (_, text) => {
    const { table, names, rows } = await read(text)
    expect([names, rows[1].slice(1)]).toEqual([
      ['column 1', 'size', 'kind'],
      [2.5, 'y']
    ])
    expect(table.columns.map(({ identifier }) => identifier)).toEqual([true, undefined, undefined])
  })

  test('first rows that are odd are still rows', async () => {
    const rest = repeat(60, (k) => `n${k},${k},${k % 2 ? 'x' : 'y'}`).join('\n')
    for (const odd of ['Ann,pending,z', 'Ann,pending,', 'Ann,,', ',7o,'])
      expect(await read(`name,size,kind\n${odd}\n${rest}`)).toMatchObject({
        names: ['name', 'size', 'kind'],
        table: { rowCount: 61 }
      })
  })
})

describe('what is skipped can be taken back', () => {
  test.each([
    ['totals-row', 'a,b\nx,1\ny,2\nGrand Total,3', 2, 3],
    ['totals-row', 'a;b\nx;1,5\ny;2\nSumme:;3,5\nMittelwert;1,75', 2, 4],
    ['totals-row', 'a,b,c\nx,1,10\ny,2,20\nz,3,30\n,6,60', 3, 4],
    ['totals-row', 'a,b\n1,10\n2,20\n3,30\n6,60', 3, 4],
    ['totals-row', 'a,b\nx,1\ny,2\nz,4\nTotal for 2024,7', 3, 4],
    ['skipped-notes', 'a,b\nx,1\ny,2\n\n* estimated,', 2, 3],
    ['skipped-notes', 'a,b\nkg,cm\n1,2\n3,4\n5,6', 3, 4],
    ['empty-rows', 'a,b\nx,1\n,\n\ny,2\n\n', 2, 4],
    ['long-rows', 'a,b\nx,1\ny,2,5\nz,3', 2, 3]
  ])('%s in %j', async (code, text, without, kept) => {
    const result = await read(text)
    expect(result.rows).toHaveLength(without)
    expect((await read(text, result.remedy(code))).rows).toHaveLength(kept)
  })

  test('titles', async () => {
    const text = 'Report,\na,b\n1,2\n3,4'
    const result = await read(text)
    expect(result.detected.skipLines).toBe(1)
    expect((await read(text, result.remedy('skipped-lines'))).names).toEqual(['Report', 'column 2'])
  })

  test('a column with no name and no values, but not one with either', async () => {
    const text = `a,,b,,\n${repeat(3000, () => '1,,,,\n').join('')}1,,,7,`
    const result = await read(text)
    expect(result.names).toEqual(['a', 'b', 'column 4'])
    expect((await read(text, result.remedy('empty-columns'))).names).toHaveLength(5)
  })
})

test.each([
  'firm,sales\nShell,5\nTotal,4\nEni,3\nTotal,9',
  'firm,land,sales\nShell,UK,5\nEni,IT,3\nTotal,FR,8',
  'a,b\nx,1\ny,2\nz,3\n,99',
  'a,b\nx,1\ny,2\nz,',
  'kind,b\nmin,1\nmax,2\nmode,1\nmin,3\nmax,4',
  'a,b\nx,1\n\ny,2\nz,',
  'a,b\n1,1\n2,2\n7o,',
  'a,b\n0,0\n0,0\n1,1\n1,1'
])('a last row that is data stays: %j', async (text) => {
  expect((await read(text)).rows).toHaveLength(text.split('\n').filter(Boolean).length - 1)
})

test('subtotals among the rows are pointed out', async () => {
  const { warning } = await read('a,b\nx,1\ny,2\nSubtotal,3\nz,4\nw,5\nSubtotal,9\nTotal,12')
  expect(warning('totals-row').message).toMatch(/line 4.*line 7.*line 8/)
})

test('ragged rows are named by their line, after cells of several lines too', async () => {
  const { rows, warning } = await read('a,b,c\n"1\n\n1",2,x\n3,4\n5,6,7,x\n8,9,y,,\n1,2,z')
  expect(rows.slice(1, 3)).toEqual([
    ['3', 4, null],
    ['8', 9, 'y']
  ])
  expect(warning('short-rows').message).toContain('line 5.')
  expect(warning('long-rows').message).toContain('line 6.')
})

test('a sparse table loses no rows', async () => {
  const text = 'id,a,b,c,d\n1,,,,\n2,x,,,\n3,x,1,2,3\n4,y,1,2,3\n5,x,1,2,3\n6,,,,'
  expect(await read(text)).toMatchObject({ first: [1, 2, 3, 4, 5, 6], codes: [] })
})

describe('shapes that are easily misread', () => {
  const lines = (count: number, line: (k: number) => string) => repeat(count, line).join('\n')
  const cases = lines(10, (k) => `c${k},${120 + 3 * k},${k * k}`)
  const messages = lines(8, (k) => `${k % 3 ? 'fine' : 'junk'}\tsee you at gate ${k}x`)

  test.each([
    [
      'a second header',
      `id,Home?,Drink?,,Rate\n,Response,Tea,Coffee,Open\n${lines(6, (k) => `${k},Yes,Tea,Coffee,2`)}`,
      ['id', 'Home?', 'Drink?', 'column 4', 'Rate'],
      6
    ],
    [
      'a second header over words',
      `who,Home?,Town?\n,Response,Response\n${lines(6, (k) => `r${k},Yes,Ely`)}`,
      ['who', 'Home?', 'Town?'],
      6
    ],
    ['extremes below a blank line', `id,a,b\n${cases}\n,,\n,120,0\n,147,81`, ['id', 'a', 'b'], 10],
    ['means and deviations', `id,a,b\n${cases}\n,133.5,28.5\n,9.08,28.3`, ['id', 'a', 'b'], 10],
    [
      'a column added early',
      `day,t\n${lines(12, (k) => `${k},1.5${k > 2 ? ',64' : ''}`)}`,
      ['day', 't', 'column 3'],
      12
    ],
    [
      'a column added late',
      `day,t\n${lines(12, (k) => `${k},1.5${k > 8 ? ',64' : ''}`)}`,
      ['day', 't', 'column 3'],
      12
    ],
    [
      'three columns added',
      `day,t\n${lines(12, (k) => `${k},1.5${k > 2 ? ',6,7,8' : ''}`)}`,
      ['day', 't', 'column 3', 'column 4', 'column 5'],
      12
    ],
    [
      'a title with commas',
      `Scan,Batch 7, March 4\nnm,Abs\n${lines(5, (k) => `40${k},0.2`)}`,
      ['nm', 'Abs'],
      5
    ],
    [
      'a title as wide as the table',
      `Sales report, North\nshop,sum\n${lines(5, (k) => `s${k},2`)}`,
      ['shop', 'sum'],
      5
    ],
    [
      'a title over words',
      `Staff list, by town, final\nname,town\n${lines(5, (k) => `n${k},Ely`)}`,
      ['name', 'town'],
      5
    ],
    [
      'a second header of a scale',
      `id,Rate,,Age\n,1,2,Response\n${lines(6, (k) => `${k},1,2,30`)}`,
      ['id', 'Rate', 'column 3', 'Age'],
      6
    ],
    [
      'questions under the names',
      `id,Q1,Q2\nResponse ID,Do you like tea?,Where do you live?\n${lines(9, (k) => `r${k},Yes,Ely`)}`,
      ['id', 'Q1', 'Q2'],
      9
    ],
    ['named statistics', `id,a,b\n${cases}\nMin,120,0\nMax,147,81\nSD,9.08,28.3`, ['id', 'a', 'b'], 10],
    ['means below a blank line', `a,b\n${lines(10, (k) => `${k},${k * k}`)}\n\n4.5,28.5`, ['a', 'b'], 10],
    ['a title over spaced commas', `Report\nn, colour\n${lines(3, (k) => `${k}, red`)}`, ['n', 'colour'], 3],
    ['labels and text', messages, ['column 1', 'column 2'], 8]
  ])('%s', async (_, text, names, rowCount) => {
    expect(await read(text)).toMatchObject({ names, table: { rowCount } })
  })

  test('a single row of data', async () => {
    expect((await read('14 Mar 2024,Corner shop,12.40')).rows).toEqual([['2024-03-14', 'Corner shop', 12.4]])
    await expect(read('country,2021,2022')).rejects.toThrow('no rows')
  })

  test('a header may name one of its column’s labels', async () => {
    expect((await read(`junk\ttext\n${messages}`)).names).toEqual(['junk', 'text'])
  })

  test('a last row that only lacks its label stays', async () => {
    for (const last of ['Max,147,81', ',120,0', ',133.5,7', ',131,20\n,147,81'])
      expect((await read(`id,a,b\n${cases}\n${last}`)).codes).toEqual([])
  })

  test('a column added below the head is named as the cause, and can be read', async () => {
    const text = `day,t\n${lines(1500, (k) => `${k},1.5${k >= 1200 ? ',64' : ''}`)}`
    const result = await read(text)
    expect(result.warning('long-rows').message).toContain('From line 1202 on')
    expect((await read(text, result.remedy('long-rows'))).rows.at(-1)).toEqual([1499, 1.5, 64])
  })
})

test('a stored file keeps the layout that was detected for it', async () => {
  const recordedLayout = { separator: ',', quote: '"' as const, skipLines: 1, header: false }
  const stored = { ...sourceOf('Title\na;b,c\n1;2,3\n4;5,6\n'), recordedLayout }
  const { table, detected } = await readTable(stored, {}, unattended)
  expect([table.rowCount, detected]).toMatchObject([3, recordedLayout])
  expect((await readTable(stored, { header: true }, unattended)).table.rowCount).toBe(2)
})
