import { once } from 'node:events'
import { copyFileSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { migrations } from '#library/migrations'
import { expect } from '../harness'
import type { Audit } from './library-tool'
import { audit, type MigrationKind, startMigration } from './tool'

/** Returns how long the migration took, or null if it was killed first. */
async function migrate(
  library: string,
  backups: string,
  kind: MigrationKind,
  killAfterMs?: number
): Promise<number | null> {
  const child = startMigration(library, backups, kind)
  let started = 0
  let took: number | null = null
  child.stdout.on('data', (text) => {
    if (text.includes('opening')) started = performance.now()
    if (text.includes('migrated')) took = performance.now() - started
    else if (killAfterMs !== undefined) setTimeout(() => child.kill('SIGKILL'), killAfterMs)
  })
  const [code] = await once(child, 'close')
  expect(code ?? 0).toBe(0)
  return took
}

/**
 * Kills a migration of a copy of a library, at a share of the time that one takes. Then lets the next start finish it.
 */
export async function killDuringMigration(
  original: string,
  kind: MigrationKind,
  share: number
): Promise<void> {
  const before = await audit(original)
  const after: Audit = {
    ...before,
    version: kind === 'trial' ? migrations.length + 1 : migrations.length,
    migrated: kind === 'trial'
  }
  // The first try only times a migration, and any other that ends before its kill is timed anew.
  for (let took: number | null | undefined; took !== null;) {
    const folder = mkdtempSync(join(dirname(original), 'migration-'))
    const library = join(folder, 'library.sqlite')
    const backups = join(folder, 'backups')
    copyFileSync(original, library)
    took = await migrate(library, backups, kind, took && took * share)
    if (took === null) {
      const found = await audit(library)
      expect([before, after]).toContainEqual(found)
      const backup = join(backups, `before-version-${before.version + 1}.sqlite`)
      if (found.version > before.version || existsSync(backup)) expect(await audit(backup)).toEqual(before)
      await migrate(library, backups, kind)
      expect(await audit(library)).toEqual(after)
      expect(readdirSync(backups).filter((name) => name.includes('.partial'))).toEqual([])
    }
    rmSync(folder, { recursive: true })
  }
}
