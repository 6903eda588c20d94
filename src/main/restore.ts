import { createReadStream } from 'node:fs'
import { rm, writeFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { MarginError } from '#core/errors'
import { replaceSafely } from '#files/write-safely'
import { Pool } from './jobs/pool'
import type { Services } from './jobs/protocol'
import { paths } from './paths'

/** Copies a backup beside the library as `paths.incoming`, once a check of the whole copy has passed. */
export function prepareRestore(backup: string): Promise<void> {
  return replaceSafely(paths.incoming, async (copy) => {
    await writeFile(copy, createReadStream(backup, { highWaterMark: 1 << 20 }))
    const code = await check(copy)
    await Promise.all(['-wal', '-shm'].map((suffix) => rm(copy + suffix, { force: true })))
    if (code === null) return
    const cause =
      code === 'library-newer'
        ? 'was written by a newer version of Margin. Update Margin to restore it.'
        : 'is damaged, or is not a Margin library. Choose another backup.'
    throw new MarginError(code, `“${basename(backup)}” ${cause}`)
  })
}

/** The check reads every page, so it runs in a process. It has a pool of its own, as no library need be open. */
async function check(path: string): Promise<string | null> {
  const pool = new Pool()
  const { signal } = new AbortController()
  const job = { name: 'internal.checkLibrary', input: { path }, wants: [], cancel: signal, stop: signal }
  const reply = await pool.run({ ...job, services: {} as Services, onInterim: () => undefined })
  await pool.close()
  return reply.ok ? null : reply.failure.code
}
