import { rename } from 'node:fs/promises'
import { beforeEach, expect, test, vi } from 'vitest'
import { renameFile } from './rename-file'

// Only Windows locks a file against renaming, so its answers are given here.
vi.mock('node:fs/promises', () => ({ rename: vi.fn() }))
vi.mock('node:timers/promises', () => ({ setTimeout: vi.fn() }))

const failure = (code: string) => Object.assign(new Error(code), { code })
beforeEach(() => {
  vi.mocked(rename).mockReset()
})

test.each(['EPERM', 'EACCES', 'EBUSY'])(
  'Windows outwaits a brief %s, and calls a lasting one busy',
  async (code) => {
    vi.mocked(rename).mockRejectedValueOnce(failure(code)).mockRejectedValueOnce(failure(code))
    await renameFile('a', 'b', 'win32')
    expect(rename).toHaveBeenCalledTimes(3)

    vi.mocked(rename).mockRejectedValue(failure(code))
    await expect(renameFile('a', 'b', 'win32')).rejects.toMatchObject({ code: 'EBUSY' })
  }
)

test.each([
  ['linux', 'EPERM'],
  ['darwin', 'EACCES'],
  ['win32', 'ENOENT']
] as const)('on %s, %s is no lock', async (platform, code) => {
  vi.mocked(rename).mockRejectedValue(failure(code))
  await expect(renameFile('a', 'b', platform)).rejects.toMatchObject({ code })
  expect(rename).toHaveBeenCalledOnce()
})
