import { spawnSync } from 'node:child_process'
import {
  existsSync,
  linkSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync
} from 'node:fs'
import { open } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { removeLeftovers, replaceSafely, writeSafely } from './write-safely'

let folder: string
let target: string
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'margin-write-'))
  target = join(folder, 'out.csv')
})
afterEach(() => rmSync(folder, { recursive: true }))

test('streams pieces, and shows nothing under the name until the end', async () => {
  async function* pieces() {
    yield 'a,é\n'
    expect(existsSync(target)).toBe(false)
    yield Buffer.from('1,2\n')
  }
  await writeSafely(target, pieces())
  expect(readFileSync(target, 'utf8')).toBe('a,é\n1,2\n')
  expect(readdirSync(folder)).toEqual(['out.csv'])
})

test('a failure half way spoils nothing and leaves nothing', async () => {
  writeFileSync(target, 'old')
  function* pieces() {
    yield 'new'
    throw new Error('broken')
  }
  await expect(writeSafely(target, pieces())).rejects.toThrow('broken')
  expect(readFileSync(target, 'utf8')).toBe('old')
  expect(readdirSync(folder)).toEqual(['out.csv'])
})

const windows = process.platform === 'win32'

test('refuses an input under any of its names', async () => {
  writeFileSync(target, 'input')
  linkSync(target, join(folder, 'hard.csv'))
  // Windows and macOS usually ignore the case of a name.
  const inCapitals = existsSync(join(folder, 'OUT.CSV')) ? ['OUT.CSV'] : []
  for (const name of ['out.csv', 'hard.csv', ...inCapitals]) {
    await expect(writeSafely(join(folder, name), 'x', { inputs: [target] })).rejects.toThrow(/is an input/)
  }
  expect(readFileSync(target, 'utf8')).toBe('input')
})

test('writes through a link unless it leads to an input, and keeps a private file private', async ({
  skip
}) => {
  skip(windows, 'Windows has no modes, and a symbolic link needs a privilege.')
  writeFileSync(target, 'old', { mode: 0o600 })
  symlinkSync(target, join(folder, 'link.csv'))
  await expect(writeSafely(join(folder, 'link.csv'), 'x', { inputs: [target] })).rejects.toThrow(
    /is an input/
  )
  await writeSafely(join(folder, 'link.csv'), 'new')
  expect(lstatSync(join(folder, 'link.csv')).isSymbolicLink()).toBe(true)
  expect(readFileSync(target, 'utf8')).toBe('new')
  expect(statSync(target).mode & 0o777).toBe(0o600)
})

test('says that a file is open elsewhere, and spoils nothing', async ({ skip }) => {
  skip(!windows, 'Only Windows refuses to replace an open file.')
  writeFileSync(target, 'old')
  const held = await open(target)
  await expect(writeSafely(target, 'new').finally(() => held.close())).rejects.toThrow(/has it open/)
  expect([readdirSync(folder), readFileSync(target, 'utf8')]).toEqual([['out.csv'], 'old'])
})

test('names a missing folder, and a folder in place of a file', async () => {
  await expect(writeSafely(join(folder, 'none', 'out.csv'), 'x')).rejects.toThrow(/there is no folder/)
  await expect(writeSafely(folder, 'x')).rejects.toThrow(/is a folder/)
})

test.each([
  ['ENOSPC', /disk is full/],
  ['EBUSY', /another program has it open/],
  ['EIO', /disk failed/],
  ['EROFS', /read-only/],
  ['EACCES', /read-only/]
])('explains %s', async (code, sentence) => {
  const fail = () => Promise.reject(Object.assign(new Error(code), { code }))
  await expect(replaceSafely(target, fail)).rejects.toThrow(sentence)
  expect(readdirSync(folder)).toEqual([])
})

test('removes what a dead process left, and not what a living one is writing', async () => {
  const [dead, living] = [spawnSync(process.execPath, ['-v']).pid, process.pid].map(
    (pid) => `.margin-${pid}-ab.partial`
  )
  for (const name of [dead, living]) writeFileSync(join(folder, name), '')
  await removeLeftovers(folder)
  expect(readdirSync(folder)).toEqual([living])
})
