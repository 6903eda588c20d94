import { execFile, spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { build } from 'vite'
import { findElectron } from '../../scripts/find-electron.js'
import { root } from '../../scripts/run.js'
import type { Audit } from './library-tool'

// From here the bundle finds better-sqlite3.
const outDir = join(root, 'node_modules', '.cache', 'library-tool')
const tool = join(outDir, 'library-tool.mjs')
const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }

export async function buildTool(): Promise<void> {
  const ssr = join(import.meta.dirname, 'library-tool.ts')
  const rolldownOptions = { output: { entryFileNames: '[name].mjs' } }
  await build({ root, configFile: false, logLevel: 'error', build: { ssr, outDir, rolldownOptions } })
}

export async function audit(library: string): Promise<Audit> {
  const { stdout } = await promisify(execFile)(findElectron().path, [tool, 'audit', library], { env })
  return JSON.parse(stdout)
}

/** The real ones take an earlier release's library to today's. The trial one is longer, and starts from today's. */
export type MigrationKind = 'real' | 'trial'

/** It writes "opening" as it begins, and "migrated" once that is committed. */
export function startMigration(
  library: string,
  backups: string,
  kind: MigrationKind
): ChildProcessWithoutNullStreams {
  return spawn(findElectron().path, [tool, 'migrate', library, backups, kind], { env })
}
