import { mkdtempSync, rmdirSync } from 'node:fs'
import { join } from 'node:path'
import { app, dialog } from 'electron'
import { toReply } from '#contract/failure'
import { forgetPastedText } from '../file-handles'
import type { LibraryManager } from '../library/library-manager'
import { log } from '../log'
import { paths } from '../paths'
import { ask } from '../window/dialogs'
import type { MainWindow } from '../window/main-window'
import { rememberBounds } from '../window/window-bounds'
import type { Router } from './router'

/** Quitting during work asks first, and then ends every process before Margin itself ends. */
export function quitWithCare(shell: MainWindow, router: Router, manager: LibraryManager): void {
  const { window } = shell
  let deciding = false

  const confirmed = async (): Promise<boolean> => {
    if (!manager.backingUp && !(await router.stillWorking())) return true
    const detail = 'Quitting cancels the work in progress. All that is finished is kept.'
    return (await ask(window, 'Margin is still working.', detail, ['Quit', 'Keep working'])) === 'Quit'
  }
  const quit = async (): Promise<void> => {
    deciding = true
    if (!(await confirmed())) {
      deciding = false
      return
    }
    const remembered = rememberBounds(window)
    window.destroy()
    await Promise.allSettled([remembered, manager.close(), forgetPastedText()])
    await router.settled()
    app.quit()
  }

  window.on('close', (event) => {
    event.preventDefault()
    if (!deciding) void quit()
  })
  // Without a listener Electron would quit at once, before the library is closed.
  app.on('window-all-closed', () => undefined)
}

/** The lock is refused when another Margin has it, but also when its folder cannot be written to. */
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

/** A crashed page is loaded again. If it keeps crashing, the user decides. */
export function surviveCrashes(shell: MainWindow): void {
  const { window } = shell
  let lastCrash = -Infinity
  window.webContents.on('render-process-gone', async (_event, { reason }) => {
    log(`The window's process ended: ${reason}`)
    if (reason === 'clean-exit') return
    const again = performance.now() - lastCrash < 10_000
    lastCrash = performance.now()
    const cause = reason === 'oom' ? 'ran out of memory' : 'stopped unexpectedly'
    const kept = 'Your datasets and models are safe.'
    if (again && (await ask(window, `The window ${cause} again.`, kept, ['Reload', 'Quit'])) === 'Quit') {
      return app.quit()
    }
    // Loading from inside this event can crash main.
    setImmediate(() => {
      if (window.isDestroyed()) return
      shell.load()
      shell.emit({ type: 'notice', message: `The window ${cause} and was reloaded. ${kept}` })
    })
  })
}
