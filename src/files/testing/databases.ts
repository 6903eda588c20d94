// Real databases for the tests of exported SQL. Each server runs from a temporary folder, and listens only on a socket
// there.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DuckDBInstance } from '@duckdb/node-api'
import mysql from 'mysql2/promise'
import pg from 'pg'
import { vi } from 'vitest'

export interface SqlDatabase {
  /** Runs one statement, and returns its rows. */
  run(statement: string): Promise<{ names: string[]; rows: unknown[][] }>
  close(): Promise<void>
}

const STARTING = { timeout: 60_000, interval: 100 }
/** Neither server runs as root. */
const account = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : {}

function serverFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'margin-sql-'))
  if (account.uid) chmodSync(folder, 0o777)
  return folder
}

function startServer(program: string, words: string[], folder: string): () => Promise<void> {
  const server = spawn(program, words, { ...account, cwd: folder, stdio: 'ignore' })
  return async () => {
    server.kill()
    await once(server, 'exit')
    rmSync(folder, { recursive: true })
  }
}

/** Debian keeps PostgreSQL's server programs off the PATH. */
function postgresqlProgram(name: string): string {
  const versions = '/usr/lib/postgresql'
  return existsSync(versions) ? join(versions, readdirSync(versions).at(-1)!, 'bin', name) : name
}

export async function startPostgresql(): Promise<SqlDatabase> {
  const folder = serverFolder()
  const data = join(folder, 'data')
  const setUp = ['-D', data, '-U', 'margin', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync']
  execFileSync(postgresqlProgram('initdb'), setUp, { ...account, cwd: folder })
  const settings = ['-c', 'listen_addresses=', '-c', 'jit=off', '-c', 'fsync=off']
  const stop = startServer(postgresqlProgram('postgres'), ['-D', data, '-k', folder, ...settings], folder)
  const client = await vi.waitFor(async () => {
    const attempt = new pg.Client({ host: folder, user: 'margin', database: 'postgres' })
    await attempt.connect()
    return attempt
  }, STARTING)
  return {
    async run(text) {
      const { fields, rows } = await client.query({ text, rowMode: 'array' })
      return { names: fields.map(({ name }) => name), rows }
    },
    close: () => client.end().then(stop)
  }
}

export async function startMariadb(): Promise<SqlDatabase> {
  const folder = serverFolder()
  const socketPath = join(folder, 'socket')
  const words = ['--no-defaults', `--datadir=${folder}`, `--socket=${socketPath}`]
  const program = existsSync('/usr/sbin/mariadbd') ? '/usr/sbin/mariadbd' : 'mariadbd'
  const stop = startServer(program, [...words, '--skip-networking', '--skip-grant-tables'], folder)
  const connection = await vi.waitFor(
    () => mysql.createConnection({ socketPath, rowsAsArray: true }),
    STARTING
  )
  await connection.query('CREATE DATABASE margin CHARACTER SET utf8mb4')
  await connection.query('USE margin')
  await connection.query("SET sql_mode = 'ANSI_QUOTES,ONLY_FULL_GROUP_BY,STRICT_ALL_TABLES'")
  return {
    async run(statement) {
      const [rows, fields = []] = await connection.query(statement)
      return { names: fields.map(({ name }) => name), rows: rows as unknown[][] }
    },
    close: () => connection.end().then(stop)
  }
}

export async function openDuckdb(): Promise<SqlDatabase> {
  const connection = await (await DuckDBInstance.create()).connect()
  return {
    async run(statement) {
      const result = await connection.runAndReadAll(statement)
      return { names: result.columnNames(), rows: result.getRowsJS() }
    },
    close: async () => connection.closeSync()
  }
}
