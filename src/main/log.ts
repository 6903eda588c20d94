import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { version } from '../../package.json'
import { paths } from './paths'

const MAX_BYTES = 1 << 20

/** Keeps the previous log beside a new one, once it has grown. */
export function startLog(): void {
  attempt(() => {
    mkdirSync(dirname(paths.log), { recursive: true })
    if (statSync(paths.log).size > MAX_BYTES) renameSync(paths.log, `${paths.log}.old`)
  })
  log(`Margin ${version} on Electron ${process.versions.electron}, ${process.platform} ${process.arch}`)
}

/** Takes codes, endpoint names and stack frames. Never pass an error's message or anything of the user's. */
export function log(line: string): void {
  attempt(() => appendFileSync(paths.log, `${new Date().toISOString()} ${line}\n`))
}

function attempt(action: () => void): void {
  try {
    action()
  } catch {
    // A log that cannot be written, as on a full disk, must not add a failure of its own.
  }
}
