import { expect, test } from 'vitest'
import { systemMenus } from './system-menus'

const about = { label: 'About' }

test('macOS has About and Quit in the application’s menu, and other systems in Help and File', () => {
  expect(systemMenus('darwin', about)).toMatchObject({
    beforeFile: [{ submenu: expect.arrayContaining([about, { role: 'quit' }]) }],
    endOfFile: [{ role: 'close' }],
    endOfHelp: []
  })
  for (const platform of ['linux', 'win32'] as const)
    expect(systemMenus(platform, about)).toMatchObject({
      beforeFile: [],
      endOfFile: [{ role: 'quit' }],
      endOfHelp: [about]
    })
})

test('on Windows, Undo delete leaves AltGr to the keyboard', () => {
  expect(systemMenus('win32', about).undoDeleteKeys).not.toMatch(/Alt/)
  expect(systemMenus('linux', about).undoDeleteKeys).toBe('CmdOrCtrl+Alt+Z')
})
