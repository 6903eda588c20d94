import { dirname } from 'node:path'
import type { BaseWindow } from 'electron'
import { paths } from '../paths'
import { savePreferences, preferences } from '../preferences'
import { chooseOpenPath, chooseSavePath } from '../window/dialogs'

const filters = [{ name: 'Margin libraries', extensions: ['sqlite'] }]

export async function chooseBackupDestination(window: BaseWindow): Promise<string | null> {
  // The Swedish format gives the local date as YYYY-MM-DD.
  const today = new Date().toLocaleDateString('sv')
  const name = `Margin library ${today}.sqlite`
  const path = await chooseSavePath(window, { title: 'Back up the library', name, filters })
  if (path !== null) await savePreferences({ backupFolder: dirname(path) })
  return path
}

export function chooseBackup(window: BaseWindow): Promise<string | null> {
  const folder = preferences.backupFolder ?? paths.backups
  return chooseOpenPath(window, { title: 'Restore a backup', filters, folder })
}
