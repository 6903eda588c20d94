import { resolve } from 'node:path'
import { app } from 'electron'
import { removeLeftovers } from '#files/write-safely'
import { traceOf } from '#contract/failure'
import { forgetPastedText } from './file-handles'
import { Router } from './app/router'
import { LibraryManager } from './library/library-manager'
import { log, logVersions } from './log'
import { paths } from './paths'
import { savePreferences, preferences } from './preferences'
import { installQuitHandler, quitWithoutLock, installCrashRecovery } from './app/lifecycle'
import { MainWindow } from './window/main-window'
import { installMenu } from './app/menu'
import { secureApp, servePage } from './window/security'

/**
 * Returns the file named on the command line. When the app is not packaged, the first argument is the app's
 * folder.
 */
function fileArgument(): string | null {
  const args = process.argv.slice(1).filter((word) => !word.startsWith('-'))
  const file = args.at(process.defaultApp ? 1 : 0)
  return file === undefined ? null : resolve(file)
}

async function cleanUpAfterLastRun(): Promise<void> {
  const folders = [paths.data, ...preferences.writingIn]
  await Promise.all([forgetPastedText(), ...folders.map(removeLeftovers)])
  if (preferences.writingIn.length > 0) await savePreferences({ writingIn: [] })
}

async function start(): Promise<MainWindow> {
  logVersions()
  secureApp()
  await Promise.all([app.whenReady(), cleanUpAfterLastRun()])
  servePage()
  const mainWindow = new MainWindow()
  const manager = new LibraryManager(mainWindow)
  const router = new Router(mainWindow, manager)
  mainWindow.onRecentFilesChange = () => installMenu(mainWindow, manager)
  mainWindow.onPageGone(() => router.cancelAll())
  installMenu(mainWindow, manager)
  installQuitHandler(mainWindow, router, manager)
  installCrashRecovery(mainWindow)
  mainWindow.load()
  return mainWindow
}

const file = fileArgument()
// A second instance passes its file to the first and quits, so that only one process writes to a library.
if (app.requestSingleInstanceLock({ file })) {
  process.on('uncaughtException', (error) => log(`Uncaught: ${traceOf(error)}`))
  process.on('unhandledRejection', (error) => log(`Unhandled: ${traceOf(error)}`))
  const started = start()
  const show = async (path: unknown): Promise<void> => {
    const mainWindow = await started
    mainWindow.bringForward()
    if (typeof path === 'string') await mainWindow.openFile(path)
  }
  app.on('second-instance', (_event, _args, _folder, data) => {
    void show((data as { file?: unknown } | null)?.file)
  })
  app.on('open-file', (event, path) => {
    event.preventDefault()
    void show(path)
  })
  void show(file)
} else {
  void quitWithoutLock()
}
