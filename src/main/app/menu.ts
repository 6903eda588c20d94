import { app, Menu, type MenuItemConstructorOptions as Item } from 'electron'
import { tabs, type AppEvent } from '#contract/app'
import type { LibraryManager } from '../library/library-manager'
import { paths } from '../paths'
import { savePreferences, preferences } from '../preferences'
import { openText, showAbout } from './about'
import { roles, separator, systemMenus } from './system-menus'
import type { MainWindow } from '../window/main-window'

type Command = Extract<AppEvent, { type: 'command' }>['command']

export function installMenu(mainWindow: MainWindow, manager: LibraryManager): void {
  const commandItem = (label: string, command: Command, accelerator?: string): Item => ({
    label,
    accelerator,
    click: () => mainWindow.emit({ type: 'command', command })
  })
  const about = {
    label: '&About Margin',
    click: () => {
      showAbout(mainWindow.window)
    }
  }
  const system = systemMenus(process.platform, about)
  const file: Item[] = [
    commandItem('&Import a table…', 'import', 'CmdOrCtrl+O'),
    commandItem('Import a &folder…', 'import-folder', 'CmdOrCtrl+Alt+O'),
    commandItem('Import a &model…', 'import-model', 'CmdOrCtrl+Shift+O'),
    { label: '&Recent files', enabled: preferences.recentFiles.length > 0, submenu: recentItems(mainWindow) },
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
    commandItem('Undo &delete', 'undo-delete', system.undoDeleteKeys),
    separator,
    ...roles('cut', 'copy', 'paste', 'selectAll')
  ]
  const model = [
    commandItem('&Fit', 'fit', 'CmdOrCtrl+Enter'),
    commandItem('&Save model…', 'save-model', 'CmdOrCtrl+S')
  ]
  const help: Item[] = [
    commandItem('&Manual', 'manual', 'F1'),
    commandItem('&Glossary', 'glossary'),
    separator,
    {
      label: 'Open the &log',
      click: () => {
        openText(mainWindow.window, paths.log)
      }
    },
    ...system.endOfHelp
  ]
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...system.beforeFile,
      { label: '&File', submenu: file },
      { label: '&Edit', submenu: edit },
      { label: '&View', submenu: viewItems(mainWindow) },
      { label: '&Model', submenu: model },
      ...system.beforeHelp,
      { label: '&Help', role: 'help', submenu: help }
    ])
  )
}

function viewItems(mainWindow: MainWindow): Item[] {
  const items: Item[] = [
    ...tabs.map((tab, index) => ({
      label: tab[0].toUpperCase() + tab.slice(1),
      accelerator: `CmdOrCtrl+${index + 1}`,
      click: () => mainWindow.emit({ type: 'show-tab', tab })
    })),
    separator,
    ...roles('zoomIn', 'zoomOut', 'resetZoom', 'togglefullscreen')
  ]
  const isDeveloping = !app.isPackaged && process.env.ELECTRON_RENDERER_URL
  if (isDeveloping) items.push(separator, ...roles('reload', 'toggleDevTools'))
  return items
}

function recentItems(mainWindow: MainWindow): Item[] {
  const clear = (): void => {
    void savePreferences({ recentFiles: [] })
    mainWindow.onRecentFilesChange()
  }
  return [
    // A single ampersand in a label marks the access key, so a literal one must be doubled.
    ...preferences.recentFiles.map((path) => ({
      label: path.replaceAll('&', '&&'),
      click: () => {
        mainWindow.openFile(path)
      }
    })),
    separator,
    { label: 'Clear the list', click: clear }
  ]
}
