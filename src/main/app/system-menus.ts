import type { MenuItemConstructorOptions as Item } from 'electron'

export const separator: Item = { type: 'separator' }

export function roles(...names: Item['role'][]): Item[] {
  return names.map((role) => ({ role }))
}

/** The parts of the menu bar that differ between operating systems. */
interface SystemMenus {
  beforeFile: Item[]
  endOfFile: Item[]
  beforeHelp: Item[]
  endOfHelp: Item[]
  undoDeleteKeys: string
}

export function systemMenus(platform: NodeJS.Platform, about: Item): SystemMenus {
  // Windows treats AltGr as Ctrl+Alt, and AltGr+Z types a letter in Polish and other layouts.
  const undoDeleteKeys = platform === 'win32' ? 'Ctrl+Shift+T' : 'CmdOrCtrl+Alt+Z'
  if (platform !== 'darwin')
    return { beforeFile: [], endOfFile: roles('quit'), beforeHelp: [], endOfHelp: [about], undoDeleteKeys }
  // Replace the default application menu, whose About dialog lacks the licences and credits.
  const submenu = [
    about,
    separator,
    ...roles('services', 'hide', 'hideOthers', 'unhide'),
    separator,
    ...roles('quit')
  ]
  return {
    beforeFile: [{ role: 'appMenu', submenu }],
    endOfFile: roles('close'),
    beforeHelp: roles('windowMenu'),
    endOfHelp: [],
    undoDeleteKeys
  }
}
