import { describe, expect, test } from 'vitest'
import { read, repeat } from './testing/read'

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
