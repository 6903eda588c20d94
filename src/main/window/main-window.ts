import { join } from 'node:path'
import { BrowserWindow, nativeTheme, type WebFrameMain } from 'electron'
import type { AppEvent, ChosenFile } from '#contract/app'
import { channels } from '#contract/bridge'
import { toReply } from '#contract/failure'
import { files } from '../file-handles'
import { log } from '../log'
import { paths } from '../paths'
import { prefer, preferences } from '../preferences'
import { pageAddress } from './security'
import { openingBounds } from './window-bounds'

const RECENT_FILES = 10

/** Margin's one window. Events wait here until its page listens. */
export class MainWindow {
  readonly window = new BrowserWindow({
    ...openingBounds(),
    title: 'Margin',
    icon: join(paths.resources, 'icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#13161b' : '#f4f5f7',
    webPreferences: {
      preload: paths.preload,
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false
    }
  })

  onRecentFilesChange: () => void = () => undefined
  private held: AppEvent[] | null = []

  constructor() {
    if (preferences.window?.maximized) this.window.maximize()
  }

  /** A load that is cut short, by quitting or by another load, is no failure. */
  load(): void {
    this.held ??= []
    this.window.loadURL(pageAddress).catch(() => undefined)
  }

  /** Calls back when the page is gone: reloaded, or crashed. */
  onPageGone(listener: () => void): void {
    const gone = (): void => {
      this.held ??= []
      listener()
    }
    this.window.webContents.on('did-navigate', gone).on('render-process-gone', gone)
  }

  owns(frame: WebFrameMain | null): boolean {
    if (!frame || this.window.isDestroyed()) return false
    return frame === this.window.webContents.mainFrame && frame.url.startsWith(pageAddress)
  }

  send(channel: string, ...values: unknown[]): void {
    if (!this.window.isDestroyed()) this.window.webContents.send(channel, ...values)
  }

  emit(event: AppEvent): void {
    if (this.held) this.held.push(event)
    else this.send(channels.event, event)
  }

  startListening(): void {
    const held = this.held ?? []
    this.held = null
    for (const event of held) this.emit(event)
  }

  /** Gives a handle on a table that the user chose, and lists it among the recent files. */
  async accept(path: string): Promise<ChosenFile> {
    const file = await files.offer(path)
    const others = preferences.recentFiles.filter((recent) => recent !== path)
    void prefer({ recentFiles: [path, ...others].slice(0, RECENT_FILES) })
    this.onRecentFilesChange()
    return file
  }

  /** Shows a file's import preview, as for a path on the command line. */
  async openFile(path: string): Promise<void> {
    const reply = await toReply(() => this.accept(path), log)
    this.emit(
      reply.ok
        ? { type: 'open-file', file: reply.value }
        : { type: 'notice', message: reply.failure.message, failure: true }
    )
  }

  bringForward(): void {
    if (this.window.isMinimized()) this.window.restore()
    this.window.show()
  }
}
