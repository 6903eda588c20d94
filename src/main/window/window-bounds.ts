import { screen, type BrowserWindow } from 'electron'
import { savePreferences, preferences } from '../preferences'
import { type Placement, placeWindow } from './placement'

/** The window opens where it was last, unless that screen is gone. */
export function openingBounds(): Placement {
  const last = preferences.window
  const { workArea } = last ? screen.getDisplayMatching(last) : screen.getPrimaryDisplay()
  const screenSizes = screen.getAllDisplays().map(({ workAreaSize }) => workAreaSize)
  return placeWindow(last, workArea, screenSizes)
}

export function rememberBounds(window: BrowserWindow): Promise<void> {
  return savePreferences({ window: { ...window.getNormalBounds(), maximized: window.isMaximized() } })
}
