import { gzipSync } from 'node:zlib'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { unattended } from '#core/work'
import { readTable } from './read-table'
import { zipOf } from './testing/archives'
import { read, repeat, sourceOf } from './testing/read'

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

  test.each([
    ['latin1', ['guessed-encoding']],
    ['utf8', []]
  ] as const)('the only accent may come on the last line, in %s', async (encoding, expectedCodes) => {
    const text = `city,x\n${'Rome,1\n'.repeat(200_000)}Zürich,1`
    const { first, codes } = await read(Buffer.from(text, encoding))
    expect([first.at(-1), codes]).toEqual(['Zürich', expectedCodes])
  })

  test('a file in UTF-8 that ends in another encoding gets a note', async () => {
    const start = Buffer.from(`city,x\nMalmö,1\n${'Rome,1\n'.repeat(200_000)}`)
    const { first, warning } = await read(Buffer.concat([start, Buffer.from('Zürich,1', 'latin1')]))
    expect(first[0]).toBe('Malmö')
    expect(warning('invalid-bytes').message).toContain('Z\ufffdrich')
  })

  test('others are read by choice', async () => {
    // One letter is too little to detect an encoding from.
    const cyrillic = Buffer.from('a,b\n\xc6,1', 'latin1')
    expect((await read(cyrillic, (await read(cyrillic)).remedy('guessed-encoding', 1))).first).toEqual(['Ж'])
    expect(
      (await read(Buffer.from('a,b\n\x93\x8c\x8b\x9e,1', 'latin1'), { encoding: 'shift_jis' })).first
    ).toEqual(['東京'])
    expect((await read(legacy, { encoding: 'utf-8' })).codes).toContain('invalid-bytes')
    await expect(read(text, { encoding: 'klingon' })).rejects.toMatchObject({ code: 'unknown-encoding' })
  })

  test.each(['é', 'café', 'Århus', '20°C', '5 µL', '£', 'm²', 'it\x92s'])(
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

/** Node only encodes Unicode. This finds each character's bytes by decoding every code of one or two bytes. */
function encode(text: string, encoding: string): Buffer {
  const decoder = new TextDecoder(encoding)
  const codes = new Map<string, number[]>()
  const singles = repeat(256, (byte) => [byte])
  const pairs = repeat(0x8000, (index) => [0x80 + (index >> 8), index & 0xff])
  for (const code of [...singles, ...pairs]) {
    const character = decoder.decode(Uint8Array.from(code), { stream: true }) + decoder.decode()
    if (!codes.has(character)) codes.set(character, code)
  }
  return Buffer.from([...text].flatMap((character) => codes.get(character)!))
}

describe('tables in other scripts', () => {
  const russian = ['город', 'продажи', 'Москва', 'Казань', 'Самара', 'Тверь']
  const japanese = ['都市', '売り上げ', '東京', '大阪', 'さいたま', '名古屋']

  test.each([
    ['windows-1251', russian],
    ['koi8-r', russian],
    ['windows-1253', ['πόλη', 'πωλήσεις', 'Αθήνα', 'Πάτρα', 'Βόλος', 'Λάρισα']],
    ['shift_jis', japanese],
    ['euc-jp', japanese],
    // The bytes of 微山 are valid UTF-8 too.
    ['gb18030', ['城市', '销售额', '北京', '上海', '太原', '微山']],
    ['big5', ['城市', '銷售額', '臺北', '高雄', '臺中', '新竹']],
    ['euc-kr', ['도시', '매출', '서울', '부산', '대구', '인천']]
  ])('%s', async (encoding, [city, sales, ...cities]) => {
    const shapes = [
      { rowCount: 4, numberColumns: 1 },
      { rowCount: 300, numberColumns: 1 },
      { rowCount: 300, numberColumns: 40 }
    ]
    for (const { rowCount, numberColumns } of shapes) {
      const names = [city, sales, ...repeat(numberColumns - 1, (column) => `x${column}`)]
      const rows = repeat(rowCount, (row) => [
        cities[row % cities.length],
        ...repeat(numberColumns, (column) => ((37 * row + column) % 101) + 0.5)
      ])
      const text = [names, ...rows].map((row) => row.join(',')).join('\r\n')
      expect(await read(encode(text, encoding))).toMatchObject({
        names,
        rows,
        detected: { encoding },
        codes: ['guessed-encoding']
      })
    }
  })

  test('the only Russian words may be the names above many rows of numbers', async () => {
    const text = `возраст;доход\n${repeat(20_000, (row) => `${row % 70};${row}`).join('\n')}`
    expect((await read(encode(text, 'windows-1251'))).names).toEqual(['возраст', 'доход'])
  })

  afterEach(() => vi.restoreAllMocks())

  test('Central European text is detected where the system’s region uses it', async () => {
    const cities = ['Plzeň', 'České Budějovice', 'Děčín', 'Třebíč']
    const bytes = encode(`město,x\n${cities.map((city) => `${city},1\n`).join('')}`, 'windows-1250')
    const usual = new Intl.DateTimeFormat().resolvedOptions()
    vi.spyOn(Intl.DateTimeFormat.prototype, 'resolvedOptions').mockReturnValue({ ...usual, locale: 'cs' })
    expect((await read(bytes)).first).toEqual(cities)
  })
})
