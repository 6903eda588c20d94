import { join } from 'node:path'
import { app } from 'electron'

const data = app.getPath('userData')
// This code runs from out/main.
const root = join(import.meta.dirname, '..', '..')

/** All the paths that Margin uses. Electron itself honours `--user-data-dir`. */
export const paths = {
  data,
  library: join(data, 'library.sqlite'),
  incoming: join(data, 'incoming.sqlite'),
  spareRoom: join(data, 'spare-room.bin'),
  preferences: join(data, 'preferences.json'),
  backups: join(data, 'backups'),
  pasted: join(data, 'pasted'),
  log: join(data, 'logs', 'margin.log'),
  // The packaged app keeps these outside its asar archive, as ordinary files.
  resources: app.isPackaged ? process.resourcesPath : join(root, 'resources'),
  licences: join(app.isPackaged ? process.resourcesPath : join(root, 'out'), 'licences.txt'),
  worker: join(root, 'out', 'main', 'worker.js'),
  preload: join(root, 'out', 'preload', 'index.cjs'),
  renderer: join(root, 'out', 'renderer')
}
