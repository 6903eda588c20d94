import { mkdtempSync, rmdirSync } from 'node:fs'
import { join } from 'node:path'
import { app, dialog } from 'electron'
import { toReply } from '#contract/failure'
import { forgetPastedText } from '../file-handles'
import type { LibraryManager } from '../library/library-manager'
import { log } from '../log'
import { paths } from '../paths'
import { askUser } from '../window/dialogs'
import type { MainWindow } from '../window/main-window'
import { rememberBounds } from '../window/window-bounds'
import type { Router } from './router'

/** If the page crashes again within this time, the user is asked before it is reloaded. */
const REPEATED_CRASH_MS = 10_000

/**
 * Handles closing the window: asks for confirmation if work is in progress, ends all job processes, and then
 * quits.
 */
export function installQuitHandler(mainWindow: MainWindow, router: Router, manager: LibraryManager): void {
  const { window } = mainWindow
  let isQuitting = false

  const mayQuit = async (): Promise<boolean> => {
    const isWorking = manager.backingUp || (await router.stillWorking())
    if (!isWorking) return true
    const detail = 'Quitting cancels the work in progress. Everything that has finished is kept.'
    const answer = await askUser(window, 'Margin is still working.', detail, ['Quit', 'Keep working'])
    return answer === 'Quit'
  }
  const quit = async (): Promise<void> => {
    isQuitting = true
    if (!(await mayQuit())) {
      isQuitting = false
      return
    }
    const savingBounds = rememberBounds(window)
    window.destroy()
    await Promise.allSettled([savingBounds, manager.close(), forgetPastedText()])
    await router.settled()
    app.quit()
  }

  window.on('close', (event) => {
    event.preventDefault()
    if (!isQuitting) void quit()
  })
  // Without a listener Electron would quit at once, before the library is closed.
  app.on('window-all-closed', () => undefined)
}

/**
 * Quits after the single-instance lock was refused. Usually another Margin holds it, but it is also refused if
 * the data folder cannot be written to. In that case the user is told why.
 */
export async function quitWithoutLock(): Promise<void> {
  const probe = await toReply(() => rmdirSync(mkdtempSync(join(paths.data, 'probe-'))), log)
  if (probe.ok) return app.quit()
  const detail = `${probe.failure.message}\n\nIts folder is “${paths.data}”.`
  console.error(detail)
  await app.whenReady()
  const message = 'Margin cannot open its library.'
  await dialog.showMessageBox({ type: 'warning', title: 'Margin', message, detail, buttons: ['Quit'] })
  app.exit(1)
}

/** Reloads the page after a crash. If it keeps crashing, the user decides whether to quit. */
export function installCrashRecovery(mainWindow: MainWindow): void {
  const { window } = mainWindow
  let lastCrash = -Infinity
  window.webContents.on('render-process-gone', async (_event, { reason }) => {
    log(`The window's process ended: ${reason}`)
    if (reason === 'clean-exit') return
    const isRepeated = performance.now() - lastCrash < REPEATED_CRASH_MS
    lastCrash = performance.now()
    const cause = reason === 'oom' ? 'ran out of memory' : 'stopped unexpectedly'
    const reassurance = 'Your datasets and models are safe.'
    if (isRepeated) {
      const answer = await askUser(window, `The window ${cause} again.`, reassurance, ['Reload', 'Quit'])
      if (answer === 'Quit') return app.quit()
    }
    // Loading from inside this event can crash the main process.
    setImmediate(() => {
      if (window.isDestroyed()) return
      mainWindow.load()
      mainWindow.emit({ type: 'notice', message: `The window ${cause} and was reloaded. ${reassurance}` })
    })
  })
}
