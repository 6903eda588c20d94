import { screen, type BrowserWindow, type Rectangle } from 'electron'
import { prefer, preferences } from '../preferences'

export const SMALLEST = { width: 1100, height: 700 }
const USUAL = { width: 1440, height: 900 }

/** Where the window was last, unless that screen is gone. */
export function openingBounds(): Partial<Rectangle> {
  const last = preferences.window
  const area = (last ? screen.getDisplayMatching(last) : screen.getPrimaryDisplay()).workArea
  const { width, height } = last ?? USUAL
  const size = { width: Math.min(width, area.width), height: Math.min(height, area.height) }
  if (!last) return size
  const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most))
  return {
    ...size,
    x: clamp(last.x, area.x, area.x + area.width - size.width),
    y: clamp(last.y, area.y, area.y + area.height - size.height)
  }
}

export function rememberBounds(window: BrowserWindow): Promise<void> {
  return prefer({ window: { ...window.getNormalBounds(), maximized: window.isMaximized() } })
}
