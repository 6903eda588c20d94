import { app, Menu, type MenuItemConstructorOptions as Item } from 'electron'
import { tabs, type AppEvent } from '#contract/app'
import type { LibraryManager } from '../library/library-manager'
import { paths } from '../paths'
import { prefer, preferences } from '../preferences'
import { openText, showAbout } from './about'
import { roles, separator, systemMenus } from './system-menus'
import type { MainWindow } from '../window/main-window'

type Command = Extract<AppEvent, { type: 'command' }>['command']

export function installMenu(shell: MainWindow, manager: LibraryManager): void {
  const command = (label: string, command: Command, accelerator: string): Item => ({
    label,
    accelerator,
    click: () => shell.emit({ type: 'command', command })
  })
  const about = {
    label: '&About Margin',
    click: () => {
      showAbout(shell.window)
    }
  }
  const system = systemMenus(process.platform, about)
  const file: Item[] = [
    command('&Import a table…', 'import', 'CmdOrCtrl+O'),
    command('Import a &model…', 'import-model', 'CmdOrCtrl+Shift+O'),
    { label: '&Recent files', enabled: preferences.recentFiles.length > 0, submenu: recentItems(shell) },
    separator,
    {
      label: '&Back up the library…',
      click: () => {
        manager.backUp()
      }
    },
    {
      label: 'Re&store a backup…',
      click: () => {
        manager.restore()
      }
    },
    separator,
    ...system.endOfFile
  ]
  const edit: Item[] = [
    ...roles('undo', 'redo'),
    command('Undo &delete', 'undo-delete', system.undoDeleteKeys),
    separator,
    ...roles('cut', 'copy', 'paste', 'selectAll')
  ]
  const model = [
    command('&Fit', 'fit', 'CmdOrCtrl+Enter'),
    command('&Save model…', 'save-model', 'CmdOrCtrl+S')
  ]
  const help: Item[] = [
    {
      label: 'Open the &log',
      click: () => {
        openText(shell.window, paths.log)
      }
    },
    ...system.endOfHelp
  ]
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...system.beforeFile,
      { label: '&File', submenu: file },
      { label: '&Edit', submenu: edit },
      { label: '&View', submenu: viewItems(shell) },
      { label: '&Model', submenu: model },
      ...system.beforeHelp,
      { label: '&Help', role: 'help', submenu: help }
    ])
  )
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
      click: () => {
        shell.openFile(path)
      }
    })),
    separator,
    { label: 'Clear the list', click: clear }
  ]
}
