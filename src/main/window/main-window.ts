import { join } from 'node:path'
import { BrowserWindow, nativeTheme, type WebFrameMain } from 'electron'
import type { AppEvent, ChosenFile } from '#contract/app'
import { channels } from '#contract/bridge'
import { toReply } from '#contract/failure'
import { files } from '../file-handles'
import { log } from '../log'
import { paths } from '../paths'
import { savePreferences, preferences } from '../preferences'
import { pageAddress } from './security'
import { openingBounds } from './window-bounds'

const MAX_RECENT_FILES = 10

/** Margin's only window. */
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
  /** Events queued until the page starts listening. Null while it is listening. */
  private queuedEvents: AppEvent[] | null = []

  constructor() {
    if (preferences.window?.maximized) this.window.maximize()
  }

  /** Loads or reloads the page. A load that is interrupted by quitting or by another load is not an error. */
  load(): void {
    this.queuedEvents ??= []
    this.window.loadURL(pageAddress).catch(() => undefined)
  }

  /** Calls the listener whenever the page is reloaded or crashes. */
  onPageGone(listener: () => void): void {
    const onGone = (): void => {
      this.queuedEvents ??= []
      listener()
    }
    this.window.webContents.on('did-navigate', onGone).on('render-process-gone', onGone)
  }

  /** True if the frame is this window's main frame, and shows Margin's own page. */
  owns(frame: WebFrameMain | null): boolean {
    if (!frame || this.window.isDestroyed()) return false
    return frame === this.window.webContents.mainFrame && frame.url.startsWith(pageAddress)
  }

  send(channel: string, ...values: unknown[]): void {
    if (!this.window.isDestroyed()) this.window.webContents.send(channel, ...values)
  }

  emit(event: AppEvent): void {
    if (this.queuedEvents) this.queuedEvents.push(event)
    else this.send(channels.event, event)
  }

  startListening(): void {
    const queuedEvents = this.queuedEvents ?? []
    this.queuedEvents = null
    for (const event of queuedEvents) this.emit(event)
  }

  /**
   * Returns a handle on a table that the user chose, or on each in a folder, and lists the path among the recent files.
   */
  async accept(path: string): Promise<ChosenFile[]> {
    const chosen = await files.registerAll(path)
    const others = preferences.recentFiles.filter((recent) => recent !== path)
    void savePreferences({ recentFiles: [path, ...others].slice(0, MAX_RECENT_FILES) })
    this.onRecentFilesChange()
    return chosen
  }

  /** Shows a file's import preview, as for a path on the command line. */
  async openFile(path: string): Promise<void> {
    const reply = await toReply(() => this.accept(path), log)
    if (reply.ok) this.emit({ type: 'open-files', files: reply.value })
    else this.emit({ type: 'notice', message: reply.failure.message, failure: true })
  }

  bringForward(): void {
    if (this.window.isMinimized()) this.window.restore()
    this.window.show()
  }
}
