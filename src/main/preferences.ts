import { readFileSync } from 'node:fs'
import { z } from 'zod'
import { writeSafely } from '#files/write-safely'
import { paths } from './paths'

const folder = z.string().nullable().catch(null)

/** Each field has its own fallback, so damage to one does not lose the others. */
const schema = z.object({
  openFolder: folder,
  saveFolder: folder,
  backupFolder: folder,
  recentFiles: z.array(z.string()).catch([]),
  /**
   * A file is being written in each of these folders. If Margin is killed, the next start clears their temporary
   * files.
   */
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

/** Preferences belong to this machine, so they stay out of the library and its backups. */
export const preferences: Readonly<Preferences> = values

/**
 * Changes some preferences at once, and saves them. It never fails, since no preference is worth an error
 * message.
 */
export function savePreferences(changes: Partial<Preferences>): Promise<void> {
  Object.assign(values, changes)
  saving = saving.then(() => writeSafely(paths.preferences, JSON.stringify(values))).catch(() => undefined)
  return saving
}
