import { readFileSync } from 'node:fs'
import { z } from 'zod'
import { writeSafely } from '#files/write-safely'
import { paths } from './paths'

const folder = z.string().nullable().catch(null)

/** Each field has its own fallback, so damage to one does not reset the others. */
const schema = z.object({
  openFolder: folder,
  saveFolder: folder,
  backupFolder: folder,
  recentFiles: z.array(z.string()).catch([]),
  /**
   * The folders in which a file is being written. If Margin is killed, the next start removes temporary files
   * from them.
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
 * Applies changes immediately, and saves them in the background. Write errors are ignored, since preferences
 * are not important enough for an error message.
 */
export function savePreferences(changes: Partial<Preferences>): Promise<void> {
  Object.assign(values, changes)
  saving = saving.then(() => writeSafely(paths.preferences, JSON.stringify(values))).catch(() => undefined)
  return saving
}
