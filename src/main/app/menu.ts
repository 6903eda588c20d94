import { app, Menu, type MenuItemConstructorOptions as Item } from 'electron'
import { tabs, type AppEvent } from '#contract/app'
import type { LibraryManager } from '../library/library-manager'
import { paths } from '../paths'
import { prefer, preferences } from '../preferences'
import { openText, showAbout } from './about'
import type { MainWindow } from '../window/main-window'

type Command = Extract<AppEvent, { type: 'command' }>['command']

const separator: Item = { type: 'separator' }
const mac = process.platform === 'darwin'

export function installMenu(shell: MainWindow, manager: LibraryManager): void {
  const command = (label: string, command: Command, accelerator: string): Item => ({
    label,
    accelerator,
    click: () => shell.emit({ type: 'command', command })
  })
  const file: Item[] = [
    command('&Import a table…', 'import', 'CmdOrCtrl+O'),
    command('Import a &model…', 'import-model', 'CmdOrCtrl+Shift+O'),
    { label: '&Recent files', enabled: preferences.recentFiles.length > 0, submenu: recentItems(shell) },
    separator,
    { label: '&Back up the library…', click: () => void manager.backUp() },
    { label: 'Re&store a backup…', click: () => void manager.restore() },
    separator,
    { role: mac ? 'close' : 'quit' }
  ]
  const edit: Item[] = [
    ...roles('undo', 'redo'),
    command('Undo &delete', 'undo-delete', 'CmdOrCtrl+Alt+Z'),
    separator,
    ...roles('cut', 'copy', 'paste', 'selectAll')
  ]
  const model = [
    command('&Fit', 'fit', 'CmdOrCtrl+Enter'),
    command('&Save model…', 'save-model', 'CmdOrCtrl+S')
  ]
  const help: Item[] = [
    { label: 'Open the &log', click: () => void openText(shell.window, paths.log) },
    { label: '&About Margin', click: () => void showAbout(shell.window) }
  ]
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(mac ? roles('appMenu') : []),
      { label: '&File', submenu: file },
      { label: '&Edit', submenu: edit },
      { label: '&View', submenu: viewItems(shell) },
      { label: '&Model', submenu: model },
      ...(mac ? roles('windowMenu') : []),
      { label: '&Help', role: 'help', submenu: help }
    ])
  )
}

function roles(...names: Item['role'][]): Item[] {
  return names.map((role) => ({ role }))
}

function viewItems(shell: MainWindow): Item[] {
  const developing = !app.isPackaged && process.env.ELECTRON_RENDERER_URL
  return [
    ...tabs.map((tab, index) => ({
      label: tab[0].toUpperCase() + tab.slice(1),
      accelerator: `CmdOrCtrl+${index + 1}`,
      click: () => shell.emit({ type: 'show-tab', tab })
    })),
    separator,
    ...roles('zoomIn', 'zoomOut', 'resetZoom', 'togglefullscreen'),
    ...(developing ? [separator, ...roles('reload', 'toggleDevTools')] : [])
  ]
}

function recentItems(shell: MainWindow): Item[] {
  const clear = (): void => {
    void prefer({ recentFiles: [] })
    shell.onRecentFilesChange()
  }
  return [
    // In a label one ampersand marks the access key, and two stand for one.
    ...preferences.recentFiles.map((path) => ({
      label: path.replaceAll('&', '&&'),
      click: () => void shell.openFile(path)
    })),
    separator,
    { label: 'Clear the list', click: clear }
  ]
}
