import { createReadStream } from 'node:fs'
import { rm, writeFile } from 'node:fs/promises'
import { basename } from 'node:path'
import type { Failure } from '#contract/endpoint'
import { MarginError } from '#core/errors'
import { replaceSafely } from '#files/write-safely'
import { ProcessPool } from '../jobs/pool'
import type { Services } from '#worker/protocol'
import { paths } from '../paths'

const CAUSES = new Map([
  ['library-newer', 'was written by a newer version of Margin. Update Margin to restore it.'],
  ['library-damaged', 'is damaged, or is not a Margin library. Choose another backup.']
])

/** Copies a backup beside the library as `paths.incoming`, if the copy passes a full integrity check. */
export function prepareRestore(backup: string): Promise<void> {
  return replaceSafely(paths.incoming, async (copy) => {
    await writeFile(copy, createReadStream(backup, { highWaterMark: 1 << 20 }))
    const failure = await checkLibrary(copy)
    await Promise.all(['-wal', '-shm'].map((suffix) => rm(copy + suffix, { force: true })))
    if (!failure) return
    const cause = CAUSES.get(failure.code)
    throw new MarginError(failure.code, cause ? `“${basename(backup)}” ${cause}` : failure.message)
  })
}

/**
 * The check reads every page, so it runs in a utility process. It has a pool of its own, since there may be no
 * open library.
 */
async function checkLibrary(path: string): Promise<Failure | null> {
  const pool = new ProcessPool()
  const { signal } = new AbortController()
  const job = { name: 'internal.checkLibrary', input: { path }, cacheKeys: [], cancel: signal, stop: signal }
  const reply = await pool.run({ ...job, services: {} as Services, onInterim: () => undefined })
  await pool.close()
  return reply.ok ? null : reply.failure
}
