import { readFileSync } from 'node:fs'
import { z } from 'zod'
import { writeSafely } from '#files/write-safely'
import { paths } from './paths'

const folder = z.string().nullable().catch(null)

/** Each field falls back by itself, so a damaged file costs nothing else. */
const schema = z.object({
  openFolder: folder,
  saveFolder: folder,
  backupFolder: folder,
  recentFiles: z.array(z.string()).catch([]),
  /** Folders in which a write was under way, to be cleared if Margin was killed. */
  writingIn: z.array(z.string()).catch([]),
  window: z
    .object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() })
    .nullable()
    .catch(null)
})

type Preferences = z.infer<typeof schema>

function load(): unknown {
  try {
    return Object(JSON.parse(readFileSync(paths.preferences, 'utf8')))
  } catch {
    return {}
  }
}

const values = schema.catch(() => schema.parse({})).parse(load())
let saving = Promise.resolve()

/** What belongs to this machine, and so stays out of the library and its backups. */
export const preferences: Readonly<Preferences> = values

/** Never fails: nothing here is worth a message. */
export function prefer(changes: Partial<Preferences>): Promise<void> {
  Object.assign(values, changes)
  saving = saving.then(() => writeSafely(paths.preferences, JSON.stringify(values))).catch(() => undefined)
  return saving
}
