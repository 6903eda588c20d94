import { screen, type BrowserWindow } from 'electron'
import { prefer, preferences } from '../preferences'
import { type Placement, placeWindow } from './placement'

/** Where the window was last, unless that screen is gone. */
export function openingBounds(): Placement {
  const last = preferences.window
  const { workArea } = last ? screen.getDisplayMatching(last) : screen.getPrimaryDisplay()
  return placeWindow(
    last,
    workArea,
    screen.getAllDisplays().map(({ workAreaSize }) => workAreaSize)
  )
}

export function rememberBounds(window: BrowserWindow): Promise<void> {
  return prefer({ window: { ...window.getNormalBounds(), maximized: window.isMaximized() } })
}
