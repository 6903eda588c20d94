import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { toFailure } from '#contract/failure'
import { Library } from './library'
import { migrations } from './migrations'
import { inspectLibrary } from './open'
import { addVersion, scratchLibrary } from './testing/scratch-library'

const next = [...migrations, 'ALTER TABLE datasets ADD COLUMN colour TEXT']

async function closedLibrary(steps?: string[]) {
  const scratch = scratchLibrary()
  const library = await scratch.open(steps)
  const dataset = addVersion(library, { name: 'kept' })
  library.connection.close()
  return { ...scratch, dataset }
}

test('a migration is preceded by a backup of the old version', async () => {
  const { open, backups, dataset } = await closedLibrary()
  const library = await open(next)
  expect([library.connection.pragma('user_version'), library.datasets.list()]).toEqual([
    next.length,
    [dataset]
  ])
  const backup = join(backups, `before-version-${next.length}.sqlite`)
  expect(inspectLibrary(backup, { checkEveryPage: true })).toBe(migrations.length)
  const copy = Library.read(backup)
  onTestFinished(() => copy.connection.close())
  expect(copy.datasets.list()).toEqual([dataset])
})

test('a commit that waits for the disk does so on macOS too', async () => {
  const { connection } = await scratchLibrary().open()
  const settings = connection.durably(() =>
    ['synchronous', 'fullfsync'].map((name) => connection.pragma(name))
  )
  expect(settings).toEqual([2, 1])
})

test('a migration that fails half way changes nothing', async () => {
  const { open, dataset } = await closedLibrary()
  await expect(open([...migrations, 'DELETE FROM versions; NONSENSE'])).rejects.toThrow(/syntax/)
  expect((await open()).datasets.list()).toEqual([dataset])
})

test('a newer library is refused, byte for byte untouched', async () => {
  const { open, path } = await closedLibrary(next)
  const before = readFileSync(path)
  await expect(open()).rejects.toMatchObject({ code: 'library-newer' })
  expect(readFileSync(path).equals(before)).toBe(true)
})

test.each([
  ['emptied', (bytes: Buffer) => bytes.subarray(0, 0)],
  ['cut short', (bytes: Buffer) => bytes.subarray(0, bytes.length / 2)],
  ['overwritten at its start', (bytes: Buffer) => bytes.fill('x', 0, 100)],
  ['overwritten in its middle', (bytes: Buffer) => bytes.fill('x', 5 << 14, 7 << 14)]
])('a library that is %s is found damaged, and not written to', async (_, spoil) => {
  const { open, path } = await closedLibrary()
  const spoilt = spoil(readFileSync(path))
  writeFileSync(path, spoilt)
  const failure = await open().catch((error) => toFailure(error, expect.unreachable))
  expect(failure).toMatchObject({ code: 'library-damaged' })
  expect(readFileSync(path).equals(spoilt)).toBe(true)
})
