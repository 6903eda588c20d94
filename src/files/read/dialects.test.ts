import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { unattended } from '#core/work'
import { readTable } from './read-table'
import { zipOf } from './testing/archives'
import { read, repeat, sourceOf } from './testing/read'

const names = ['name', 'size', 'kind']
const rows = [
  ['Ann', 1.5, 'x'],
  ['Bob', 20, 'y'],
  ['Cy', -3.25, 'x']
]

describe('the same table, as written by', () => {
  test.each(
    Object.entries({
      'Excel in Germany': 'name;size;kind\r\nAnn;1,5;x\r\nBob;20;y\r\nCy;-3,25;x\r\n',
      'Excel, with a sep= line': 'sep=|\nname|size|kind\nAnn|1.5|x\nBob|20|y\nCy|-3.25|x',
      'a spreadsheet’s clipboard': 'name\tsize\tkind\r\nAnn\t1,5\tx\r\nBob\t20\ty\r\nCy\t-3,25\tx',
      'an old Mac': 'name,size,kind\rAnn,1.5,x\rBob,20,y\rCy,-3.25,x\r',
      'Python on Windows': 'name,size,kind\r\r\nAnn,1.5,x\r\r\nBob,20,y\r\r\nCy,-3.25,x\r\r\n',
      DOS: 'name,size,kind\r\nAnn,1.5,x\r\nBob,20,y\r\nCy,-3.25,x\r\n\x1a',
      'a loop that ends each cell with a comma': 'name,size,kind,\nAnn,1.5,x,\nBob,20,y,\nCy,-3.25,x,\n',
      'one that does so below the header only': 'name,size,kind\nAnn,1.5,x,\nBob,20,y,\nCy,-3.25,x,\n',
      'one that does so in the header only': 'name,size,kind,\nAnn,1.5,x\nBob,20,y\nCy,-3.25,x\n',
      'a person, with spaces around quotes':
        'name, size, kind\n "Ann" , 1.5, "x"\n"Bob", "20" ,y\nCy , -3.25 , x\n',
      Weka: "'name','size','kind'\n'Ann',1.5,'x'\n'Bob',20,'y'\n'Cy',-3.25,'x'\n",
      'printf, in aligned columns': 'name   size  kind\nAnn     1.5  x\nBob      20  y\n Cy   -3.25  x\n',
      'write.table without row names': '"name" "size" "kind"\n"Ann" 1.5 "x"\n"Bob" 20 "y"\n"Cy" -3.25 "x"\n',
      'spaces and decimal commas': 'name size kind\nAnn 1,5 x\nBob 20 y\nCy -3,25 x\n',
      psql: ' name | size  | kind\n------+-------+------\n Ann  |   1.5 | x\n Bob  |    20 | y\n Cy   | -3.25 | x\n(3 rows)\n',
      mysql:
        '+---+---+---+\n| name | size | kind |\n+---+---+---+\n| Ann | 1.5 | x |\n| Bob | 20 | y |\n| Cy | -3.25 | x |\n+---+---+---+\n3 rows in set (0.00 sec)\n',
      sqlcmd: 'name,size,kind\n----,----,----\nAnn,1.5,x\nBob,20,y\nCy,-3.25,x\n\n(3 rows affected)\n',
      Markdown:
        '```\n| name | size | kind |\n|:---|---:|---|\n| Ann | 1.5 | x |\n| Bob | 20 | y |\n| Cy | -3.25 | x |\n```\n',
      NumPy: '# name,size,kind\nAnn,1.5,x\nBob,20,y\nCy,-3.25,x\n',
      gnuplot: '# Run 4 of the day\n# name size kind\nAnn 1.5 x\nBob 20 y\nCy -3.25 x\n',
      PowerShell:
        '#TYPE System.Object\n"name","size","kind"\n"Ann","1.5","x"\n"Bob","20","y"\n"Cy","-3.25","x"\n',
      Hive: 'name\x01size\x01kind\nAnn\x011.5\x01x\nBob\x0120\x01y\nCy\x01-3.25\x01x\n',
      'a script with comments':
        '# made by a, b, and c\n# v2\nname,size,kind\nAnn,1.5,x\n# checked\nBob,20,y\nCy,-3.25,x\n',
      'a bank':
        'Account;DE12 3456\nPeriod;01.01.2024 - 31.01.2024\nBalance:;1.200,00\n\nname;size;kind\nAnn;1,5;x\nBob;20;y\nCy;-3,25;x\n\nClosing balance;1.218,25\n',
      'an instrument': `${repeat(30, (k) => `Setting ${k}: on`).join('\n')}\n[Data]\nname\tsize\tkind\n\t[mm]\t\nAnn\t1.5\tx\nBob\t20\ty\nCy\t-3.25\tx\n`,
      'a report with a title that has commas':
        'Sales, March, 2024\nname,size,kind\nAnn,1.5,x\nBob,20,y\nCy,-3.25,x\n',
      'a report with groups, totals and a source':
        ',,\nWho,What,\nname,size,kind\nAnn,1.5,x\nBob,20,y\nCy,-3.25,x\nTotal,18.25,\n,,\nSource: our own,,\n',
      'a sheet whose table starts at B3': ',,,\n,,,\n,name,size,kind\n,Ann,1.5,x\n,Bob,20,y\n,Cy,-3.25,x\n',
      'cat, from two files':
        '\ufeffname,size,kind\nAnn,1.5,x\n\ufeffname,size,kind\r\nBob,20,y\r\nCy,-3.25,x\r\n'
    })
  )('%s', async (_, text) => {
    expect(await read(text)).toMatchObject({ names, rows })
    expect(await read(text, {}, 3)).toMatchObject({ names, rows })
  })
})

describe('a single column', () => {
  test.each([
    ['dose\n0,5\n1,25\n3', [0.5, 1.25, 3]],
    ['dose\n1,5\n2,5', [1.5, 2.5]],
    ['amount\n1,234.50\n12,000.00', [1234.5, 12000]],
    ['x\n1\n\n3\n\n\n', [1, null, 3]],
    ['full name\nAnn Lee\nBob Ray', ['Ann Lee', 'Bob Ray']],
    ['name\nLee, Ann\nRay, Bob', ['Lee, Ann', 'Ray, Bob']],
    ['address\n12 High St\n9 Low Rd\n1 Mill Way', ['12 High St', '9 Low Rd', '1 Mill Way']],
    ['time\n12:30\n13:45', ['12:30', '13:45']],
    ['created at\n2024-03-28 10:00\n2024-03-29 11:00', ['2024-03-28 10:00:00', '2024-03-29 11:00:00']],
    ['colour\n#ff0000\n#00ff00', ['#ff0000', '#00ff00']],
    ['note\n"a, b"\n"c\nd"', ['a, b', 'c\nd']]
  ])('%j', async (text, cells) => expect((await read(text)).rows).toEqual(cells.map((cell) => [cell])))
})

test.each([
  ['1,5;2,5\n3,5;4,5', [1.5, 2.5]],
  ['id,tags\n1,a;b;c\n2,d;e;f', [1, 'a;b;c']],
  ['id,path\n1,a|b\n2,c|d', [1, 'a|b']],
  ['who;where\nLee, Ann;Rome, Italy\nRay, Bob;Lima, Peru', ['Lee, Ann', 'Rome, Italy']],
  ['id,what it says\n1,so it goes\n2,and on it', [1, 'so it goes']],
  ['city       people\nNew York   8\nRome       3\nSan Luis Rey  1', ['New York', 8]],
  ['Title\na,b\n1,2\n3,4', [1, 2]]
])('a separator within cells does not mislead: %j', async (text, first) => {
  expect((await read(text)).rows[0]).toEqual(first)
})

describe('encodings', () => {
  const text = 'city,price\nZürich,5 €\n“Malmö”,6 €\n'
  const expected = [
    ['Zürich', 5],
    ['“Malmö”', 6]
  ]
  const utf16 = (from: string) => Buffer.from(from, 'utf16le')
  const legacy = Buffer.from('city,price\nZ\xfcrich,5 \x80\n\x93Malm\xf6\x94,6 \x80\n', 'latin1')

  test.each([
    ['utf-8', Buffer.from(`\ufeff${text}`)],
    ['utf-16le', utf16(`\ufeff${text}`)],
    ['utf-16le', utf16(text)],
    ['utf-16be', utf16(`\ufeff${text}`).swap16()],
    ['utf-16be', utf16(text).swap16()],
    ['windows-1252', legacy]
  ])('%s, split at every byte', async (encoding, bytes) => {
    expect(await read(bytes, {}, 1)).toMatchObject({ rows: expected, detected: { encoding } })
  })

  test('the only accent may come on the last line, and a joined file may have two encodings', async () => {
    const lines = repeat(150_000, () => 'Rome,1\n').join('')
    const { first, codes } = await read(
      Buffer.concat([Buffer.from(`city,x\nMalmö,1\n${lines}`), Buffer.from('Z\xfcrich,1', 'latin1')])
    )
    expect([first[0], first.at(-1), codes]).toEqual(['Malmö', 'Zürich', ['guessed-encoding']])
  })

  test('others are read by choice', async () => {
    const cyrillic = Buffer.from('a,b\n\xc4\xe0,1', 'latin1')
    expect((await read(cyrillic, (await read(cyrillic)).remedy('guessed-encoding', 1))).first).toEqual(['Да'])
    expect(
      (await read(Buffer.from('a,b\n\x93\x8c\x8b\x9e,1', 'latin1'), { encoding: 'shift_jis' })).first
    ).toEqual(['東京'])
    expect((await read(legacy, { encoding: 'utf-8' })).codes).toContain('invalid-bytes')
    await expect(read(text, { encoding: 'klingon' })).rejects.toMatchObject({ code: 'unknown-encoding' })
  })

  test.each(['é', '20°C', '5 µL', '£', 'm²', 'it\x92s'])(
    'a Western table whose only odd cell is %s',
    async (cell) => {
      const bytes = Buffer.from(`a,b\n${repeat(30, (row) => `${cell},${row}\n`).join('')}`, 'latin1')
      expect((await read(bytes)).first[0]).toBe(cell.replace('\x92', '’'))
    }
  )

  test('Japanese is detected, with a note, unless an earlier reading recorded another encoding', async () => {
    const bytes = Buffer.from(`a,b\n${'\x82\xb3\x82\xa2\x82\xbd\x82\xdc,1\n'.repeat(10)}`, 'latin1')
    const found = await read(bytes)
    expect(found.warning('guessed-encoding').message).toContain('SHIFT_JIS. If “さいたま” looks wrong')
    expect((await read(bytes, found.remedy('guessed-encoding'))).detected.encoding).toBe('windows-1252')

    const stored = { ...sourceOf(bytes), recordedEncoding: 'windows-1252' }
    expect(await readTable(stored, {}, unattended)).toMatchObject({
      detected: { encoding: 'windows-1252' },
      warnings: [{ code: 'guessed-encoding' }]
    })
    expect((await readTable(stored, { encoding: 'shift_jis' }, unattended)).table).toEqual(found.table)
  })

  test('UTF-32 is refused by name', async () => {
    await expect(read(Buffer.from('fffe000061000000', 'hex'))).rejects.toThrow(/utf-32le/)
  })

  test('within gzip and zip', async () => {
    expect((await read(gzipSync(utf16(`\ufeff${text}`)))).rows).toEqual(expected)
    const zip = await zipOf({ 'README.txt': 'a,b\n1,2\n3,4\n', '__MACOSX/._a.csv': '', 'data/a.csv': legacy })
    expect(await read(zip)).toMatchObject({
      rows: expected,
      detected: { format: 'zip', sheet: 'data/a.csv' }
    })
  })
})

describe('quotes', () => {
  test('a quote that never closes spoils no other row, and its line is named', async () => {
    const result = await read('a,b\n"two\nlines",0\n1,x\n2,"y\n3,x\n4,"z"\n5,"w\n')
    expect(result.rows.map(([, b]) => b)).toEqual(['0', 'x', '"y', 'x', 'z', '"w'])
    expect(result.warning('stray-quote').message).toContain('line 5 and line 8')
  })

  test('two stray quotes that pair up are reported, and can be read apart', async () => {
    const text = 'a,b\n1,"x\n2,y\n3,z"\n4,w\n'
    const result = await read(text)
    expect(result.warning('joined-rows').message).toContain('line 2')
    expect((await read(text, result.remedy('joined-rows'))).first).toEqual([1, 2, 3, 4])
  })

  test('inner quotes: doubled, escaped by a backslash, or left bare', async () => {
    const result = await read(
      'a,b\n"say ""hi""",1\n"say \\"hi\\", ok",2\n"say "hi" now",3\n"Bob" Ray,4\n6" nail,5\n"C:\\",6'
    )
    expect(result.first).toEqual(['say "hi"', 'say "hi", ok', 'say "hi" now', '"Bob" Ray', '6" nail', 'C:\\'])
    expect(result.warning('stray-quote').message).toContain('on line 4 and line 5.')
  })

  test('a file whose whole lines were quoted by a spreadsheet', async () => {
    const result = await read('"name,size,kind"\n"Ann,1.5,x"\n"Bob,20,y"\n"Cy,-3.25,x"\n')
    expect(result).toMatchObject({ names, rows })
  })
})
